"""One blow from the table's own dice."""

from collections.abc import Mapping
from dataclasses import replace

from gambeson.chance import Die
from gambeson.dice import ONE_DIE, THREE_DICE
from gambeson.errors import BadInput
from gambeson.model.fighter import Fighter
from gambeson.model.harm import Peril
from gambeson.model.ruleset import Ruleset
from gambeson.model.situation import Situation
from gambeson.rollers import TableDice, numbered
from gambeson.rules.defense_rolls import ACTIVE_DICE
from gambeson.rules.exchange import Exchange, declare
from gambeson.rules.resolution import Blow, declared, resolve


def attack(
    attacker: Fighter,
    defender: Fighter,
    rules: Ruleset,
    situation: Situation = Situation(),
    *,
    rolls: Mapping[str, int] | None = None,
    seed: int | None = None,
    settle: bool = True,
) -> Blow:
    """Resolve one blow from the dice in `rolls`, rolling any that are left out.

    With `settle`, the victim's knockdown and death checks are rolled as well.
    """
    return strike(declare(attacker, defender, situation, rules), rolls or {}, seed, settle=settle)


def strike(
    exchange: Exchange, rolls: Mapping[str, int], seed: int | None, *, settle: bool, injury: int | None = None
) -> Blow:
    dice = TableDice(rolls, _usual_dice(exchange), seed)
    if "trauma" in dice.typed and "damage" not in dice.typed:
        raise BadInput("trauma counts the 5s and 6s of the damage roll, so give damage too.", "trauma")
    blow = resolve(dice, exchange, settle=settle, injury=injury)
    return replace(blow, rolls=dice.log, unused_rolls=dice.unused(), seed=dice.seed)


def _usual_dice(exchange: Exchange) -> dict[str, Die | None]:
    """The dice that are checked even if this blow has no use for them. Any other is checked when it is asked for."""
    table = exchange.defender.body.tables.get("4e")
    deaths = (numbered(Peril.DEATH, earlier) for earlier in range(9))
    of_three = ("attack", *ACTIVE_DICE, "pd", "critical", "critical-again", "fumble", "fumble-again")
    return {
        **dict.fromkeys((*of_three, *map(str, Peril), *deaths), THREE_DICE),
        **dict.fromkeys(("side", "cover"), ONE_DIE),
        **dict.fromkeys(("part", "trauma")),
        "location": table.dice if table else None,
        "damage": declared(exchange)["strike"].dice,
    }
