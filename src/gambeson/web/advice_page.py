"""The panel of moves ranked by the chance to win, on the Blow page and in a fight."""

from dataclasses import replace
from typing import Any

from fastapi import APIRouter, Request, Response

from gambeson.errors import IllegalMove
from gambeson.exact.tactics import CHOICES
from gambeson.fights.contender import Contender, check_fit_to_fight
from gambeson.files.validation import validate
from gambeson.model.fighter import Fighter
from gambeson.model.scenario import Orders
from gambeson.model.state import State
from gambeson.rules.exchange import declare
from gambeson.rules.hands import hands
from gambeson.rules.maneuvers import facing
from gambeson.table.campaign import Campaign
from gambeson.web import answers, asks
from gambeson.web.adviser import Question
from gambeson.web.api import FightId
from gambeson.web.blow_page import with_defaults
from gambeson.web.pages import OurCampaign, Query, problems_into, render

router = APIRouter(include_in_schema=False)


@router.get("/advice")
def for_a_blow(request: Request, query: Query, campaign: OurCampaign) -> Response:
    values: dict[str, Any] = {}
    with problems_into(values):
        ask = validate(asks.AttackAsk, asks.from_form(with_defaults(query, campaign)))
        attacker, defender = answers.fighters(ask, campaign)
        exchange = declare(attacker, defender, answers.open_choices(ask.situation), campaign.rules())
        if ask.situation.range is not None:
            raise IllegalMove("The chance to win is worked out for a fight at close quarters, with no range.")
        question = Question(
            Contender(attacker), Contender(defender), exchange.rules, (exchange.attacking, exchange.defending)
        )
        values |= _asked(request, question)
    return _panel(campaign, values)


@router.get("/fights/{number}/advice")
def in_a_fight(request: Request, number: FightId, query: Query, campaign: OurCampaign) -> Response:
    values: dict[str, Any] = {}
    with problems_into(values):
        encounter, referee = campaign.fight(number).encounter, campaign.referee()
        actor = encounter.find(query["attacker"]) if query.get("attacker") else encounter.acting
        foe = (
            encounter.find(query["defender"]) if query.get("defender") else actor and encounter.foe_of(actor)
        )
        if not actor or not foe or not actor.state.is_acting or actor.state.stunned or foe is actor:
            raise IllegalMove("There is nothing to choose just now.")
        # By the names of their mobs, so that one solved duel serves for every member.
        contenders = [
            _armed(replace(referee.fighter(each), name=each.mob), each.state) for each in (actor, foe)
        ]
        mine, his = (
            facing(own.state, other.name)._replace(foe=other.mob if own.state.foe == other.name else None)
            for own, other in ((actor, foe), (foe, actor))
        )
        values |= _asked(request, Question(contenders[0], contenders[1], referee.rules, (mine, his)))
        values["foe"] = foe.name
    return _panel(campaign, values)


def _armed(fighter: Fighter, state: State) -> Contender:
    """With the weapon that he has in hand."""
    weapon = hands(fighter, state).weapon
    return Contender(fighter, Orders(weapon=weapon.name if weapon in fighter.weapons else None))


def _asked(request: Request, question: Question) -> dict[str, Any]:
    for contender in (question.own, question.foe):
        check_fit_to_fight(contender.fighter, question.rules)
    if isinstance(answer := request.app.state.adviser.ask(question), str):
        raise IllegalMove(answer)
    return {"moves": answer, "foe": question.foe.fighter.name}


def _panel(campaign: Campaign, values: dict[str, Any]) -> Response:
    return render("advice.html", campaign, choices=(*CHOICES, "rapid_strike"), **values)
