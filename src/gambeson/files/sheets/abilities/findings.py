"""What a sheet has been found to say about one attack's ability."""

from dataclasses import dataclass, field

from gambeson.files.document.notes import DoubtfulNote
from gambeson.model.abilities import Condition


@dataclass
class Findings:
    """The facts that an attack's notes and modifiers give, filled in as they are read. None means not stated."""

    attack: str  # its name
    automatic: bool = False
    aura: bool = False
    cone: int | None = None  # its width, in yards
    length: int | None = None  # of the cone
    radius: int | None = None
    is_centered: bool = False  # the radius is around its user

    attribute: str | None = None  # "HT" or "Will", if the victim rolls to resist
    modifier: int | None = None
    per: int | None = None
    success: str | None = None
    guards_damage: bool = False  # the roll is said to be against the damage, and not only against a condition
    is_resistible: bool = False  # it has that modifier, so the roll guards against damage of any type
    inflicts: Condition | None = None
    turns: int | None = None
    is_curse: bool = False
    skips_armor: bool = False

    fp_cost: int | None = None
    uses: int | None = None
    recharge: int | None = None
    per_turn: int | None = None

    grabs: bool = False
    grip_st: int | None = None
    worries: bool = False

    doubts: list[DoubtfulNote] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        return self == Findings(self.attack)

    def doubt(self, sentence: str, weapon_field: str) -> None:
        """Ask the user to check a guess, which he can correct in the weapon's field of that name."""
        self.doubts.append(DoubtfulNote(sentence, "weapon", self.attack, weapon_field))
