"""The Fight page.

A draft is the blow that is being typed, until it is struck or the turn passes. `values` are a template's variables.
"""

from dataclasses import replace
from math import ceil
from typing import Any
from urllib.parse import urlencode

from fastapi import APIRouter, Response

from gambeson.engine.dice import THREE_DICE
from gambeson.engine.rollers import seed_or_new
from gambeson.errors import OutOfDate
from gambeson.files.text import without
from gambeson.files.validation import validate
from gambeson.model.abilities import Condition
from gambeson.model.choices import ATTACKS, Healing, Maneuver
from gambeson.model.damage import LARGE_AREA
from gambeson.model.fighter import Fighter
from gambeson.model.harm import Fate
from gambeson.model.ruleset import Ruleset
from gambeson.model.situation import Situation
from gambeson.model.state import State
from gambeson.model.traits import Trait
from gambeson.model.weapon import Weapon
from gambeson.report.blocks import spaced
from gambeson.report.blow.attack import blow_report
from gambeson.report.blow.wound import CHECK_NAMES
from gambeson.report.fights import encounter as words
from gambeson.report.fights import encounter_abilities as ability_words
from gambeson.report.fights.conditions import spent_this_turn
from gambeson.report.fights.log import by_round, rewound_words
from gambeson.report.labels import MANEUVERS
from gambeson.rules.abilities import costs
from gambeson.rules.abilities.areas import covers_an_area
from gambeson.rules.fighter import healing, magic, stats
from gambeson.rules.fighter.hands import carried_shield, hands
from gambeson.rules.fighter.health import health
from gambeson.rules.turn.legality import legal_actions
from gambeson.rules.turn.maneuvers import must_idle
from gambeson.table.blow import Turn, dice_asked
from gambeson.table.campaign import Campaign
from gambeson.table.fight import areas, deciding, escaping, starting
from gambeson.table.fight.encounter import Combatant, Encounter
from gambeson.table.fight.referee import Referee
from gambeson.table.store.records import Fight
from gambeson.web import inputs, steps
from gambeson.web.api import FightId
from gambeson.web.pages.area_form import area_step, says_who_is_caught, without_victims
from gambeson.web.pages.blow import places_of, rolled_in, squeeze_of, weapon_names
from gambeson.web.pages.fight_form import (
    KEPT_BOXES,
    facing_each_other,
    owed_dice,
    situation_in,
    step_meant,
    with_kept,
)
from gambeson.web.pages.rendering import (
    Fields,
    Form,
    OurCampaign,
    Query,
    download,
    problems_into,
    redirect,
    render,
    revision_of,
)

router = APIRouter(prefix="/fights", include_in_schema=False)
_LATEST_STEPS = 60  # that are shown beside the roster, where they are drawn again at every keystroke
_STEPS_ON_A_PAGE = 200  # of the whole log
# The maneuvers of most turns, in the order in which they are offered. The others follow them.
_COMMON_MANEUVERS = (
    Maneuver.ATTACK,
    Maneuver.ALL_OUT_ATTACK,
    Maneuver.ALL_OUT_STRONG,
    Maneuver.ALL_OUT_DOUBLE,
    Maneuver.MOVE_AND_ATTACK,
    Maneuver.FEINT,
    Maneuver.MOVE,
    Maneuver.READY,
    Maneuver.AIM,
    Maneuver.ALL_OUT_DEFENSE,
    Maneuver.DO_NOTHING,
)


@router.get("")
def in_play(campaign: OurCampaign) -> Response:
    """Go to the fight that was played last, or offer to start the first one."""
    number = campaign.store.fight_in_play()
    return redirect(f"/fights/{number}") if number else render("fights.html", campaign)


@router.post("")
def start(form: Form, campaign: OurCampaign) -> Response:
    """Start the fight that the form describes, and go to it."""
    number = steps.start(campaign, validate(inputs.NewFight, inputs.from_form(form)))
    return redirect(f"/fights/{number}")


