"""Everything about one blow that is not on a character sheet."""

from dataclasses import dataclass, fields

from gambeson import limits
from gambeson.names import Choice


class Direction(Choice):
    """The hex that the blow comes from, as the defender sees it."""

    FRONT = "front"
    FRONT_SHIELD = "front-shield"
    FRONT_WEAPON = "front-weapon"
    SHIELD_SIDE = "shield-side"
    WEAPON_SIDE = "weapon-side"
    REAR = "rear"


ALL_ROUND = frozenset(Direction)
FRONT_HEXES = frozenset({Direction.FRONT, Direction.FRONT_SHIELD, Direction.FRONT_WEAPON})


class Defense(Choice):
    BEST = "best"
    DODGE = "dodge"
    PARRY = "parry"
    BLOCK = "block"
    NONE = "none"


class Guard(Choice):
    WEAPON = "weapon"
    COMPLETE = "complete"


class Posture(Choice):
    STANDING = "standing"
    CROUCHING = "crouching"
    KNEELING = "kneeling"
    SITTING = "sitting"
    CRAWLING = "crawling"
    PRONE = "prone"


class Maneuver(Choice):
    READY = "ready"  # or any other that leaves every defense open
    ATTACK = "attack"
    ALL_OUT_ATTACK = "all-out-attack"  # Determined
    ALL_OUT_STRONG = "all-out-strong"
    ALL_OUT_DOUBLE = "all-out-double"  # one of its two blows; also the blow after its Feint
    MOVE_AND_ATTACK = "move-and-attack"
    ALL_OUT_DEFENSE = "all-out-defense"  # Increased
    DOUBLE_DEFENSE = "double-defense"


ALL_OUT_ATTACKS = frozenset({Maneuver.ALL_OUT_ATTACK, Maneuver.ALL_OUT_STRONG, Maneuver.ALL_OUT_DOUBLE})
ATTACKS = ALL_OUT_ATTACKS | {Maneuver.ATTACK, Maneuver.MOVE_AND_ATTACK}


@dataclass(frozen=True, kw_only=True)
class Situation:
    """The choices and circumstances of one blow. The fields are the flags of `gambeson attack`.

    Parameters
    ----------
    weapon
        The attacker's weapon, with its mode if it has several: "spear thrown".
    at
        The location aimed at, or "random". The torso unless given; random for massed fire.
    from_
        The hex that the blow comes from, as the defender sees it.
    maneuver
        The attacker's maneuver. all-out-attack is Determined.
    deceptive
        Levels of Deceptive Attack: each is -2 to hit and -1 to defend.
    telegraphic
        A Telegraphic Attack: +4 to hit and +2 to defend.
    chinks
        Aim for a chink in the armor.
    bypass
        Go around a shield that counts as cover.
    modifier
        Any other modifier to hit, such as Evaluate or Rapid Strike.
    posture
        The attacker's posture.
    shock
        The attacker's shock penalty, as a positive number.
    range
        Yards to the target, for a ranged weapon.
    speed
        The target's speed in yards a second.
    aim
        Turns spent aiming.
    braced
        The aimed weapon is braced.
    massed
        Massed missile fire: a random location, and no going around the shield.
    defense
        The defense to try.
    parry_with
        The defender's weapon for a parry, if not the one in hand.
    retreat
        The defender retreats.
    defense_modifier
        Any other modifier to the active defense, such as a Feint.
    guard
        How the defender holds a shield that counts as cover.
    presenting
        The defender turns his shield side to the blow.
    cover
        Your own chance in 6 that the shield is in the way.
    unaware
        The defender does not know that the blow is coming.
    unseen
        The defender knows of the attacker but cannot see him.
    runaround
        The attacker started in front and ran around to the rear.
    defender_maneuver
        The defender's last maneuver.
    defender_posture
        The defender's posture.
    defender_hp
        The defender's HP before the blow, if he is wounded.
    stunned
        The defender is stunned.
    parries
        Parries that the defender has already made this turn.
    blocks
        Blocks that the defender has already made this turn.
    weapon_unready
        The defender's weapon is unready or dropped.
    shield_unready
        The defender's shield is unready.
    """

    weapon: str | None = None
    at: str | None = None
    from_: Direction = Direction.FRONT
    maneuver: Maneuver = Maneuver.ATTACK
    deceptive: int = 0
    telegraphic: bool = False
    chinks: bool = False
    bypass: bool = False
    modifier: int = 0
    posture: Posture = Posture.STANDING
    shock: int = 0
    range: int | None = None
    speed: int = 0
    aim: int = 0
    braced: bool = False
    massed: bool = False
    defense: Defense = Defense.BEST
    parry_with: str | None = None
    retreat: bool = False
    defense_modifier: int = 0
    guard: Guard = Guard.WEAPON
    presenting: bool = False
    cover: int | None = None
    unaware: bool = False
    unseen: bool = False
    runaround: bool = False
    defender_maneuver: Maneuver = Maneuver.READY
    defender_posture: Posture = Posture.STANDING
    defender_hp: int | None = None
    stunned: bool = False
    parries: int = 0
    blocks: int = 0
    weapon_unready: bool = False
    shield_unready: bool = False

    def changed(self, **choices: object) -> "Situation":
        """`dataclasses.replace` without the checks, and ten times as fast, for solvers that try many."""
        copy = object.__new__(Situation)
        vars(copy).update(vars(self), **choices)
        return copy

    def __post_init__(self) -> None:
        values = vars(self)
        for name, choice in _CHOICES:  # so that callers may write from_="rear"
            if type(values[name]) is not choice:
                values[name] = choice(values[name])
        for name, (least, most) in _RANGES.items():
            if values[name]:
                limits.within(values[name], least, most, name)


_CHOICES = [(each.name, type(each.default)) for each in fields(Situation) if isinstance(each.default, Choice)]
_RANGES = {
    **dict.fromkeys(("deceptive", "aim", "parries", "blocks"), (0, limits.MODIFIER)),
    **dict.fromkeys(("modifier", "defense_modifier"), (-limits.MODIFIER, limits.MODIFIER)),
    **dict.fromkeys(("shock", "range", "speed"), (0, limits.FIGURE)),
    "defender_hp": (-10 * limits.FIGURE, limits.FIGURE),
    "cover": (0, 6),
}
