"""Adding up the layers: the DR, EP and Toughness that one blow meets."""

import math
from fractions import Fraction
from typing import NamedTuple

from gambeson.model.armor import Depth, Layer
from gambeson.model.damage import EDGED, KINETIC, Sharpness, Strike
from gambeson.model.harm import Pierce
from gambeson.model.ruleset import Ruleset
from gambeson.names import Ratio
from gambeson.rules.glancing import deflection

SHARPNESS: dict[Sharpness, Ratio] = {Sharpness.BLUNT: 2, Sharpness.NORMAL: 1, Sharpness.SHARP: Fraction(1, 2)}
CHINK = Fraction(1, 2)


class Protection(NamedTuple):
    dr: int
    ep: float
    toughness: int
    joined: int  # the points of EP and Toughness that became DR
    shield: int  # the shield's share of DR
    rigid: int  # the share of DR that a blow must pass before it can cause blunt trauma
    flexible: bool  # whether the book's blunt trauma applies


def protection(
    layers: tuple[Layer, ...], toughness: int, strike: Strike, glances: int, pierce: Pierce, rules: Ruleset
) -> Protection:
    dr: Ratio = 0
    ep: Ratio = 0
    shield: Ratio = 0
    rigid: Ratio = 0
    flexible = impenetrable = False
    for layer in layers:
        slope = deflection(layer.pd, glances, rules) if glances else 1
        gap = CHINK if strike.chinks and layer.depth is not Depth.SHIELD else 1
        layer_dr = layer.dr * slope * gap
        dr += layer_dr
        if layer.ep == math.inf:
            impenetrable = True
        else:
            ep += int(layer.ep) * gap * (slope if rules.glancing_ep else 1)
        if layer.flexible:
            flexible = flexible or layer.dr > 0
        elif layer.depth is not Depth.BONE:
            rigid += layer_dr
        if layer.depth is Depth.SHIELD:
            shield += layer_dr

    final_dr = _pierced(max(dr // strike.divisor, int(strike.divisor < 1)), pierce)
    if strike.meets_ep is not None and any(layer.ep or layer.depth is Depth.WORN for layer in layers):
        ep, impenetrable = strike.meets_ep, False
    final_ep = _edge_protection(ep, impenetrable, strike, pierce, rules)
    kinetic = strike.type in KINETIC
    toughness = toughness if kinetic else 0
    joined = int(min(final_ep, toughness))
    return Protection(
        final_dr + joined,
        final_ep - joined,
        toughness - joined,
        joined,
        _pierced(shield // strike.divisor, pierce) if shield else 0,
        _pierced(max(0, rigid) // strike.divisor, pierce) if flexible else 0,
        flexible and kinetic and rules.edge_protection != "on",
    )


def ep_divisor(strike: Strike) -> Ratio:
    """A weapon divides EP by at least as much as it divides DR."""
    return max(strike.divisor, strike.ep_divisor or 0)


def _edge_protection(ep: Ratio, impenetrable: bool, strike: Strike, pierce: Pierce, rules: Ruleset) -> float:
    if rules.edge_protection != "on" or strike.type not in KINETIC:
        return 0
    if impenetrable:
        return math.inf
    if strike.type in EDGED:
        ep *= SHARPNESS[strike.sharpness]
    return _pierced(ep // ep_divisor(strike), pierce)


def _pierced(figure: int, pierce: Pierce) -> int:
    if pierce is Pierce.NOTHING:
        return int(figure)
    return 0 if pierce is Pierce.ALL else (figure + (pierce is Pierce.HALF_UP)) // 2
