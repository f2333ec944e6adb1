"""Long work, and the process that does it."""

import itertools
import multiprocessing
import os
import re
import signal
import time
from functools import partial

import pytest

from gambeson import BadInput
from gambeson.web.work import Worker


def whoami(tell, *_):
    return os.getpid()


def dies_once(tell, marker):
    if not marker.exists():
        marker.touch()
        os._exit(1)
    return "an answer"


def dies(tell):
    os._exit(1)


def has_a_bug(tell):
    return [][0]


def runs_out_of_memory(tell):
    raise MemoryError


def never_ends(tell):
    tell(0.5)
    time.sleep(600)


@pytest.fixture
def worker():
    yield (worker := Worker(jobs_per_process=3))
    worker.close()


def test_a_process_is_kept_for_so_many_jobs_and_replaced_if_it_is_killed(worker):
    first, second, third, fourth = (worker.ask(whoami, number).result(None) for number in range(4))
    os.kill(fourth, signal.SIGTERM)
    assert os.getpid() != first == second == third != fourth != worker.ask(whoami, 4).result(None)


def test_a_job_is_tried_again_once_and_afresh_when_it_is_asked_again(worker, tmp_path):
    assert worker.ask(dies_once, tmp_path / "marker").result(None) == "an answer"
    with pytest.raises(BadInput, match="Ask again"):
        (failed := worker.ask(dies)).result(None)
    assert worker.ask(dies) is not failed


def test_a_page_that_polls_hears_that_the_worker_died_twice(worker):
    job = worker.ask(dies)
    job.done.wait()
    with pytest.raises(BadInput, match="stopped twice"):
        worker.ask(dies).result()


@pytest.mark.parametrize(
    ("work", "words"), [(has_a_bug, "a fault in the program"), (runs_out_of_memory, "ran out of memory")]
)
def test_any_failure_is_an_error_and_the_next_question_is_answered(worker, work, words):
    with pytest.raises(BadInput, match=words):
        worker.ask(work).result(None)
    assert worker.ask(whoami).result(None)


def test_a_question_that_cannot_be_sent_holds_up_no_other(worker):
    with pytest.raises(BadInput, match="a fault in the program"):
        worker.ask(whoami, lambda: "which cannot be pickled").result(None)
    assert worker.ask(whoami).result(None)


def test_a_job_that_is_cancelled_holds_up_no_other(worker):
    job = worker.ask(never_ends, needs_polling=False)
    while not job.progress:
        time.sleep(0.01)
    job.end()
    assert worker.ask(whoami).result(None)


def counts_for_ever(tell, *_):
    for steps in itertools.count():
        time.sleep(0.01)
        yield os.getpid(), steps


def counts_to_three(tell):
    yield from range(3)
    return os.getpid()


def poll_until(is_done, *asks):
    """Go on asking, as pages do, until `is_done` holds for all the jobs. Return them."""
    while not all(map(is_done, jobs := [ask() for ask in asks])):
        time.sleep(0.01)
    return jobs


def test_a_job_in_steps_gives_way_to_a_new_one_and_keeps_its_process(worker):
    [endless] = poll_until(lambda job: job.interim, lambda: worker.ask(counts_for_ever))
    process, _steps = endless.interim
    assert worker.ask(counts_to_three).result(None) == process


def test_two_pages_take_turns(worker):
    asks = [partial(worker.ask, counts_for_ever, tab) for tab in "AB"]
    first, second = poll_until(lambda job: job.interim and job.interim[1] > 10, *asks)
    assert first.interim[0] == second.interim[0]


def test_a_job_in_steps_that_nobody_asks_for_is_dropped_without_ending_the_process(worker):
    [endless] = poll_until(lambda job: job.interim, lambda: worker.ask(counts_for_ever))
    endless.asked -= 10  # as if the page had moved on ten seconds ago
    endless.done.wait()
    assert worker.ask(whoami).result(None) == endless.interim[0]


def test_an_idle_process_is_ended_and_its_answers_are_kept():
    worker = Worker(jobs_per_process=None, idle_seconds=0.05)
    process = worker.ask(whoami).result(None)
    while process in (child.pid for child in multiprocessing.active_children()):
        time.sleep(0.01)
    assert worker.ask(whoami).result() == process != worker.ask(whoami, "again").result(None)
    worker.close()


def test_advice_is_that_of_the_command_and_says_what_it_leaves_out(client, cli, write):
    sheet = 'name = "{}"\nhp = 3\ntraits = ["Diffuse"]\n[[weapon]]\nname = "Club"\nskill = 9\ndamage = "9 cr"'
    for name in "AB":
        client.post(
            "/fighters/upload",
            files={"files": (f"{name}.toml", write(f"{name}.toml", sheet.format(name)).read_text())},
        )
    while "data-pending" in (
        page := client.get("/advice?attacker=my-1&defender=my-2&hp=2&from=rear&unaware=true").text
    ):
        time.sleep(0.1)
    expected = [f"{100 * move['wins']:.1f}%" for move in cli.json("advise A.toml B.toml --hp 2")[:5]]
    assert re.findall(r"<td>([\d.]+%)</td>", page) == expected and "Comes from, Unaware" in page
