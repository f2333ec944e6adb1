"""A fighter's state in a few words."""

from collections.abc import Iterator

from gambeson.model.situation import Maneuver, Posture
from gambeson.model.state import State
from gambeson.report.blocks import counted, spaced


def conditions(state: State) -> Iterator[str]:
    """What is wrong with him."""
    if state.is_out:
        yield state.fate.word
    else:
        troubles = (
            (state.stunned, "stunned"),
            (state.shock, f"shock -{state.shock}"),
            (state.posture is not Posture.STANDING, state.posture.value),
            (not state.weapon_ready, "weapon not ready"),
            (not state.shield_ready, "shield not ready"),
            (state.off_balance, "off balance"),
        )
        yield from (words for applies, words in troubles if applies)
    yield from (f"{spaced(place)} crippled" for place in state.crippled)


def spent(state: State) -> Iterator[str]:
    """What he has used since his turn began."""
    used = (
        (state.maneuver not in (Maneuver.READY, Maneuver.ATTACK), spaced(state.maneuver)),
        (state.parries, f"{state.parries} {'parry' if state.parries == 1 else 'parries'}"),
        (state.blocks, counted(state.blocks, "block")),
        (state.retreated, "retreated"),
    )
    return (words for applies, words in used if applies and not state.is_out)
