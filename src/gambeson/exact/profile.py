"""A fighter as one ruleset sees him: the final figures that `show` and the card print."""

from typing import NamedTuple

from gambeson.model.body import Place
from gambeson.model.damage import CUT, DamageType
from gambeson.model.fighter import Fighter
from gambeson.model.ruleset import Ruleset
from gambeson.model.score import Score
from gambeson.model.situation import Defense, Direction
from gambeson.model.weapon import Weapon
from gambeson.rules import defense_scores
from gambeson.rules.defense_rolls import armor_pd, passive_defense
from gambeson.rules.layers import layers_at


class Figures(NamedTuple):
    dr: int
    ep: float
    book_dr: int


def figures_at(fighter: Fighter, place: Place, damage_type: DamageType, rules: Ruleset) -> Figures:
    """Against a square blow from the front, with natural DR and without the shield."""
    layers = layers_at(fighter, fighter.body.likeliest_spot(place), damage_type, Direction.FRONT, rules)
    return Figures(
        max(0, sum(layer.dr for layer in layers)),
        sum(layer.ep for layer in layers),
        max(0, sum(layer.book_dr for layer in layers)),
    )


def pd_at(fighter: Fighter, place: Place, rules: Ruleset, damage_type: DamageType = CUT) -> int:
    return armor_pd(fighter, fighter.body.likeliest_spot(place), damage_type, Direction.FRONT, rules)


def dodge(fighter: Fighter, rules: Ruleset) -> Score:
    """From the front, unwounded; likewise `parry` and `block`. In 3e the PD is the torso's."""
    return _from_front(defense_scores.dodge_score(fighter, rules), fighter, Defense.DODGE, rules)


def parry(fighter: Fighter, weapon: Weapon | None, rules: Ruleset) -> Score | None:
    if weapon is None or weapon.parry is None:
        return None
    return _from_front(defense_scores.parry_score(fighter, weapon, rules), fighter, Defense.PARRY, rules)


def block(fighter: Fighter, rules: Ruleset) -> Score | None:
    if not fighter.shield or fighter.shield.table.slung:
        return None
    return _from_front(
        defense_scores.block_score(fighter, fighter.shield, rules), fighter, Defense.BLOCK, rules
    )


def defenses(fighter: Fighter, rules: Ruleset) -> dict[Defense, Score]:
    scores = {
        Defense.DODGE: dodge(fighter, rules),
        Defense.PARRY: parry(fighter, defense_scores.parrying_weapon(fighter), rules),
        Defense.BLOCK: block(fighter, rules),
    }
    return {kind: score for kind, score in scores.items() if score}


def pd_alone(fighter: Fighter, rules: Ruleset) -> Score | None:
    terms = passive_defense(fighter, pd_at(fighter, fighter.body.center, rules), Direction.FRONT, rules)
    return Score.of(*terms) if terms else None


def _from_front(score: Score, fighter: Fighter, kind: Defense, rules: Ruleset) -> Score:
    score = defense_scores.with_standing_bonuses(score, fighter, kind, rules, Direction.FRONT, None)
    passive = pd_alone(fighter, rules)
    return score.plus(*passive.terms) if passive and rules.pd != "split" else score
