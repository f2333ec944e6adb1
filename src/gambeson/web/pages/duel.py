"""The Duel page: who wins, one against one. Its address holds the two fighters."""

from typing import Any

from fastapi import APIRouter, Response

from gambeson.fights.contender import check_fit_to_fight
from gambeson.table.campaign import Campaign
from gambeson.table.party import chosen_party
from gambeson.web import questions
from gambeson.web.pages.blow import book_and_house
from gambeson.web.pages.rendering import Fields, OurCampaign, OurWorkers, Query, problems_into, render

router = APIRouter(include_in_schema=False, prefix="/duel")
_ROLES = ("attacker", "defender")


@router.get("")
def page(query: Query, campaign: OurCampaign, workers: OurWorkers) -> Response:
    """Show the form, and the duel as far as it is solved if the address names a fighter."""
    form = _usual_pair(campaign) | query
    values: dict[str, Any] = {}
    if any(role in query for role in _ROLES):
        with problems_into(values):
            first, second = (campaign.fighter(form[role], role) for role in _ROLES)
            rules = campaign.rules()
            for fighter in (first, second):
                check_fit_to_fight(fighter, rules)
            job = workers.fights.ask(questions.duel, first, second, book_and_house(rules), label=str(rules))
            is_running = job.is_running  # read first, so that a job which ends meanwhile is polled once more
            values |= {"answer": job.result(), "job": job, "is_running": is_running}
            values["title"] = f"{first} against {second}"
    failure = values.pop("problem", None)  # shown in the answer's place, which is all that polling renews
    return render("duel.html", campaign, form=form, names=campaign.names(), failure=failure, **values)


def _usual_pair(campaign: Campaign) -> Fields:
    """Return the fighters to offer: the party's first hero, against one of the GM's fighters who is not in it."""
    party, _revision = chosen_party(campaign)
    heroes = [key for key in party.heroes if key in campaign.names()]
    if not heroes:
        return dict(zip(_ROLES, campaign.default_pair("knight", "troll"), strict=True))
    foes = (key for key in (*campaign.own_fighters(), "troll", *campaign.names()) if key not in heroes)
    return {
        "attacker": heroes[0],
        "defender": next((key for key in foes if key in campaign.names()), heroes[-1]),
    }