@router.get("/{number}")
def page(number: FightId, query: Query, campaign: OurCampaign) -> Response:
    """Show a fight: its roster and log, and the form for the next blow with a preview of its result."""
    fight, referee = campaign.fight(number), campaign.referee()
    encounter = fight.encounter
    editing = query.pop("edit", None)
    rewound = _what_was_rewound(campaign, fight, query.pop("rewound", ""))
    form = _blow_form(query, _draft_id(fight.id, encounter))
    fighters = {combatant.id: referee.fighter(combatant) for combatant in encounter.roster}
    values: dict[str, Any] = {"form": form, "fighters": fighters, "actor": encounter.actor}
    values |= {"victims_dice": {}, "victims_rolled": {}}
    with problems_into(values):
        values["editing"] = editing and encounter.find(editing)
    with problems_into(values):
        values["actor"], _ = facing_each_other(encounter, form | {"defender": ""})
    if actor := values["actor"]:
        values |= _choices(fighters[actor.id], actor, referee.rules)
        values["weapon"] = referee.weapon_for(actor, Situation())
        if actor.state.holds and not must_idle(fighters[actor.id], actor.state):
            values["struggle"] = escaping.contest_for(referee, encounter, actor)
        with problems_into(values):
            _, foe = facing_each_other(encounter, form | {"attacker": actor.id})
            values["form"] = with_kept(referee, actor, foe, form)
        _preview(referee, encounter, actor, values["form"], values)
        values["catchable"] = _catchable(encounter, actor, values["weapon"])
        is_weapon_open = not values["form"].get("weapon") and not values["catchable"]
        if is_weapon_open and encounter.acting and actor.id == encounter.acting.id:
            values["areas"] = deciding.areas_to_weigh(fighters[actor.id], actor.state)
    rounds = by_round(campaign.store.log(fight, _LATEST_STEPS), fight.head)
    return render(
        "fight.html",
        campaign,
        fight=fight,
        rounds=rounds,
        has_earlier_steps=fight.head > _LATEST_STEPS,
        rewound=rewound,
        sides=_sides(encounter),
        heroes_to_offer=starting.heroes_to_offer(campaign, encounter),
        names=campaign.names(),
        sheet_names={
            combatant.fighter: referee.sheets(combatant.fighter).name for combatant in encounter.roster
        },
        doubted=_fighters_in_doubt(campaign, encounter),
        has_reserve=lambda combatant: bool(fighters[combatant.id].level(Trait.ENERGY_RESERVE)),
        words=words,
        ability_words=ability_words,
        conditions={str(condition): condition.word for condition in Condition},
        spent=spent_this_turn,
        is_reeling=lambda combatant: (
            health(fighters[combatant.id], combatant.state.hp, referee.rules).reeling
        ),
        check_names=CHECK_NAMES,
        fates={str(fate.value): fate.word for fate in Fate},
        **values,
    )


@router.post("/{number}")
def step(number: FightId, form: Form, campaign: OurCampaign) -> Response:
    """Take the step that a form asks for, unless the fight, the rules or a fighter changed since it was shown."""
    revision, fight = revision_of(form), campaign.fight(number)
    if "basis" in form and form["basis"] != campaign.store.basis():
        raise OutOfDate("The rules or a fighter were")
    if revision != fight.revision:
        raise OutOfDate("This fight was")
    asked = step_meant(campaign.referee(), fight.encounter, without(form, "edit"))
    owed = owed_dice(form, fight.encounter) if _uses_owed_dice(asked) else {}
    steps.take(
        campaign, number, inputs.StepInput.model_validate({"revision": revision, "step": asked, "owed": owed})
    )
    if asked.action not in ("undo", "redo"):
        return redirect(f"/fights/{number}")
    query = {"rewound": f"{asked.action}-{revision + 1}"}
    if form.get("edit"):  # Change stays open
        query["edit"] = form["edit"]
    return redirect(f"/fights/{number}?{urlencode(query)}")


