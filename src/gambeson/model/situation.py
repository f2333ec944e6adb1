"""Everything about one blow that is not on a character sheet, as users give it."""

from dataclasses import dataclass

from gambeson import limits
from gambeson.model.choices import Defense, Direction, Guard, Maneuver, Posture
from gambeson.model.settings import Settings


@dataclass(frozen=True, kw_only=True, repr=False)
class Situation(Settings):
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

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, (least, most) in _RANGES.items():
            limits.within(getattr(self, name) or 0, least, most, name)


_RANGES = {
    **dict.fromkeys(("deceptive", "aim", "parries", "blocks"), (0, limits.MODIFIER)),
    **dict.fromkeys(("modifier", "defense_modifier"), (-limits.MODIFIER, limits.MODIFIER)),
    **dict.fromkeys(("shock", "range", "speed"), (0, limits.FIGURE)),
    "defender_hp": (-10 * limits.FIGURE, limits.FIGURE),
    "cover": (0, 6),
}
