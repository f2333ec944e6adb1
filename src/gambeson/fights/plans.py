"""What each fighter means to do: the user's orders, and the best move wherever they leave a choice."""

from dataclasses import replace
from typing import NamedTuple

from gambeson import limits
from gambeson.errors import IllegalMove
from gambeson.exact.matchup import Matchup
from gambeson.exact.tactics import Move, tactics
from gambeson.fights.model import Condition, condition_of, state_in
from gambeson.model.fighter import Fighter
from gambeson.model.ruleset import Ruleset
from gambeson.model.scenario import Orders
from gambeson.model.situation import Defense, Direction, Guard, Situation
from gambeson.model.state import State
from gambeson.model.weapon import GUNFIRE
from gambeson.rules import fight, stats
from gambeson.rules.attack import attack_score, room_to_deceive
from gambeson.rules.defense import active_defenses, why_no_retreat
from gambeson.rules.defense_scores import parrying_weapon
from gambeson.rules.exchange import Exchange, choose_weapon, declare


class Contender(NamedTuple):
    fighter: Fighter
    orders: Orders = Orders()

    def shelters(self, rules: Ruleset) -> bool:
        return (
            self.orders.guard is Guard.COMPLETE
            and rules.shield == "cover"
            and self.fighter.shield is not None
        )


def check_fit_to_fight(fighter: Fighter, rules: Ruleset) -> None:
    hp = limits.within(
        stats.hit_points(fighter, rules), 1, limits.FIGHT_HP, f"in a whole fight, {fighter}'s HP"
    )
    if stats.current_hp(fighter, rules) <= -fight.CERTAIN_DEATH * hp:
        raise IllegalMove(f"{fighter} is already dead.")


def armed_against(contender: Contender, foe: Contender, rules: Ruleset) -> Contender:
    """The contender with the weapon in hand that he will keep for the whole fight."""
    fighter, orders = contender
    if not fighter.weapons or (orders.plain and not orders.weapon):
        return contender
    if orders.weapon:
        return contender._replace(
            fighter=fighter.wielding(choose_weapon(fighter, Situation(weapon=orders.weapon)))
        )
    # Nothing here reloads or picks up, so a bow or a thrown spear is a last resort.
    handy = tuple(
        each
        for each in fighter.weapons
        if (not each.ranged or each.missile in GUNFIRE) and not each.damage.rider
    )
    choices = handy or fighter.weapons
    if len({weapon.name for weapon in choices}) > 1:
        situation = _choices(orders).changed(guard=foe.orders.guard, presenting=foe.orders.presenting)
        moves = tactics(
            replace(fighter, weapons=choices), foe.fighter, rules, situation, orders.goal, all_out=False
        )
        choices = (_best_allowed(moves, orders).weapon,)
    return contender._replace(fighter=fighter.wielding(choices[0]))


class Planner:
    """One contender's attacks on another from one direction, chosen once for each condition of the foe."""

    def __init__(
        self,
        attacker: Contender,
        defender: Contender,
        matchup: Matchup,
        direction: Direction,
        fixed: Situation | None = None,
    ) -> None:
        """`fixed` is an attack that leaves nothing to choose, such as a volley."""
        self.attacker, self.defender, self.matchup = attacker, defender, matchup
        self._direction, self._fixed = direction, fixed
        self._plans: dict[Condition, Situation] = {}
        self._best: dict[object, Situation] = {}

    def plan(self, condition: Condition) -> Situation:
        if condition not in self._plans:
            self._plans[condition] = self._fixed or self._choose(condition)
        return self._plans[condition]

    @property
    def conditions_met(self) -> list[Condition]:
        return sorted(self._plans) or [Condition.READY]

    def exchange(self, attacking: State, defending: State) -> Exchange:
        """The attack that he makes as the two now stand, and the defense that meets it."""
        plan = self.plan(condition_of(self.defender.fighter, defending))
        exchange = self._declare(plan.changed(deceptive=0), attacking, defending)
        if not plan.deceptive:
            return exchange
        # Shock may leave too little.
        level = min(plan.deceptive, room_to_deceive(attack_score(exchange).total))
        return exchange._replace(situation=exchange.situation.changed(deceptive=level))

    def _choose(self, condition: Condition) -> Situation:
        (attacker, orders), defender, rules = self.attacker, self.defender.fighter, self.matchup.rules
        choices = _choices(orders).changed(from_=self._direction)
        foe = state_in(
            defender, condition, stats.current_hp(defender, rules), maneuver=self.defender.orders.maneuver
        )
        if self._direction is Direction.REAR and orders.at and defender.place(orders.at).id == "eye":
            choices = choices.changed(at=None)
        if orders.plain:
            return declare(attacker, defender, choices, rules).situation  # which refuses illegal orders
        choices = choices.changed(weapon=orders.weapon or stats.arms(attacker)[0].name)
        probe = self._declare(choices.changed(at=None, deceptive=0), State(1), foe)
        likeness = active_defenses(probe), probe.weapon.ranged and foe.posture
        if likeness not in self._best:  # conditions that defend alike call for the same attack
            situation = probe.situation.changed(at=choices.at, deceptive=choices.deceptive)
            situation = (
                situation.changed(defense=Defense.BEST)
                if situation.defense is not Defense.NONE
                else situation
            )
            moves = tactics(
                attacker, defender, rules, situation, orders.goal, all_out=False, matchup=self.matchup
            )
            self._best[likeness] = _best_allowed(moves, orders).situation
        return self._best[likeness]

    def _declare(self, plan: Situation, attacking: State, defending: State) -> Exchange:
        defender, orders = self.defender
        situation = fight.situation_between(plan, attacking, defender, defending)
        parry = parrying_weapon(defender)
        situation = situation.changed(
            guard=plan.guard if self._fixed else orders.guard,
            presenting=orders.presenting,
            defense=orders.defense,
            retreat=False,
            # To parry with an unbalanced weapon would cost him his attack.
            weapon_unready=situation.weapon_unready or bool(parry and parry.unbalanced),
        )
        exchange = declare(self.attacker.fighter, defender, situation, self.matchup.rules)
        if orders.retreat and not defending.retreated and not why_no_retreat(exchange):
            exchange = exchange._replace(situation=situation.changed(retreat=True))
        if orders.defense is not Defense.BEST and not _can_defend(exchange):
            exchange = exchange._replace(situation=exchange.situation.changed(defense=Defense.BEST))
        return exchange


def _best_allowed(moves: list[Move], orders: Orders) -> Exchange:
    return next((move for move in moves if orders.allow(move.situation)), moves[0]).odds.exchange


def _choices(orders: Orders) -> Situation:
    names = ("weapon", "at", "maneuver", "bypass", "deceptive", "telegraphic")
    return Situation(**{name: getattr(orders, name) for name in names if getattr(orders, name)})


def _can_defend(exchange: Exchange) -> bool:
    try:
        active_defenses(exchange)
    except IllegalMove:
        return False
    return True
