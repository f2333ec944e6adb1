"""The hexes that a cone covers. A hex is given as an offset (q, r) from the hex that the cone comes from."""

from gambeson.rules.map.hexes import distance

_ROW_HEIGHT = 3**0.5 / 2  # yards between rows of hexes
_LEEWAY = 1e-9  # so that rounding does not decide about a hex on the very edge


def cone_width(widest: int, length: int, yards: float) -> float:
    """Return the width of a cone at a distance from its source, which is never less than a yard (B413)."""
    return max(1.0, yards * widest / length)


def is_in_cone(q: int, r: int, aim_q: int, aim_r: int, widest: int, length: int, swing: int) -> bool:
    """Tell whether the middle of a hex lies in a cone that is aimed at the hex (aim_q, aim_r).

    `swing` is how many yards clockwise of that hex the cone passes, or counterclockwise if it is negative.
    """
    if not 0 < distance(q, r) <= length:
        return False
    x, y = q + r / 2, r * _ROW_HEIGHT
    aim_x, aim_y = aim_q + aim_r / 2, aim_r * _ROW_HEIGHT
    span = (aim_x**2 + aim_y**2) ** 0.5
    ahead, aside = (x * aim_x + y * aim_y) / span, (y * aim_x - x * aim_y) / span
    # Distances are scaled to whole hexes, so that the hex that is aimed at is as far off as the map counts it.
    half_width = cone_width(widest, length, ahead * distance(aim_q, aim_r) / span) / 2
    return bool(ahead > 0 and abs(aside - swing * ahead / span) <= half_width + _LEEWAY)
