"""What each fighter means to do: the user's orders, and the best blow wherever they leave a choice."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from gambeson import limits
from gambeson.errors import IllegalMove
from gambeson.exact.odds import Matchup, Odds
from gambeson.exact.tactics import options, ranked, weapons_meant
from gambeson.model.action import Attack, Preparation, Reply, Scene
from gambeson.model.body import Region
from gambeson.model.choices import ALL_OUT_ATTACKS, Defense, Direction, Guard, Maneuver, Posture, Technique
from gambeson.model.damage import Flag
from gambeson.model.fighter import Fighter
from gambeson.model.ruleset import Ruleset
from gambeson.model.scenario import Orders
from gambeson.model.situation import Situation
from gambeson.model.state import State
from gambeson.model.weapon import GUNFIRE, Grip, Weapon
from gambeson.names import Choice
from gambeson.rules import shields, stats
from gambeson.rules.attack import room_to_deceive, wielding_terms
from gambeson.rules.consequences import fresh
from gambeson.rules.defense import active_defenses, threat
from gambeson.rules.editions import book
from gambeson.rules.exchange import Exchange, choose_aim
from gambeson.rules.footing import Footing, footing
from gambeson.rules.hands import fit_weapons, hands, is_lame, shield_in_use
from gambeson.rules.reloading import readies_to_reload, shots_left
from gambeson.rules.stats import fists
from gambeson.rules.turn import why_unable
from gambeson.stages import Enumerator, ignore


class Condition(Choice):
    """How a foe stands, as far as that changes the blow to aim at him."""

    READY = "ready"
    UNREADY = "unready"
    KNEELING = "kneeling"
    PRONE = "prone"
    STUNNED = "stunned"


_SIGNS: dict[Condition, dict[str, Any]] = {
    Condition.READY: {},
    Condition.UNREADY: {"weapon_ready": False},
    Condition.KNEELING: {"posture": Posture.KNEELING},
    Condition.PRONE: {"posture": Posture.PRONE},
    Condition.STUNNED: {"posture": Posture.PRONE, "stunned": True, "weapon_ready": False},
}


def condition_of(seen: Footing) -> Condition:
    if seen.stunned:
        return Condition.STUNNED
    if seen.posture is not Posture.STANDING:
        return Condition.KNEELING if seen.posture is Posture.KNEELING else Condition.PRONE
    return Condition.UNREADY if seen.hands.why_unusable(seen.hands.weapon) else Condition.READY


class Contender(NamedTuple):
    fighter: Fighter  # with the weapon that he means to use first
    orders: Orders = Orders()

    def shelters(self, rules: Ruleset) -> bool:
        return self.orders.guard is Guard.COMPLETE and shields.can_shelter(shield_in_use(self.fighter), rules)

    def start(self, rules: Ruleset) -> State:
        return fresh(self.fighter, rules)._replace(weapon=stats.arms(self.fighter)[0].name)

    def weapon(self, state: State) -> Weapon | None:
        """The first that he can still use."""
        fit = fit_weapons(self.fighter, hands(self.fighter, state._replace(weapon=None)))
        loaded = [
            each
            for each in fit
            if shots_left(each, state) or readies_to_reload(self.fighter, each) is not None
        ]
        return next(iter(loaded or [fists(self.fighter.dx)] * bool(fit)), None)

    def shots(self, weapon: Weapon) -> int:
        """At a time. Unless his orders say otherwise, as many as the weapon can fire."""
        most = max(1, weapon.ranged.rate_of_fire) if weapon.ranged else 1
        return min(most, self.orders.shots or (1 if self.orders.plain else limits.SHOTS))

    def preparation(self, state: State, rules: Ruleset) -> Preparation | None:
        """What he does if he will not attack, whoever the foe is."""
        held, weapon = hands(self.fighter, state), self.weapon(state)
        if state.stunned or not weapon:
            return WAIT
        is_down = state.posture not in (Posture.STANDING, Posture.CROUCHING) and not is_lame(
            self.fighter, state
        )
        if state.grappled and weapon.ranged:
            return WAIT
        is_to_hand = weapon.grip is not Grip.HELD or weapon.name == held.weapon.name
        if is_down or not is_to_hand or held.why_unusable(weapon) or not shots_left(weapon, state):
            return WAIT if state.acted else Preparation(Maneuver.READY, weapon)
        return (
            Preparation(Maneuver.SHELTER)
            if self.shelters(rules) and held.shield and not state.berserk
            else None
        )


WAIT = Preparation(Maneuver.DO_NOTHING)


def check_fit_to_fight(fighter: Fighter, rules: Ruleset) -> None:
    limits.within(stats.hit_points(fighter, rules), 1, limits.FIGHT_HP, f"in a whole fight, {fighter}'s HP")
    if fresh(fighter, rules).is_out:
        raise IllegalMove(f"{fighter} is already dead.")


def armed_against(contender: Contender, foe: Contender, rules: Ruleset) -> Contender:
    """The contender with the weapon in hand that he will keep for as long as he can use it."""
    fighter, orders = contender
    if not fighter.weapons or (orders.plain and not orders.weapon):
        return contender
    handy = list(filter(_is_handy, fighter.weapons)) or list(fighter.weapons)
    choices = weapons_meant(fighter, Situation(weapon=orders.weapon), rules) if orders.weapon else handy
    if choices[0].slams:
        raise IllegalMove("A whole fight has no movement, and so no slams.", "weapon")
    if len({weapon.name for weapon in choices}) > 1:
        plan = Plan(contender, foe, rules, Enumerator(rules))
        choices = [plan.best(contender.start(rules), foe.start(rules), choices).weapon]
    return contender._replace(fighter=fighter.wielding(choices[0]))


def _is_handy(weapon: Weapon) -> bool:
    """What must be reloaded after each shot, costs energy or would catch him too is a last resort."""
    has_more = shots_left(weapon, State(0)) > 1 and (
        weapon.missile in GUNFIRE or weapon.grip is not Grip.HELD
    )
    return (not weapon.ranged or has_more) and not weapon.damage.flags & {Flag.PER_POINT, Flag.EXPLOSION}


class Plan:
    """One contender's attacks on another in one scene, and the replies that they meet."""

    def __init__(
        self,
        attacker: Contender,
        defender: Contender,
        rules: Ruleset,
        enumerator: Enumerator,
        scene: Scene = Scene(),
    ) -> None:
        self.attacker, self.defender, self.scene = attacker, defender, scene
        self.rules, self.enumerator = rules, enumerator
        self.met: set[Condition] = set()
        self.attack_on = cache(self._attack_on)
        self.reply = cache(self._reply)
        self._best: dict[object, Attack] = {}

    def exchange(self, attacking: State, defending: State) -> Exchange | None:
        """The attack that he makes as the two now stand; None if he can make none."""
        attacker, defender = self.attacker.fighter, self.defender.fighter
        seen = footing(defender, defending, self.rules)
        if not (attack := self.attack(attacking, seen)):
            return None
        reply = self.reply(seen, attack.weapon)
        return Exchange(attacker, attacking, defender, defending, attack, reply, self.scene, self.rules)

    def attack(self, attacking: State, seen: Footing) -> Attack | None:
        self.met.add(condition := condition_of(seen))
        weapon = self.attacker.weapon(attacking)
        if not weapon:
            return None
        attack, skill = self.attack_on(condition, weapon)
        if attack.deceptive:  # shock and the like may leave too little skill to pay for it
            room = room_to_deceive(skill + 2 * attack.deceptive + self._wielding(attacking, attack.weapon))
            attack = attack._replace(deceptive=min(attack.deceptive, room))
        if attacking.berserk and attack.maneuver not in ALL_OUT_ATTACKS:
            attack = attack._replace(maneuver=Maneuver.ALL_OUT_ATTACK)
        return attack._replace(shots=min(attack.shots, shots_left(attack.weapon, attacking)))

    def _wielding(self, attacking: State, weapon: Weapon) -> int:
        terms = wielding_terms(
            self.attacker.fighter, attacking, self.defender.fighter, weapon, False, self.rules
        )
        return sum(amount for _, amount in terms)

    def intent(self, condition: Condition) -> Attack:
        """What he plans for a foe in this condition, while he has his own weapon."""
        attack: Attack = self.attack_on(condition, stats.arms(self.attacker.fighter)[0])[0]
        return attack

    def _attack_on(self, condition: Condition, weapon: Weapon) -> tuple[Attack, int]:
        """The attack that he plans, and its skill apart from his own state."""
        fighter, orders = self.attacker
        is_chosen = weapon is stats.arms(fighter)[0]
        attacking = self.attacker.start(self.rules)._replace(weapon=weapon.name)
        defending = self.defender.start(self.rules)._replace(
            maneuver=self.defender.orders.maneuver, **_SIGNS[condition]
        )
        weapons = (
            weapons_meant(fighter, Situation(weapon=orders.weapon or weapon.name), self.rules)
            if is_chosen and not orders.plain
            else [weapon]
        )
        attack = self.best(attacking, defending, weapons, is_chosen)
        skill = self._matchup(attacking, defending, attack).odds().skill.total
        return attack, skill - self._wielding(attacking, attack.weapon)

    def best(self, attacking: State, defending: State, weapons: list[Weapon], obeys: bool = True) -> Attack:
        """Unless he `obeys`, the orders were for a weapon that he has lost, and he only strikes."""
        orders, defender = self.attacker.orders if obeys else Orders(plain=True), self.defender.fighter
        at = orders.at
        if self.scene.from_ is Direction.REAR and at and defender.place(at).region is Region.EYE:
            at = None
        chosen = bool(orders.bypass), False, orders.deceptive or 0, bool(orders.telegraphic)
        given = Attack(orders.maneuver, weapons[0], choose_aim(defender, Situation(at=at)), *chosen)
        if orders.plain:
            return self._bursting(given)
        matchup = self._matchup(attacking, defending, given)
        # Conditions that defend alike call for the same attack.
        plain = matchup.odds(Attack(Maneuver.ATTACK, weapons[0], None))
        likeness = *weapons, plain.active, plain.skill.total
        if likeness not in self._best:
            aims = [given.aim] if at else [*defender.aims, None]
            singles = ranked(options(matchup, [orders.maneuver], weapons, aims), matchup, orders.goal)
            found = self._with_bursts(matchup, [move.odds for move in singles])
            attacks = [move.odds.attack for move in ranked(found, matchup, orders.goal)]
            self._best[likeness] = next(filter(orders.allow, attacks), attacks[0])
        return self._best[likeness]

    def _bursting(self, attack: Attack) -> Attack:
        return (
            attack
            if Technique.SHOTS in book(self.rules).lacks
            else attack._replace(shots=self.attacker.shots(attack.weapon))
        )

    def _with_bursts(self, matchup: Matchup, singles: list[Odds]) -> Iterator[Odds]:
        """Bursts are slow to work out, so only each gun's best few single shots are tried as bursts."""
        tried: Counter[Weapon] = Counter()
        for odds in singles:
            if (burst := self._bursting(odds.attack)).shots == 1:
                yield odds
            elif tried[burst.weapon] < _BURSTS_TRIED and self.attacker.orders.allow(burst):
                tried[burst.weapon] += 1
                yield matchup.odds(burst)

    def _matchup(self, attacking: State, defending: State, attack: Attack) -> Matchup:
        attacker, defender, rules = self.attacker.fighter, self.defender.fighter, self.rules
        reply = self.reply(footing(defender, defending, rules), attack.weapon)
        if reply.defense is not Defense.NONE:  # the weapon that he compares it with may call for another
            reply = reply._replace(defense=Defense.BEST, retreat=False)
        exchange = Exchange(attacker, attacking, defender, defending, attack, reply, self.scene, rules)
        return Matchup(exchange, self.enumerator)

    def _reply(self, seen: Footing, weapon: Weapon) -> Reply:
        """What the defender's orders ask, as far as that is legal. He retreats only from a foe in front."""
        orders, rules = self.defender.orders, self.rules
        coming = threat(self.attacker.fighter, State(0), self.defender.fighter, weapon, 0, False, False)
        given = Reply(guard=orders.guard, presenting=orders.presenting)
        retreats = (True, False) if orders.retreat and self.scene.from_ is Direction.FRONT else (False,)
        for kinds in ([orders.defense] * (orders.defense is not Defense.BEST), _DEFENSES):
            for retreat in retreats:
                scores = {}
                for reply in (given._replace(defense=kind, retreat=retreat) for kind in kinds):
                    with suppress(IllegalMove):
                        tried = active_defenses(
                            ignore, self.defender.fighter, seen, reply, coming, self.scene, rules
                        )
                        if not (tried and self._costs_an_attack(tried[0].weapon)):
                            scores[reply] = (
                                (not tried[0].breakage, tried[0].score.total) if tried else (True, 0)
                            )
                if scores:
                    return max(scores, key=scores.__getitem__)
        return given

    def _costs_an_attack(self, parrying: Weapon | None) -> bool:
        return bool(parrying and parrying.unbalanced and book(self.rules).unbalanced_needs_ready)


_BURSTS_TRIED = 4
_DEFENSES = (Defense.DODGE, Defense.PARRY, Defense.BLOCK)


class Volley(Plan):
    """Massed fire before contact, which leaves nothing to choose."""

    def __init__(
        self,
        attacker: Contender,
        defender: Contender,
        rules: Ruleset,
        enumerator: Enumerator,
        scene: Scene,
        bow: Weapon,
    ) -> None:
        super().__init__(attacker, defender, rules, enumerator, scene)
        self._shot = Attack(Maneuver.ATTACK, bow, None, massed=True)

    def intent(self, condition: Condition) -> Attack:
        return self._shot

    def attack(self, attacking: State, seen: Footing) -> Attack | None:
        return None if why_unable(self.attacker.fighter, attacking, self._shot, self.rules) else self._shot
