"""The most that Gambeson accepts. docs/limits.md lists these for users, and a test keeps it true."""

from gambeson.errors import BadInput

DICE = 100  # in one roll
SIDES = 20  # on a die
MULTIPLIER = 1_000  # of damage, as in 6dx10; also the largest divisor or other ratio
FIGURE = 100_000  # HP, DR, EP, damage, range
MODIFIER = 100  # attributes other than ST, skills, bonuses and penalties
TEXT = 200  # characters in a name or an expression
FILE_BYTES = 32_000_000
TOML_BYTES = 1_000_000
STAT_BLOCKS = 300_000  # characters
ONE_STAT_BLOCK = 30_000  # characters for one creature
NESTING = 100  # levels of lists or tables within each other, in a file
PIECES = 2_000  # weapons, pieces of armor or hit locations on one fighter
RULESETS = 8  # side by side
OWN_RULES = 40  # in one ruleset
OPERATIONS = 12  # in one rule
THREATS = 12  # blows in a mix
FITTED_DR = 200  # armor with more DR than this keeps its book DR, with no fitting
SWEEP = 200  # steps in a sweep
SHOTS = 300  # in one attack
ATTACKS = 12  # levels of Extra Attack
AREA = 100  # yards: a radius, or the width of a cone
CONE_LENGTH = 300  # yards
DURATION = 86_400  # turns that a condition lasts, or that an ability takes to recharge
USES = 1_000  # of an ability
CASTING = 60  # seconds, for a resisted spell
EXACT_STEPS = 5_000_000  # in the odds of several hits, past which they are sampled

# Duels and battles
FIGHT_HP = 2_000
TURNS = 1_000  # a fight that is played out for this many turns is a draw
DUEL_STATES = 80_000_000  # a duel with more states is simplified, and then sampled
DUEL_EDGES = 800_000  # moves in a duel's graph. A larger duel is simplified, and then sampled
SIMULATIONS = 1_000_000
BATTLE_FIGHTERS = 2_000
BATTLE_GROUPS = 10  # on a side
FIGHTER_RUNS = 400_000_000  # fighters times runs
DISTANCE = 300  # yards between the sides
WIDTH = 100  # yards across a corridor
QUIET_TURNS = 5  # turns in which a side tries no blow, after which it closes with the foe
HEALING_YARDS = 5
STORY_FIGHTERS = 200
JOBS = 256
PARTY = 30  # heroes in a comparison of rules, and also foes in it
MUSTER = 60  # the most foes that `balance` tries against a party

# In the page, where a request must be answered while the table waits
UPLOAD_BYTES = 12_000_000
UPLOAD_FILES = 40
UPLOAD_FIGHTERS = 300  # in one file
LIBRARY_SHEETS = 20_000  # that are searched
LIBRARY_FOLDERS = 20_000  # that are looked into for them
BACKUP_BYTES = 200_000_000
EFFECTS = 20  # on one fighter
PAGE_PIECES = 150
PAGE_TOTALS = 400  # different damage rolls, over all the weapons in a question
ENCOUNTERS = 500  # saved in one campaign
ENCOUNTER_FOES = 150  # in one of them, which leaves room in a roster for the party
ROSTER = 200  # combatants in one fight


def check_range(value: int, least: int, most: int, field: str) -> int:
    """Return `value` if it is from `least` to `most`. Otherwise raise BadInput that names `field`."""
    if not least <= value <= most:
        raise BadInput(f"{field.replace('_', '-')} must be from {least:,} to {most:,}, not {value}", field)
    return value
