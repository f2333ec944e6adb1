"""Referee stories of the given scenarios: count illegal moves and blunders, and compare them with compiled runs.

It exits with 1 if a move is illegal, or if there is a blunder in 100 turns or more.
"""

import argparse
import sys
from pathlib import Path

sys.path.insert(
    0, str(Path(__file__).resolve().parents[1] / "tests")
)  # the referees are shared with the tests

from support.refereeing import Review, is_scenario, review

from gambeson import load_rules, load_scenario
from gambeson.errors import BadInput
from gambeson.fights.battle.battle import Battle


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="+", help="files or bundled names; fighter files are passed over")
    parser.add_argument("--rules", default="4e", help="a preset or a rules file (default: 4e)")
    parser.add_argument("--stories", type=int, default=5, help="how many of each, from seed 0 (default: 5)")
    parser.add_argument("--lines", action="store_true", help="print each offending line, with its seed")
    parser.add_argument("--runs", type=int, help="also give the first side's wins in this many compiled runs")
    arguments = parser.parse_args()
    if arguments.stories < 1:
        parser.error("--stories must be at least 1.")

    total = Review()
    for name in arguments.scenarios:
        if Path(name).is_file() and not is_scenario(Path(name)):
            continue
        try:
            battle = Battle(load_scenario(name), load_rules(arguments.rules))
        except BadInput as error:
            parser.error(str(error))
        found = review(battle, range(arguments.stories))
        total += found
        print(f"{Path(name).stem}: {found.summary()}", flush=True)
        if arguments.lines:
            print(*(f"  {line}\n" for line in found.lines()), sep="", end="")
        if arguments.runs:
            compiled = battle.run(arguments.runs, seed=1).sides[0].wins
            print(
                f"    wins: {compiled:.1%} of compiled runs, {found.wins / arguments.stories:.1%} of stories"
            )
    print(f"In all: {total.summary()}")
    return 0 if total.is_sound else 1


if __name__ == "__main__":
    sys.exit(main())
