"""Each kind of move, on a small map. Facing 0 is toward greater q, and the ogre faces the other way."""

import pytest

from gambeson.report.fights.telling.moves import Bystander, Walk, walk_words

OGRE = Bystander("Ogre", at=(5, 0), facing=3)
ATTACK = {"target": OGRE, "strikes": True}
DOOR = {"has_door": True}


@pytest.mark.parametrize(
    ("start", "path", "facing", "more", "words"),
    [
        ((0, 0), [], 0, {}, "turns to face Ogre"),
        ((0, 0), [], 3, {}, "turns"),
        ((0, 0), [(1, 0)], 0, {}, "steps toward Ogre"),
        ((0, 0), [(1, 0), (2, 0), (3, 0)], 0, {}, "runs 3 yards toward Ogre"),
        ((3, 0), [(4, 0)], 0, ATTACK, "steps up to Ogre"),
        ((1, 0), [(2, 0), (3, 0), (4, 0)], 0, {}, "runs up to Ogre"),
        ((1, 0), [(2, 0), (3, 0), (4, 0)], 0, ATTACK, "charges Ogre"),
        ((1, 0), [(2, 0), (3, 0), (4, 0)], 0, {"flies": True}, "flies at Ogre"),
        ((3, 0), [(4, 0)], 0, {"crawls": True}, "crawls up to Ogre"),
        ((4, 1), [(5, 1)], 4, ATTACK, "steps around to Ogre's flank"),
        ((5, 1), [(6, 0)], 3, ATTACK, "steps around behind Ogre"),
        ((7, 0), [(6, 0)], 3, ATTACK, "steps up behind Ogre"),
        ((4, 0), [(4, 1)], 5, {}, "circles Ogre"),
        ((0, 0), [(0, 1)], 0, {}, "steps to one side"),
        ((4, 0), [(3, 0)], 0, {}, "backs away from Ogre"),
        ((4, 0), [(3, 0), (2, 0), (1, 0)], 3, {}, "runs away from Ogre"),
        ((1, 0), [(0, 0)], 0, DOOR, "backs into the doorway"),
        ((-1, 0), [(0, 0)], 0, DOOR, "steps into the doorway"),
        ((0, 0), [(-1, 0)], 0, DOOR, "backs out of the doorway"),
        ((-1, 0), [(0, 0), (1, 0), (2, 0)], 0, DOOR, "runs through the doorway"),
        ((-2, 0), [(-1, 0)], 0, DOOR, "takes up a place by the doorway"),
        ((0, 0), [(1, 0), (2, 0)], 0, {"foes": []}, "moves 2 yards"),
    ],
)
def test_a_move_is_told_as_it_looks(start, path, facing, more, words):
    assert walk_words(Walk(start, path, facing, **({"foes": [OGRE]} | more))) == words


def test_a_run_past_a_near_foe_is_about_the_one_ahead():
    behind = Bystander("Orc", at=(-1, 0), facing=0)
    assert walk_words(Walk((0, 0), [(1, 0), (2, 0)], 0, foes=[behind, OGRE])) == "moves 2 yards toward Ogre"


def test_a_friend_has_no_flank():
    friend = Bystander("Knight", at=(2, 0), facing=0)
    assert walk_words(Walk((0, 0), [(1, 0)], 0, foes=[OGRE], target=friend)) == "steps up to Knight"
