"""The order of a blow, written once. Resolving it with dice, exact odds, duels and battles all follow this list.

Each stage gives one fact, and reads the facts that its function's parameters name.
"""

from functools import cache

from gambeson.model.action import Attack, Reply, Scene
from gambeson.model.events import Event
from gambeson.model.fighter import Fighter
from gambeson.model.harm import NORMAL_BLOW
from gambeson.model.ruleset import Ruleset
from gambeson.model.state import State
from gambeson.rules import (
    aftermath,
    attack,
    checks,
    criticals,
    defense,
    defense_rolls,
    exchange,
    flesh,
    layers,
    location,
    protection,
    shields,
    wound,
)
from gambeson.rules.consequences import advance
from gambeson.rules.editions import book
from gambeson.rules.footing import Footing
from gambeson.stages import Leg, Stage

# The facts that a blow starts from. It sees the defender's state only as his footing.
GIVEN = ("attacker", "attacking", "defender", "footing", "reply", "scene", "attack", *Attack._fields)

# These roll no dice, and raise `IllegalMove` for what the rules forbid.
DECLARATION = (
    Stage("legal_style", exchange.check_style),
    Stage("legal_aim", exchange.check_aim),
    Stage("strike", exchange.strike_with),
    Stage("outfit", layers.outfit),
    Stage("guard", shields.guard),
    Stage("stance", shields.stance),
    Stage("target_terms", attack.target_terms),
    Stage("wielding_terms", attack.wielding_terms),
    Stage("style_terms", attack.style_terms),
    Stage("skill", attack.attack_score),
    Stage("may_stray", attack.may_stray),
    Stage("attack_roll", attack.attack_roll),
    Stage("threat", defense.threat),
    Stage("retreat_from", defense.retreat_from),
    Stage("defenses", defense.active_defenses),
)
DECLARED = (*GIVEN, *(stage.gives for stage in DECLARATION))


def _victim(defender: Fighter, victim: State, to_defender: tuple[Event, ...], rules: Ruleset) -> State:
    return advance(defender, victim, to_defender, rules)


def _delivery(has_pd: bool) -> Leg:
    return (
        Stage("contact", attack.roll_attack),
        Stage("course", location.course),
        Stage("place", location.roll_location, when="course", can_wait=True),
        Stage("passive", defense_rolls.passive_defense if has_pd else lambda: (), when="course"),
        Stage("plan", defense_rolls.defense_plan),
        Stage("defense", defense_rolls.roll_defense),
        Stage("attacker_blunder", criticals.attacker_blunder),
        Stage("defender_blunder", criticals.defender_blunder),
        Stage("spent", defense_rolls.spent),
        Stage("to_attacker", lambda attacker_blunder: (attacker_blunder,) if attacker_blunder else ()),
        Stage("to_defender", lambda spent, defender_blunder: tuple(filter(None, (spent, defender_blunder)))),
        Stage("victim", _victim),
        Stage("landing", defense_rolls.landing),
        Stage("lands", lambda landing: landing is not None),
        Stage("glances", defense_rolls.glance_count),
    )


CRITICAL = (
    Stage("critical", criticals.roll_critical_hit, when="landing"),
    Stage("place", criticals.place_struck, when="landing"),
)
COVER = (
    Stage("cover", shields.cover_chance, when="lands"),
    Stage("shielded", shields.roll_cover, when="lands"),
    Stage("layers", layers.layers_met, when="lands"),
    Stage("region", lambda place: place.region, when="lands"),
)
ARMOR = (
    Stage("anatomy", flesh.anatomy, when="region"),
    Stage("flesh", flesh.flesh, when="region"),
    Stage("protection", protection.protection_of, when="region"),
    Stage("impact", wound.impact, when="region"),
)
WOUND = (
    Stage("force", lambda impact: impact.force, when="impact"),
    Stage("basic", wound.roll_damage, when="force"),
    Stage("wound", wound.wound, when="impact"),
    Stage("harm", aftermath.harm, when="wound"),
    Stage("to_defender", lambda harm: (harm,) if harm else ()),
    Stage("victim", _victim),
)
AFTERMATH = (Stage("victim", checks.settle),)


def legs(rules: Ruleset) -> tuple[Leg, ...]:
    """All that follows the declaration. To follow the defender's state as well, give it as `victim`."""
    return _legs(book(rules).has_pd, rules.criticals == "table")


@cache
def _legs(has_pd: bool, has_tables: bool) -> tuple[Leg, ...]:
    critical = CRITICAL if has_tables else (Stage("critical", lambda: NORMAL_BLOW),)
    return _delivery(has_pd), critical + COVER, ARMOR, WOUND, AFTERMATH


def given(
    attacker: Fighter,
    attacking: State,
    defender: Fighter,
    footing: Footing,
    reply: Reply,
    scene: Scene,
    attack: Attack,
) -> tuple[object, ...]:
    return attacker, attacking, defender, footing, reply, scene, attack, *attack
