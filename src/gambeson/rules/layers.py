"""What a blow meets at a place: the layers of armor as the rules in use see it."""

import re
from collections.abc import Iterator

from gambeson.model.armor import Armor, ArmorKind, Depth, Layer
from gambeson.model.body import Place
from gambeson.model.damage import KINETIC, DamageType, Strike
from gambeson.model.fighter import Fighter
from gambeson.model.ruleset import Ruleset
from gambeson.model.situation import Direction
from gambeson.rules import fit, rework, shields
from gambeson.rules.editions import book
from gambeson.rules.flesh import flesh
from gambeson.rules.wound import Target


def pieces_at(wearer: Fighter, place: Place, direction: Direction) -> Iterator[Armor]:
    return (piece for piece in wearer.armor if place.id in piece.covers and direction in piece.faces)


def target(
    victim: Fighter, place: Place, shielded: bool, strike: Strike, direction: Direction, rules: Ruleset
) -> Target:
    layers = layers_at(victim, place, strike.type, direction, rules)
    if grip := shields.grip_layer(victim.shield, place, rules):
        layers = (grip, *layers)
    if shielded and victim.shield:
        layers = (shields.cover_layer(victim.shield, rules), *layers)
    return Target(layers, victim.toughness, flesh(victim, place, strike, rules))


def layers_at(
    wearer: Fighter, place: Place, damage_type: DamageType, direction: Direction, rules: Ruleset
) -> tuple[Layer, ...]:
    """Worn armor, natural DR and the skull's own; no shield."""
    layers = [as_layer(piece, damage_type, rules) for piece in pieces_at(wearer, place, direction)]
    if place.dr:
        layers.append(Layer(str(place), Depth.BONE, place.dr, place.dr))
    return tuple(layers)


def as_layer(piece: Armor, damage_type: DamageType, rules: Ruleset) -> Layer:
    book_dr = int(book(rules).book_dr(piece).against(damage_type))
    dr, ep = _figures(piece, damage_type, rules) or (book_dr, 0)
    depth = Depth.NATURAL if piece.kind is ArmorKind.NATURAL else Depth.WORN
    return Layer(piece.name, depth, dr, book_dr, ep, piece_pd(piece, damage_type, rules), piece.flexible)


def reworked_pair(piece: Armor, damage_type: DamageType, rules: Ruleset) -> tuple[int, int]:
    """The DR and EP that a piece with no figures of its own is given, before any halving against impaling."""
    return fit.fitted(piece, damage_type, rules) if rules.rework == "fit" else rework.thumb_pair(piece, rules)


def piece_pd(piece: Armor, damage_type: DamageType, rules: Ruleset) -> int:
    """Its stated PD, or a guess from its book DR."""
    if piece.pd is not None:
        return int(piece.pd.against(damage_type))
    if piece.kind is ArmorKind.NATURAL:
        return 0
    dr = rework.listed_dr(piece, rules)
    is_kevlar = piece.kind is ArmorKind.FLEXIBLE and not re.search(
        "mail|hauberk|byrnie", piece.name.casefold()
    )
    return min(dr, 2 if is_kevlar else 3 if dr <= 4 else 4)


def _figures(piece: Armor, damage_type: DamageType, rules: Ruleset) -> tuple[int, float] | None:
    """DR and EP under Edge Protection, or None where the book's DR stands."""
    if rules.edge_protection != "on" or damage_type not in KINETIC:
        return None
    if piece.reworked:
        return int(piece.reworked.dr.against(damage_type)), piece.reworked.ep.against(damage_type)
    if piece.kind is ArmorKind.NATURAL:
        return None
    return rework.against(reworked_pair(piece, damage_type, rules), piece, damage_type, rules)
