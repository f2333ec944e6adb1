"""The referees of stories find each fault in a small story written for it, and accept each excuse."""

import pytest
from support.blunders import turns
from support.tales import BOW, FELLED, SWORD, Tale, facing, weapon

HOLDS = {"sheet": {"stance": "hold"}}


@pytest.mark.parametrize("tale", [facing(1), facing(2), facing(10, weapons=[BOW]), facing(1, **HOLDS)])
def test_it_is_a_blunder_to_wait_with_a_foe_in_reach(tale):
    assert tale.does("Hero", "wait").blunders == ["idles when he could attack"]


@pytest.mark.parametrize(
    "tale",
    [
        facing(3),
        facing(2, **HOLDS),
        facing(2, lame=True, posture="prone"),
        facing(1, stunned=True),
        facing(1, hp=0),
        facing(1, orc=FELLED),
        facing(100, weapons=[BOW]),  # skill 14, and -10 for range
        facing(10, weapons=[BOW]).add("Friend", 5, 0),
        facing(5, weapons=[weapon("Axe", 10, thrown=True)]),
    ],
)
def test_a_fighter_with_no_fair_attack_may_do_nothing(tale):
    assert tale.does("Hero", "do-nothing").blunders == []


def test_a_wait_that_ends_in_a_blow_is_one_good_turn():
    tale = facing(2).does("Hero", "wait").does("Orc", "move", path=[(1, 0)])
    tale.strikes("Hero", "Orc", after_wait=True).strikes("Orc", "Hero", turn=1)
    assert (len(turns(tale.told)), tale.blunders) == (2, [])


def test_only_a_shooter_or_a_badly_hurt_man_may_walk_away_from_a_foe():
    def walks_away(**hero):
        return facing(**hero).does("Hero", "move", path=[(-1, 0)]).blunders

    assert walks_away() == ["moves when he could attack"]
    assert walks_away(hp=3) == walks_away(weapons=[BOW]) == []


@pytest.mark.parametrize(("aimed", "expected"), [(2, []), (3, ["idles when he could attack"])])
def test_a_fourth_turn_of_aim_is_wasted(aimed, expected):
    assert facing(10, weapons=[BOW], aimed=aimed).does("Hero", "aim").blunders == expected


def mauling(**hero):
    return facing(6, **hero).add("Friend", 5, 0).strikes("Orc", "Friend")


def test_he_must_go_toward_a_friend_who_is_attacked():
    assert mauling().does("Hero", "wait").blunders == ["does not help a friend"]
    assert mauling().does("Hero", "move", path=[(-1, 0)]).blunders == ["does not help a friend"]
    assert mauling().does("Hero", "move", path=[(1, 0)]).blunders == []


@pytest.mark.parametrize(
    "excuse",
    [HOLDS, {"hp": 3}, {"held": True}, {"sheet": {"in_wall": True}}, {"sheet": {"heals": True}, "fp": 2}],
)
def test_some_need_not_go_to_a_friend(excuse):
    assert mauling(**excuse).does("Hero", "wait").blunders == []


@pytest.mark.parametrize(("width", "expected"), [(1, []), (3, ["does not help a friend"])])
def test_he_need_not_help_where_there_is_no_way_through(width, expected):
    tale = mauling().does("Hero", "wait")
    tale.told |= {"ground": "corridor", "width": width}
    assert tale.blunders == expected


def test_he_need_not_leave_a_door_to_help():
    tale = Tale("doorway").add("Hero", -3, 0).add("Friend", 3, 0).add("Orc", 4, 0).strikes("Orc", "Friend")
    assert tale.does("Hero", "wait").blunders == []


def test_a_quick_draw_must_be_followed_by_a_shot_if_there_is_one():
    def draws(yards):
        return facing(yards, weapons=[BOW], at_once=[]).does("Hero", "reload", "quick-draw").blunders

    assert draws(10) == ["does not shoot after a quick draw"]
    assert draws(300) == []


def test_he_must_not_go_on_reloading_under_blows_if_he_has_a_sword():
    def reloads(weapons, is_done=False):
        tale = facing(weapons=weapons, loaded=False, at_once=[]).strikes("Orc", "Hero")
        return tale.does("Hero", "reload", changes={"Hero": {"loaded": is_done}}).blunders

    assert reloads([BOW, SWORD]) == ["reloads while he is cut down"]
    assert reloads([BOW]) == reloads([BOW, SWORD], is_done=True) == []


