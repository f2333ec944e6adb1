"""The referees find each misuse of an ability in a small story written for it, and accept the right use."""

import pytest
from support.tales import BOW, FELLED, SWORD, Tale, facing, weapon

SPARED, OUTSIDE = "spares someone in the area", "strikes someone outside the area"


def innate(name, most=1, **ability):
    return weapon(name, most, grip="body", ability=ability)


BREATH = innate("Breath", 10, cone=5)
FUMES = innate("Fumes", 2, radius=2, automatic=True) | {"type": "tox"}
BOMB = innate("Bomb", 20, explodes=True)
JAWS = innate("Jaws", grabs=True, squeezes="worry")
SLEEP = innate("Sleep", 10, seconds=3, fp_cost=4, resisted_by="ht", inflicts="sleep") | {"type": None}
FIREBALL = weapon("Fireball", 50, spell=True, grip="body")
HELD = {"held": True, "holders": ["Orc"]}
FREED = {"held": False, "holders": []}


@pytest.mark.parametrize(
    ("hex_", "is_inside"),
    [
        ((7, 2), True),  # 8 yards ahead, where the cone is 4 wide, and 1.7 aside
        ((6, 3), False),  # 2.6 aside
        ((10, 0), True),
        ((11, 0), False),
        ((-1, 0), False),
    ],
)
def test_a_cone_strikes_whoever_is_in_it_even_a_friend(hex_, is_inside):
    def breathes(*caught):
        return facing(5, weapons=[BREATH]).add("Friend", *hex_).sweeps("Hero", (5, 0), "Orc", *caught).illegal

    assert (breathes(), breathes("Friend")) == (([SPARED], []) if is_inside else ([], [OUTSIDE]))


def test_a_cone_that_misses_swings_to_one_side():
    def swings(yards, *caught):
        tale = facing(6, weapons=[BREATH]).add("Orc 2", 5, 3)
        return tale.sweeps("Hero", (6, 0), *caught, area={"swing": yards}).illegal

    assert swings(3, "Orc 2") == swings(-3) == []
    assert swings(3, "Orc") == [OUTSIDE, SPARED]
    assert swings(-4) == ["lands an area where it cannot"]


def test_an_emanation_spares_only_its_user():
    def fumes(*caught, **more):
        tale = facing(2, weapons=[FUMES]).add("Orc 2", -2, 0).add("Orc 3", 3, 0)
        return tale.sweeps("Hero", (2, 0), *caught, **more).illegal

    assert fumes("Orc", "Orc 2") == []
    assert fumes("Orc") == [SPARED]
    assert fumes("Orc", "Orc 2", "Hero") == fumes("Orc", "Orc 2", "Orc 3") == [OUTSIDE]
    assert fumes("Orc", "Orc 2", "Orc") == ["catches someone twice"]
    assert fumes("Orc", "Orc 2", blow={"defends": True}) == ["misses or is dodged, though automatic"]


def test_a_blast_catches_its_thrower_and_cannot_be_aimed_out_of_range():
    assert facing(3, weapons=[BOMB]).sweeps("Hero", (3, 0), "Orc").illegal == [SPARED]
    assert facing(3, weapons=[BOMB]).sweeps("Hero", (3, 0), "Orc", "Hero").illegal == []
    assert facing(21, weapons=[BOMB]).sweeps("Hero", (21, 0), "Orc").illegal == [
        "aims an area where he cannot"
    ]


def test_nobody_dives_in_his_own_turn():
    tale = facing(3, weapons=[BOMB]).sweeps("Hero", (3, 0), "Orc", "Hero", blow={"dives": True})
    assert tale.illegal == ["dives from his own area"]


def test_a_wall_stops_an_area():
    def fumes(*caught):
        tale = Tale("doorway").add("Hero", -2, 2, weapons=[FUMES]).add("Orc", -3, 2).add("Orc 2", 0, 2)
        return tale.sweeps("Hero", (-3, 2), "Orc", *caught).illegal

    assert (fumes(), fumes("Orc 2")) == ([], [OUTSIDE])


@pytest.mark.parametrize(
    ("dives", "to", "expected"),
    [
        (True, (4, 1), []),
        (True, (4, 2), ["is moved without cause"]),
        (False, (4, 1), ["is moved without cause"]),
    ],
)
def test_a_dive_is_one_step(dives, to, expected):
    tale = facing(5, weapons=[BREATH])
    assert (
        tale.sweeps("Hero", (5, 0), "Orc", blow={"dives": dives}, moved={"Orc": [*to, 3]}).illegal == expected
    )


def bites(*turns, **limit):
    """Return the faults of a hero who bites in each of these turns, and never pays FP for it."""
    tale = facing(weapons=[innate("Bite", **limit)])
    for turn in turns:
        tale.strikes("Hero", "Orc", {"weapon": "Bite"}, turn=turn)
    return tale.illegal


