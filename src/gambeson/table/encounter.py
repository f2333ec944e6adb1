"""A fight at the table: a roster in turn order, and the steps that change it. Each step returns a new roster."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

from gambeson import limits
from gambeson.dice import THREE_DICE, Dice
from gambeson.errors import BadInput, IllegalMove
from gambeson.exact.bare_wound import hit_on
from gambeson.model.armor import Depth
from gambeson.model.damage import EDGED
from gambeson.model.fighter import Fighter
from gambeson.model.harm import Check
from gambeson.model.ruleset import Ruleset
from gambeson.model.scenario import Group, Scenario, Team
from gambeson.model.situation import Situation
from gambeson.model.state import State
from gambeson.names import slug, unknown
from gambeson.rollers import TableDice
from gambeson.rules import fight, stats
from gambeson.rules.aftermath import harm
from gambeson.table.blow import Aftermath, Blow, Hit, attack


@dataclass(frozen=True)
class Combatant:
    name: str
    fighter: str  # the key of his sheet
    mob: str  # his name without its number
    side: str
    full_hp: int
    order: tuple[float, int]
    state: State
    cuts: dict[str, int] = field(default_factory=dict)  # by piece of armor
    shield_stopped: int = 0


@dataclass(frozen=True)
class Encounter:
    roster: tuple[Combatant, ...] = ()
    turn: str | None = None  # None until the first turn is passed: then it is the first on the roster
    round: int = 1

    @property
    def acting(self) -> Combatant | None:
        return next(
            (each for each in self.roster if each.name == self.turn), self.roster[0] if self.roster else None
        )

    def find(self, name: str, field: str = "name") -> Combatant:
        """By the whole name, or by the start of it and his number: `bri 2`."""
        wanted = slug(name)
        number = wanted[len(wanted.rstrip("0123456789")) :]
        start = wanted.removesuffix(number).rstrip("-")
        found = [each for each in self.roster if slug(each.name) == wanted] or [
            each
            for each in self.roster
            if f"-{start}" in f"-{slug(each.name)}" and number in ("", _number(each))
        ]
        if len(found) == 1:
            return found[0]
        if found:
            raise BadInput(f"{name!r} could be {' or '.join(each.name for each in found[:4])}.", field)
        raise BadInput(unknown("fighter", name, (each.name for each in self.roster)), field)

    def rank(self, names: str, field: str) -> list[Combatant]:
        """A side, a mob, or part of a mob: `Hoplite 1-5`."""
        part = re.fullmatch(r"(.*)-(\d{1,3})-(\d{1,3})", slug(names))
        mob, low, high = part.groups() if part else (slug(names), "", "")
        found = [each for each in self.roster if mob in (slug(each.mob), slug(each.side))]
        if low:
            found = [each for each in found if int(low) <= int(_number(each) or 1) <= int(high)]
        return found or [self.find(names, field)]

    def with_(self, changed: Combatant) -> "Encounter":
        return replace(
            self, roster=tuple(changed if each.name == changed.name else each for each in self.roster)
        )


def _number(combatant: Combatant) -> str:
    return combatant.name.removeprefix(combatant.mob).strip()


@dataclass(frozen=True)
class Referee:
    """Runs an encounter by the rules, finding each combatant's sheet with `sheets`."""

    sheets: Callable[[str], Fighter]
    rules: Ruleset

    def fighter(self, combatant: Combatant) -> Fighter:
        return replace(self.sheets(combatant.fighter), name=combatant.name, hp=combatant.full_hp)

    def join(self, encounter: Encounter, key: str, count: int, side: str) -> Encounter:
        sheet = self.sheets(key)
        limits.within(count, 1, limits.ROSTER, "count")
        if len(encounter.roster) + count > limits.ROSTER:
            raise BadInput(
                f"A fight holds at most {limits.ROSTER} fighters, and this one has {len(encounter.roster)}.",
                "count",
            )
        taken = {slug(each.name) for each in encounter.roster}
        is_alone = count == 1 and not any(slug(each.mob) == slug(sheet.name) for each in encounter.roster)
        numbered = (f"{sheet.name} {n}" for n in range(1 + (slug(sheet.name) in taken), 2 * limits.ROSTER))
        names = [name for name in (*[sheet.name] * is_alone, *numbered) if slug(name) not in taken][:count]
        speed, dx = stats.turn_order(sheet)
        hp, state = stats.hit_points(sheet, self.rules), fight.fresh(sheet, self.rules)
        if hp < 1:
            raise BadInput(f"{sheet} has no HP.", "fighter")
        joined = [Combatant(name, key, sheet.name, side, hp, (float(speed), dx), state) for name in names]
        return replace(
            encounter, roster=tuple(sorted((*encounter.roster, *joined), key=lambda each: each.order))
        )

    def leave(self, encounter: Encounter, combatant: Combatant) -> Encounter:
        if encounter.turn == combatant.name:
            encounter = self.next_turn(encounter)
        return replace(
            encounter, roster=tuple(each for each in encounter.roster if each.name != combatant.name)
        )

    def happen(self, encounter: Encounter, name: str, events: Iterable[fight.Event]) -> Encounter:
        combatant = encounter.find(name)
        state = fight.after_all(self.fighter(combatant), combatant.state, events, self.rules)
        return encounter.with_(replace(combatant, state=state))

    def next_turn(self, encounter: Encounter) -> Encounter:
        if not (acting := encounter.acting):
            raise IllegalMove("Add some fighters first.")
        roster, at = encounter.roster, encounter.roster.index(acting)
        later = (n for n in range(at + 1, at + 1 + len(roster)) if not roster[n % len(roster)].state.is_out)
        laps, place = divmod(next(later, at + 1), len(roster))
        encounter = self.happen(encounter, acting.name, [fight.Moment.TURN_ENDS])
        encounter = self.happen(encounter, roster[place].name, [fight.Moment.TURN_STARTS])
        return replace(encounter, turn=roster[place].name, round=encounter.round + laps)

    def blow(
        self,
        attacker: Combatant,
        defender: Combatant,
        situation: Situation,
        rolls: Mapping[str, int],
        seed: int,
        injury: int | None = None,
    ) -> Blow:
        """The blow between two combatants as they now stand, not yet applied. `injury` overrules the result."""
        if attacker.name == defender.name:
            raise IllegalMove(f"{attacker.name} is the attacker. Name someone else.", "defender")
        if attacker.state.is_out or attacker.state.stunned:
            state = "stunned" if attacker.state.stunned else attacker.state.fate.word
            raise IllegalMove(
                f"{attacker.name} is {state}. Change that in the roster to overrule it.", "attacker"
            )
        if not attacker.state.weapon_ready and not situation.weapon:
            raise IllegalMove(f"{attacker.name}'s weapon is not ready. Ready it, or name another.", "weapon")
        victim = self.fighter(defender)
        situation = fight.situation_between(situation, attacker.state, victim, defender.state)
        blow = attack(
            self.fighter(attacker), victim, self.rules, situation, rolls=rolls, seed=seed, settle=False
        )
        if injury is not None:
            blow = replace(blow, hit=_overruled(blow, injury))
        after = fight.after_all(victim, defender.state, blow.defender_events, self.rules)
        return replace(blow, aftermath=Aftermath(defender.state, (), after))

    def apply(self, encounter: Encounter, blow: Blow) -> Encounter:
        attacker, defender = blow.exchange.attacker.name, blow.exchange.defender.name
        encounter = self.happen(
            self.happen(encounter, attacker, blow.attacker_events), defender, blow.defender_events
        )
        if not (hit := blow.hit):
            return encounter
        victim = encounter.find(defender)
        is_cut = hit.wound.penetrated and blow.exchange.strike.type in EDGED
        cuts = Counter(victim.cuts) + Counter(
            {layer.name for layer in hit.target.layers if is_cut and layer.depth is Depth.WORN}
        )
        return encounter.with_(
            replace(victim, cuts=dict(cuts), shield_stopped=victim.shield_stopped + hit.shield_stopped)
        )

    def answer(
        self, encounter: Encounter, combatant: Combatant, rolled: int | None, seed: int
    ) -> tuple[Encounter, Check, int, fight.Verdict]:
        """Settle the first roll that he owes, with the table's dice or ours."""
        if not combatant.state.owed:
            raise IllegalMove(f"{combatant.name} owes no roll.", "rolled")
        check = combatant.state.owed[0]
        dice = TableDice({} if rolled is None else {check.peril: rolled}, {check.peril: THREE_DICE}, seed)
        verdict = fight.roll_check(dice, self.fighter(combatant), check, self.rules)
        return self.happen(encounter, combatant.name, [verdict]), check, dice.log[check.peril].value, verdict

    def as_scenario(self, encounter: Encounter, name: str) -> Scenario:
        """Those who can still fight, as the two sides of a battle."""
        sides: dict[str, dict[tuple[str, str], list[Combatant]]] = {}
        for each in encounter.roster:
            if not each.state.is_out and not fight.is_disarmed_for_good(self.fighter(each), each.state):
                sides.setdefault(each.side, {}).setdefault((each.mob, each.fighter), []).append(each)
        if len(sides) != 2:
            raise BadInput(
                f"A battle needs two sides that can still fight, and this roster has {len(sides)}.", "fight"
            )

        def group(mob: list[Combatant]) -> Group:
            fighter = replace(
                self.fighter(mob[0]), name=mob[0].mob if mob[1:] else mob[0].name, current_hp=None
            )
            return Group(fighter, len(mob), states=tuple(each.state for each in mob))

        for mobs in sides.values():
            limits.within(len(mobs), 1, limits.BATTLE_GROUPS, "the number of different fighters on a side")
        first, second = (Team(side, tuple(map(group, mobs.values()))) for side, mobs in sides.items())
        return Scenario(name, (first, second))


def _overruled(blow: Blow, injury: int) -> Hit:
    """The hit with the GM's own injury, and whatever follows from that."""
    _, defender, _, rules, _, aim, strike = blow.exchange
    limits.within(injury, 0, limits.FIGURE, "injury")
    place = defender.body.likeliest_spot(blow.place or aim or defender.body.center)
    hit = blow.hit or hit_on(defender, place, strike._replace(dice=Dice(0)), rules)
    wound = hit.wound._replace(injury=injury, uncapped=injury)
    return hit._replace(wound=wound, harm=harm(defender, hit.place, hit.impact, wound, hit.critical, rules))
