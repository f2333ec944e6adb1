"""What can happen to a fighter, besides his own actions and the harm of a blow."""

from typing import NamedTuple

from gambeson.model.action import Action
from gambeson.model.choices import Guard
from gambeson.model.harm import Harm, Mishap, Verdict
from gambeson.model.weapon import Weapon
from gambeson.names import Choice


class Moment(Choice):
    TURN_STARTS = "turn-starts"
    TURN_ENDS = "turn-ends"


class Defended(NamedTuple):
    """What a defense cost him, whether or not it worked."""

    parried_with: Weapon | None = None
    blocked: bool = False
    retreated_from: str | None = None
    guard: Guard = Guard.WEAPON


class Blunder(NamedTuple):
    mishap: Mishap
    weapon: Weapon | None


Event = Action | Defended | Blunder | Harm | Verdict | Moment  # a Verdict answers the first roll owed
