"""Rolling the defense: active defenses, and Passive Defense where the edition has it."""

from functools import partial
from typing import NamedTuple

from gambeson.chance import Roll
from gambeson.dice import THREE_DICE
from gambeson.model.body import Place
from gambeson.model.damage import DamageType
from gambeson.model.fighter import Fighter
from gambeson.model.ruleset import Ruleset
from gambeson.model.score import Score, Term
from gambeson.model.situation import Direction
from gambeson.rules import shields
from gambeson.rules.attack import GLANCES, Contact
from gambeson.rules.defense import ActiveDefense
from gambeson.rules.editions import book
from gambeson.rules.glancing import glances
from gambeson.rules.layers import piece_pd, pieces_at
from gambeson.rules.success import is_critical_failure, is_critical_success, succeeds

ACTIVE_DICE = ("defense", "second-defense")


class DefensePlan(NamedTuple):
    """The rolls that stand between the blow and the defender, in order."""

    active: tuple[ActiveDefense, ...] = ()
    pd_alone: Score | None = None

    @property
    def targets(self) -> "DefenseTargets":
        return DefenseTargets(
            tuple([defense.score.total for defense in self.active]),
            self.pd_alone.total if self.pd_alone else 0,
        )


class DefenseTargets(NamedTuple):
    """All that reading the defense dice depends on."""

    active: tuple[int, ...]
    pd_alone: int


class Reply(NamedTuple):
    """What the defense rolls came to."""

    stopped: bool = False
    glanced: bool = False
    tried: int = 0  # how many of the plan's active defenses were rolled
    brilliant: bool = False  # a critical success
    botched: int | None = None  # which active defense was a critical failure
    by_pd: bool = False


def armor_pd(
    defender: Fighter, place: Place, damage_type: DamageType, direction: Direction, rules: Ruleset
) -> int:
    """A location defends with its highest PD."""
    if not book(rules).has_pd or rules.pd == "off":
        return 0
    return max(
        (piece_pd(piece, damage_type, rules) for piece in pieces_at(defender, place, direction)), default=0
    )


def passive_defense(defender: Fighter, pd: int, direction: Direction, rules: Ruleset) -> tuple[Term, ...]:
    """The PD of the armor struck, and of the shield where it counts as PD."""
    if not book(rules).has_pd:
        return ()
    shield = shields.shield_size(defender.shield, direction, rules) if rules.shield == "book" else 0
    return tuple(term for term in (("armor PD", pd), ("shield PD", shield)) if term[1])


def defense_plan(
    active: tuple[ActiveDefense, ...], passive: tuple[Term, ...], contact: Contact, rules: Ruleset
) -> DefensePlan:
    if contact is Contact.CRITICAL:
        return DefensePlan()
    if not passive:
        return DefensePlan(active)
    if rules.pd == "split" or not active:
        return DefensePlan(active, Score.of(*passive))
    return DefensePlan(tuple(defense._replace(score=defense.score.plus(*passive)) for defense in active))


def roll_defense(roll: Roll, targets: DefenseTargets, rules: Ruleset) -> Reply:
    reply = Reply()
    for name, target in zip(ACTIVE_DICE, targets.active, strict=False):
        reply = roll(name, THREE_DICE, partial(_read_active, reply, target, rules))
        if reply.stopped:
            return reply
    if targets.pd_alone and roll("pd", THREE_DICE, lambda rolled: succeeds(rolled, targets.pd_alone)):
        return reply._replace(stopped=True, glanced=False, by_pd=True)
    return reply


def _read_active(so_far: Reply, target: int, rules: Ruleset, rolled: int) -> Reply:
    tables = rules.criticals == "table"
    critical_target = book(rules).defense_critical_target(target)
    glanced = glances(rolled, target, rules)
    if succeeds(rolled, target) and not glanced:
        brilliant = tables and is_critical_success(rolled, critical_target)
        return Reply(True, False, so_far.tried + 1, brilliant, so_far.botched)
    botched = so_far.tried if tables and is_critical_failure(rolled, critical_target) else so_far.botched
    return Reply(False, glanced or so_far.glanced, so_far.tried + 1, False, botched)


def glance_count(contact: Contact, reply: Reply) -> int:
    return (contact in GLANCES) + reply.glanced
