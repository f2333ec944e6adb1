"""The attack spells that a caster gets by name from his list of spells."""

import json

import pytest
from support.gcs_sheets import sheet

from gambeson import load_fighter
from gambeson.model.abilities import Condition, DamageLeft, Resistance, ResistWith


@pytest.fixture
def caster(write):
    def caster(name, level, weapons=(), **fields):
        spell = {"name": name, "calc": {"level": level}, "weapons": list(weapons)}
        return load_fighter(write("a.gcs", json.dumps(sheet(spells=[spell], **fields))))

    return caster


@pytest.mark.parametrize(
    ("name", "level", "energy", "seconds", "attribute", "condition"),
    [
        ("Sleep", 15, 4, 3, ResistWith.HT, Condition.SLEEP),
        ("Sleep", 20, 4, 2, ResistWith.HT, Condition.SLEEP),
        ("Sleep", 25, 4, 1, ResistWith.HT, Condition.SLEEP),
        ("Daze", 9, 3, 4, ResistWith.HT, Condition.DAZE),
        ("Stun", 14, 2, 1, ResistWith.HT, Condition.STUN),
        ("Mental Stun", 14, 2, 1, ResistWith.WILL, Condition.STUN),
    ],
)
def test_resisted_spells(caster, name, level, energy, seconds, attribute, condition):
    fighter = caster(name, level)
    (spell,) = fighter.weapons
    assert (spell.fp_cost, spell.casting) == (energy, seconds) and not fighter.unmodeled
    assert spell.resist == Resistance(attribute, against=level, inflicts=condition)


@pytest.mark.parametrize(
    ("name", "damage", "skill"),
    [
        ("Deathtouch", "1d(inf) tox/point", 12),  # DX
        ("Flame Jet", "1d burn/point", 13),  # Innate Attack (Beam), by default from the other specialty
        ("Explosive Fireball", "1d burn ex/2 points", 15),
        ("Sunbolt", "1d-1 imp/point", 15),
    ],
)
def test_damaging_spells(caster, name, damage, skill):
    skills = [{"name": "Innate Attack", "specialization": "Projectile", "calc": {"level": 15}}]
    (spell,) = caster(name, 16, skills=skills).weapons
    assert (str(spell.damage), spell.skill, spell.spell) == (damage, skill, 16)


def test_the_sheets_own_line_for_concussion_gains_its_stun(caster):
    line = {"id": "W1", "range": "20/40", "calc": {"level": 13, "damage": "1d cr ex/2 points"}}
    (spell,) = caster("Concussion", 16, [line]).weapons
    assert (spell.skill, spell.radius) == (13, 10)
    assert spell.resist == Resistance(modifier=-3, success=DamageLeft.FULL, inflicts=Condition.STUN)


def test_a_spell_that_he_cannot_cast_is_not_played(caster):
    assert caster("Sleep", 0).weapons == ()
