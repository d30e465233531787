"""The process pool, and the local executors that are built on it."""

import itertools
import json
import os
import subprocess
import sys
import threading
import time
from contextlib import closing
from dataclasses import replace

import psutil
import pytest

from windcity_arena import ArenaError, load_ruleset
from windcity_arena.entries import BUILTIN
from windcity_arena.execution.executors import local_executor
from windcity_arena.execution.pool import ProcessPool, parallel_map
from windcity_arena.referee import Job


@pytest.fixture(scope="module")
def pool():
    with ProcessPool(2) as pool:
        yield pool


def test_results_keep_their_order_and_items_are_read_only_a_little_ahead(pool):
    read = []

    def items():
        for number in range(40):
            read.append(number)
            yield f"__import__('time').sleep({0.3 * (number == 0)}) or {number}"

    for number, result in enumerate(pool.map(eval, items())):
        assert result == number
        assert len(read) <= number + 6
    assert len(read) == 40


def test_the_first_error_in_order_is_raised_as_itself(pool):
    results = pool.map(eval, ["1", "__import__('time').sleep(0.2) or {}['slow']", "1 / 0"])
    assert next(results) == 1
    with pytest.raises(KeyError, match="slow"):
        next(results)


def test_a_pool_that_was_stopped_early_gives_only_the_next_calls_results(pool):
    stopped = pool.map(str, itertools.count())
    assert next(stopped) == "0"
    assert list(pool.map(abs, range(-20, 0))) == list(range(20, 0, -1))
    stopped.close()
    assert sorted(pool.map_unordered(abs, [("a", -1), ("b", -2)])) == [("a", 1), ("b", 2)]


def test_printing_does_not_disturb_the_results(pool):
    assert list(pool.map(print, ["noise"])) == [None]


def test_a_task_whose_worker_dies_is_tried_again_but_not_for_ever(pool, tmp_path):
    mark = repr(str(tmp_path / "died"))
    once = f"import os\nif not os.path.exists({mark}):\n    open({mark}, 'w'); os._exit(1)"
    assert list(pool.map(exec, [once])) == [None]
    with pytest.raises(ArenaError, match="died 3 times"):
        list(pool.map(os._exit, [1]))


def test_closing_from_another_thread_ends_the_call_and_the_workers():
    pool = ProcessPool(1)
    [pid] = pool.map(eval, ["__import__('os').getpid()"])
    threading.Timer(0.1, pool.close).start()
    with pytest.raises(ArenaError, match="closed"):
        list(pool.map(time.sleep, [600]))
    assert not psutil.pid_exists(pid)
    with pytest.raises(ArenaError, match="closed"):
        list(pool.map(abs, [1]))


def test_one_worker_is_this_process():
    assert list(parallel_map(lambda _: os.getpid(), [1], 1)) == [os.getpid()]


@pytest.mark.parametrize("workers", [1, 2])
def test_an_executor_that_was_stopped_early_never_returns_the_earlier_games(workers):
    bot = replace(BUILTIN, name="random", bot="random")

    def jobs(batch):
        return [(number, Job((bot, bot), f"{batch}{number}", load_ruleset())) for number in range(8)]

    with closing(local_executor("none", workers)) as executor:
        next(executor.play(jobs("old")))
        seeds = {
            key: json.loads(game.log.splitlines()[0])["seed"] for key, game in executor.play(jobs("new"))
        }
    assert seeds == {number: f"new{number}" for number in range(8)}


@pytest.mark.skipif(not os.path.exists("/proc/self/autogroup"), reason="this system has no autogroup")
def test_a_worker_of_a_nice_process_is_as_nice_although_it_has_a_session_of_its_own():
    program = """
import os, pathlib
from windcity_arena.execution.pool import ProcessPool
niceness = os.nice(5)
with ProcessPool(1) as pool:
    [group] = pool.map(pathlib.Path.read_text, [pathlib.Path("/proc/self/autogroup")])
assert group.endswith(f" nice {niceness}\\n"), group
"""
    subprocess.run([sys.executable, "-c", program], check=True)
