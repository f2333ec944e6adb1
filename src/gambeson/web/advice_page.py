"""The panel of moves ranked by the chance to win, on the Blow page and in a fight."""

from dataclasses import replace
from typing import Any, NamedTuple

from fastapi import APIRouter, Request, Response

from gambeson.errors import IllegalMove
from gambeson.exact.tactics import CHOICES
from gambeson.fights.contender import Contender, check_fit_to_fight
from gambeson.files.validation import validate
from gambeson.model.scenario import Orders
from gambeson.model.state import State
from gambeson.rules.exchange import declare
from gambeson.rules.hands import in_hand
from gambeson.rules.maneuvers import facing
from gambeson.table.campaign import Campaign
from gambeson.table.encounter import Combatant
from gambeson.table.referee import Referee
from gambeson.web import answers, asks
from gambeson.web.adviser import Pair, Question
from gambeson.web.api import FightId
from gambeson.web.blow_page import with_defaults
from gambeson.web.pages import OurCampaign, Query, problems_into, render

router = APIRouter(include_in_schema=False)


class Duelist(NamedTuple):
    label: str
    contender: Contender
    state: State


@router.get("/advice")
def for_a_blow(request: Request, query: Query, campaign: OurCampaign) -> Response:
    values: dict[str, Any] = {}
    with problems_into(values):
        ask = validate(asks.AttackAsk, asks.from_form(with_defaults(query, campaign)))
        attacker, defender = answers.fighters(ask, campaign)
        exchange = declare(attacker, defender, answers.open_choices(ask.situation), campaign.rules())
        if ask.situation.range is not None:
            raise IllegalMove("The chance to win is worked out for a fight at close quarters, with no range.")
        sides = (
            Duelist(ask.attacker, Contender(attacker), exchange.attacking),
            Duelist(ask.defender, Contender(defender), exchange.defending),
        )
        values |= _asked(request, campaign, *sides)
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
        values |= _asked(request, campaign, _side(referee, actor, foe), _side(referee, foe, actor)) | {
            "foe": foe.name
        }
    return _panel(campaign, values)


def _side(referee: Referee, own: Combatant, foe: Combatant) -> Duelist:
    """With the weapon that he has in hand, and by his mob's name, so that one solved duel serves for all of it."""
    fighter, state = replace(referee.fighter(own), name=own.mob), facing(own.state, foe.name)
    weapon = in_hand(fighter, state)
    orders = Orders(weapon=weapon.name if weapon in fighter.weapons else None)
    state = state._replace(foe=foe.mob if state.feint or state.evaluated else None)
    return Duelist(
        f"{own.fighter} {own.mob} {own.full_hp} {orders.weapon}", Contender(fighter, orders), state
    )


def _asked(request: Request, campaign: Campaign, own: Duelist, foe: Duelist) -> dict[str, Any]:
    first, second = sorted((own, foe), key=lambda each: each.label)
    pair = Pair(
        (campaign.store.basis(), first.label, second.label),
        (first.contender, second.contender),
        campaign.rules(),
    )
    for contender in pair.contenders:
        check_fit_to_fight(contender.fighter, pair.rules)
    if isinstance(
        answer := request.app.state.adviser.ask(Question(pair, int(own is second), (own.state, foe.state))),
        str,
    ):
        raise IllegalMove(answer)
    return {"moves": answer, "foe": foe.contender.fighter.name}


def _panel(campaign: Campaign, values: dict[str, Any]) -> Response:
    return render("advice.html", campaign, choices=(*CHOICES, "rapid_strike"), **values)
