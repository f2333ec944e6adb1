"""The rules, enumerated into rows of chances. Solvers only index these.

A turn is up to four draws: the opening, the attack, the reply, and the harm. Each outcome is a few small
numbers, one of which may be the row to draw from next.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import NamedTuple

from gambeson.chance import Chances, explore
from gambeson.exact.matchup import Arrival, Landing, Matchup, Zone, landing
from gambeson.fights.model import (
    FIGHTING,
    MISHAPS,
    MOST_REPEATS,
    Condition,
    condition_of,
    open_turn,
    state_in,
)
from gambeson.fights.plans import Contender, Planner
from gambeson.model.fighter import Fighter
from gambeson.model.harm import Harm, Mishap, Peril
from gambeson.model.ruleset import Ruleset
from gambeson.model.situation import ALL_OUT_ATTACKS, Maneuver
from gambeson.model.state import State
from gambeson.model.weapon import Weapon
from gambeson.rules import criticals, fight, stats
from gambeson.rules.aftermath import add_shock, bears_weight, holds_weapon, ht_check, most_shock
from gambeson.rules.attack import MISSES, AttackRoll, Contact, attack_roll, attack_score
from gambeson.rules.defense import ActiveDefense, active_defenses
from gambeson.rules.defense_rolls import Reply, defense_plan
from gambeson.rules.editions import book
from gambeson.rules.exchange import Exchange
from gambeson.rules.location import course
from gambeson.rules.shields import Stance

NONE = -1


class Used(NamedTuple):
    """What a fighter has spent since his turn began."""

    all_out: bool = False
    parries: int = 0
    blocks: int = 0
    retreated: bool = False


# Defenses in an All-Out Attack do not count, so it needs only one entry. The first two are all that a duel needs.
USED = [Used(), Used(all_out=True)]
USED += [
    Used(False, *each) for each in product(range(MOST_REPEATS + 1), range(MOST_REPEATS + 1), (False, True))
][1:]
_USED_NUMBER = {used: number for number, used in enumerate(USED)}


class Opening(NamedTuple):
    condition: int
    attacks: bool


class Attack(NamedTuple):
    condition: int  # the attacker's, afterwards
    used: int  # likewise
    approach: int  # indexes `Tables.approaches`; NONE for a miss


class Defense(NamedTuple):
    condition: int  # the defender's, afterwards
    used: int  # likewise
    upset: int  # the attacker's condition after a critical defense, or NONE
    harm: int  # a row; NONE if the blow was stopped


class Effect(NamedTuple):
    condition: int
    injury: int
    jolt: int  # indexes `Tables.jolts`
    crippled: bool  # a leg or the weapon arm, and he was not lamed already


class Vitality(NamedTuple):
    """One fighter by himself. The lists are by HP lost in this fight, and end where death is certain."""

    reeling: list[bool]
    awake: list[float]  # the chance of staying conscious as his turn starts
    death_checks: list[int]  # behind him so far
    death: int  # the row of conditions after one such check
    openings: list[int]  # a row for each condition
    most_shock: int


@dataclass
class Tables:
    rules: Ruleset
    tracks_defenses: bool  # in a duel nobody is attacked twice in a turn
    rows: list[Chances[tuple[int, ...]]] = field(default_factory=list)
    approaches: list[list[list[int]]] = field(default_factory=list)  # a row of `Defense`, by reeling and used
    jolts: dict[tuple[int, int | None], int] = field(default_factory=lambda: {(0, None): 0})
    # What each harm row stands for.
    landings: dict[int, tuple[Arrival, int, Matchup]] = field(default_factory=dict)
    _known: dict[Hashable, int] = field(default_factory=dict)

    def row(self, key: Hashable, make: Callable[[], Chances[tuple[int, ...]]]) -> int:
        if key not in self._known:
            chances = make()
            self._known[key] = len(self.rows)
            self.rows.append(chances)
        return self._known[key]

    def shock_after(self, jolt: int, shock: int) -> int:
        return add_shock(shock, *list(self.jolts)[jolt])

    def vitality(self, contender: Contender) -> Vitality:
        fighter, rules = contender.fighter, self.rules
        full, start = stats.hit_points(fighter, rules), stats.current_hp(fighter, rules)
        levels = range(start, -fight.CERTAIN_DEATH * full, -1)

        @cache
        def settled(state: State) -> Chances[Condition]:
            return explore(lambda roll: condition_of(fighter, fight.settle(roll, fighter, state, rules)))

        def awake(hp: int) -> float:
            owed = fight.advance(fighter, State(hp), fight.Moment.TURN_STARTS, rules).owed
            return (
                float(settled(State(1, owed=owed)).mean(lambda condition: not condition.is_out))
                if owed
                else 1.0
            )

        def opening(condition: Condition) -> int:
            outcomes = explore(lambda roll: open_turn(roll, fighter, state_in(fighter, condition), rules))
            chances = outcomes.map(lambda each: Opening(condition_of(fighter, each[0]), each[1]))
            return self.row(("opening", fighter, condition), lambda: chances)

        dying = settled(State(1, owed=(ht_check(fighter, Peril.DEATH),)))
        best_skill = max(weapon.skill for weapon in stats.arms(fighter))
        return Vitality(
            [book(rules).is_reeling(hp, full) for hp in levels],
            [awake(hp) for hp in levels],
            [fight.death_checks_passed(fighter, hp, rules) or 0 for hp in levels],
            self.row(("death", fighter), lambda: dying.map(lambda condition: (condition,))),
            [opening(condition) for condition in FIGHTING],
            most_shock(fighter, rules, best_skill + _MOST_BONUS),
        )


_MOST_BONUS = 8  # All-Out and Telegraphic together: shock past skill and these leaves no roll to lower


class Assault:
    """The rows for one planner's attacks."""

    def __init__(self, tables: Tables, planner: Planner) -> None:
        self._tables, self._planner, self._matchup = tables, planner, planner.matchup
        self._attacker, self._defender = planner.attacker.fighter, planner.defender.fighter
        self._approach = cache(self._new_approach)
        self._after = cache(self._condition_after)
        self._ends = cache(self._ends_of)
        self._mishaps = cache(self._mishaps_of)
        self._botches = cache(
            lambda active, reply: explore(lambda roll: criticals.defender_mishap(roll, active, reply))
        )
        self._active = cache(self._active_defenses)

    def row(self, foe: Condition, condition: Condition, shock: int) -> int:
        """The row of `Attack` for an attacker in one of the conditions that can attack."""
        attacking = state_in(self._attacker, condition, shock=shock)
        exchange = self._planner.exchange(attacking, self._defending(foe, False, Used()))
        attack = attack_roll(exchange, attack_score(exchange))
        key = (self, foe, condition, attack, exchange.situation.deceptive)
        return self._tables.row(key, lambda: self._attacks(exchange, attack, foe, attacking))

    def _attacks(
        self, exchange: Exchange, attack: AttackRoll, foe: Condition, attacking: State
    ) -> Chances[tuple[int, ...]]:
        situation, weapon = exchange.situation, exchange.weapon
        attacked = fight.Attacked(situation.maneuver, weapon)
        after = self._after(self._attacker, condition_of(self._attacker, attacking), attacked)
        used = _USED_NUMBER[Used(all_out=situation.maneuver in ALL_OUT_ATTACKS)]

        def follow(contact: Contact) -> Chances[tuple[int, ...]]:
            if contact in MISSES:
                return self._upsets(weapon, contact, Reply(), after).map(lambda now: Attack(now, used, NONE))
            return Chances.certain(
                Attack(after, used, self._approach(foe, situation.deceptive, contact, after))
            )

        return self._matchup.contacts(attack).then(follow)

    def _new_approach(self, foe: Condition, deceptive: int, contact: Contact, attacker: Condition) -> int:
        def row(reeling: bool, used: Used) -> int:
            exchange, active = self._active(foe, deceptive, reeling, used)
            active = () if contact is Contact.CRITICAL else active
            kinds = tuple((each.kind, each.score.total) for each in active)
            key = (self, foe, contact, attacker, kinds, used, exchange.situation.retreat)
            return self._tables.row(
                key, lambda: self._replies(exchange, active, contact, foe, used, attacker)
            )

        spent = self._reachable_used()
        rows = [[row(reeling, used) if used in spent else NONE for used in USED] for reeling in (False, True)]
        self._tables.approaches.append(rows)
        return len(self._tables.approaches) - 1

    def _reachable_used(self) -> set[Used]:
        orders, rules = self._planner.defender.orders, self._tables.rules
        spent = {Used(), Used(all_out=orders.maneuver in ALL_OUT_ATTACKS)}
        if self._tables.tracks_defenses:
            most_blocks = MOST_REPEATS if rules.block_as_parry else book(rules).blocks_a_turn(False)
            spent |= {
                each for each in USED[2:] if each.blocks <= most_blocks and each.retreated <= orders.retreat
            }
        return spent

    def _active_defenses(
        self, foe: Condition, deceptive: int, reeling: bool, used: Used
    ) -> tuple[Exchange, tuple[ActiveDefense, ...]]:
        exchange = self._planner.exchange(State(1), self._defending(foe, reeling, used))
        exchange = exchange._replace(situation=exchange.situation.changed(deceptive=deceptive))
        return exchange, active_defenses(exchange)

    def _defending(self, foe: Condition, reeling: bool, used: Used) -> State:
        hp = 0 if reeling else stats.hit_points(self._defender, self._tables.rules)
        maneuver = Maneuver.ALL_OUT_ATTACK if used.all_out else Maneuver.READY
        spent = {"parries": used.parries, "blocks": used.blocks, "retreated": used.retreated}
        return state_in(self._defender, foe, hp, maneuver=maneuver, **spent)

    def _replies(
        self,
        exchange: Exchange,
        active: tuple[ActiveDefense, ...],
        contact: Contact,
        foe: Condition,
        used: Used,
        attacker: Condition,
    ) -> Chances[tuple[int, ...]]:
        matchup, rules, situation = self._matchup, self._tables.rules, exchange.situation
        spent = self._spend(foe, used, fight.Defended(active, situation.retreat))

        def defend(zone: Zone) -> Chances[tuple[int, ...]]:
            def follow(reply: Reply) -> Chances[tuple[int, ...]]:
                upsets = self._upsets(exchange.weapon, contact, reply, attacker)
                way = landing(0, contact, reply)
                botches = self._botches(active if reply.botched is not None else (), reply)
                conditions = botches.map(lambda mishap: self._after(self._defender, foe, mishap))

                def outcome(now: Condition) -> Chances[tuple[int, ...]]:
                    harm = NONE
                    if isinstance(way, Landing):
                        harm = self._harm_row(
                            matchup.arrival(zone, way.critical, exchange.strike, Stance.of(situation)),
                            way.glances,
                            now,
                        )
                    return upsets.map(
                        lambda upset: Defense(now, spent, NONE if upset is attacker else upset, harm)
                    )

                return conditions.then(outcome)

            return matchup.replies(defense_plan(active, zone.passive, contact, rules).targets).then(follow)

        zones = matchup.zones(course(exchange, contact), exchange.strike.type, situation.from_)
        return Chances({zone: zone.places.total for zone in zones}).then(defend)

    def _spend(self, foe: Condition, used: Used, defended: fight.Defended) -> int:
        if used.all_out or not self._tables.tracks_defenses:
            return _USED_NUMBER[used]
        state = fight.advance(self._defender, self._defending(foe, False, used), defended, self._tables.rules)
        return _USED_NUMBER[
            Used(False, min(state.parries, MOST_REPEATS), min(state.blocks, MOST_REPEATS), state.retreated)
        ]

    def _harm_row(self, arrival: Arrival, glances: int, foe: Condition) -> int:
        def effects(harm: Harm) -> Chances[tuple[int, ...]]:
            jolt = self._tables.jolts.setdefault((harm.shock, harm.shock_limit), len(self._tables.jolts))
            limb = self._defender.body.places[harm.crippled] if harm.crippled else None
            maims = bool(
                limb
                and foe is not Condition.LAMED
                and (bears_weight(limb) or holds_weapon(self._defender, limb))
            )
            # HP are the solver's to count, and with them the death checks.
            rest = Harm(
                crippled=harm.crippled,
                stuns=harm.stuns,
                fells=harm.fells,
                disarms=harm.disarms,
                fate=harm.fate,
                checks=harm.checks,
            )
            return self._ends(foe, rest).map(lambda condition: Effect(condition, harm.injury, jolt, maims))

        row = self._tables.row((arrival, glances, foe), lambda: arrival.harms(glances).then(effects))
        self._tables.landings[row] = arrival, glances, self._matchup
        return row

    def _ends_of(self, foe: Condition, harm: Harm) -> Chances[Condition]:
        defender, rules = self._defender, self._tables.rules
        struck = fight.advance(defender, state_in(defender, foe), harm, rules)
        return explore(lambda roll: condition_of(defender, fight.settle(roll, defender, struck, rules)))

    def _upsets(
        self, weapon: Weapon, contact: Contact, reply: Reply, condition: Condition
    ) -> Chances[Condition]:
        return self._mishaps(weapon, contact, reply).map(
            lambda mishap: self._after(self._attacker, condition, mishap)
        )

    def _mishaps_of(self, weapon: Weapon, contact: Contact, reply: Reply) -> Chances[Mishap | None]:
        return explore(lambda roll: criticals.attacker_mishap(roll, weapon, contact, reply))

    def _condition_after(
        self, fighter: Fighter, condition: Condition, event: fight.Attacked | Mishap | None
    ) -> Condition:
        if event is None or (isinstance(event, Mishap) and event not in MISHAPS):
            return condition
        return condition_of(
            fighter, fight.advance(fighter, state_in(fighter, condition), event, self._tables.rules)
        )
