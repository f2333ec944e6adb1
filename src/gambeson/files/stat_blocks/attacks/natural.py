"""The attacks that follow from ST and traits, for a block that prints none (B460)."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gambeson.engine.dice import Dice
from gambeson.files.sheets.modes import AttackMode
from gambeson.files.stat_blocks.attacks.damage import type_named
from gambeson.files.stat_blocks.attacks.figures import StatBlockAttack
from gambeson.files.stat_blocks.attacks.levels import KICK_PENALTY, Levels
from gambeson.files.stat_blocks.lists import TraitItem, use_skill
from gambeson.names import normalized_text


class NaturalWeapon(NamedTuple):
    """An attack that a trait such as Sharp Claws gives, with its damage relative to thrust."""

    name: str
    types: str  # a damage type for each way of using it, with spaces between
    add: int = -1  # what it adds to thrust
    add_a_die: int = 0  # what it also adds for each die of thrust


PUNCH = NaturalWeapon("Punch", "cr")
# Each pattern is for the start of a trait, in either spelling: "sharp claws" or "claws (sharp)".
_BY_TRAIT = {
    r"(?:claws \()?long talons": NaturalWeapon("Talons", "cut imp", add_a_die=1),
    r"(?:claws \()?talons": NaturalWeapon("Talons", "cut imp"),
    r"sharp claws|claws[ (,]+sharp": NaturalWeapon("Claws", "cut"),
    r"blunt claws|claws[ (,]+blunt": NaturalWeapon("Claws", "cr", add_a_die=1),
    r"(?:claws \()?hooves": NaturalWeapon("Kick", "cr", add=0),
    r"fangs|teeth[ (,]+fangs": NaturalWeapon("Bite", "imp"),
    r"sharp beak|teeth[ (,]+sharp beak": NaturalWeapon("Beak", "pi+"),
    r"sharp teeth|teeth[ (,]+sharp(?! beak)": NaturalWeapon("Bite", "cut"),
}


def natural_attacks(traits: Sequence[TraitItem], levels: Levels, thrust: Dice) -> list[StatBlockAttack]:
    """Return a beast's bites, claws and Strikers, or a person's punch."""
    weapons: dict[str, NaturalWeapon] = {}
    for trait in traits:
        if weapon := _weapon_of(normalized_text(trait.words)):
            weapons.setdefault(weapon.name, weapon)
    if not weapons or (levels.is_beast and weapons.keys() == {"Claws"}):
        plainest = NaturalWeapon("Bite", "cr") if levels.is_beast else PUNCH
        weapons[plainest.name] = plainest
    if "Bite" in weapons and any(normalized_text(each.words) == "weak bite" for each in traits):
        weapons["Bite"] = weapons["Bite"]._replace(add_a_die=-2)
    attacks = [attack for weapon in weapons.values() for attack in attacks_with(weapon, levels, thrust)]
    listed = ", ".join(f"{each.mode.name} {each.mode.damage}" for each in attacks)
    levels.block.notes.append(f"No attack can be read, so these are worked out from ST and traits: {listed}.")
    return attacks


def _weapon_of(trait: str) -> NaturalWeapon | None:
    """Return the natural weapon that a trait gives, such as claws or a Striker, or None if it gives none."""
    if "striker" not in trait:
        return next((weapon for pattern, weapon in _BY_TRAIT.items() if re.match(pattern, trait)), None)
    # In "striker (crushing; tail)", the name is the first part in brackets that has no "-ing" word or number.
    parts = (each.strip() for each in re.split("[;,]", trait.partition("(")[2].rstrip(")")))
    name = next((each for each in parts if each and not re.search(r"ing\b|\d", each)), "striker")
    return NaturalWeapon(name.title()[:60], type_named(trait) or "cr", add=0, add_a_die=1)


def attacks_with(weapon: NaturalWeapon, levels: Levels, thrust: Dice) -> list[StatBlockAttack]:
    """Return the ways of using a natural weapon, at the best skill that it can use."""
    names = ("brawling", "karate", "boxing") if weapon is PUNCH else ("brawling",)
    skill = max(
        (each for each in levels.skills if each.name in names), key=lambda each: each.level, default=None
    )
    level = max(levels.dx, use_skill(levels.block, skill)) if skill else levels.dx
    if same_name := levels.called(weapon.name):
        level = use_skill(levels.block, same_name[0])
    elif weapon.name == "Kick":
        level -= KICK_PENALTY
    bonus = _training_bonus(skill.name, skill.level - levels.dx) if skill else 0
    dice = thrust.plus(weapon.add + (weapon.add_a_die + bonus) * thrust.number)
    return [
        StatBlockAttack(
            AttackMode(
                name=weapon.name,
                mode="",
                level=level,
                damage=f"{dice} {kind}",
                skill=skill.name if skill else weapon.name,
                reach="C",
                is_item=False,
                swung=False,
            )
        )
        for kind in weapon.types.split()
    ]


def _training_bonus(skill: str, above_dx: int) -> int:
    """Return what an unarmed skill adds to each die of damage, at so many levels above DX (B182, B203)."""
    thresholds = {"brawling": (2,), "boxing": (1, 2), "karate": (0, 1)}[skill]
    return sum(1 for threshold in thresholds if above_dx >= threshold)
