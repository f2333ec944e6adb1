"""Comparing a piece of armor before and after it is reworked."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from gambeson.analysis.bare_wound import wound
from gambeson.model.armor import Armor
from gambeson.model.damage import CUT, KINETIC, Damage, DamageType, Split
from gambeson.model.ruleset import Ruleset
from gambeson.model.threats import threat_mix
from gambeson.rules import fit
from gambeson.rules.layers import as_layer


class Shift(NamedTuple):
    """The mean injury from one threat."""

    threat: Damage
    book: Fraction
    reworked: Fraction


class Rework(NamedTuple):
    piece: Armor
    dr: Split
    ep: Split
    shifts: list[Shift]

    @property
    def is_weaker(self) -> bool:
        """By enough to notice: half a point a blow, over the threats together."""
        return 2 * sum(shift.reworked - shift.book for shift in self.shifts) >= len(self.shifts)


def with_ep(rules: Ruleset) -> Ruleset:
    """The workshop is about Edge Protection, whether or not the table has switched it on yet."""
    return replace(rules, edge_protection="on")


def rework(piece: Armor, rules: Ruleset) -> Rework:
    rules = with_ep(rules)
    layers = {kind: as_layer(piece, kind, rules) for kind in KINETIC}
    usual = layers[CUT]
    shifts = [
        Shift(
            threat,
            fit.injury_by_the_book(piece, threat, rules),
            fit.mean_injury(threat, layers[threat.type].dr, layers[threat.type].ep, False, rules),
        )
        for threat, _ in threat_mix(rules.threats)
    ]
    return Rework(
        piece,
        Split(
            usual.dr, tuple(sorted((kind, each.dr) for kind, each in layers.items() if each.dr != usual.dr))
        ),
        Split(
            usual.ep, tuple(sorted((kind, each.ep) for kind, each in layers.items() if each.ep != usual.ep))
        ),
        shifts,
    )


def injury_curves(
    pieces: Sequence[Armor], rulesets: Sequence[Ruleset], damage_type: DamageType, up_to: int
) -> dict[str, list[int]]:
    """The injury from 1 to `up_to` points of damage at the torso, for each piece under each ruleset."""
    return {
        f"{piece.name}, {rules}": [
            wound(damage, damage_type, rules, piece).injury for damage in range(1, up_to + 1)
        ]
        for piece in pieces
        for rules in rulesets
    }