@router.post("/{number}/party")
def bring_in_party(number: FightId, form: Form, campaign: OurCampaign) -> Response:
    """Add the saved party to a fight."""
    starting.bring_in_party(campaign, number, revision_of(form))
    return redirect(f"/fights/{number}")


@router.post("/{number}/rename")
def rename(number: FightId, form: Form, campaign: OurCampaign) -> Response:
    name = starting.free_name(campaign, validate(inputs.Rename, form).name, number)
    campaign.store.rename_fight(number, name)
    return redirect("/campaign", [f"It is now called {name}."])


@router.post("/{number}/delete")
def delete(number: FightId, form: Form, campaign: OurCampaign) -> Response:
    name = campaign.store.fight(number).name
    campaign.store.delete_fight(number, revision_of(form))
    return redirect("/campaign", [f"{name} is deleted."])


@router.get("/{number}/history")
def history(number: FightId, campaign: OurCampaign, page: int = 1) -> Response:
    """Show one page of a fight's whole log. Page 1 is its start."""
    fight = campaign.store.fight(number)
    pages = max(1, ceil(fight.head / _STEPS_ON_A_PAGE))
    page = max(1, min(page, pages))
    skipped = (page - 1) * _STEPS_ON_A_PAGE
    last_step = min(fight.head, skipped + _STEPS_ON_A_PAGE)
    entries = campaign.store.log(fight._replace(head=last_step), latest=last_step - skipped)
    return render(
        "history.html", campaign, fight=fight, rounds=by_round(entries, last_step), page=page, pages=pages
    )


@router.get("/{number}/log")
def log(number: FightId, campaign: OurCampaign) -> Response:
    """Download a fight's whole log as text."""
    fight = campaign.store.fight(number)
    lines = [fight.name, ""]
    for count, entry in enumerate(campaign.store.log(fight), start=1):
        lines += [f"{count}. {entry.headline}", *(f"    {line}" for line in entry.working)]
    return download("\n".join([*lines, ""]), fight.name, ".txt")


def _what_was_rewound(campaign: Campaign, fight: Fight, rewound: str) -> str:
    """Say which step was just undone or redone, or return "" if the fight has moved on since.

    `rewound` is the action and the revision that it led to, like "undo-12".
    """
    is_undo = rewound == f"undo-{fight.revision}" and fight.head < fight.last
    is_redo = rewound == f"redo-{fight.revision}" and fight.head > 0
    if not (is_undo or is_redo):
        return ""
    step = fight.head + 1 if is_undo else fight.head
    entries = campaign.store.log(fight._replace(head=step), latest=1)
    return rewound_words(entries[0], is_undo=is_undo) if entries else ""


def _sides(encounter: Encounter) -> dict[str, int]:
    """Number the sides for their colors and shapes. The party is always 0, and the usual foes are 1."""
    present = {combatant.side for combatant in encounter.roster}
    in_order = dict.fromkeys([starting.PARTY, starting.FOES, *sorted(present)])
    return {side: number for number, side in enumerate(in_order) if side in present}


def _draft_id(fight_id: str, encounter: Encounter) -> str:
    """Return an id for the blow that is being typed, so that its dice are never shown for another."""
    actors = (
        f"{combatant.id} {combatant.state.attacks_left}"
        for combatant in (encounter.acting, encounter.actor)
        if combatant
    )
    return " ".join([fight_id, str(encounter.round), *actors])


def _blow_form(query: Fields, draft: str) -> Fields:
    """Return the fields of the form for a blow. What was typed for another draft is dropped.

    `untouched` lists the boxes that may be filled in from the actor's last turn.
    """
    form = {"seed": str(seed_or_new()), "draft": draft}
    if "draft" not in query:  # a link, and not the form itself
        return form | {"untouched": " ".join(box for box in KEPT_BOXES if box not in query)} | query
    if query["draft"] == draft:
        return form | query
    return form | {"untouched": " ".join(KEPT_BOXES)}


