"""What no sheet stores, guessed from names. Every guess can be overruled in a fighter file."""

import re

from gambeson import data, limits
from gambeson.errors import BadInput
from gambeson.files.text import Document
from gambeson.model.armor import ArmorKind
from gambeson.model.damage import BURN, PIERCING, DamageType
from gambeson.model.weapon import Missile, Style

# The first match wins. Materials come before garments: a leather helm is leather, and plate boots are plate.
_KINDS = (
    (ArmorKind.VERY_HARD, r"ceramic|trauma plates?|plate inserts?"),
    (
        ArmorKind.HARD,
        r"plates?|breastplate|scale|lamellar|brigandine|segment\w+|splint\w*|jousting"
        r"|(?:hardened|boiled) leather|cuir bouilli|horn|bone|wood(?:en)?|cane|glass",
    ),
    (ArmorKind.MAIL, r"(?:chain)?maill?e?|hauberk|haubergeon|byrnie"),
    (ArmorKind.HARD, r"steel|bronze|iron"),
    (ArmorKind.SEMI_FLEXIBLE, r"leather|cloth|furs?|hide|felt|linen|wool(?:en)?|straw|paper|quilted"),
    (ArmorKind.HARD, r"(?:great)?helm(?:et)?|bascinet|visor|hardsuit|battle ?suit|gauntlets?|assault boots"),
    (
        ArmorKind.FLEXIBLE,
        r"kevlar|aramid|ballistic|bulletproof|silk|reflex|nanoweave|monocrys"
        r"|(?:tactical|frag) (?:vest|suit)|(?:vacc|nbc|space) suit",
    ),
    (
        ArmorKind.SEMI_FLEXIBLE,
        r"padded|gambeson|aketon|doublet|clothing|coat|cloak|robes?|apron|tunic|gloves|mittens"
        r"|boots|shoes|sandals|moccasins|mukluks|cestus",
    ),
)
_STYLES = (
    (Style.FENCING, r"rapier|smallsword|saber|main-gauche"),
    (Style.FLAIL, r"flail|morningstar|nunchaku"),
    (Style.WHIP, r"whip|kusari"),
    (Style.STAFF, r"(?:quarter)?staff"),
    (Style.KNIFE, r"knife|dagger"),
    (Style.KARATE, r"karate|judo"),
    (Style.BOXING, r"boxing"),
    (Style.BRAWLING, r"brawling"),
    (Style.UNARMED, r"punch|kick|bite|fists?"),
)
_SHIELDS = (
    ("dueling-buckler", r"duell?ing buckler"),
    ("cloak", r"cloak|cape"),
    ("hoplon", r"hoplon|argive|aspis"),
    ("scutum", r"scutum"),
    ("kite", r"kite"),
    ("heater", r"heater"),
)


def armor_kind(name: str, notes: str = "") -> tuple[ArmorKind, str]:
    """The kind of a piece, and why: from its name, else its notes, else hard."""
    if named := kind_by_name(name):
        return named
    if is_called_flexible(notes):
        return ArmorKind.FLEXIBLE, "its notes say flexible"
    return ArmorKind.HARD, "nothing says otherwise"


def kind_by_name(name: str) -> tuple[ArmorKind, str] | None:
    return next(
        ((kind, f'"{word}" in its name') for kind, words in _KINDS if (word := _word_in(name, words))), None
    )


def stated_kind(text: str) -> ArmorKind:
    """A kind, or a material such as `plate` or `leather`."""
    try:
        return ArmorKind(text)
    except BadInput:
        if material := kind_by_name(text):
            return material[0]
        raise


def is_called_flexible(notes: str) -> bool:
    return bool(re.search(r"(?<!not )\bflexible\b|\bDR ?\d+\*", notes, re.IGNORECASE))


def weapon_style(name: str) -> Style:
    """From the name of a skill."""
    return next((style for style, words in _STYLES if _word_in(name, words)), Style.PLAIN)


def missile(description: str, damage_type: DamageType) -> Missile:
    """From the names of a ranged weapon, its mode and its skill."""
    if _word_in(description, r"thrown|throwing|javelin|bolas"):
        small = _word_in(description, r"knife|dagger|dart|shuriken")
        return Missile.SMALL_THROWN if small else Missile.THROWN
    if _word_in(description, r"\w*bow|sling|blowpipe|prodd|innate attack"):
        return Missile.ARROW
    if damage_type is BURN or _word_in(description, r"beam weapons|laser|blaster"):
        return Missile.BEAM
    return (
        Missile.BULLET if damage_type in PIERCING or _word_in(description, r"guns|gunner") else Missile.ARROW
    )


def shield_type(name: str, db: int) -> str:
    if named := next((kind for kind, words in _SHIELDS if _word_in(name, words)), None):
        return named
    if basic := re.match(r"(light|small|medium|large) shield(?!, (?:heavy|light))", name, re.IGNORECASE):
        return f"basic-{basic[1].lower()}"
    return "scutum" if db >= 3 else "heater" if db == 2 else "small"


def is_shield_name(name: str) -> bool:
    return bool(_word_in(name, r"shield|buckler|cloak|hoplon|aspis|scutum|targe"))


def shield_entry(name: str, db: int, dr: int | None, hp: int | None) -> Document:
    """A sheet's shield in a fighter document. The Basic Set's own figures name its shields, and are not restated."""
    entry: Document = {"type": shield_type(name, db), "name": name[: limits.TEXT] or "Shield", "db": db}
    for kind, listed in data.table("shields")["types"].items():
        if kind.startswith("basic-") and (dr, hp or listed["hp"], db) == (
            listed["dr"],
            listed["hp"],
            listed["db"],
        ):
            return entry | {"type": kind}
    return entry | {field: figure for field, figure in (("dr", dr), ("hp", hp)) if figure is not None}


def sex_and_hand(gender: str, handedness: str) -> Document:
    female, left = gender.lower().startswith(("f", "w")), handedness.lower().startswith("left")
    return {"sex": "female" * female, "handed": "left" * left}


def _word_in(text: str, words: str) -> str | None:
    match = re.search(rf"\b(?:{words})\b", text, re.IGNORECASE)
    return match[0].lower() if match else None
