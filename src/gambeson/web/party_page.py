"""A new user's first page: the party's sheets go in, and what the rules change for each comes out."""

from functools import partial

from fastapi import APIRouter, Response

from gambeson import limits
from gambeson.report.party import compared
from gambeson.web import jobs
from gambeson.web.pages import OurCampaign, Query, notices, render
from gambeson.web.wins_page import OurDesk, book_and_house

router = APIRouter(include_in_schema=False)


@router.get("/party")
def party(query: Query, campaign: OurCampaign, desk: OurDesk) -> Response:
    names, rulesets = campaign.names(), book_and_house(campaign)
    form = {"rival": query.get("rival") or ("huscarl" if "huscarl" in names else next(iter(names)))}
    foe, heroes = (
        campaign.fighter(form["rival"]),
        {key: campaign.fighter(key) for key in campaign.own_fighters()},
    )
    fought = {key: hero for key, hero in heroes.items() if key != form["rival"]}
    fought = dict(list(fought.items())[: limits.BATTLE_GROUPS])
    job = (
        desk.standing(partial(jobs.Job, "", jobs.party, fought, foe, rulesets), form, campaign.store.basis())
        if fought
        else None
    )
    rows = {key: (hero.name, compared(hero, rulesets)) for key, hero in heroes.items()}
    return render(
        "party.html",
        campaign,
        form=form,
        names=names,
        rows=rows,
        rulesets=rulesets,
        foe=foe,
        job=job,
        **notices(query),
    )
