"""The fixed sets of choices in a fight."""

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
    READY = "ready"  # also getting up, and any other that leaves every defense open
    ATTACK = "attack"
    ALL_OUT_ATTACK = "all-out-attack"  # Determined
    ALL_OUT_STRONG = "all-out-strong"
    ALL_OUT_DOUBLE = "all-out-double"  # one of its two blows; also the blow after its Feint
    MOVE_AND_ATTACK = "move-and-attack"
    ALL_OUT_DEFENSE = "all-out-defense"  # Increased
    DOUBLE_DEFENSE = "double-defense"
    SHELTER = "shelter"  # in complete guard
    DO_NOTHING = "do-nothing"


ALL_OUT_ATTACKS = frozenset({Maneuver.ALL_OUT_ATTACK, Maneuver.ALL_OUT_STRONG, Maneuver.ALL_OUT_DOUBLE})
ATTACKS = ALL_OUT_ATTACKS | {Maneuver.ATTACK, Maneuver.MOVE_AND_ATTACK}
ALL_OUT_DEFENSES = frozenset({Maneuver.ALL_OUT_DEFENSE, Maneuver.DOUBLE_DEFENSE})


class Technique(Choice):
    """A way of attacking that an edition may lack. Each is the name of its flag."""

    DECEPTIVE = "deceptive"
    TELEGRAPHIC = "telegraphic"
    CHINKS = "chinks"
