"""Limits count a bot's own CPU time: all of it, and nothing else."""

import subprocess
import sys

import pytest

from windcity_arena.base import Entrant
from windcity_arena.execution.cores import allowed_cores

BURN = """
    import hashlib, threading, time

    def burn(seconds):
        end = time.thread_time() + seconds
        while time.thread_time() < end:
            pass
"""


@pytest.fixture
def busy_machine():
    hogs = [
        subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(3 * len(allowed_cores()))
    ]
    yield
    for hog in hogs:
        hog.kill()
        hog.wait()


@pytest.mark.sandbox
def test_an_honest_bot_never_loses_on_time_on_a_busy_machine(sandbox, arena, make_job, busy_machine):
    body = "def place(self, view, options):\n    burn(0.03)\n    return options[0]"
    # Waiting for a core takes several times `idle` in each decision, and must not count.
    report = sandbox.play(make_job(arena.bot("honest", body, BURN), move=0.05, bank=0, idle=0.05)).seats[0]
    assert report.fault is None, report.detail
    assert report.usage.cpu > 12 * 0.03


def test_time_beyond_the_move_comes_out_of_the_bank(runner, arena, make_job):
    body = "def place(self, view, options):\n    print(view.time_left)\n    burn(0.3)\n    return options[0]"
    report = runner.play(make_job(arena.bot("spender", body, BURN), move=0.1, bank=0.5)).seats[0]
    assert report.fault == "timeout"
    assert [float(line) for line in report.printed.split()] == pytest.approx([0.6, 0.4, 0.2], abs=0.07)


def test_work_in_a_thread_is_charged(runner, arena, make_job):
    body = """
        def plan(self, view, options):
            worker = threading.Thread(target=burn, args=[0.5])
            worker.start()
            worker.join()
            return options[0]
    """
    assert (
        runner.play(make_job(arena.bot("delegator", body, BURN), move=0.1, bank=0.1)).seats[0].fault
        == "timeout"
    )


@pytest.mark.parametrize(
    ("work", "reason"),
    [("burn(99)", "timeout"), ("self.x = b'x' * 300 * 2**20", "memory")],
    ids=["time", "memory"],
)
def test_work_between_turns_is_ended_at_once_and_counts_at_the_next_decision(
    runner, arena, make_job, work, reason
):
    body = f"""
        def start(self, view, options):
            threading.Timer(0.2, self.ponder).start()
            return options[0]

        def ponder(self):
            {work}
            time.sleep(0.5)
            print("still here")
    """
    slow = "def place(self, view, options):\n    time.sleep(0 if view.houses else 3)\n    return options[0]"
    rival = Entrant("slow", "file", str(arena.bot("slow", slow, BURN)))
    move = 0.1 if reason == "timeout" else 10
    job = make_job(arena.bot("ponderer", body, BURN), rival=rival, move=move, bank=0, memory=128 * 2**20)
    outcome = runner.play(job)
    assert [seat.fault for seat in outcome.seats] == [reason, None]
    assert outcome.seats[0].printed == ""
    assert outcome.log.splitlines()[3].startswith(b'{"type":"fault","seat":0')


def test_start_up_has_a_limit_of_its_own(runner, arena, make_job):
    bot = arena.bot("sleepy", "def __init__(self):\n    burn(0.3)", BURN)
    report = runner.play(make_job(bot, move=0.1, bank=0)).seats[0]
    assert report.fault is None
    assert report.usage.startup >= 0.29


@pytest.mark.sandbox
def test_a_sleeper_is_ended_though_it_is_awake_whenever_it_wakes_the_referee(sandbox, arena, make_job):
    body = """
        def start(self, view, options):
            while True:
                print(end=".")
                burn(0.0007)
                time.sleep(0.006)
    """
    report = sandbox.play(make_job(arena.bot("napper", body, BURN), idle=1, move=5, bank=0)).seats[0]
    assert "it slept" in report.detail
