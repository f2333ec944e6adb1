"""Where the blow is headed."""

from typing import NamedTuple

from gambeson.chance import Roll
from gambeson.model.body import HitTable, Place, Region
from gambeson.model.fighter import Fighter
from gambeson.model.ruleset import Ruleset
from gambeson.model.situation import Direction
from gambeson.rules.attack import STRAYS, Contact
from gambeson.rules.exchange import Exchange


class Course(NamedTuple):
    """All that the location depends on."""

    aim: Place | None
    from_behind: bool


def course(exchange: Exchange, contact: Contact) -> Course:
    aim = exchange.defender.body.center if contact in STRAYS else exchange.aim
    return Course(aim, exchange.situation.from_ is Direction.REAR)


def roll_location(roll: Roll, defender: Fighter, course: Course, rules: Ruleset) -> Place:
    """Follow the hit location table, and any finer ones, down to one spot."""
    body = defender.body

    def look_up(table: HitTable) -> Place:
        return body.places[roll(table.roll, table.dice, lambda rolled: place_id(table.rows[rolled]))]

    def place_id(name: str) -> str:  # 3e's table speaks of the shield arm, which may be either
        return name if name in body.places else defender.place(name).id

    place = course.aim
    if place is None:
        table = body.tables.get(rules.edition) or body.tables.get("4e")
        place = look_up(table) if table else body.center
        if course.from_behind and place.region is Region.FACE:
            place = body.places.get("skull", place)
    while place.parts:
        place = look_up(place.parts)
    return place