def _uses_owed_dice(step: inputs.AnyStep) -> bool:
    """Tell whether the dice typed for owed rolls are to be applied before this step."""
    if isinstance(step, inputs.ManeuverStep):
        return step.maneuver is not Maneuver.DO_NOTHING
    return step.action in ("blow", "area", "break-free", "play", "volley", "blast", "heal")


def _fighters_in_doubt(campaign: Campaign, encounter: Encounter) -> dict[str, Fighter]:
    """Return the roster's fighters who have an attack missing or a figure in doubt, by the key of each one's page."""
    sheets = map(
        campaign.sheet_for_fights, dict.fromkeys(combatant.fighter for combatant in encounter.roster)
    )
    return {sheet.key: sheet.fighter for sheet in sheets if sheet.fighter.missing or sheet.fighter.doubts}


def _choices(fighter: Fighter, actor: Combatant, rules: Ruleset) -> dict[str, Any]:
    """Return the template values for what the actor may do: his maneuvers, weapons and spells.

    They ignore whose turn it is and the rolls that he owes, which the page shows elsewhere.
    """
    state = actor.state._replace(owed=(), acted=actor.state.attacks_left > 0)
    legal = {action.maneuver for action in legal_actions(fighter, state, rules)}
    all_titles = MANEUVERS | {Maneuver.READY: _ready_title(fighter, state)}
    titles = {
        maneuver: all_titles[maneuver] for maneuver in (*_COMMON_MANEUVERS, *all_titles) if maneuver in legal
    }
    shield_title = None
    if (shield := carried_shield(fighter, state)) and Maneuver.READY in legal:
        shield_title = "Raise shield" if shield.table.slung else "Sling shield"
    spells = [weapon for weapon in fighter.weapons if weapon.spell]
    energy_left = {}  # the most that he may now put into each spell
    slow_spells = []  # the resisted spells that need more seconds of casting before their last
    if Maneuver.CONCENTRATE in legal:
        energy_left = {
            str(spell): room
            for spell in spells
            if (room := magic.energy_limit_this_second(fighter, state, spell))
        }
        slow_spells = [
            str(spell)
            for spell in fighter.weapons
            if spell.casting
            and magic.must_cast_first(state, spell)
            and not costs.why_spent(fighter, state, spell)
        ]
    return {
        "legal_attacks": {maneuver: title for maneuver, title in titles.items() if maneuver in ATTACKS},
        "preparations": {maneuver: title for maneuver, title in titles.items() if maneuver not in ATTACKS},
        "common_maneuvers": _COMMON_MANEUVERS,
        "moves_shield": shield_title,
        "spells": energy_left,
        "slow_spells": slow_spells,
        "is_caster": bool(spells),
        "healing": {spell: spaced(spell).title() for spell in Healing if healing.skill_with(fighter, spell)},
        "weapons": weapon_names(fighter, rules),
        "explosives": {
            str(weapon): str(weapon)
            for weapon in stats.weapons_of(fighter)
            if weapon.explodes or (weapon.damage.flags & LARGE_AREA and not weapon.is_area)
        },
    }


def _catchable(encounter: Encounter, actor: Combatant, weapon: Weapon) -> list[Combatant]:
    """Return everyone who could be caught in the weapon's area, which is nobody if it has none."""
    if not covers_an_area(weapon):
        return []
    living = (combatant for combatant in encounter.roster if combatant.state.fate is not Fate.DEAD)
    return [each for each in living if each.id != actor.id or areas.can_catch_its_user(weapon)]


def _ready_title(fighter: Fighter, state: State) -> str:
    """Return the label of the Ready button, which says what that maneuver would do for him now."""
    if not state.posture.is_upright:
        return "Get up"
    shots_fired = dict(state.fired).get(hands(fighter, state).weapon.id)
    if shots_fired and state.weapon_ready:
        return "Reload"
    return "Ready"


