"""A sheet's attack modes as the weapons of a fighter document, whichever program wrote them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from gambeson import limits
from gambeson.dice import Dice
from gambeson.errors import BadInput
from gambeson.files import figures, guesses
from gambeson.files.bonuses import Bonuses
from gambeson.files.text import Document
from gambeson.model.damage import FAT, Damage
from gambeson.model.weapon import Style
from gambeson.names import slug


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
    parry: str = ""  # the final score
    two_handed: bool = False
    swung: bool | None = None
    range: str = ""
    accuracy: str = ""
    bulk: str = ""
    rate_of_fire: str = ""


def weapons_from(
    modes: Iterable[AttackMode],
    bonuses: Bonuses,
    db: int,
    notes: list[str],
    muscle: Mapping[str, Dice] | None = None,
) -> list[Document]:
    """The usable modes, led by the melee mode of highest mean damage.

    `db` is what their parries include. `muscle` has thrust and swing, for damage that is still written `sw+2`.
    """

    def mean(damage: Damage) -> Fraction:
        base = (muscle or {}).get({"sw": "swing", "thr": "thrust"}.get(damage.muscle or "", ""))
        return damage.dice.mean + (base.mean if base else 0)

    usable: list[tuple[AttackMode, Damage, Document]] = []
    for mode in dict.fromkeys(modes):
        try:
            damage = _usable_damage(mode)
        except BadInput as reason:
            notes.append(f"{mode.name}{f' ({mode.mode})' if mode.mode else ''} is left out: {reason}")
        else:
            usable.append((mode, damage, _entry(mode, damage, bonuses, db, notes)))
    first = max(
        usable,
        key=lambda each: (not each[0].is_spell, not each[0].is_ranged, mean(each[1]), each[0].level),
        default=None,
    )
    return [each[2] for each in sorted(usable, key=lambda each: each is not first)]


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


def _entry(mode: AttackMode, damage: Damage, bonuses: Bonuses, db: int, notes: list[str]) -> Document:
    entry: Document = {
        "name": mode.name[: limits.TEXT] or "Weapon",
        "mode": mode.mode[: limits.TEXT],
        "skill": mode.level,
        "damage": mode.damage,
        "quality": next(
            (word for word in ("fine", "cheap") if word in slug(mode.name).replace(",", "").split("-")), ""
        ),
    }
    if mode.is_ranged:
        try:
            figures.yards(mode.range)
            entry["range"] = mode.range
        except BadInput:
            entry["range"] = limits.FIGURE
            notes.append(
                f"The range of {mode.name}, {mode.range[:40]!r}, is not in yards: it is taken as unlimited."
            )
        entry |= {
            "missile": guesses.missile(f"{mode.name} {mode.mode} {mode.skill}", damage.type).value,
            "accuracy": figures.leading_number(mode.accuracy),
            "bulk": figures.leading_number(mode.bulk),
            "rate_of_fire": figures.leading_number(mode.rate_of_fire, 1),
        }
        return {key: value for key, value in entry.items() if value}
    stored = figures.parry_code(mode.parry)
    style = Style.FENCING if stored and stored.fencing else guesses.weapon_style(mode.skill)
    entry |= {
        "style": "" if style is Style.PLAIN else style.value,
        "unbalanced": bool(stored and stored.unbalanced),
        "two_handed": mode.two_handed,
        "parry": bonuses.parry(stored.number - db, mode.level, style) if stored else "no",
    }
    swung = {} if mode.swung is None else {"swung": mode.swung}
    return {key: value for key, value in entry.items() if value} | swung
