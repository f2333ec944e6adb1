"""Abilities in duels, against hand arithmetic and against the same duel played with dice."""

import pytest
from support.arena import piece
from support.battles import HOUSE, SIMPLE, near
from support.creatures import DRAKE, GHOUL, HOUND, SALAMANDER, SOLDIER, WITCH, creature

from gambeson import Orders, duel
from gambeson.fights.duel.playing import simulate

PLAIN = (Orders(plain=True),) * 2
TOUCH = {"name": "Touch", "automatic": True, "resist": {"roll": "HT", "inflicts": "paralysis"}}


def numbing(dx, **fields):
    return creature(f"DX {dx}", TOUCH | fields, st=1, dx=dx, ht=10, armor=[piece(20)])


def test_of_two_who_paralyze_half_the_time_the_quicker_wins_two_in_three():
    result = duel(numbing(12), numbing(10), SIMPLE)
    assert result.runs is None and result.first == pytest.approx(2 / 3)
    assert result.prospects[1].disarmed == pytest.approx(2 / 3) and result.prospects[1].dead == 0


def test_one_use_wins_half_the_time():
    assert duel(numbing(12, uses=1), numbing(10), SIMPLE).first == pytest.approx(1 / 2)


def test_an_ability_that_recharges_is_sampled():
    """He gets one try to his foe's two, so he wins 1/2 of the time and starts over 1/8 of it."""
    result = duel(numbing(12, recharge=1), numbing(10), SIMPLE)
    assert result.too_large and near(result.first, 4 / 7, result.runs)


def test_a_victim_who_can_neither_break_free_nor_strike_back_has_lost():
    trap = creature(
        "Trap", {"name": "Jaws", "automatic": True, "grabs": True, "grip_st": 40}, armor=[piece(6)], dx=18
    )
    assert duel(trap, SOLDIER, SIMPLE).prospects[1].disarmed == 1


@pytest.mark.parametrize("monster", [DRAKE, GHOUL, HOUND, SALAMANDER, WITCH], ids=str)
def test_the_tables_and_the_dice_agree(monster):
    result = duel(SOLDIER, monster, HOUSE, PLAIN)
    assert near(simulate(result.duel, 300, seed=1).first, result.first, 300, slack=0.01)
