"""Adding up the layers: the DR, EP and Toughness that one blow meets."""

import math
from fractions import Fraction
from typing import NamedTuple

from gambeson.model.armor import Depth, Layer
from gambeson.model.damage import EDGED, KINETIC, Sharpness, Strike
from gambeson.model.fighter import Fighter
from gambeson.model.harm import Critical, Pierce
from gambeson.model.reasons import Note, Why
from gambeson.model.ruleset import Ruleset
from gambeson.names import Ratio
from gambeson.rules.glancing import deflection

SHARPNESS: dict[Sharpness, Ratio] = {Sharpness.BLUNT: 2, Sharpness.NORMAL: 1, Sharpness.SHARP: Fraction(1, 2)}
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
    def worth(layer: Layer, is_sloped: bool = True) -> Ratio:
        """What each of this layer's points counts for."""
        slope = deflection(layer.pd, glances, rules) if glances and is_sloped else 1
        return slope * CHINK if strike.chinks and layer.depth is not Depth.SHIELD else slope

    def through_divisor(figure: Ratio, divisor: Ratio = strike.divisor) -> int:
        return _pierced(max(0, figure // divisor), pierce)

    dr: Ratio = 0
    shield: Ratio = 0
    rigid: Ratio = 0
    flexible = False
    for layer in layers:
        dr += (points := layer.dr * worth(layer))
        flexible = flexible or (layer.flexible and layer.dr > 0)
        rigid += 0 if layer.flexible or layer.depth is Depth.BONE else points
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
        note(Why.LAYERS, "EP", [layer.ep for layer in layers])
        if strike.meets_ep is not None and any(layer.ep or layer.depth is Depth.WORN for layer in layers):
            note(Why.MEETS_EP, points := strike.meets_ep)
        elif any(layer.ep == math.inf for layer in layers):
            ep = math.inf
        else:
            points = sum([int(layer.ep) * worth(layer, rules.glancing_ep) for layer in layers])
        if ep != math.inf:
            if strike.type in EDGED and strike.sharpness is not Sharpness.NORMAL:
                points *= SHARPNESS[strike.sharpness]
                note(Why.SHARPNESS, SHARPNESS[strike.sharpness], strike.sharpness)
            divisor = max(strike.divisor, strike.ep_divisor or 0)  # never less than it divides DR by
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

    toughness = toughness if strike.type in KINETIC else 0
    joined = int(min(ep, toughness))
    found = Protection(
        final_dr + joined,
        ep - joined,
        toughness - joined,
        through_divisor(shield) if shield else 0,
        through_divisor(rigid) if flexible else 0,
        flexible and strike.type in KINETIC and rules.edge_protection != "on",
    )
    if joined:
        note(Why.JOINED, joined, found)
    return found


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
    if pierce is not Pierce.NOTHING:
        note(Why.PIERCED, pierce)


def _pierced(figure: int, pierce: Pierce) -> int:
    if pierce is Pierce.NOTHING:
        return int(figure)
    return 0 if pierce is Pierce.ALL else (figure + (pierce is Pierce.HALF_UP)) // 2
