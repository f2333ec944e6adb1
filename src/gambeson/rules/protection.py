"""Adding up the layers: the DR, EP and Toughness that one blow meets."""

import math
from fractions import Fraction
from typing import NamedTuple

from gambeson import limits
from gambeson.model.armor import SCREENS, Depth, Layer
from gambeson.model.damage import EDGED, IGNORES_DR, KINETIC, Flag, Role, Sharpness, Strike
from gambeson.model.fighter import Fighter
from gambeson.model.harm import Critical, Pierce
from gambeson.model.reasons import Note, Why
from gambeson.model.ruleset import Ruleset
from gambeson.names import Ratio
from gambeson.rules.glancing import deflection

SHARPNESS: dict[Sharpness, Ratio] = {Sharpness.BLUNT: 2, Sharpness.NORMAL: 1, Sharpness.SHARP: Fraction(1, 2)}
_DIVISORS = (IGNORES_DR, 100, 10, 5, 3, 2, 1)
CHINK = Fraction(1, 2)


class Protection(NamedTuple):
    dr: int
    ep: float
    toughness: int
    shield: int  # the shield's share of DR
    rigid: int  # the share of DR that a blow must pass before it can cause blunt trauma
    flexible: bool  # whether the book's blunt trauma applies


def protection_of(
    note: Note,
    defender: Fighter,
    layers: tuple[Layer, ...],
    strike: Strike,
    glances: int,
    critical: Critical,
    rules: Ruleset,
) -> Protection:
    return protection(note, layers, defender.toughness, strike, glances, critical.pierce, rules)


def protection(
    note: Note,
    layers: tuple[Layer, ...],
    toughness: int,
    strike: Strike,
    glances: int,
    pierce: Pierce,
    rules: Ruleset,
) -> Protection:
    def worth(layer: Layer, divisor: Ratio, is_sloped: bool = True) -> Ratio:
        """What each of this layer's points counts for, before the divisor."""
        times = deflection(layer.pd, glances, rules) if glances and is_sloped else 1
        if layer.hardened:
            times *= Fraction(divisor, hardened_divisor(divisor, layer.hardened))
        return strike.pellets * (times * CHINK if strike.chinks and layer.depth not in SCREENS else times)

    def through_divisor(figure: Ratio, divisor: Ratio = strike.divisor) -> int:
        return _pierced(max(0, figure // divisor), pierce)

    dr: Ratio = 0
    shield: Ratio = 0
    rigid: Ratio = 0
    flexible = False
    for layer in layers:
        dr += (points := layer.dr * worth(layer, strike.divisor))
        flexible = flexible or (layer.flexible and layer.dr > 0)
        rigid += 0 if layer.flexible or layer.depth in (Depth.BONE, Depth.AVERAGE) else points
        shield += points if layer.depth is Depth.SHIELD else 0
    note(Why.LAYERS, "DR", [layer.dr for layer in layers])
    _note_changes(
        note, [layer for layer in layers if layer.dr], strike, strike.divisor, glances, pierce, rules
    )
    if strike.divisor < 1 and dr <= 0:
        note(Why.LEAST_DR)
        dr = strike.divisor
    note(Why.TOTAL, final_dr := through_divisor(dr))

    ep: float = 0
    if rules.edge_protection == "on" and strike.type in KINETIC:
        divisor = max(strike.divisor, strike.ep_divisor or 0)  # never less than it divides DR by
        note(Why.LAYERS, "EP", [layer.ep for layer in layers])
        if strike.meets_ep is not None and any(layer.ep or layer.depth is Depth.WORN for layer in layers):
            note(Why.MEETS_EP, points := strike.meets_ep)
        elif any(layer.ep == math.inf for layer in layers) and divisor != IGNORES_DR:
            ep = math.inf
        else:
            points = sum(
                [
                    int(min(layer.ep, limits.FIGURE)) * worth(layer, divisor, rules.glancing_ep)
                    for layer in layers
                ]
            )
        if ep != math.inf:
            if strike.type in EDGED and strike.sharpness is not Sharpness.NORMAL:
                points *= SHARPNESS[strike.sharpness]
                note(Why.SHARPNESS, SHARPNESS[strike.sharpness], strike.sharpness)
            _note_changes(
                note,
                [layer for layer in layers if layer.ep],
                strike,
                divisor,
                glances * rules.glancing_ep,
                pierce,
                rules,
            )
            ep = through_divisor(points, divisor)
        note(Why.TOTAL, ep)

    toughness = toughness if strike.type in KINETIC and strike.role is not Role.FOLLOW_UP else 0
    bruises = strike.type in KINETIC or Flag.DOUBLE_BLUNT_TRAUMA in strike.flags
    joined = int(min(ep, toughness))
    found = Protection(
        final_dr + joined,
        ep - joined,
        toughness - joined,
        through_divisor(shield) if shield else 0,
        through_divisor(rigid) if flexible else 0,
        flexible and bruises and Flag.NO_BLUNT_TRAUMA not in strike.flags and rules.edge_protection != "on",
    )
    if joined:
        note(Why.JOINED, joined, found)
    return found


def hardened_divisor(divisor: Ratio, level: int) -> Ratio:
    """Each level of Hardened moves it one step. One that lies between two steps is the lower (B47)."""
    steps = [step for step in _DIVISORS if step <= divisor]
    return steps[min(level, len(steps) - 1)] if level and steps else divisor


def _note_changes(
    note: Note,
    layers: list[Layer],
    strike: Strike,
    divisor: Ratio,
    glances: int,
    pierce: Pierce,
    rules: Ruleset,
) -> None:
    """`layers` are those with some of the figure."""
    if glances and layers and rules.glancing_multiplier == "pd":
        note(Why.SLOPE_BY_PD, glances, [(layer, deflection(layer.pd, glances, rules)) for layer in layers])
    elif glances and layers:
        note(Why.SLOPE, glances, deflection(0, glances, rules))
    if strike.chinks:
        note(Why.CHINK)
    if divisor != 1:
        note(Why.DIVISOR, divisor)
    for layer in layers if divisor > 1 else ():
        if layer.hardened:
            note(Why.HARDENED, layer, hardened_divisor(divisor, layer.hardened))
    if strike.pellets > 1:
        note(Why.PELLETS, strike.pellets)
    if pierce is not Pierce.NOTHING:
        note(Why.PIERCED, pierce)


def _pierced(figure: int, pierce: Pierce) -> int:
    if pierce is Pierce.NOTHING:
        return int(figure)
    return 0 if pierce is Pierce.ALL else (figure + (pierce is Pierce.HALF_UP)) // 2
