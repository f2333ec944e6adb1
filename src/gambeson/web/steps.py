"""A step as it was asked for: handed to the referee, and saved with its entry for the log."""

from dataclasses import replace

from gambeson import limits
from gambeson.errors import IllegalMove
from gambeson.model.choices import Maneuver
from gambeson.model.state import State
from gambeson.report import encounter as words
from gambeson.rollers import seed_or_new
from gambeson.rules.resolution import Blow
from gambeson.table.campaign import Campaign
from gambeson.table.encounter import Encounter
from gambeson.table.referee import Referee
from gambeson.table.store import Entry
from gambeson.web import asks


def take(campaign: Campaign, number: int, ask: asks.StepAsk) -> None:
    step = ask.step
    if step.action in ("undo", "redo"):
        campaign.store.rewind(number, ask.revision, 1 if step.action == "undo" else -1)
        return
    if isinstance(step, asks.Join):
        step = step.model_copy(update={"fighter": campaign.sheet(step.fighter).key})
    referee = campaign.referee()
    campaign.store.step(number, ask.revision, lambda encounter: _taken(referee, encounter, step))


def blow(referee: Referee, encounter: Encounter, step: asks.BlowStep) -> tuple[Encounter, Entry, Blow]:
    asked = (encounter, step.attacker, step.defender, step.situation, step.rolls, seed_or_new(step.seed))
    after, struck = referee.strike(*asked)
    if step.injury is None:
        return after, words.blow_entry(struck), struck.blow
    after, ruled = referee.strike(*asked, step.injury)
    return after, words.ruling_entry(struck, step.injury), ruled.blow


def _taken(referee: Referee, encounter: Encounter, step: asks.Action) -> tuple[Encounter, Entry]:
    match step:
        case asks.Join():
            after = referee.join(encounter, step.fighter, step.count, step.side)
            there = {each.name for each in encounter.roster}
            return after, words.joined_entry(
                [each.name for each in after.roster if each.name not in there], step.side
            )
        case asks.BlowStep():
            return blow(referee, encounter, step)[:2]
        case asks.Volley():
            after, shots = referee.volley(
                encounter, step.attacker, step.defender, step.situation, seed_or_new(step.seed)
            )
            return after, words.volley_entry(shots)
        case asks.Blast():
            after, caught = referee.blast(
                encounter, step.attacker, step.victims, step.situation, seed_or_new(step.seed)
            )
            return after, words.blast_entry(caught)
        case asks.Prepare():
            after = referee.prepare(
                encounter, step.name, step.maneuver, step.weapon, step.foe, step.moves_shield
            )
            combatant = after.find(step.name)
            return after, words.prepared_entry(combatant, referee.fighter(combatant), step.maneuver)
        case asks.Answer(name=str(name)):
            after, answered = referee.answer(encounter, name, step.rolled, seed_or_new(step.seed))
            return after, words.rolls_entry([answered])
        case asks.Answer():
            after, made = referee.settle(
                encounter, [each.name for each in encounter.roster], seed_or_new(step.seed)
            )
            if not made:
                raise IllegalMove("Nobody owes a roll.")
            return after, words.rolls_entry(made)
        case asks.Edit():
            return _edit(referee, encounter, step)
        case asks.Personal(action="leave"):
            return referee.leave(encounter, step.name), Entry(
                f"{encounter.find(step.name).name} leaves the fight.", []
            )
        case asks.Personal():
            return _taken(
                referee, encounter, asks.Prepare(action="maneuver", name=step.name, maneuver=Maneuver.READY)
            )
    after = referee.next_turn(encounter)
    return after, Entry(f"Round {after.round}: {after.turn}'s turn.", [])


def _edit(referee: Referee, encounter: Encounter, step: asks.Edit) -> tuple[Encounter, Entry]:
    before = encounter.find(step.name)
    settings = step.model_dump(exclude_none=True, include=set(State._fields))
    if step.fp is not None:
        full = referee.fighter(before).fp
        settings["fp_lost"] = full - limits.within(step.fp, -full, full, "fp")
    if step.mend:
        settings |= {"wear": (), "shield_lost": 0, "shield_broken": False}
    if step.crippled is not None:
        names = [name for name in step.crippled.split(",") if name.strip().lower() not in ("", "none")]
        settings["crippled"] = tuple(
            dict.fromkeys(referee.fighter(before).place(name).whole for name in names)
        )
    encounter = referee.overrule(encounter, step.name, **settings)
    if step.forgive:
        encounter = referee.overrule(encounter, step.name, owed=())
    after = replace(
        encounter.find(step.name),
        cuts={} if step.mend else before.cuts,
        shield_stopped=before.shield_stopped if step.shield_stopped is None else step.shield_stopped,
    )
    return encounter.with_(after), words.overruled_entry(before.state, after)
