"""Armor and natural DR, piece by piece, from `dr_bonus` features."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from gambeson import limits
from gambeson.files import figures, guesses
from gambeson.files.gcs.rows import Feature, Row, enabled
from gambeson.files.locations import place_name
from gambeson.files.text import Document
from gambeson.model.armor import ArmorKind
from gambeson.model.damage import DamageType
from gambeson.model.situation import FRONT_HEXES, Direction
from gambeson.names import slug

_FACINGS = {
    "frontal": [direction.value for direction in Direction if direction in FRONT_HEXES],
    "not-from-front": [direction.value for direction in Direction if direction not in FRONT_HEXES],
}
_UNMODELED = {"hardened", "ablative", "semi-ablative", "directional", "reflection", "absorption"}
Ids = tuple[Sequence[str], Sequence[str]]  # top-level locations, and those of sub-tables


def worn_armor(item: Row, ids: Ids, notes: list[str]) -> list[Document]:
    return pieces(item.name, item.notes, item.active_features(is_item=True), ids, notes)


def natural_armor(trait: Row, ids: Ids, notes: list[str]) -> list[Document]:
    features = [feature for feature in trait.active_features(is_item=False) if feature.locations]
    modifiers = {slug(modifier.name).partition("-(")[0]: modifier for modifier in enabled(trait.modifiers)}
    has_dr = any(feature.type == "dr_bonus" for feature in features)
    if not has_dr and trait.name.startswith("Damage Resistance") and not trait.children:
        notes.append(f"{trait.name} adds no DR on the sheet, so it adds none here.")
    if not has_dr:
        return []
    if limited := modifiers.get("limited"):
        only = trait.fill(limited.raw_notes or limited.name)
        features = [
            each if each.specialization else each.model_copy(update={"specialization": only})
            for each in features
        ]
        notes.append(f"{trait.name} is Limited, and counts only against {only}.")
    notes.extend(
        f"{modifiers[name].name} on {trait.name} is not applied." for name in modifiers if name in _UNMODELED
    )
    is_flexible = bool({"tough-skin", "flexible"} & {*modifiers, slug(trait.name)})
    return [
        piece | {"kind": ArmorKind.NATURAL.value} | ({"flexible": True} if is_flexible else {})
        for piece in pieces(trait.name, "", features, ids, notes)
    ]


def pieces(name: str, prose: str, features: Iterable[Feature], ids: Ids, notes: list[str]) -> list[Document]:
    """One entry for each set of locations that share their figures."""
    by_place = _amounts([feature for feature in features if feature.type == "dr_bonus"], ids)
    alike: dict[tuple[tuple[str, int], ...], list[str]] = defaultdict(list)
    for place, amounts in by_place.items():
        alike[tuple(sorted(amounts.items()))].append(place)
    entries = []
    for figures_there, places in alike.items():
        amounts = Counter(dict(figures_there))
        entry: Document = {"name": name[: limits.TEXT] or "Armor", "covers": places}
        if "torso" in places and "vitals" not in places and "vitals" in ids[0]:
            entry["except"] = ["vitals"]
        if guesses.is_called_flexible(prose):
            entry |= {"flexible": True, "notes": "flexible"}
        facings = {key: amounts.pop(key) for key in _FACINGS if key in amounts}
        entries += [entry | {"dr": dr, "faces": _FACINGS[key]} for key, dr in facings.items() if dr > 0]
        if dr := _book_dr(name, amounts, prose, notes):
            entries.append(entry | {"dr": dr})
    return entries


def _amounts(features: list[Feature], ids: Ids) -> dict[str, Counter[str]]:
    """What the features add at each location, by what they add it against."""
    by_place: dict[str, Counter[str]] = defaultdict(Counter)
    # A feature with no location means "this armor", so those come last.
    for feature in sorted(features, key=lambda feature: not feature.locations):
        named = [place_name(location) for location in feature.locations]
        places = ids[0] if "all" in named else [each for each in named if each in ids[0] or each in ids[1]]
        for place in places if named else by_place:
            by_place[place][slug(feature.specialization) or "all"] += int(feature.amount)
    return by_place


def _book_dr(name: str, amounts: dict[str, int], prose: str, notes: list[str]) -> int | dict[str, int]:
    """GCS adds each key to `all`; ours are final figures."""
    usual = amounts.pop("all", 0)
    by_type: dict[DamageType, int] = {}
    for against, amount in amounts.items():
        if not (kinds := figures.types_named(against.replace("-", " "))):
            notes.append(
                f"{name}: DR against {against.replace('-', ' ')!r} is left out; that is no damage type."
            )
        by_type |= {kind: by_type.get(kind, usual) + amount for kind in kinds}
    return figures.split_table(usual, figures.splits_in_notes(prose, usual) | by_type)
