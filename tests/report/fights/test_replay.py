"""A battle's story tells abilities as a GM would."""

from dataclasses import replace

from support.arena import man, piece
from support.battles import HOLD, battle, side
from support.menagerie import DRAKE, PYTHON, SPIDER, TOAD, WITCH

from gambeson.fights.battle.story import play
from gambeson.report.fights.replay import story_lines

POST = man(name="Post", move=0, hp=200, dx=3)


def story(monster, victim=POST, count=1, distance=2):
    sides = side(monster), side(victim, count, stance=HOLD)
    return "\n".join(story_lines(play(battle(*sides, distance=distance, most_turns=12), seed=1)))


def test_an_area_names_everyone_in_it_and_then_tells_each_blow():
    text = story(TOAD, count=2)
    assert "Toad lets loose Fumes. It reaches Post 1 and Post 2." in text
    assert "    Caught: Post 2\n    Resistance: HT 10, Fumes -4 = 6" in text


def test_a_flyer_flies_and_pays_for_its_breath():
    text = story(DRAKE, distance=25)
    assert "Drake flies to" in text
    assert "    Cost: 2 FP, which leaves 8; it must recharge for 2 turns" in text


def test_a_paralyzed_victim_is_out_and_not_dead():
    assert "Post is helpless, and out of the fight." in story(SPIDER, replace(POST, ht=5))


def test_a_spell_is_cast_second_by_second():
    assert "Witch concentrates on Sleep: second 2 of 3." in story(WITCH, distance=3)


def test_a_victim_struggles_in_a_contest_of_two_rolls():
    armored = replace(PYTHON, st=10, armor=man(armor=[piece(50)]).armor)
    text = story(armored, replace(POST, st=14))
    assert "Post struggles. Post's roll to break free: ST 14; rolled" in text
    assert "against the hold's ST 10, firm grip +5 = 15; rolled" in text


def test_a_victim_who_is_held_fast_does_not_leave_the_field():
    text = story(replace(PYTHON, st=40, armor=man(armor=[piece(50)]).armor))
    assert "Post is held fast" in text
    assert "Held fast: Post." in text
    assert "leave the field" not in text
