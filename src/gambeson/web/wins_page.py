"""The "Who wins?" page."""

from threading import Lock
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from gambeson.errors import BadInput
from gambeson.files.validation import validate
from gambeson.model.ruleset import Ruleset
from gambeson.rollers import seed_or_new
from gambeson.table.campaign import Campaign
from gambeson.web import answers, asks, jobs
from gambeson.web.blow_page import book_beside
from gambeson.web.pages import Fields, Form, OurCampaign, go_to, render

router = APIRouter(include_in_schema=False, prefix="/wins")


class Desk:
    """The one question that is being worked on. Asking another cancels it."""

    def __init__(self) -> None:
        self.job: jobs.Job | None = None
        self.form: Fields = {}
        self.lock = Lock()


def _desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


OurDesk = Annotated[Desk, Depends(_desk)]


@router.get("")
def page(campaign: OurCampaign, desk: OurDesk) -> Response:
    own = list(campaign.own_fighters())
    first, second = own[:2] if len(own) > 1 else ("knight", "troll")
    form = {"attacker": first, "defender": second} | desk.form
    fights = {str(number): name for number, name in campaign.store.fights()}
    return render("wins.html", campaign, form=form, job=desk.job, names=campaign.names(), fights=fights)


@router.post("")
def ask(form: Form, campaign: OurCampaign, desk: OurDesk) -> Response:
    with desk.lock:
        if desk.job:
            desk.job.cancel()
        if "cancel" not in form:
            desk.job = _battle(form, campaign) if "fight" in form else _duel(form, campaign)
            desk.form |= form
    return go_to("/wins")


def _duel(form: Fields, campaign: Campaign) -> jobs.Job:
    first, second = answers.fighters(validate(asks.Pair, form), campaign)
    return jobs.Job(f"{first} against {second}", jobs.duel, first, second, _compared(campaign))


def _battle(form: Fields, campaign: Campaign) -> jobs.Job:
    if form["fight"] not in {str(number) for number, _ in campaign.store.fights()}:
        raise BadInput("There is no such fight.", "fight")
    fight = campaign.store.fight(int(form["fight"]))
    scenario = campaign.referee().as_scenario(fight.encounter, fight.name)
    return jobs.Job(fight.name, jobs.battle, scenario, _compared(campaign), seed_or_new())


def _compared(campaign: Campaign) -> list[Ruleset]:
    rules = campaign.rules()
    return [each for each in (book_beside(rules), rules) if each]
