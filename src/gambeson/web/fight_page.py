"""The Fight page."""

from typing import Any

from fastapi import APIRouter, Response

from gambeson.files.validation import validate
from gambeson.model.harm import Fate
from gambeson.names import choose
from gambeson.report.encounter import conditions, spent
from gambeson.report.wound import PERILS
from gambeson.rollers import seed_or_new
from gambeson.rules import stats
from gambeson.rules.editions import book
from gambeson.web import asks, steps
from gambeson.web.api import FightId
from gambeson.web.blow_page import places_of
from gambeson.web.pages import Form, OurCampaign, Query, download, go_to, problems_into, render, revision_of

router = APIRouter(prefix="/fights", include_in_schema=False)
_LOG_SHOWN = 20


@router.get("")
def latest(campaign: OurCampaign) -> Response:
    fights = campaign.store.fights()
    return go_to(f"/fights/{fights[0][0]}") if fights else render("fights.html", campaign)


@router.post("")
def start(form: Form, campaign: OurCampaign) -> Response:
    name = validate(asks.NewFight, asks.from_form(form)).name
    return go_to(f"/fights/{campaign.store.add_fight(name)}")


@router.get("/{number}")
def page(number: FightId, query: Query, campaign: OurCampaign) -> Response:
    fight, referee = campaign.store.fight(number), campaign.referee()
    encounter = fight.encounter
    form = {"attacker": encounter.acting.name if encounter.acting else "", "seed": str(seed_or_new())} | query
    values: dict[str, Any] = {"form": form, "weapons": [], "places": places_of(campaign.fighter("knight"))}
    with problems_into(values):
        if name := form.pop("edit", None):
            values["editing"] = encounter.find(name)
        if form["attacker"]:
            values["weapons"] = list(
                map(str, stats.arms(referee.fighter(encounter.find(form["attacker"], "attacker"))))
            )
        if form["attacker"] and form.get("defender"):
            values["places"] = places_of(referee.fighter(encounter.find(form["defender"], "defender")))
            fields = {name: value for name, value in form.items() if name != "revision"}
            step = validate(asks.BlowStep, asks.from_form(fields) | {"action": "blow"})
            _, values["preview"], values["blow"] = steps.blow(referee, encounter, step)
    return render(
        "fight.html",
        campaign,
        fight=fight,
        fights=campaign.store.fights(),
        log=campaign.store.log(fight, _LOG_SHOWN),
        names=campaign.names(),
        conditions=conditions,
        spent=spent,
        is_reeling=book(referee.rules).is_reeling,
        perils=PERILS,
        fates={str(fate.value): fate.word for fate in Fate},
        **values,
    )


@router.post("/{number}")
def step(number: FightId, form: Form, campaign: OurCampaign) -> Response:
    revision = revision_of(form)
    del form["revision"]
    if form.get("action") == "edit":
        form["crippled"] = form.get("crippled") or "none"
    kind = choose("action", form.get("action", ""), asks.ACTIONS)
    step = validate(kind, asks.from_form(form, with_situation=issubclass(kind, asks.Pair)))
    steps.take(campaign, number, asks.StepAsk.model_validate({"revision": revision, "step": step}))
    return go_to(f"/fights/{number}")


@router.get("/{number}/log")
def log(number: FightId, campaign: OurCampaign) -> Response:
    fight = campaign.store.fight(number)
    lines = [fight.name, ""]
    for count, entry in enumerate(campaign.store.log(fight), start=1):
        lines += [f"{count}. {entry.headline}", *(f"    {line}" for line in entry.working)]
    return download("\n".join([*lines, ""]), fight.name, ".txt")
