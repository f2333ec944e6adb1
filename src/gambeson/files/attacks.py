"""A sheet's attack modes as the weapons of a fighter document, whichever program wrote them."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction

from gambeson import limits
from gambeson.dice import THREE_DICE, Dice
from gambeson.errors import BadInput
from gambeson.files import figures, guesses
from gambeson.files.bonuses import Bonuses
from gambeson.files.features import with_features
from gambeson.files.text import Document
from gambeson.model.damage import CR, FAT, Damage, Flag
from gambeson.model.tags import tags_by_name
from gambeson.model.weapon import BARE_HANDED, GUNFIRE, Missile, Style
from gambeson.names import plain, slug
from gambeson.rules.stats import mastery_bonus
from gambeson.rules.success import succeeds


@dataclass(frozen=True, kw_only=True)
class AttackMode:
    """One line of a sheet's weapon table, mostly as the text that it holds."""

    name: str
    mode: str
    level: int
    damage: str
    skill: str = ""  # the name of the skill that it uses
    is_ranged: bool = False
    is_spell: bool = False
    is_shield: bool = False
    is_item: bool | None = None  # None if the sheet does not say
    parry: str = ""  # the final score
    swung: bool | None = None
    strength: str = ""
    range: str = ""
    accuracy: str = ""
    bulk: str = ""
    rate_of_fire: str = ""
    recoil: str = ""
    shots: str = ""
    weight: float = 0
    features: tuple[str, ...] = ()  # the names of its owner's modifiers, each with its notes
    notes: str = ""
    has_mastery: bool = False  # its damage includes Weapon Master's

    def __str__(self) -> str:
        return f"{self.name} ({self.mode})" if self.mode else self.name

    @property
    def two_handed(self) -> bool:
        return any(dagger in self.strength for dagger in "\u2020\u2021")


@dataclass(frozen=True)
class Wielder:
    """What reading a weapon needs to know of its owner."""

    bonuses: Bonuses
    st: int
    has_shield: bool
    db: int = 0  # what the stored parries include
    muscle: Mapping[str, Dice] = field(default_factory=dict)  # "thr" and "sw", for damage written `sw+2`
    dx: int = 10
    masters: str | None = None  # the weapons of his Weapon Master, if the sheet's damage leaves that out
    draws_fast: bool = False


def weapons_from(modes: Iterable[AttackMode], wielder: Wielder, notes: list[str]) -> Document:
    """The fields that list his usable modes, led by the one that he would use, and the rest."""
    unusable = {}
    usable: list[tuple[Fraction, Document]] = []
    for mode in dict.fromkeys(modes):
        try:
            damage, unapplied = with_features(_usable_damage(mode), mode.features, mode.notes)
        except BadInput as reason:
            unusable[str(mode)] = str(reason)
            continue
        damage = _mastered(mode, damage, wielder, notes)
        entry = _entry(mode, damage, wielder, notes) | ({"unmodeled": unapplied} if unapplied else {})
        usable.append((_worth(mode, damage, entry, wielder), entry))
    first = max(usable, key=lambda each: each[0], default=None)
    return {
        "weapon": [each[1] for each in sorted(usable, key=lambda each: each is not first)],
        "unusable": unusable,
    }


_SPARINGLY = {Flag.NO_WOUNDING, Flag.EXPLOSION}


def _mastered(mode: AttackMode, damage: Damage, wielder: Wielder, notes: list[str]) -> Damage:
    if (
        wielder.masters is None
        or mode.has_mastery
        or mode.swung is None
        or mode.is_item is False
        or damage.muscle
    ):
        return damage
    words, own = set(re.findall(r"\w{3,}", plain(wielder.masters))), plain(f"{mode.name} {mode.skill}")
    is_covered = words & {"all", "muscle"} or any(word.removesuffix("s") in own for word in words - _VAGUE)
    muscle = wielder.muscle.get("sw" if mode.swung else "thr", damage.dice)
    if not (bonus := muscle.number * mastery_bonus(mode.level, wielder.dx)):
        return damage
    if not is_covered:
        notes.append(f"Weapon Master is not taken to cover {mode.name}. If it does, correct its damage.")
        return damage
    notes.append(f"{mode} has +{bonus} damage for Weapon Master, which the sheet leaves out.")
    return damage._replace(dice=damage.dice.plus(bonus))


_VAGUE = {"weapon", "weapons", "master", "one", "two", "and", "class", "small", "medium", "large"}


