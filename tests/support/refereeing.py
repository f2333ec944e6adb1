"""Plays stories of a battle, and hands their JSON to the referees."""

import json
import tomllib
from collections import Counter
from dataclasses import dataclass, field

from gambeson.fights.battle.story import play
from gambeson.report.fights.telling.record import story_json
from support.ability_blunders import ability_blunders
from support.ability_referee import illegal_uses, weapon_used
from support.blunders import blunders, turns
from support.map_referee import deeds_with_blows, illegal_moves

MOST_BLUNDERS = 1  # in 100 turns; good play stays under it


@dataclass(frozen=True)
class Review:
    """What the referees found in some stories. Each finding is paired with its story's seed."""

    turns: int = 0
    wins: int = 0  # of the first side
    illegal: tuple = ()
    blunders: tuple = ()
    used: Counter = field(default_factory=Counter)  # as `weapons_used` counts them

    def __add__(self, other):
        return Review(
            turns=self.turns + other.turns,
            wins=self.wins + other.wins,
            illegal=self.illegal + other.illegal,
            blunders=self.blunders + other.blunders,
            used=self.used + other.used,
        )

    @property
    def blunder_rate(self):
        """The blunders in 100 turns."""
        return 100 * len(self.blunders) / self.turns if self.turns else 0

    @property
    def is_sound(self):
        """Whether there is no illegal move, and few enough blunders."""
        return not self.illegal and self.blunder_rate < MOST_BLUNDERS

    def summary(self):
        """Return lines that give the counts, and then each kind of fault."""
        lines = [
            f"{self.turns:,} turns, {len(self.illegal)} illegal moves, {self.blunder_rate:.2f} blunders in 100 turns"
        ]
        for kind, count in Counter(finding.kind for _seed, finding in self.illegal).most_common():
            lines.append(f"    {count:6} illegal: {kind}")
        for kind, count in Counter(finding.kind for _seed, finding in self.blunders).most_common():
            lines.append(f"    {100 * count / self.turns:6.2f} {kind}")
        return "\n".join(lines)

    def lines(self):
        return [f"seed {seed}: {finding}" for seed, finding in self.illegal + self.blunders]


def review(battle, seeds):
    """Return the `Review` of the battle's stories with these seeds."""
    total = Review()
    for seed in seeds:
        story = play(battle, seed)
        told = json.loads(json.dumps(story_json(story)))
        total += Review(
            turns=len(turns(told)),
            wins=1 if story.winner == 0 else 0,
            illegal=tuple((seed, finding) for finding in illegal_moves(told) + illegal_uses(told)),
            blunders=tuple((seed, finding) for finding in blunders(told) + ability_blunders(told)),
            used=weapons_used(told),
        )
    return total


def weapons_used(told):
    """Count the attacks of the second side by weapon. An area counts once, and an aura whenever it strikes."""
    used = Counter()
    for entry in told["story"]:
        for deed, blow in deeds_with_blows(entry):
            if told["sides"][entry["fighter"]] == 0:
                if blow and blow["meets_aura"]:
                    weapons = told["fighters"][blow["target"]]["weapons"]
                    used[next(each["name"] for each in weapons if "aura" in each["ability"])] += 1
            elif deed["deed"] == "area":
                used[weapon_used(told["fighters"][entry["fighter"]], deed)["name"]] += 1
            elif blow and deed["deed"] != "catch":
                used[blow["weapon"]] += 1
    return used


def is_scenario(path):
    """Tell whether a TOML file is a scenario, rather than a fighter that one names."""
    return "side" in tomllib.loads(path.read_text("utf-8"))