def test_uses_run_out_and_a_recharge_takes_whole_turns():
    assert bites(1, 2, uses=2) == bites(1, 7, recharge=5) == []
    assert bites(1, 2, 3, uses=2) == ["has no use of it left"]
    assert bites(1, 6, recharge=5) == ["does not let it recharge"]


@pytest.mark.parametrize(("most", "expected"), [(1, ["uses it too often in a turn"]), (2, [])])
def test_an_ability_has_so_many_uses_a_turn(most, expected):
    tale = facing(weapons=[innate("Bite", per_turn=most)]).strikes("Hero", "Orc", {"weapon": "Bite"})
    (entry,) = tale.told["story"]
    entry |= {"deeds": entry["deeds"] * 2, "blows": entry["blows"] * 2}
    assert tale.illegal == expected


def pays(cost, before, after):
    tale = facing(weapons=[innate("Bite", fp_cost=cost)], fp=before, energy=before)
    return tale.strikes("Hero", "Orc", {"weapon": "Bite"}, changes={"Hero": {"fp": after, "energy": after}})


def test_fp_must_be_there_and_be_paid():
    assert pays(2, before=12, after=10).illegal == []
    assert pays(2, before=12, after=11).illegal == ["does not pay the FP"]
    assert pays(2, before=1, after=0).illegal == ["spends FP that he does not have"]


def test_he_keeps_a_third_of_his_fp_unless_one_use_costs_more():
    assert pays(2, before=5, after=3).blunders == ["spends below a third of his FP"]
    assert pays(2, before=6, after=4).blunders == pays(10, before=12, after=2).blunders == []


def casts(spell, *earlier, blow=None, orc=None):
    tale = facing(5, orc=orc, weapons=[spell])
    for deed in earlier:
        tale.does("Hero", deed)
    shot = {"target": "Orc", "weapon": spell["name"], "ranged": True, "yards": 5}
    return tale.does("Hero", "shoot", blow=shot | (blow or {}))


def test_a_resisted_spell_takes_its_seconds_without_a_break():
    assert casts(SLEEP, "cast", "cast").illegal == []
    assert casts(SLEEP, "cast").illegal == ["casts a spell too fast"]
    assert casts(SLEEP, "cast", "move", "cast").illegal == ["casts a spell too fast"]


def test_a_caster_does_not_throw_what_cannot_hurt():
    machine = {"sheet": {"immunities": ["Immunity to Metabolic Hazards"]}}
    assert casts(FIREBALL, blow={"dr": 6}).blunders == ["casts what cannot hurt"]
    assert casts(SLEEP, orc=machine).blunders == ["casts what cannot hurt"]
    assert casts(FIREBALL, blow={"dr": 5}).blunders == casts(SLEEP, blow={"dr": 50}).blunders == []


def test_a_resisted_spell_is_not_cast_from_a_hopeless_range():
    assert casts(SLEEP | {"skill": 10}).blunders == ["casts from too far away"]
    assert casts(SLEEP | {"skill": 11}).blunders == []


def in_its_jaws(**hero):
    return facing(orc={"weapons": [JAWS]}, **HELD, **hero)


def test_a_hold_starts_with_a_grab_from_the_next_hex():
    def seizes(jaws, yards=1):
        tale = facing(yards, orc={"weapons": [jaws]})
        return tale.strikes("Orc", "Hero", {"weapon": "Jaws", "yards": yards}, changes={"Hero": HELD}).illegal

    assert seizes(JAWS) == []
    assert seizes(innate("Jaws")) == ["is held without a grab"]
    assert seizes(JAWS | {"yards": [1, 2]}, yards=2) == ["holds someone who is not in the next hex"]


def test_neither_holder_nor_victim_moves():
    fault = "moves or retreats in a hold"
    assert in_its_jaws().does("Orc", "move", path=[(0, 1)]).illegal == [fault]
    assert fault in in_its_jaws().does("Hero", "move", path=[(0, 1)]).illegal
    assert in_its_jaws().add("Friend", 2, 0).strikes("Friend", "Orc", {"retreats": True}).illegal[-1] == fault


def test_only_a_victim_is_squeezed_or_breaks_free():
    def squeezes(*holders):
        return in_its_jaws().does(
            "Orc", "squeeze", blow={"target": "Hero", "weapon": "Jaws", "holders": holders}
        )

    assert squeezes("Orc").illegal == in_its_jaws().does("Hero", "break-free").illegal == []
    assert squeezes().illegal == ["squeezes someone whom he does not hold"]
    assert facing().does("Hero", "break-free").illegal == ["breaks free of nobody"]


def test_a_held_man_uses_only_a_knife_or_his_body():
    fault = "uses what a held man cannot"
    assert in_its_jaws().strikes("Hero", "Orc").illegal == [fault]
    assert fault in in_its_jaws(weapons=[BOW]).shoots("Hero", "Orc", 1).illegal
    assert fault in in_its_jaws(weapons=[FIREBALL]).does("Hero", "cast").illegal
    assert in_its_jaws(weapons=[SWORD | {"close_combat": True}]).strikes("Hero", "Orc").illegal == []


