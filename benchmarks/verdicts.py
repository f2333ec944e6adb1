"""Time the Encounters page's verdict: five heroes against eight orc warriors and an ogre, and then two changes.

It asks as the page does. It reads the worker's CPU time and memory from /proc, and so needs Linux.
"""

import argparse
import multiprocessing
import os
from pathlib import Path
from time import monotonic, sleep

from gambeson import load_rules
from gambeson.files.fighters import load_fighter
from gambeson.model.scenario import Ground, Opposition
from gambeson.web.verdicts import ask_replay, ask_verdict, warm_up
from gambeson.web.work import Worker, Workers

HEROES = ["knight", "barbarian", "cleric", "wizard", "scout"]
POLL_SECONDS = 0.1
IDLE_SECONDS = 5  # in place of the page's five minutes
MILESTONES = {
    "first figure": lambda view: view.judgments,
    "cunning foes": lambda view: view.judgments and view.judgments[0].cunning_risks,
    "whole chart": lambda view: view.chart and all(bar.grade for bar in view.chart.bars),
    "main figures final": lambda view: view.is_sharp,
    "all final": lambda view: view.is_final,
}


def worker_usage():
    """Return the CPU seconds that the worker's process has used, and the megabytes that it holds."""
    [worker] = multiprocessing.active_children()
    fields = Path(f"/proc/{worker.pid}/stat").read_text().rpartition(")")[2].split()
    user_ticks, system_ticks, pages = int(fields[11]), int(fields[12]), int(fields[21])  # see proc(5)
    return (user_ticks + system_ticks) / os.sysconf("SC_CLK_TCK"), pages * os.sysconf("SC_PAGE_SIZE") // 2**20


def wait_until_idle():
    """Wait until the worker has warmed up, which is when it stops using the CPU."""
    before = None
    while (now := worker_usage()) != before:
        before = now
        sleep(1)


def stopwatch():
    """Return a function that prints a line with the time used since now."""
    started, (cpu_before, _) = monotonic(), worker_usage()

    def lap(label):
        cpu, megabytes = worker_usage()
        print(f"  {label:20}{monotonic() - started:5.1f} s {cpu - cpu_before:5.1f} s of CPU {megabytes:5} MB")

    return lap


def time_verdict(title, workers, scenario, rules):
    print(title)
    lap, awaited = stopwatch(), dict(MILESTONES)
    while awaited:
        view = ask_verdict(workers, scenario, rules)
        if view.error:
            raise SystemExit(view.error)
        for label in [label for label, is_reached in awaited.items() if is_reached(view)]:
            lap(label)
            del awaited[label]
        sleep(POLL_SECONDS)
    print(" ", view.judgments[0].headline, view.judgments[0].sentences[0])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dungeon", type=Path, help="the folder that has party/ and monsters/")
    parser.add_argument("--rules", default="4e")
    arguments = parser.parse_args()
    party = [load_fighter(str(arguments.dungeon / f"party/{name}.gcs")) for name in HEROES]
    orc, ogre = (
        load_fighter(str(arguments.dungeon / f"monsters/{name}.gcs")) for name in ("orc_warrior", "ogre")
    )
    foes, rules = Opposition([orc], [ogre]), load_rules(arguments.rules)
    workers = Workers()
    workers.battles = Worker(jobs_per_process=None, idle_seconds=600)
    workers.battles.keep_warm(warm_up)
    wait_until_idle()
    workers.close()  # it may have had to compile
    workers.battles = Worker(jobs_per_process=None, idle_seconds=IDLE_SECONDS)
    workers.battles.keep_warm(warm_up)
    sleep(IDLE_SECONDS + 1)  # the first process is always replaced
    wait_until_idle()
    time_verdict("8 orcs in the open", workers, foes.scenario(party, 8, Ground.OPEN), rules)
    time_verdict("Then 10 orcs", workers, foes.scenario(party, 10, Ground.OPEN), rules)
    time_verdict("Then at a door", workers, foes.scenario(party, 10, Ground.DOORWAY), rules)
    print("Replays of 10 orcs in the open")
    for ending in ("win", "loss"):
        lap = stopwatch()
        ask_replay(workers, foes.scenario(party, 10, Ground.OPEN), rules, ending).result(seconds=None)
        lap(ending)
    sleep(IDLE_SECONDS + 1)
    wait_until_idle()
    print(f"Idle: {worker_usage()[1]} MB")
    workers.close()


if __name__ == "__main__":
    main()
