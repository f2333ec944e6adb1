"""A sheet's attack modes as the weapons of a fighter document, whichever program wrote them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from gambeson import limits
from gambeson.dice import THREE_DICE, Dice
from gambeson.errors import BadInput
from gambeson.files import figures, guesses
from gambeson.files.bonuses import Bonuses
from gambeson.files.text import Document
from gambeson.model.damage import CR, FAT, Damage
from gambeson.model.weapon import BARE_HANDED, GUNFIRE, Missile, Style
from gambeson.names import slug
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


def weapons_from(modes: Iterable[AttackMode], wielder: Wielder, notes: list[str]) -> Document:
    """The fields that list his usable modes, led by the one that he would use, and the rest."""
    unusable = {}
    usable: list[tuple[Fraction, Document]] = []
    for mode in dict.fromkeys(modes):
        try:
            damage = _usable_damage(mode)
        except BadInput as reason:
            unusable[str(mode)] = str(reason)
            continue
        entry = _entry(mode, damage, wielder, notes)
        usable.append((_worth(mode, damage, entry, wielder), entry))
    first = max(usable, key=lambda each: each[0], default=None)
    return {
        "weapon": [each[1] for each in sorted(usable, key=lambda each: each is not first)],
        "unusable": unusable,
    }


def _worth(mode: AttackMode, damage: Damage, entry: Document, wielder: Wielder) -> Fraction:
    """Mean damage an attempt, marked down for what makes a mode a second choice."""
    muscle = wielder.muscle.get(damage.muscle or "", Dice(0))
    mean = max(Fraction(1, 2), damage.dice.mean + muscle.mean)
    drawbacks = (
        (mode.is_shield or mode.is_spell, 10),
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
    if damage.type is FAT:
        raise BadInput("fatigue damage is not tracked.")
    if mode.level <= 0:
        raise BadInput("the sheet gives it no skill level.")
    return damage


def _entry(mode: AttackMode, damage: Damage, wielder: Wielder, notes: list[str]) -> Document:
    words = slug(mode.name).replace(",", "").split("-")
    entry: Document = {
        "name": mode.name[: limits.TEXT] or "Weapon",
        "mode": mode.mode[: limits.TEXT],
        "skill": mode.level,
        "damage": mode.damage,
        "quality": next((word for word in ("fine", "cheap") if word in words), ""),
        "two_handed": mode.two_handed,
        **(_ranged(mode, damage, wielder, notes) if mode.is_ranged else _melee(mode, wielder)),
    }
    stated = {
        "swung": None if mode.is_ranged else mode.swung,
        "natural": None if mode.is_item is None else not mode.is_item,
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
        "rate_of_fire": figures.leading_number(mode.rate_of_fire, 1),
    }


def _missile(mode: AttackMode, damage: Damage) -> Missile:
    """The weapon table's own figures speak in any language, so they come before its names."""
    description = f"{mode.name} {mode.mode} {mode.skill}"
    if mode.shots.upper().startswith("T"):
        return guesses.thrown(description)
    if mode.is_spell or mode.swung is not None:  # magic, or muscle
        named = guesses.missile(description, damage)
        return Missile.ARROW if mode.is_spell or named in GUNFIRE else named
    return guesses.missile(description, damage)
