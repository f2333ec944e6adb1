"""The list of encounters, and making, copying, deleting and bringing back a whole one."""

from typing import Any

from fastapi import APIRouter, Response

from gambeson.report.blocks import listed
from gambeson.table.campaign import Campaign
from gambeson.table.encounters import saved
from gambeson.table.encounters.fighting import foes_of
from gambeson.table.encounters.saved import SavedEncounter
from gambeson.table.party import chosen_party, heroes_of
from gambeson.web.pages.encounters.known import OurVerdicts
from gambeson.web.pages.rendering import Form, OurCampaign, Query, notices, redirect, render, revision_of

router = APIRouter(prefix="/encounters")


@router.get("")
def page(query: Query, campaign: OurCampaign, known: OurVerdicts) -> Response:
    """List the encounters beside the party, or ask for a party if there is none."""
    encounters = saved.all_encounters(campaign)
    return render(
        "encounters/list.html",
        campaign,
        encounters=encounters,
        roll_calls={encounter.id: _roll_call(campaign, encounter) for encounter in encounters},
        verdicts={encounter.id: known.find(campaign, encounter) for encounter in encounters},
        **party_values(campaign),
        **notices(query),
    )


@router.post("")
def create(campaign: OurCampaign) -> Response:
    return redirect(address_of(saved.create(campaign)))


@router.post("/{id_}/duplicate")
def duplicate(id_: str, campaign: OurCampaign) -> Response:
    """Copy an encounter, and open the copy."""
    original = saved.find(campaign, id_)
    return redirect(address_of(saved.duplicate(campaign, original)), [f"This is a copy of {original.name}."])


@router.post("/{id_}/delete")
def delete(id_: str, form: Form, campaign: OurCampaign) -> Response:
    """Delete an encounter, and offer to undo that."""
    encounter = saved.find(campaign, id_, revision_of(form))
    saved.delete(campaign, encounter)
    return redirect("/encounters", [f"{encounter.name} is deleted."], undo={"id": encounter.id})


@router.post("/{id_}/bring-back")
def bring_back(id_: str, campaign: OurCampaign) -> Response:
    encounter = saved.bring_back(campaign, saved.find(campaign, id_))
    return redirect("/encounters", [f"{encounter.name} is back."])


def address_of(encounter: SavedEncounter) -> str:
    return f"/encounters/{encounter.id}"


def party_values(campaign: Campaign) -> dict[str, Any]:
    """Return the template values for the party's card. Until a party is saved, it offers a guess."""
    party, revision = chosen_party(campaign)
    names, removed = campaign.names(), campaign.own_fighters(removed=True)
    return {
        "heroes": heroes_of(campaign),
        "absent_heroes": listed(removed[key] for key in party.heroes if key in removed),
        "guessed_heroes": "" if revision else listed(names[key] for key in party.heroes),
    }


def _roll_call(campaign: Campaign, encounter: SavedEncounter) -> str:
    """List an encounter's foes with their numbers."""
    groups = zip(encounter.plan.foes, foes_of(campaign, encounter), strict=True)
    return listed(
        f"{sheet.fighter} \N{MULTIPLICATION SIGN}{group.count}" if group.count > 1 else sheet.fighter.name
        for group, sheet in groups
    )
