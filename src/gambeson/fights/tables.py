"""The turn, enumerated into rows of chances between numbered states. Solvers only index these.

Everything here comes from calling `rules.turn`, and from the stages of `rules.blow` in whatever order they are.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from enum import IntEnum
from functools import cache, lru_cache
from itertools import count
from typing import Generic, NamedTuple, TypeVar

from gambeson.chance import Chances, explore
from gambeson.fights.coarse import coarsen, is_maimed
from gambeson.fights.plans import WAIT, Contender, Plan
from gambeson.model.action import Attack
from gambeson.model.events import Defended, Event, Moment
from gambeson.model.harm import Fate, Harm
from gambeson.model.ruleset import Ruleset
from gambeson.model.state import State
from gambeson.rules import blow, stats, turn
from gambeson.rules.consequences import advance
from gambeson.rules.footing import Footing, footing
from gambeson.rules.health import health
from gambeson.rules.wound import shield_share
from gambeson.stages import Facts, Leg, Question, Stage, with_stage

T = TypeVar("T", bound=Hashable)
NONE = -1
Events = tuple[Event, ...]


class Numbering(list[T], Generic[T]):
    """Things in the order that they were first seen."""

    def __init__(self) -> None:
        self._numbers: dict[T, int] = {}

    def number(self, thing: T) -> int:
        number = self._numbers.setdefault(thing, len(self))
        if number == len(self):
            self.append(thing)
        return number


class Defeat(IntEnum):
    DISARMED = 0  # conscious, with no limb left to fight with
    UNCONSCIOUS = 1
    DEAD = 2  # or mortally wounded


def defeat(contender: Contender, state: State) -> Defeat | None:
    if state.is_out:
        return Defeat.UNCONSCIOUS if state.fate is Fate.UNCONSCIOUS else Defeat.DEAD
    return None if contender.weapon(state) else Defeat.DISARMED


class Outcome(NamedTuple):
    """One way that a part of a blow can go."""

    actor: int  # the attacker's state afterwards; NONE if it is unchanged
    event: int  # for the defender; NONE for nothing
    injury: int
    then: int  # the row for the next part; NONE at the end


class Row(NamedTuple):
    outcomes: list[tuple[Outcome, float]]
    shield_blows: float = 0  # the mean number that meet the defender's shield
    shield_damage: float = 0


class Tables:
    """All that has been met so far in one fight, by number."""

    def __init__(self) -> None:
        self.states = Numbering[tuple[Corner, State]]()
        self.footings = Numbering[tuple[Corner, Footing]]()
        self.events = Numbering[tuple[int, Events]]()  # each with the band of HP that it finds him in
        self.rows: list[Row] = []

    def add(self, row: Row) -> int:
        self.rows.append(row)
        return len(self.rows) - 1


class Corner:
    """One contender by himself: his coarse states, his bands of HP, and where each event takes him."""

    def __init__(self, contender: Contender, rules: Ruleset, tables: Tables) -> None:
        self.contender, self._fighter, self._rules = contender, contender.fighter, rules
        self.tables = tables
        self.full_hp = stats.hit_points(self._fighter, rules)
        self.band_at: list[int] = []  # by HP lost. The last is certain death
        self.band_hp: list[int] = []  # the HP that stand for each band
        last = None
        for hp in count(self.full_hp, -1):
            if last != (last := health(self._fighter, hp, rules)):
                self.band_hp.append(hp)
            self.band_at.append(len(self.band_hp) - 1)
            if last and last.is_dead:
                break
        self.state = cache(lambda state: tables.states.number((self, coarsen(self._fighter, state))))
        self.after, self.carried_out, self.seen = (
            cache(self._after),
            cache(self._carried_out),
            cache(self._seen),
        )
        self.defeat = cache(lambda state: defeat(contender, self.at(state)))
        self.is_maimed = cache(lambda state: is_maimed(self._fighter, self.at(state)))
        self.is_acting = cache(lambda state: self.at(state).is_acting)
        self.preparation = cache(lambda state: contender.preparation(self.at(state), rules))
        self._settled = cache(lambda state: self._chances(turn.live_through, state, ()))

    def lost(self, hp: int) -> int:
        return min(max(0, self.full_hp - hp), len(self.band_at) - 1)

    def entering(self, state: State) -> Chances[int]:
        """From a full state, once he has made the rolls that he owes, and any turn that he was in is over."""
        return self._chances(turn.live_through, state._replace(acted=True, attacks_left=0), ())

    def turn_starts(self, band: int) -> int:
        return self.tables.events.number((band, (Moment.TURN_STARTS,)))

    def falls(self, band: int) -> int:
        """The event of falling into a band from the one above."""
        return self.tables.events.number((band - 1, (Harm(self.band_hp[band - 1] - self.band_hp[band]),)))

    def fallen(self, band: int, state: int) -> Chances[int]:
        after: Chances[int] = self.after(state, self.falls(band))
        return after

    def alone(self, state: int) -> Chances[int]:
        """His action if he makes no attack."""
        return self.carried_out(state, (self.preparation(state) or WAIT,))

    def at(self, state: int, band: int = 0) -> State:
        return self.tables.states[state][1]._replace(hp=self.band_hp[band])

    def _after(self, state: int, event: int) -> Chances[int]:
        band, events = self.tables.events[event]
        settled: Chances[int] = self._settled(
            advance(self._fighter, self.at(state, band), events, self._rules)
        )
        return settled

    def _carried_out(self, state: int, events: Events) -> Chances[int]:
        return self._chances(turn.carry_out, self.at(state), events)

    def _seen(self, state: int, band: int) -> int:
        return self.tables.footings.number((self, footing(self._fighter, self.at(state, band), self._rules)))

    def _chances(self, rule: Callable[..., State], state: State, events: Events) -> Chances[int]:
        return explore(lambda roll: rule(roll, self._fighter, state, events, self._rules)).map(self.state)


class Blows:
    """The rows for one plan's blows."""

    def __init__(
        self,
        plan: Plan,
        attacker: Corner,
    ) -> None:
        self._plan, self._attacker, self._tables = plan, attacker, attacker.tables
        self._question = _question(blow.legs(plan.rules))
        self._declare = plan.enumerator.runner(blow.GIVEN, blow.DECLARATION)
        self._row = cache(self._new_row)
        self.row = cache(self._first_row)

    def _first_row(self, state: int, seen: int) -> int:
        """For an attacker in this state, and a defender on this footing. NONE if he cannot strike."""
        plan, attacking, footing = self._plan, self._attacker.at(state), self._tables.footings[seen][1]
        if not (attack := plan.attack(attacking, footing)):
            return NONE
        attacker, defender = plan.attacker.fighter, plan.defender.fighter
        reply = plan.reply(footing, attack.weapon)
        facts = self._declare(blow.given(attacker, attacking, defender, footing, reply, plan.scene, attack))
        row: int = self._row(0, self._question.starts(facts), (state, attack))
        return row

    def _new_row(self, leg: int, facts: Facts, acting: tuple[int, Attack] | None = None) -> int:
        merged: dict[Outcome, float] = defaultdict(float)
        shield_blows = shield_damage = 0.0
        for (told, rest), chance in self._plan.enumerator.next_told(self._question, leg, facts).floats():
            to_attacker, to_defender, shielding = told
            events, injury = _without_injury(to_defender or ())
            event = self._tables.events.number((0, events)) if events else NONE
            then = self._row(*rest) if rest else NONE
            actor = _UNCHANGED
            if acting:
                actor = self._attacker.carried_out(acting[0], (acting[1], *to_attacker))
            for state, share in actor.floats():
                merged[Outcome(state, event, injury, then)] += chance * share
            if shielding is not None:
                shield_blows, shield_damage = shield_blows + chance, shield_damage + chance * shielding
        if list(merged) == [_NOTHING] and not shield_blows:
            return NONE
        return self._tables.add(Row(list(merged.items()), shield_blows, shield_damage))


_UNCHANGED = Chances.certain(NONE)
_NOTHING = Outcome(NONE, NONE, 0, NONE)
_SHIELDING = Stage("shielding", lambda impact, wound: shield_share(impact, wound), when="shielded")


@cache
def _question(legs: tuple[Leg, ...]) -> Question:
    told = ("to_attacker", "to_defender", "shielding")
    return Question(blow.DECLARED, with_stage(legs, _SHIELDING), told, by_leg=True)


@lru_cache(maxsize=10_000)
def _without_injury(events: Events) -> tuple[Events, int]:
    """HP are the solver's to count. Of the rest of a harm, only what changes a state is kept."""
    harms = [event for event in events if isinstance(event, Harm)]
    rest = (
        event._replace(injury=0, major_wound=False, severed=False, knockback=0)
        if isinstance(event, Harm)
        else event
        for event in events
    )
    return tuple(event for event in rest if event not in (Harm(), Defended())), sum(
        harm.injury for harm in harms
    )
