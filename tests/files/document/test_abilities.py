"""The fields of a weapon that make it an ability."""

import pytest
from support.arena import man

from gambeson import BadInput
from gambeson.engine.dice import Dice
from gambeson.model.abilities import Condition, Resistance, ResistWith, Squeeze
from gambeson.model.weapon import Grip

BLOW = {"skill": 12, "damage": "1d cut"}
DAZING = {"roll": "Will", "inflicts": "daze"}


def weapon(traits=(), **fields):
    return man(traits=list(traits), weapon=[{"name": "Power", **fields}]).weapons[0]


def test_fumes_need_no_skill():
    fumes = weapon(automatic=True, damage="1d tox", radius=2, resist={"roll": "HT-4"})
    assert (fumes.automatic, fumes.radius, fumes.resist) == (True, 2, Resistance(ResistWith.HT, -4))


def test_a_gaze_needs_no_damage():
    gaze = weapon(skill=14, range="10/10", resist={**DAZING, "turns": 5}, recharge=5)
    assert (gaze.automatic, gaze.does_damage, gaze.recharge) == (False, False, 5)
    assert gaze.resist == Resistance(ResistWith.WILL, inflicts=Condition.DAZE, turns=5)


@pytest.mark.parametrize(
    ("text", "attribute", "modifier"),
    [("HT", "ht", 0), ("ht - 4", "ht", -4), ("HT\u22124", "ht", -4), ("Will+2", "will", 2)],
)
def test_a_roll_alone_stands_for_the_table(text, attribute, modifier):
    assert weapon(**BLOW, resist=text).resist == Resistance(attribute, modifier)


@pytest.mark.parametrize(("text", "left"), [("none", "none"), ("Half", "half"), ("1d", Dice(1))])
def test_the_damage_on_a_success(text, left):
    assert weapon(**BLOW, resist={"roll": "HT", "success": text}).resist.success == left


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        ("Severe Pain", "severe-pain"),
        ("pain", "moderate-pain"),
        ("paralyzed", "paralysis"),
        ("asleep", "sleep"),
    ],
)
def test_a_condition_may_be_written_as_one_would_say_it(text, condition):
    assert weapon(skill=12, resist={"roll": "HT", "inflicts": text}).resist.inflicts == condition


@pytest.mark.parametrize(
    ("fields", "traits", "way"),
    [
        (BLOW, [], Squeeze.WORRY),
        (BLOW, ["Constriction Attack"], Squeeze.CONSTRICT),
        ({"skill": 12, "damage": "1d cr"}, [], Squeeze.CONSTRICT),
        ({"skill": 12}, [], Squeeze.CONSTRICT),
    ],
)
def test_squeezes_implies_grabs_and_the_damage_says_how(fields, traits, way):
    found = weapon(traits, squeezes=True, **fields)
    assert (found.grabs, found.squeezes) == (True, way)


def test_a_power_cannot_be_dropped_or_parried_with_and_a_sword_with_a_poison_can():
    breath, sword = weapon(**BLOW, cone=3, range="10"), weapon(**BLOW, resist="HT")
    assert [(each.grip, each.parry) for each in (breath, sword)] == [(Grip.BODY, None), (Grip.HELD, 0)]


def test_the_limits_themselves_are_allowed():
    found = weapon(
        skill=12, cone=100, range="300", resist={**DAZING, "turns": 86_400}, recharge=86_400, uses=1000
    )
    assert (found.cone, found.yards[-1], found.resist.turns, weapon(**BLOW, radius=100).radius) == (
        100,
        300,
        86_400,
        100,
    )


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"damage": "1d cr"}, "skill: this field is required"),
        ({"skill": 12}, "damage: this field is required"),
        ({"skill": 12, "resist": "HT"}, "damage: this field is required"),
        (BLOW | {"radius": 101}, "radius.*100"),
        (BLOW | {"radius": 0}, "radius.*1"),
        (BLOW | {"cone": 101, "range": "10"}, "cone.*100"),
        (BLOW | {"cone": 3, "range": "301"}, "at most 300 yards"),
        (BLOW | {"cone": 3}, "a cone needs a range"),
        (BLOW | {"cone": 3, "radius": 2, "range": "10"}, "not both"),
        (BLOW | {"resist": DAZING | {"turns": 86_401}}, "turns.*86,?400"),
        (BLOW | {"resist": DAZING | {"turns": 0}}, "turns.*1"),
        (BLOW | {"recharge": 86_401}, "recharge.*86,?400"),
        (BLOW | {"uses": 0}, "uses.*1"),
        (BLOW | {"per_turn": 1001}, "per_turn.*1,?000"),
        (BLOW | {"fp_cost": -1}, "fp_cost.*0"),
        (BLOW | {"resist": "DX-2"}, "give HT or Will"),
        (BLOW | {"resist": 12}, "resist"),
        (BLOW | {"resist": {"inflicts": "daze"}}, "roll.*required"),
        (BLOW | {"resist": {"roll": "HT", "inflict": "daze"}}, "inflict"),
        (BLOW | {"resist": {"roll": "HT", "inflicts": "petrified"}}, "petrified"),
        (BLOW | {"resist": {"roll": "HT", "turns": 3}}, "say what it inflicts"),
        (BLOW | {"resist": {"roll": "HT", "success": "some"}}, '"none", "half"'),
        (BLOW | {"resist": {"roll": "HT", "success": "full"}}, "would change nothing"),
        (BLOW | {"resist": {"roll": "HT", "per": 2}}, "would change nothing"),
        (BLOW | {"resist": DAZING | {"per": 2, "success": "half"}}, "no follow-up"),
        ({"skill": 12, "grabs": True, "resist": "HT"}, "would change nothing"),
        ({"skill": 12, "resist": DAZING | {"per": 2}}, "needs damage"),
        ({"skill": 12, "resist": DAZING | {"success": "1d"}}, "needs damage"),
        ({"skill": 12, "squeezes": "worry"}, "needs damage"),
        (BLOW | {"squeezes": "hard"}, '"constrict" or "worry"'),
        (BLOW | {"grabs": True, "range": "10"}, "only a melee attack"),
        (BLOW | {"grip_st": 19}, "add grabs = true"),
        (BLOW | {"aura": True, "radius": 2}, "an aura is always on"),
        (BLOW | {"aura": True, "fp_cost": 1}, "an aura is always on"),
        (BLOW | {"seconds": 2}, "give resist.against"),
        ({"seconds": 61, "resist": DAZING | {"against": 14}}, "seconds.*60"),
    ],
    ids=str,
)
def test_a_bad_or_contradictory_field_is_refused(fields, words):
    with pytest.raises(BadInput, match=words):
        weapon(**fields)


def test_a_second_aura_is_missing():
    auras = [{"name": name, "aura": True, "damage": "1d burn"} for name in ("Heat", "Sparks")]
    assert [means.name for means in man(weapon=auras).missing] == ["Sparks"]


def test_a_remark_that_names_a_condition_goes_once_the_attack_inflicts_one():
    claw = {"name": "Claw", "skill": 12, "damage": "1d cut", "unmodeled": ["paralysis (HT-2)", "silent"]}
    resist = {"roll": "HT-2", "inflicts": "paralysis", "success": "full"}
    assert man(weapon=[claw]).weapons[0].unmodeled == ("paralysis (HT-2)", "silent")
    assert man(weapon=[claw | {"resist": resist}]).weapons[0].unmodeled == ("silent",)
