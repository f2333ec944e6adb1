"""What a sheet says of an attack only in its modifiers or its notes."""

import re
from collections.abc import Sequence
from textwrap import shorten

from gambeson import limits
from gambeson.dice import Dice
from gambeson.model.damage import BURN, IGNORES_DR, Damage, DamageType, Flag
from gambeson.names import plain

_FLAGS = {
    r"no wounding": Flag.NO_WOUNDING,
    r"no knockback": Flag.NO_KNOCKBACK,
    r"double knockback": Flag.DOUBLE_KNOCKBACK,
    r"no blunt trauma": Flag.NO_BLUNT_TRAUMA,
    r"double blunt trauma": Flag.DOUBLE_BLUNT_TRAUMA,
    r"explosion|explosive": Flag.EXPLOSION,
    r"cone": Flag.CONE,
    r"area effect|emanation": Flag.AREA,
}
_UNAPPLIED = (
    r"aura|cyclic|side effect|symptom|surge|malediction|homing|guided|resistible|onset|delay|persistent|drifting|"
    r"dissipation|blood agent|contact agent|respiratory|sense-based|radiation|hazard|follow-up|link|overhead|"
    r"limited use|costs fatigue|takes recharge|takes extra time|fragmentation|cosmic|armor divisor"
)
_RIDER = r"(?P<amount>\d+d(?:[+-]\d+)?|\d+)(?: ?\([\d.]+\))? ?"
_RIDER += r"(?:points? (?:of )?|hp (?:of )?)?(?P<type>cr|cut|imp|pi|burn|cor|tox|fat)[a-z]*\b"
_JOINTS = r"follow[ -]?up|linked"
_TELLING = (
    r"drains?|stun|paraly|poison|venom|resist|roll (?:vs|against|ht)|ht ?-? ?\d|afflict|\dd\b|grappl|stuck"
)


def with_features(damage: Damage, modifiers: Sequence[str], notes: str) -> tuple[Damage, list[str]]:
    """The damage with all that is understood, and the names of the rest. A modifier is `name: notes`."""
    unapplied = []
    for text in modifiers:
        name, before = plain(text.partition(":")[0]), damage
        flags = {flag for words, flag in _FLAGS.items() if re.match(words, name)}
        damage = _with_prose(damage._replace(flags=damage.flags | flags), plain(text), is_modifier=True)
        is_shown = (name.startswith("armor divisor") and damage.divisor != 1) or (
            name.startswith("fragment") and damage.fragments
        )
        if re.match("explosion [2-9]", name) or (
            re.match(_UNAPPLIED, name) and damage == before and not is_shown
        ):
            unapplied.append(text.partition(":")[0])
    understood = _with_prose(damage, plain(notes))
    if understood == damage and re.search(_TELLING, plain(notes)):
        unapplied.append(f'"{shorten(notes, 70, placeholder="...")}"')
    return understood, [each[: limits.TEXT] for each in unapplied]


def _with_prose(damage: Damage, words: str, is_modifier: bool = False) -> Damage:
    if re.search(r"ignores? (?:all )?(?:dr|armor)|irresistible", words):
        damage = damage._replace(divisor=IGNORES_DR)
    if damage.carries:
        return damage
    if is_modifier and words.startswith("incendiary"):
        return damage._replace(carries=Damage(Dice(0, 1), BURN), is_linked=True)
    if re.match(r"flaming(?: weapon)?(?::|$)", words):
        return damage._replace(carries=Damage(Dice(0, 2), BURN))
    found = re.search(rf"(?P<joint>{_JOINTS})[^.;\d]{{0,30}}{_RIDER}", words) or re.search(
        rf"{_RIDER}[^.;\d]{{0,12}}(?P<joint>{_JOINTS})", words
    )
    if not found:
        return damage
    carried = Damage(Dice.parse(found["amount"]), DamageType(found["type"]))
    return damage._replace(carries=carried, is_linked=found["joint"] == "linked")
