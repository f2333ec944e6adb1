"""What a blow meets at a place: the layers of armor as the rules in use see it."""

import re
from dataclasses import dataclass

from gambeson.model.action import Scene
from gambeson.model.armor import Armor, ArmorKind, Depth, Layer
from gambeson.model.body import Place
from gambeson.model.choices import Direction
from gambeson.model.damage import KINETIC, DamageType
from gambeson.model.fighter import Fighter
from gambeson.model.ruleset import Ruleset
from gambeson.model.weapon import Weapon
from gambeson.rules import fit, rework, shields
from gambeson.rules.editions import book


@dataclass(frozen=True, eq=False, slots=True)
class Outfit:
    """All of a fighter's armor as one type of damage meets it from one side: each layer, and the spots it covers."""

    layers: tuple[tuple[Layer, frozenset[str]], ...]

    def at(self, place: Place) -> tuple[Layer, ...]:
        """Worn armor, natural DR and the skull's own; no shield."""
        layers = tuple([layer for layer, covers in self.layers if place.id in covers])
        return (*layers, Layer(str(place), Depth.BONE, place.dr, place.dr)) if place.dr else layers


def outfit(defender: Fighter, weapon: Weapon, scene: Scene, rules: Ruleset) -> Outfit:
    return outfit_against(defender, weapon.damage.type, scene.from_, rules)


def outfit_against(wearer: Fighter, damage_type: DamageType, direction: Direction, rules: Ruleset) -> Outfit:
    facing = (piece for piece in wearer.armor if direction in piece.faces)
    return Outfit(tuple((as_layer(piece, damage_type, rules), piece.covers) for piece in facing))


def layers_met(
    outfit: Outfit, place: Place, shielded: bool, stance: shields.Stance, rules: Ruleset
) -> tuple[Layer, ...]:
    layers = outfit.at(place)
    if grip := shields.grip_layer(stance.shield, place, rules):
        layers = (grip, *layers)
    return (shields.cover_layer(stance.shield, rules), *layers) if shielded and stance.shield else layers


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
