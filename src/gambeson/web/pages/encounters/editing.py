"""The form that holds an encounter's settings. Each of its buttons saves them, and then does its own job."""

from fastapi import APIRouter, Response

from gambeson.errors import BadInput
from gambeson.files.validation import InvalidDocument, Strict, Text, validate
from gambeson.table.encounters import fighting, saved
from gambeson.table.encounters.plans import EncounterPlan, FoeGroup
from gambeson.table.encounters.saved import SavedEncounter
from gambeson.web.pages.encounters.listing import address_of
from gambeson.web.pages.rendering import Fields, Form, OurCampaign, redirect, revision_of

router = APIRouter(prefix="/encounters")
_SETTINGS = [name for name in EncounterPlan.model_fields if name != "foes"]  # each has a box of its name
_FOE_BOXES = ("count", "wits")  # each kind of foe has these, named like "count-my-3"


class EncounterName(Strict):
    """The name that the GM typed for an encounter, which may be blank."""

    name: Text


@router.post("/{id_}")
def save(id_: str, form: Form, campaign: OurCampaign) -> Response:
    """Save an encounter's settings. Then take out a foe, watch a fight or play one, if that was the button.

    Saving moves the revision on, so a second click on Play is out of date and starts no second fight.
    """
    encounter = saved.find(campaign, id_, revision_of(form))
    plan = _plan_in(form, encounter.plan)
    name = validate(EncounterName, {"name": form.get("name", encounter.name)}).name
    if leaving := next((group for group in plan.foes if group.fighter == form.get("take_out")), None):
        saved.change(campaign, encounter, plan.without(leaving.fighter), name)
        fighter = campaign.sheet_for_fights(leaving.fighter).fighter
        undo = {"pick": leaving.fighter, "count": str(leaving.count), "wits": leaving.wits or ""}
        return redirect(address_of(encounter), [f"{fighter} is taken out."], undo=undo)
    if "play" in form:
        fighting.sides_of(campaign, encounter)  # refused before saving, so the page keeps a good revision
    encounter = saved.change(campaign, encounter, plan, name)
    if "play" in form:
        return redirect(f"/fights/{fighting.play(campaign, encounter)}")
    if form.get("watch") in ("win", "loss"):
        return redirect(f"{address_of(encounter)}/watch/{form['watch']}")
    return redirect(address_of(encounter))


def form_of(encounter: SavedEncounter) -> Fields:
    """Return the form's fields that show an encounter."""
    plan = encounter.plan
    fields = {"name": encounter.name} | {name: str(getattr(plan, name) or "") for name in _SETTINGS}
    for group in plan.foes:
        fields |= {f"{box}-{group.fighter}": str(getattr(group, box) or "") for box in _FOE_BOXES}
    return fields


def _plan_in(form: Fields, earlier: EncounterPlan) -> EncounterPlan:
    """Return the plan that the form describes. A blank setting is the usual one."""
    settings = {name: form[name] for name in _SETTINGS if form.get(name, "").strip()}
    return validate(EncounterPlan, settings).with_foes(_group_in(form, group) for group in earlier.foes)


def _group_in(form: Fields, earlier: FoeGroup) -> FoeGroup:
    """Return one kind of foe as the form has it, or as it was if the form has no boxes for it."""
    key = earlier.fighter
    if f"count-{key}" not in form:
        return earlier
    try:
        return validate(
            FoeGroup, {"fighter": key, "count": form[f"count-{key}"], "wits": form.get(f"wits-{key}") or None}
        )
    except InvalidDocument as error:
        raise BadInput(error.complaint, f"{error.field}-{key}") from None
