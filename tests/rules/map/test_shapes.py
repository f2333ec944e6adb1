"""The hexes of a cone. Rows of hexes are 0.87 yards apart, and each is shifted by half a hex."""

from itertools import product

import pytest

from gambeson.rules.map.shapes import cone_width, is_in_cone


def hexes(aim, widest, length, swing=0):
    around = product(range(-length - 2, length + 3), repeat=2)
    return {(q, r) for q, r in around if is_in_cone(q, r, *aim, widest, length, swing)}


def turned(q, r):
    """The hex a sixth of the way round."""
    return -r, q + r


@pytest.mark.parametrize(("yards", "width"), [(6, 3), (10, 5), (1, 1)])
def test_a_cone_5_wide_at_10_yards_is_3_wide_at_6_and_never_under_1(yards, width):
    assert cone_width(5, 10, yards) == width


def test_a_cone_one_yard_wide_is_a_line_that_spares_its_source_and_runs_past_its_target():
    assert hexes((3, 0), widest=1, length=10) == {(q, 0) for q in range(1, 11)}


def test_a_cone_5_wide_takes_in_the_next_rows_from_3_and_a_half_yards_and_two_more_from_7():
    """Its half width is a quarter of the distance, which passes 0.87 at 3.5 yards and 1.73 at 7."""
    half = {(q, 0) for q in range(1, 11)} | {(q, 1) for q in range(3, 10)} | {(q, 2) for q in range(6, 9)}
    assert hexes((5, 0), widest=5, length=10) == half | {(q + r, -r) for q, r in half}


@pytest.mark.parametrize("aim", [(4, 0), (2, 2), (3, 1), (5, 4)])
def test_a_cone_covers_the_hex_that_it_is_aimed_at_and_is_the_same_in_every_direction(aim):
    covered = hexes(aim, widest=3, length=10)
    for _ in range(6):
        assert aim in covered
        aim, covered = turned(*aim), {turned(*each) for each in covered}
        assert hexes(aim, widest=3, length=10) == covered


@pytest.mark.parametrize(("swing", "is_covered"), [(2, True), (-2, True), (3, False), (-3, False)])
def test_a_cone_that_swings_by_more_than_half_its_width_misses_its_hex(swing, is_covered):
    assert ((10, 0) in hexes((10, 0), widest=5, length=10, swing=swing)) == is_covered


def test_swings_to_either_side_are_mirror_images():
    one_way, other_way = (hexes((6, 0), widest=1, length=10, swing=swing) for swing in (1, -1))
    assert (5, 1) in one_way
    assert other_way == {(q + r, -r) for q, r in one_way}