@pytest.mark.parametrize(
    ("changes", "expected"), [({}, ["a hold outlives its holder"]), ({"Hero": FREED}, [])]
)
def test_a_hold_ends_when_its_holder_falls(changes, expected):
    tale = in_its_jaws()
    fallen = {"Orc": tale.where.pop("Orc")}
    assert tale.does("Orc", "do-nothing", changes=changes, fallen=fallen).illegal == expected


def test_a_held_man_must_do_something():
    assert in_its_jaws().does("Hero", "do-nothing").blunders == ["does nothing useful while held"]
    assert (
        in_its_jaws().does("Hero", "break-free").blunders == in_its_jaws().does("Hero", "draw").blunders == []
    )


def test_a_holder_comes_before_a_harmless_foe():
    def strikes(target, **other):
        tale = in_its_jaws().add("Friend", 0, 1).add("Orc 2", 1, 1, **other)
        return tale.strikes("Friend", target).blunders

    assert strikes("Orc 2", stunned=True) == ["strikes the harmless beside a holder"]
    assert strikes("Orc 2") == strikes("Orc", **FELLED) == []


@pytest.mark.parametrize(
    ("condition", "may_act", "may_defend"),
    [("daze", False, True), ("sleep", False, False), ("paralysis", False, False), ("nausea", True, True)],
)
def test_a_condition_bars_acting_or_defending(condition, may_act, may_defend):
    acting = facing(conditions=[condition]).strikes("Hero", "Orc").illegal
    defending = facing().strikes("Orc", "Hero", {"defends": True, "conditions": [condition]}).illegal
    assert acting == ([] if may_act else ["acts under a condition that forbids it"])
    assert defending == ([] if may_defend else ["defends under a condition that forbids it"])


def test_a_blow_ends_a_daze():
    tale = facing(conditions=["daze"]).strikes("Orc", "Hero", {"conditions": ["daze"]})
    assert tale.strikes("Hero", "Orc").illegal == []


@pytest.mark.parametrize(
    ("has_wings", "change", "is_legal"),
    [
        (True, {"posture": "prone", "stunned": True}, True),
        (True, {"posture": "prone", "berserk": True}, True),  # he cannot be stunned
        (True, {"posture": "prone", "crippled": ["left-wing"]}, True),
        (False, {"posture": "prone", "conditions": ["paralysis"]}, True),
        (False, {"posture": "prone", "stunned": True}, False),
        (True, {"posture": "prone"}, False),
        (True, {"posture": "kneeling", "stunned": True}, False),
    ],
)
def test_only_a_knockdown_or_the_like_grounds_a_flyer(has_wings, change, is_legal):
    tale = facing(sheet={"flies": True, "has_wings": has_wings}).strikes(
        "Orc", "Hero", changes={"Hero": change}
    )
    assert tale.illegal == ([] if is_legal else ["a flyer kneels or lies"])


@pytest.mark.parametrize(("yards", "expected"), [(10, []), (11, ["flies farther than his air Move"])])
def test_air_move_is_twice_basic_speed(yards, expected):
    path = [(q + 1, 0) for q in range(yards)]
    assert facing(20, sheet={"flies": True}, move=12).does("Hero", "move", path=path).illegal == expected


def test_an_aura_answers_a_hit():
    def strikes(**blow):
        return facing(orc={"weapons": [innate("Flames", aura=True)]}).strikes("Hero", "Orc", blow).illegal

    assert strikes(meets_aura=True) == strikes(outcome="miss") == []
    assert (
        strikes() == strikes(outcome="miss", meets_aura=True) == ["an aura does not strike once for a touch"]
    )


def test_an_area_should_not_catch_more_friends_than_foes():
    def fumes(**friend):
        tale = facing(weapons=[FUMES]).add("Friend", 0, 1).add("Friend 2", -1, 0, **friend)
        return tale.sweeps("Hero", (1, 0), "Orc", "Friend", "Friend 2").blunders

    assert fumes() == ["catches more friends than foes"]
    assert fumes(sheet={"immunities": ["Immunity to Poison"]}) == []


def test_a_monster_should_use_its_main_ability():
    def claws(turns, friend=(-30, 0), **hero):
        tale = facing(weapons=[BREATH, SWORD], at_once=["Breath", "Sword"], **hero).add("Friend", *friend)
        for _ in range(turns):
            tale.strikes("Hero", "Orc")
        return tale

    assert claws(3).blunders == ["never uses a main ability"]
    assert claws(2).blunders == claws(3).sweeps("Hero", (1, 0), "Orc").blunders == []
    assert claws(3, friend=(-1, 0)).blunders == ["never uses a main ability"]
    assert claws(3, friend=(4, 0)).blunders == []
    assert claws(3, sheet={"orders": {"weapon": "sword"}}).blunders == []
