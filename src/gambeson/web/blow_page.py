"""The Blow page. Every choice is in the address, so any state of it can be bookmarked."""

from contextlib import suppress
from functools import partial
from typing import Any

from fastapi import APIRouter, Response

from gambeson.errors import GambesonError
from gambeson.exact.tactics import CHOICES
from gambeson.files.validation import validate
from gambeson.model.fighter import Fighter
from gambeson.model.ruleset import Ruleset
from gambeson.model.scenario import Goal
from gambeson.report import odds as odds_words
from gambeson.report import tactics as move_words
from gambeson.report.blow import blow_report
from gambeson.report.diagram import body_diagram
from gambeson.report.wound import wound_report
from gambeson.rollers import seed_or_new
from gambeson.rules import stats
from gambeson.table.blow import Turn
from gambeson.table.campaign import Campaign
from gambeson.web import answers, asks
from gambeson.web.pages import Fields, OurCampaign, Query, problems_into, render

router = APIRouter(include_in_schema=False)


@router.get("/")
def blow(query: Query, campaign: OurCampaign) -> Response:
    form = _with_defaults(query, campaign)
    values: dict[str, Any] = {"form": form, "names": campaign.names()}
    diagram = None  # drawn once, as far as the choices could be read
    with problems_into(values):
        attacker, defender = (
            campaign.fighter(form["attacker"], "attacker"),
            campaign.fighter(form["defender"], "defender"),
        )
        rules = campaign.rules()
        values |= {"weapons": [str(weapon) for weapon in stats.arms(attacker)], "places": places_of(defender)}
        diagram = partial(body_diagram, defender, rules)
        ask = validate(asks.AttackAsk, asks.from_form(form))
        whole = answers.attack(ask, campaign)
        result = whole.blows[0] if isinstance(whole, Turn) else whole
        situation, strike = ask.situation, result.strike
        values |= {
            "blow": result,
            "report": blow_report(whole),
            "damage_dice": str(strike.dice),
        }
        diagram = partial(
            body_diagram, defender, rules, result.stance, strike.type, result.exchange.attack.aim
        )
        compared = [answers.odds(attacker, defender, rules, situation)]
        if book := book_beside(rules):
            with suppress(GambesonError):  # the book may forbid what a house rule allows
                compared.insert(0, answers.odds(attacker, defender, book, situation))
        values |= {"odds": odds_words.chance_table(compared), "bins": odds_words.injury_bins(compared)}
    return render("blow.html", campaign, diagram=diagram and diagram(), **values)


@router.get("/moves")
def moves(query: Query, campaign: OurCampaign) -> Response:
    """The best moves are fetched apart, so that they never hold up the blow."""
    values: dict[str, Any] = {}
    with problems_into(values):
        ask = validate(asks.AttackAsk, asks.from_form(_with_defaults(query, campaign)))
        rules, situation = campaign.rules(ask.rules, ask.set), answers.open_choices(ask.situation)
        ranked = answers.best_moves(*answers.fighters(ask, campaign), rules, situation, Goal.INJURY)
        best = [move for move in ranked if not move.is_all_out][:4] + [
            move for move in ranked if move.is_all_out
        ][:1]
        values["moves"] = [move_words.move_json(move) for move in best]
    return render("moves.html", campaign, choices=CHOICES, **values)


@router.get("/wound")
def wound(query: Query, campaign: OurCampaign) -> Response:
    form = query or {"damage": "13", "dr": "2", "ep": "5"}
    values: dict[str, Any] = {"form": form, "places": places_of(campaign.fighter("knight"), random=False)}
    with problems_into(values):
        ask, rules = validate(asks.WoundAsk, asks.from_form(form, with_situation=False)), campaign.rules()
        result = answers.wound(ask, rules)
        kind = result.hit.impact.force.strike.type
        values |= {
            "report": wound_report(result),
            "diagram": body_diagram(result.victim, rules, None, kind, result.hit.place),
        }
    return render("wound.html", campaign, **values)


def book_beside(rules: Ruleset) -> Ruleset | None:
    """The book that `rules` departs from, unless it is that book."""
    book = Ruleset(name=rules.edition, edition=rules.edition)
    return None if rules == book else book


def places_of(defender: Fighter, *, random: bool = True) -> dict[str, str]:
    """What can be aimed at, as the values and labels of a list. The blank value is the default."""
    center, *others = defender.aims
    return {
        "": str(center),
        **({"random": "random"} if random else {}),
        **{each.id: str(each) for each in others},
    }


def _with_defaults(query: Fields, campaign: Campaign) -> Fields:
    own = list(campaign.own_fighters())
    attacker, defender = own[:2] if len(own) > 1 else ("viking", "huscarl")
    return {"attacker": attacker, "defender": defender, "seed": str(seed_or_new())} | {
        name: value for name, value in query.items() if value
    }