def test_a_threat_in_reach_comes_before_a_helpless_foe():
    def finishes_him(r=1, threat=None, **hero):
        return facing(orc=FELLED, **hero).add("Orc 2", 0, r, **(threat or {})).strikes("Hero", "Orc").blunders

    assert finishes_him() == ["strikes the helpless"]
    assert finishes_him(r=3) == finishes_him(threat={"stunned": True}) == []
    assert finishes_him(sheet={"wits": "simple"}) == []


def under_fire(**hero):
    return facing(20, orc={"weapons": [BOW]}, **hero).shoots("Orc", "Hero", 20)


def test_he_must_not_stand_still_under_fire():
    assert under_fire().does("Hero", "wait").blunders == ["stands still under fire"]
    assert under_fire().does("Hero", "move", path=[(1, 0)]).blunders == []


@pytest.mark.parametrize("excuse", [HOLDS, {"sheet": {"obstacle": 3}}, {"lame": True}])
def test_some_may_stand_under_fire(excuse):
    assert under_fire(**excuse).does("Hero", "wait").blunders == []


def test_he_may_wait_under_fire_for_a_charge():
    tale = facing(20, orc={"weapons": [BOW]}).add("Orc 2", 6, 1).shoots("Orc", "Hero", 20)
    tale.does("Orc 2", "move", path=[(5, 1), (4, 1)])
    assert tale.does("Hero", "wait").blunders == []


@pytest.mark.parametrize(
    ("state", "deed", "fault"),
    [
        ({"held": True}, "heal", "does what a held man cannot"),
        ({"stunned": True}, "ready", "acts while stunned"),
    ],
)
def test_a_condition_bars_a_deed(state, deed, fault):
    assert facing(**state).does("Hero", deed).illegal == [fault]
    assert facing().does("Hero", deed).illegal == []


@pytest.mark.parametrize(("berserk", "expected"), [(True, ["defends while berserk or all out"]), (False, [])])
def test_a_berserker_does_not_defend_even_while_he_rises(berserk, expected):
    tale = facing(berserk=berserk, posture="prone").does("Hero", "rise")
    assert tale.strikes("Orc", "Hero", {"defends": True}).illegal == expected


@pytest.mark.parametrize(("lame", "expected"), [(True, ["retreats when he cannot"]), (False, [])])
def test_a_lame_man_does_not_retreat(lame, expected):
    tale = facing(lame=lame, posture="prone")
    assert tale.strikes("Orc", "Hero", {"retreats": True}, moved={"Hero": [-1, 0, 0]}).illegal == expected


def test_a_dropped_weapon_stays_where_it_fell():
    def picks_up(*paths):
        tale = facing().strikes("Orc", "Hero", changes={"Hero": {"crippled": ["right-arm"], "ready": False}})
        for path in paths:
            tale.does("Hero", "move", path=path)
        return tale.does("Hero", "ready", changes={"Hero": {"ready": True}}).illegal

    assert picks_up([(-1, 0)]) == ["picks up a weapon from a distance"]
    assert picks_up() == picks_up([(-1, 0)], [(0, 0)]) == []


def test_kneeling_takes_his_step():
    assert facing(9).does("Hero", "kneel", "aim").illegal == []
    assert facing(9).does("Hero", "kneel", "aim", path=[(1, 0)]).illegal == ["both steps and changes posture"]


def test_the_map_limits_walks_and_blows():
    six_hexes = [(q, 0) for q in range(1, 7)]
    assert facing(9).does("Hero", "move", path=six_hexes[:5]).illegal == []
    assert facing(9).does("Hero", "move", path=six_hexes).illegal == ["moves more than his maneuver allows"]
    assert facing(2).strikes("Hero", "Orc", {"yards": 2}).illegal == ["attacks out of reach"]
    assert facing(9, weapons=[BOW], at_once=[]).shoots("Hero", "Orc", 9).illegal == [
        "shoots what is not ready"
    ]


@pytest.mark.parametrize(("r", "expected"), [(0, []), (2, ["attacks through a wall or a foe"])])
def test_a_shot_passes_a_wall_only_at_the_door(r, expected):
    tale = Tale("doorway").add("Hero", -4, r, weapons=[BOW]).add("Orc", 4, r)
    assert tale.shoots("Hero", "Orc", 8).illegal == expected