def _worth(mode: AttackMode, damage: Damage, entry: Document, wielder: Wielder) -> Fraction:
    """Mean damage an attempt, marked down for what makes a mode a second choice."""
    muscle = wielder.muscle.get(damage.muscle or "", Dice(0))
    mean = max(Fraction(1, 2), damage.dice.mean + muscle.mean)
    drawbacks = (
        (mode.is_shield or mode.is_spell or damage.type is FAT or damage.flags & _SPARINGLY, 10),
        (mode.is_ranged and entry["missile"] not in GUNFIRE, 3),  # a shot every third turn, or only one
        (entry.get("style") in BARE_HANDED and damage.type is CR, 3),
        (mode.two_handed and wielder.has_shield, 2),
    )
    worth = mean * THREE_DICE.chances.mean(lambda rolled: succeeds(rolled, mode.level))
    for applies, divisor in drawbacks:
        worth /= divisor if applies else 1
    return worth


def _usable_damage(mode: AttackMode) -> Damage:
    try:
        damage = Damage.parse(mode.damage)
    except BadInput:
        raise BadInput(f"its damage, {mode.damage[:40]!r}, is not dice of a type that wounds.") from None
    if mode.level <= 0:
        raise BadInput("the sheet gives it no skill level.")
    return damage


def _entry(mode: AttackMode, damage: Damage, wielder: Wielder, notes: list[str]) -> Document:
    words = slug(mode.name).replace(",", "").split("-")
    entry: Document = {
        "name": mode.name[: limits.TEXT] or "Weapon",
        "mode": mode.mode[: limits.TEXT],
        "skill": mode.level,
        "damage": str(damage)[: limits.TEXT],
        "quality": next((word for word in ("fine", "cheap") if word in words), ""),
        "two_handed": mode.two_handed,
        "st": figures.leading_number(mode.strength),
        "unwieldy": "\u2021" in mode.strength and not mode.is_ranged,
        "weight": 0 if mode.is_ranged else min(mode.weight, limits.FIGURE),
        "tags": sorted(
            tags_by_name(", ".join(each.partition(":")[0] for each in mode.features), damage.type)
            | ({"magic"} if mode.is_spell else set())
        ),
        **(_ranged(mode, damage, wielder, notes) if mode.is_ranged else _melee(mode, wielder)),
    }
    stated = {
        "swung": None if mode.is_ranged else mode.swung,
        "natural": None if mode.is_item is None else not mode.is_item,
        "mastered": False if damage.muscle and mode.has_mastery else None,
    }
    return {key: value for key, value in entry.items() if value} | {
        key: value for key, value in stated.items() if value is not None
    }


def _melee(mode: AttackMode, wielder: Wielder) -> Document:
    stored = figures.parry_code(mode.parry)
    style = Style.FENCING if stored and stored.fencing else guesses.weapon_style(mode.skill)
    return {
        "style": "" if style is Style.PLAIN else style.value,
        "unbalanced": bool(stored and stored.unbalanced),
        "parry": wielder.bonuses.parry(stored.number - wielder.db, mode.level, style) if stored else "no",
    }


def _ranged(mode: AttackMode, damage: Damage, wielder: Wielder, notes: list[str]) -> Document:
    try:
        half, most, least = figures.yards(mode.range, wielder.st)
    except BadInput:
        half, most, least = None, limits.FIGURE, 0
        notes.append(f"The range of {mode}, {mode.range[:40]!r}, is not in yards: it is taken as unlimited.")
    try:
        own, scope = figures.accuracy(mode.accuracy)
    except BadInput:
        own, scope = figures.leading_number(mode.accuracy), 0
    return {
        "range": f"{f'{half}/' * bool(half)}{f'{least}-' * bool(least)}{most}",
        "missile": _missile(mode, damage).value,
        "accuracy": f"{own}+{scope}" if scope else own,
        "bulk": figures.leading_number(mode.bulk),
        "rate_of_fire": mode.rate_of_fire if _reads(figures.rate_of_fire, mode.rate_of_fire) else 1,
        "recoil": max(1, min(limits.MODIFIER, figures.leading_number(mode.recoil))),
        "shots": _shots(mode, wielder, notes),
    }


def _reads(parse: Callable[[str], object], text: str) -> bool:
    with suppress(BadInput):
        return bool(parse(text))
    return False


def _shots(mode: AttackMode, wielder: Wielder, notes: list[str]) -> str:
    if not _reads(figures.magazine, mode.shots) or "(" not in mode.shots:
        return ""
    shots, readies, one_by_one = figures.magazine(mode.shots)
    if not wielder.draws_fast or readies < 2:
        return mode.shots
    notes.append("Fast-Draw is taken to succeed, and saves one Ready in each reload.")
    return f"{shots}({readies - 1}{'i' * one_by_one})"


def _missile(mode: AttackMode, damage: Damage) -> Missile:
    """The weapon table's own figures speak in any language, so they come before its names."""
    description = f"{mode.name} {mode.mode} {mode.skill}"
    if mode.shots.upper().startswith("T"):
        return guesses.thrown(description)
    if mode.is_spell or mode.swung is not None:  # magic, or muscle
        named = guesses.missile(description, damage)
        return Missile.ARROW if mode.is_spell or named in GUNFIRE else named
    return guesses.missile(description, damage)
