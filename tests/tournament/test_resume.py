"""However a run is stopped, the same command goes on and ends with the bytes of an unbroken one."""

import json
import os
import resource
import signal
import stat
import subprocess
import time

import psutil
import pytest

import windcity_arena
from windcity_arena.results import layout

SLOW = "def start(self, view, options):\n    time.sleep(0.1)\n    return options[0]"
FORMATS = ["round-robin", "swiss", "gauntlet", "knockout"]


def wait_for(condition):
    deadline = time.monotonic() + 120  # only so that a failure ends
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def logs(arena):
    return list(arena.folder.glob("results/cup/games/*/*"))


def begin(arena, games=2, **keywords):
    """Starts a run, and gives it and all of its descendants once it has finished some games."""
    command = arena.argv("run", "cup.yaml", "--workers", 2)
    run = subprocess.Popen(
        command, cwd=arena.folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, **keywords
    )
    wait_for(lambda: len(logs(arena)) >= games or run.poll() is not None)
    return run, psutil.Process(run.pid).children(recursive=True)


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def stop(run, family, number):
    run.send_signal(number)
    run.communicate()
    wait_for(lambda: all(map(is_gone, family)))


def slow_cup(arena, **keys):
    arena.bot("slow", SLOW, "import time")
    return arena.config(
        [{"name": name, "bot": "slow"} for name in "abc"] + ["random"], table_size=2, deals=3, **keys
    )


def assert_ends_as_an_unbroken_run(arena):
    assert "Resuming" in arena("run", "cup.yaml").stdout
    seed = json.loads((arena.folder / "results/cup/manifest.json").read_text())["seed"]
    arena("run", "cup.yaml", "--seed", seed, "--out", "whole")
    assert arena.fixed_bytes("results/cup") == arena.fixed_bytes("whole")
    assert sorted(os.listdir(arena.folder / "results/cup")) == sorted(os.listdir(arena.folder / "whole"))
    arena("verify", "results/cup")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("format_", "number"), list(zip(FORMATS, [signal.SIGINT, 9, signal.SIGTERM, 9], strict=True))
)
def test_a_stopped_run_with_a_random_seed_resumes(arena, format_, number):
    slow_cup(arena, format=format_, seed=None)
    run, family = begin(arena, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    stop(run, family, number)
    assert run.returncode == (-9 if number == 9 else 130)
    secret = arena.folder / "results/cup/seed.secret"
    assert stat.S_IMODE(secret.stat().st_mode) == 0o600
    assert secret.read_text() not in (arena.folder / "results/cup/manifest.json").read_text()
    assert "unfinished" in arena("verify", "results/cup", status=1).stderr
    assert "so far" in arena("leaderboard", "results/cup").stderr
    kept = {path: path.stat().st_mtime_ns for path in logs(arena)}
    assert_ends_as_an_unbroken_run(arena)
    assert kept == {path: path.stat().st_mtime_ns for path in kept}


@pytest.mark.parametrize("launch", ["fork", "fresh"])
@pytest.mark.parametrize("workers", [1, 2])
def test_kill_9_leaves_no_spinning_bot_behind(arena, launch, workers):
    arena.bot("spinner", "def place(self, view, options):\n    sum(itertools.repeat(0))", "import itertools")
    command = arena.argv(
        "run",
        arena.config(["spinner", "random"], limits={"move": "1h"}, isolation="auto"),
        "--workers",
        workers,
    )
    run = subprocess.Popen(command, cwd=arena.folder, env=os.environ | {"WINDCITY_LAUNCH": launch})

    def has_a_spinner():
        try:
            return any(sum(child.cpu_times()[:2]) > 1.5 for child in psutil.Process(run.pid).children(True))
        except psutil.NoSuchProcess:
            return False

    wait_for(has_a_spinner)
    family = psutil.Process(run.pid).children(recursive=True)
    assert len(family) >= 2
    stop(run, family, 9)


def test_a_killed_worker_loses_no_game_and_forfeits_no_bot(arena):
    slow_cup(arena)
    run, _ = begin(arena)
    psutil.Process(run.pid).children()[0].kill()
    assert run.communicate()[1] == b""
    assert run.returncode == 0
    assert [(row["games"], row["forfeits"]) for row in arena.standings("results/cup")] == [(18, 0)] * 4


def test_a_disk_that_refuses_a_log_leaves_a_run_that_resumes(arena):
    arena.config(["greedy", "random"], deals=5, seed=None)

    def small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (7000, 7000))

    failed = arena("run", "cup.yaml", status=1, preexec_fn=small_files)
    assert "run the same command again" in failed.stderr
    arena("run", "cup.yaml")
    arena("verify", "results/cup")


@pytest.mark.slow
def test_a_run_can_fail_at_every_write_and_still_end_the_same(arena, monkeypatch):
    config = arena.config([str(arena.bot("mine", "print('hello')")), "random"], isolation="none")
    windcity_arena.run_tournament(config, arena.folder / "whole", workers=1)
    real = os.replace
    for failing in range(99):
        writes = iter(range(999))

        def replace(source, target, writes=writes, failing=failing):
            if next(writes) == failing:
                raise OSError(28, "No space left on device")
            real(source, target)

        out = arena.folder / f"out{failing}"
        with monkeypatch.context() as patch:
            patch.setattr(layout.os, "replace", replace)
            try:
                windcity_arena.run_tournament(config, out, workers=1)
                break
            except windcity_arena.ArenaError:
                pass
        windcity_arena.run_tournament(config, out, workers=1)
        assert arena.fixed_bytes(out) == arena.fixed_bytes("whole")
    assert failing == 11  # the seed, two manifests, two outputs, two logs and four tables


@pytest.mark.slow
def test_a_second_run_and_every_change_are_refused_with_the_cause(arena):
    slow_cup(arena)
    run, family = begin(arena)
    run.send_signal(signal.SIGSTOP)
    assert "another run" in arena("run", "cup.yaml", status=2).stderr
    stop(run, family, 9)

    assert "the seed differs" in arena("run", "cup.yaml", "--seed", "other", status=2).stderr
    slow_cup(arena, limits={"move": 2})
    assert "`move` was 1.0" in arena("run", "cup.yaml", status=2).stderr
    arena.config([{"name": name, "bot": "slow"} for name in "abd"] + ["random"], table_size=2, deals=3)
    assert "the bot c is gone; the bot d is new" in arena("run", "cup.yaml", status=2).stderr

    slow_cup(arena)
    logs(arena)[0].write_bytes(b"")  # as a power cut can leave it
    assert_ends_as_an_unbroken_run(arena)
