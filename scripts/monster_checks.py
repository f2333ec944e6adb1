"""Referee stories of each monster of a bestiary against its party, and show which weapons the monster uses.

The folder has `party/*.gcs`, and an `INDEX.tsv` whose `file` and `status` columns list the monsters. It exits with 1
if a move is illegal, or if there is a blunder in 100 turns or more.
"""

import argparse
import csv
import sys
from pathlib import Path

sys.path.insert(
    0, str(Path(__file__).resolve().parents[1] / "tests")
)  # the referees are shared with the tests

from support.paths import SHARED
from support.refereeing import Review, review

from gambeson import load_fighter, load_rules
from gambeson.errors import GambesonError
from gambeson.fights.battle.battle import Battle
from gambeson.model.scenario import Group, Scenario, Team

PLAYED = ("today", "planned")  # the statuses of the monsters that should fight like themselves
DISTANCE = 8  # yards
MOST_TURNS = 20
FOES_HP = 60  # small monsters come in a pack with about so many HP, so that they live long enough to act
LARGEST_PACK = 4


def monster_files(folder, words):
    """Return the sheets of the monsters that should be played. With any `words`, only those whose names have one."""
    with (folder / "INDEX.tsv").open(encoding="utf-8", newline="") as index:
        rows = [row for row in csv.DictReader(index, delimiter="\t") if row["status"] in PLAYED]
    files = [folder / row["file"] for row in rows]
    return [file for file in files if not words or any(word in file.stem for word in words)]


def scenario_with(party, monster):
    count = min(LARGEST_PACK, max(1, FOES_HP // (monster.hp or monster.st or 1)))
    sides = Team("The party", tuple(map(Group, party))), Team("Foes", (Group(monster, count),))
    return Scenario(monster.name, sides, most_turns=MOST_TURNS, distance=DISTANCE)


def report_lines(name, monster, found):
    """Return lines on what a monster lacks and uses, and on each fault in its stories."""
    missing = ", ".join(attack for attack, _sentence in monster.missing) or "nothing"
    used = ", ".join(f"{weapon} {count}" for weapon, count in found.used.most_common()) or "nothing"
    return [f"{name}: missing {missing}; uses {used}", *(f"    {line}" for line in found.lines())]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="take only the monsters whose file names have one of these")
    parser.add_argument("--folder", type=Path, default=SHARED / "sheets/dungeon", help="the bestiary")
    parser.add_argument("--rules", default="4e", help="a preset or a rules file (default: 4e)")
    parser.add_argument("--stories", type=int, default=1, help="how many of each, from seed 0 (default: 1)")
    arguments = parser.parse_args()
    if arguments.stories < 1:
        parser.error("--stories must be at least 1.")
    if not (arguments.folder / "INDEX.tsv").is_file():
        parser.error(f"{arguments.folder} has no INDEX.tsv.")

    party = [load_fighter(str(file)) for file in sorted(arguments.folder.glob("party/*.gcs"))]
    rules, files = load_rules(arguments.rules), monster_files(arguments.folder, arguments.words)
    total, complete = Review(), 0
    for file in files:
        try:
            monster = load_fighter(str(file))
            found = review(Battle(scenario_with(party, monster), rules), range(arguments.stories))
        except GambesonError as error:
            print(f"{file.stem}: refused: {error}", flush=True)
            continue
        total += found
        if not monster.missing:
            complete += 1
        print(*report_lines(file.stem, monster, found), sep="\n", flush=True)
    print(f"{complete} of {len(files)} monsters fight with nothing missing. In all: {total.summary()}")
    return 0 if total.is_sound else 1


if __name__ == "__main__":
    sys.exit(main())
