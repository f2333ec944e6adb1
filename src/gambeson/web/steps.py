"""The steps of a fight: what each does to the roster, and what the log says of it."""

from dataclasses import fields, replace

from gambeson.errors import IllegalMove
from gambeson.model.situation import Maneuver
from gambeson.model.state import State
from gambeson.report.blocks import counted, listed, spaced, sum_of
from gambeson.report.blow import blow_report, verdict_words
from gambeson.report.encounter import conditions
from gambeson.report.wound import PERILS
from gambeson.rollers import seed_or_new
from gambeson.rules.fight import Moment
from gambeson.table.blow import Blow
from gambeson.table.campaign import Campaign
from gambeson.table.encounter import Encounter, Referee
from gambeson.table.store import Entry
from gambeson.web import asks

Taken = tuple[Encounter, Entry]


def take(campaign: Campaign, number: int, ask: asks.StepAsk) -> None:
    step = ask.step
    if step.action in ("undo", "redo"):
        campaign.store.rewind(number, ask.revision, 1 if step.action == "undo" else -1)
        return
    if isinstance(step, asks.Join):
        step = step.model_copy(update={"fighter": campaign.sheet(step.fighter).key})
    referee = campaign.referee()
    campaign.store.step(number, ask.revision, lambda encounter: _taken(referee, encounter, step))


def preview(referee: Referee, encounter: Encounter, step: asks.BlowStep) -> tuple[Blow, Entry]:
    pair = encounter.find(step.attacker, "attacker"), encounter.find(step.defender, "defender")
    seed = seed_or_new(step.seed)
    blow = referee.blow(*pair, step.situation, step.rolls, seed)
    entry = _blow_entry(blow)
    if step.injury is None:
        return blow, entry
    headline = f"{pair[0].name} hits {pair[1].name} for {step.injury} injury, by the GM's ruling."
    working = [f"By the rules: {entry.headline}", *entry.working]
    return referee.blow(*pair, step.situation, step.rolls, seed, step.injury), Entry(headline, working)


def _taken(referee: Referee, encounter: Encounter, step: asks.Action) -> Taken:
    match step:
        case asks.Join():
            joined = referee.join(encounter, step.fighter, step.count, step.side)
            names = [each.name for each in joined.roster if each not in encounter.roster]
            who = listed(names) if len(names) < 3 else f"{names[0]} to {names[-1]}"
            return joined, Entry(f"{who} {'joins' if len(names) == 1 else 'join'} {step.side}.", [])
        case asks.BlowStep():
            blow, entry = preview(referee, encounter, step)
            return referee.apply(encounter, blow), entry
        case asks.Volley():
            return _volley(referee, encounter, step)
        case asks.Answer():
            return _answer(referee, encounter, step)
        case asks.Edit():
            return _edit(referee, encounter, step)
        case asks.Personal(action="leave"):
            combatant = encounter.find(step.name)
            return referee.leave(encounter, combatant), Entry(f"{combatant.name} leaves the fight.", [])
        case asks.Personal():
            encounter = referee.happen(encounter, step.name, [Moment.RECOVERS])
            combatant = encounter.find(step.name)
            now = listed(conditions(combatant.state)) or "ready"
            return encounter, Entry(f"{combatant.name} spends the turn recovering: {now}.", [])
    encounter = referee.next_turn(encounter)
    return encounter, Entry(f"Round {encounter.round}: {encounter.turn}'s turn.", [])


def _volley(referee: Referee, encounter: Encounter, step: asks.Volley) -> Taken:
    shooters = [each for each in encounter.rank(step.attacker, "attacker") if not each.state.is_down]
    targets = [each for each in encounter.rank(step.defender, "defender") if not each.state.is_out]
    if not shooters or not targets:
        raise IllegalMove("Nobody there is still standing.", "defender" if shooters else "attacker")
    situation, seed, blows = replace(step.situation, massed=True), seed_or_new(step.seed), []
    for n, target in enumerate(targets):
        shooter = shooters[n % len(shooters)]
        if not any(weapon.ranged for weapon in referee.fighter(shooter).weapons):
            raise IllegalMove(f"{shooter.name} has no ranged weapon.", "attacker")
        blows.append(referee.blow(shooter, target, situation, {}, seed + n))
        encounter = referee.apply(encounter, blows[-1])
    hurt = (
        listed(f"{blow.exchange.defender} takes {blow.injury}" for blow in blows if blow.injury)
        or "nobody is hurt"
    )
    shielded = sum(bool(blow.hit and blow.hit.shielded) for blow in blows)
    headline = f"A volley of {counted(len(blows), 'shot')}: {hurt}." + f" {shielded} met a shield." * bool(
        shielded
    )
    entries = map(_blow_entry, blows)
    return encounter, Entry(
        headline, [line for entry in entries for line in (entry.headline, *entry.working[1:])]
    )


def _answer(referee: Referee, encounter: Encounter, step: asks.Answer) -> Taken:
    lines: list[str] = []
    seed = seed_or_new(step.seed)
    while (
        owing := encounter.find(step.name)
        if step.name
        else next((each for each in encounter.roster if each.state.owed), None)
    ):
        encounter, check, rolled, verdict = referee.answer(
            encounter, owing, step.rolled if step.name else None, seed + len(lines)
        )
        result = verdict_words(check.peril, verdict)
        lines.append(
            f"{owing.name}'s {PERILS[check.peril]}: {sum_of(check.score)}; rolled {rolled}: {result}."
        )
        if step.name:
            break
    if not lines:
        raise IllegalMove("Nobody owes a roll.")
    return encounter, Entry(lines[0], []) if len(lines) == 1 else Entry(
        f"{len(lines)} owed rolls are made.", lines
    )


def _edit(referee: Referee, encounter: Encounter, step: asks.Edit) -> Taken:
    before = encounter.find(step.name)
    changes = step.model_dump(exclude_none=True, include={each.name for each in fields(State)})
    if step.crippled is not None:
        names = [name for name in step.crippled.split(",") if name.strip().lower() not in ("", "none")]
        changes["crippled"] = tuple(
            dict.fromkeys(referee.fighter(before).place(name).whole for name in names)
        )
    if step.forgive:
        changes["owed"] = ()
    after = replace(
        before,
        state=replace(before.state, **changes),
        cuts={} if step.mend else before.cuts,
        shield_stopped=before.shield_stopped if step.shield_stopped is None else step.shield_stopped,
    )
    state = after.state
    maneuver = [spaced(state.maneuver)] * (state.maneuver not in (before.state.maneuver, Maneuver.READY))
    now = listed([f"{state.hp} HP", *conditions(state), *maneuver])
    return encounter.with_(after), Entry(f"The GM sets {before.name} to {now}.", [])


def _blow_entry(blow: Blow) -> Entry:
    report = blow_report(blow)
    return Entry(report.headline, report.working)
