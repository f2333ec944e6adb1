"""The main keys of the API's results, for `/openapi.json`. A result may have more."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict


class Result(BaseModel):
    """A result that may have more keys than are listed."""

    model_config = ConfigDict(extra="allow")


class ErrorResult(Result):
    """Why a request was refused, and the field to blame if there is one."""

    error: str
    field: str | None


class WoundResult(Result):
    """What one hit does to its victim."""

    injury: int
    blunt: int
    edged: int
    penetrated: bool
    crippled: bool
    major_wound: bool
    shock: int


class DefenderAfter(Result):
    """The defender's condition after a blow."""

    hp: int
    shock: int
    stunned: bool
    fate: Literal["conscious", "unconscious", "mortally-wounded", "dead"]


class AttackResult(Result):
    """A resolved blow, with its dice and its working."""

    headline: str
    outcome: Literal["miss", "defended", "hit", "feint"]
    injury: int
    hits: list[WoundResult]
    knockback: int
    after: DefenderAfter
    rolls: dict[str, int]
    working: list[str]
    doubts: list[str]
    unmodeled: list[str]


class OddsResult(Result):
    """The odds of one blow. Chances are exact fractions, in strings."""

    hit: str
    injury: dict[str, str]
    mean_injury: str
    chances: dict[str, str]
    doubts: list[str]
    unmodeled: list[str]


class MoveResult(Result):
    """One of the attacker's moves, and how well it does on average."""

    move: str
    flags: dict[str, Any]
    mean_injury: float
    hp_taken: float
    down: float
    doubts: list[str]


class ConditionResult(Result):
    """A condition, and the turns that it has left. They are null if it outlasts the fight."""

    condition: str
    turns: int | None


class AbilityResult(Result):
    """What is left of an ability that runs out or must recharge."""

    name: str
    uses_left: int | None
    ready_in: int


class FighterState(Result):
    """A combatant's present condition."""

    hp: int
    crippled: list[str]
    owed: list[Any]
    conditions: list[ConditionResult]


class RosterEntry(Result):
    """One combatant in a fight."""

    id: str
    name: str
    fighter: str
    side: str
    full_hp: int
    fp: int
    state: FighterState
    holding: list[str]
    abilities: list[AbilityResult]


class LogEntry(Result):
    """One step of a fight, in words."""

    headline: str
    working: list[str]


class FightResult(Result):
    """A fight as it stands, with the last lines of its log."""

    id: int
    name: str
    revision: int
    turn: str | None
    round: int
    roster: list[RosterEntry]
    log: list[LogEntry]
