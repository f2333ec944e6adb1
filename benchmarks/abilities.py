"""Time `battle` for five heroes against monsters with abilities, beside the same heroes against orcs.

With --beside, a battle in which nobody has an ability is also timed beside that of an earlier commit.
"""

import argparse
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from commands import ROOT
from encounters import DELVERS, Version, monsters, party, warm_ups, write_scenario

ORCS = dict(zip(monsters("orc_warrior ogre"), (8, 1), strict=True))
MONSTERS = {
    "dragon": dict.fromkeys(monsters("dragon_large_fire"), 1),
    "constrictors": dict.fromkeys(monsters("giant_constrictor_aquatic"), 3),
}
WITHOUT_ABILITIES = party("knight barbarian cleric scout")
REPEATS = 3


def battle_command(path, sheets, heroes, foes):
    """Write a scenario at `path`, and return the words of the command that fights it."""
    sides = ({str(sheets / f"{name}.gcs"): count for name, count in side.items()} for side in (heroes, foes))
    return ["battle", write_scenario(path, *sides)]


def compiled_version(folder, commit=None):
    version = Version(folder / (commit or "ours"), commit)
    version.run(warm_ups([], folder)["battle"])
    return version


def benchmark(sheets, folder, beside):
    """Print each ratio as it is measured."""
    ours, scenario, heroes = compiled_version(folder), folder / "scenario.toml", dict.fromkeys(DELVERS, 1)
    orcs = ours.run(battle_command(scenario, sheets, heroes, ORCS)).seconds
    print(f"orcs: {orcs:.1f} s")
    for name, foes in MONSTERS.items():
        seconds = ours.run(battle_command(scenario, sheets, heroes, foes)).seconds
        print(f"{name}: {seconds:.1f} s, which is {seconds / orcs:.2f} times as long as the orcs")
    if beside:
        earlier = compiled_version(folder, beside)
        words = battle_command(scenario, sheets, dict.fromkeys(WITHOUT_ABILITIES, 1), ORCS)
        ratio = median(ours.run(words).seconds / earlier.run(words).seconds for _ in range(REPEATS))
        print(f"with no abilities: {ratio:.2f} times as long as at {beside}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--beside", metavar="COMMIT")
    parser.add_argument("--sheets", type=Path, default=ROOT.parent / "shared/sheets", help="their folder")
    arguments = parser.parse_args()
    if not (arguments.sheets / "dungeon").is_dir():
        parser.error(f"The sheets are not in {arguments.sheets}. Give their folder with --sheets.")
    with TemporaryDirectory() as folder:
        benchmark(arguments.sheets.resolve(), Path(folder), arguments.beside)


if __name__ == "__main__":
    main()