def _preview(
    referee: Referee, encounter: Encounter, actor: Combatant, form: Fields, values: dict[str, Any]
) -> None:
    """Add to `values` the dice that the blow in the form asks for, and what would come of it. Nothing is saved.

    If the form means no defender, another combatant stands in so that there are dice to show, with no result.
    """
    form_with_actor = form | {"attacker": actor.id}
    _, values["usual_foe"] = facing_each_other(encounter, form_with_actor | {"defender": ""})
    defender = None
    with problems_into(values):
        _, defender = facing_each_other(encounter, form_with_actor)
    others = (combatant for combatant in encounter.roster if combatant is not actor)
    foe = defender or encounter.default_foe(actor) or next(others, None)
    if not foe:
        return
    values["places"] = places_of(referee.fighter(foe), is_massed=bool(form.get("massed")))
    if foe in encounter.held_by(actor):
        values["squeezes"] = squeeze_of(referee.fighter(actor), form.get("weapon"))
    with problems_into(values):
        values["weapon"] = referee.weapon_for(actor, situation_in(form))
    if covers_an_area(values["weapon"]) and says_who_is_caught(form):
        with problems_into(values):
            _preview_area(
                referee, encounter, area_step(encounter, actor, values["weapon"], form), form, values
            )
        return
    # A blow that the GM cannot be meaning to strike gets no complaint.
    is_intended = defender and (form.get("defender") or values["legal_attacks"])
    with problems_into(values if is_intended else {}):
        fields = without(without_victims(form), "action", "prepare", "energy")
        step = validate(
            inputs.BlowStep,
            inputs.from_form(fields) | {"action": "blow", "attacker": actor.id, "defender": foe.id},
        )
        exchange, situation = referee.exchange(_owing_nothing(actor), _owing_nothing(foe), step.situation)
        values["dice"] = dice_asked(
            exchange, step.rolls, step.seed or 0, situation if situation.turn else None
        )
        encounter, roll_entries = steps.with_owed(referee, encounter, owed_dice(form, encounter))
        if defender and not encounter.find(actor.id).state.owed:
            _, entry, struck = steps.blow(referee, encounter, step)
            blows = Turn(struck.blows)
            values |= {
                "preview": words.merged_entry([*roll_entries, entry]),
                "report": blow_report(blows),
                "rolled": rolled_in(blows),
            }


def _preview_area(
    referee: Referee, encounter: Encounter, step: inputs.AreaStep, form: Fields, values: dict[str, Any]
) -> None:
    """Add to `values` the dice that an attack on an area asks for, for each victim too, and what would come of it."""
    striker = _owing_nothing(encounter.find(step.attacker))
    aiming, situation = areas.declare_area(referee, striker, step.situation)
    values["dice"] = {} if aiming.attack.weapon.automatic else {"attack": THREE_DICE}
    for id_, caught in steps.caught_victims(step.victims).items():
        victim = _owing_nothing(encounter.find(id_))
        with problems_into(values), areas.blaming_victim(victim, id_, caught):
            exchange = areas.declare_catch(referee, striker, victim, situation, caught)
            values["victims_dice"][id_] = dice_asked(exchange, caught.rolls, step.seed or 0)
    encounter, roll_entries = steps.with_owed(referee, encounter, owed_dice(form, encounter))
    if not encounter.find(striker.id).state.owed:
        _, entry, area = steps.area(referee, encounter, step)
        values |= {
            "preview": words.merged_entry([*roll_entries, entry]),
            "rolled": {"attack": area.rolled} if area.rolled else {},
            "victims_rolled": {
                struck.blow.exchange.defender.id: rolled_in(struck.blow) for struck in area.struck
            },
        }
        if "damage" in step.rolls:
            values["rolled"]["damage"] = step.rolls["damage"]


def _owing_nothing(combatant: Combatant) -> Combatant:
    """Return the combatant without the rolls that he owes, so that a blow can be declared before they are made."""
    return replace(combatant, state=combatant.state._replace(owed=()))
