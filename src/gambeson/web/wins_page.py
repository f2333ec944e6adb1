"""The "Who wins?" page. Each question has an address of its own, so two tabs keep their own answers."""

from collections.abc import Callable
from functools import partial
from itertools import count
from threading import Lock
from typing import Annotated, NamedTuple
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Request, Response

from gambeson.errors import BadInput
from gambeson.fights.contender import check_fit_to_fight
from gambeson.files.validation import validate
from gambeson.model.ruleset import Ruleset
from gambeson.rollers import seed_or_new
from gambeson.table.campaign import Campaign
from gambeson.web import asks, jobs
from gambeson.web.blow_page import book_beside
from gambeson.web.pages import Fields, Form, OurCampaign, Query, go_to, render

router = APIRouter(include_in_schema=False, prefix="/wins")
_MOST_RUNNING, _MOST_KEPT = 2, 20


class Asked(NamedTuple):
    job: jobs.Job
    form: Fields
    basis: str  # of all that its answer depends on


class Desk:
    """The questions that have been asked, by number."""

    def __init__(self) -> None:
        self.asked: dict[str, Asked] = {}
        self._numbers, self._lock = count(1), Lock()

    def take(self, start: Callable[[], jobs.Job], form: Fields, basis: str) -> str:
        """It takes the place of the question that the same tab had asked, and of the oldest if too many are running."""
        with self._lock:
            self.cancel(form.get("job", ""))
            running = [each.job for each in self.asked.values() if each.job.is_running]
            for job in running[: 1 - _MOST_RUNNING]:
                job.cancel()
            self.asked[number := str(next(self._numbers))] = Asked(start(), form, basis)
            self.asked = dict(list(self.asked.items())[-_MOST_KEPT:])
            return number

    def standing(self, start: Callable[[], jobs.Job], form: Fields, basis: str) -> jobs.Job:
        """A question that a page asks whenever it is shown. It is worked out once."""
        same = (
            each.job
            for each in list(self.asked.values())
            if each[1:] == (form, basis) and not each.job.is_cancelled
        )
        return next(same, None) or self.asked[self.take(start, form, basis)].job

    def cancel(self, number: str) -> None:
        if asked := self.asked.get(number):
            asked.job.cancel()


def _desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


OurDesk = Annotated[Desk, Depends(_desk)]


@router.get("")
def page(query: Query, campaign: OurCampaign, desk: OurDesk) -> Response:
    first, second = campaign.usual_pair("knight", "troll")
    asked, fights = (
        desk.asked.get(number := query.get("job", "")),
        {str(n): name for n, name in campaign.store.fights()},
    )
    form = (
        {
            "attacker": first,
            "defender": second,
            "foe": "brigand",
            "fight": str(campaign.store.fight_in_play()),
        }
        | (asked.form if asked else {})
        | {"job": number}
    )
    return render(
        "wins.html",
        campaign,
        form=form,
        job=asked and asked.job,
        is_stale=bool(asked and asked.basis != _basis(asked.form, campaign)),
        names=campaign.names(),
        fights=fights,
    )


@router.post("")
def ask(form: Form, campaign: OurCampaign, desk: OurDesk) -> Response:
    if "cancel" in form:
        desk.cancel(number := form.get("job", ""))
    else:
        basis = _basis(form, campaign)
        question = _battle if "fight" in form else _balance if "foe" in form else _duel
        number = desk.take(question(form, campaign), form, basis)
    return go_to(f"/wins?{urlencode({'job': number})}")


def _basis(form: Fields, campaign: Campaign) -> str:
    fights = [
        campaign.store.fight(n).revision for n, _ in campaign.store.fights() if str(n) == form.get("fight")
    ]
    return f"{campaign.store.basis()} {fights}"


def _duel(form: Fields, campaign: Campaign) -> Callable[[], jobs.Job]:
    first, second = (campaign.fighter(form.get(role, ""), role) for role in ("attacker", "defender"))
    for fighter in (first, second):
        check_fit_to_fight(fighter, campaign.rules())
    return partial(jobs.Job, f"{first} against {second}", jobs.duel, first, second, book_and_house(campaign))


def _balance(form: Fields, campaign: Campaign) -> Callable[[], jobs.Job]:
    party = [campaign.fighter(key) for key in campaign.names() if form.get(f"hero-{key}")]
    if not party:
        raise BadInput("Tick the members of the party.")
    foe, risk = (
        campaign.fighter(form["foe"], "foe"),
        validate(asks.Risk, {"risk": form.get("risk") or 10}).risk,
    )
    return partial(
        jobs.Job,
        f"How many of {foe}?",
        jobs.balance,
        party,
        foe,
        risk / 100,
        book_and_house(campaign),
        seed_or_new(),
    )


def _battle(form: Fields, campaign: Campaign) -> Callable[[], jobs.Job]:
    if form["fight"] not in {str(number) for number, _ in campaign.store.fights()}:
        raise BadInput("There is no such fight.", "fight")
    fight = campaign.fight(int(form["fight"]))
    scenario = campaign.referee().as_scenario(fight.encounter, fight.name)
    return partial(jobs.Job, fight.name, jobs.battle, scenario, book_and_house(campaign), seed_or_new())


def book_and_house(campaign: Campaign) -> list[Ruleset]:
    rules = campaign.rules()
    return [each for each in (book_beside(rules), rules) if each]
