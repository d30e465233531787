"""Tries the installed arena on the Python that runs this file. It needs no test library.

`.ci/other-systems` runs it on Pythons that the tests do not: conda-forge's, the newest, and Windows's.
"""

import contextlib
import ctypes
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

WINDCITY = [sys.executable, "-m", "windcity_arena"]
HEAD = """\
import os, time
from windcity_arena import Bot
class Entry(Bot):
    def start(self, view, options):
"""
BOTS = {
    "noter": "self.note('hello', options[:1]); return options[0]",
    "spinner": "while True: pass",
    "hoarder": "self.x = b'x' * 300 * 2**20; time.sleep(1); return options[0]",
    "orphan": "print('pid', os.getpid(), 'spins')\n        while True: pass",
}
PROGRAM = "import time; input(); x = b'x' * 300 * 2**20; time.sleep(60)"
# Asked for another process's CPU time, Wine 8 gives the caller's own. So CPU limits cannot be tried there,
# and a bot that works seems to sleep.
ON_WINE = sys.platform == "win32" and hasattr(ctypes.cdll.ntdll, "wine_get_version")
IDLE = 120


def windcity(*arguments):
    done = subprocess.run([*WINDCITY, *arguments], capture_output=True, encoding="utf-8", errors="replace")
    assert done.returncode == 0, f"windcity {' '.join(arguments)}\n{done.stdout}{done.stderr}"
    return done.stdout + done.stderr


def write_config(name, bots, **keys):
    keys = {"bots": bots, "seed": "a-seed-that-is-long-enough", "deals": 1, "table_size": 2} | keys
    Path(name).write_text(json.dumps(keys))
    return name


def doctor_finds_what_this_system_should_have():
    found = json.JSONDecoder().raw_decode(windcity("doctor", "--json"))[0]
    enforced = {row["name"] for row in found["protections"] if row["enforced"]}
    assert {"sleep", "hoard", "thread", "environment"} <= enforced, found
    assert ON_WINE or {"spin", "numpy"} <= enforced, found
    assert (found["isolation"] == "sandbox") == ("read" in enforced) == (sys.platform == "linux"), found


def a_tournament_runs_verifies_and_reproduces():
    config = write_config("cup.yaml", ["noter", "greedy", "random"], limits={"idle": IDLE})
    windcity("run", config, "--out", "cup", "--workers", "2")
    standings = json.loads(Path("cup/leaderboard.json").read_text("utf-8"))["standings"]
    assert [(row["games"], row["forfeits"]) for row in standings] == [(4, 0)] * 3, standings
    windcity("verify", "cup")
    windcity("reproduce", "cup", "--workers", "1", *["--no-sandbox"] * (sys.platform != "linux"))


def limits_bind_the_bot_itself():
    """In a virtual environment on Windows, python.exe is only a redirector that uses nothing."""
    limits = {"move": 600 if ON_WINE else 3, "bank": 0, "idle": IDLE, "memory": 200}
    config = write_config("tight.yaml", ["greedy", "random"], limits=limits)
    for bot, words in [("hoarder", "of memory"), ("program", "of memory"), ("spinner", "of CPU time")]:
        if not (ON_WINE and bot == "spinner"):
            shown = windcity("play", bot, "random", "--config", config)
            assert words in shown, shown


def a_busy_bot_dies_with_the_arena():
    config = write_config("loose.yaml", ["greedy", "random"], limits={"move": 600, "idle": IDLE})
    command = [*WINDCITY, "play", "orphan", "random", "--config", config]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as arena:
        words = next(line for line in arena.stdout if "spins" in line).split()
        bot = psutil.Process(int(words[words.index("pid") + 1]))
        # On Windows, kill the referee itself, and not the redirector that started it.
        (bot.parent() if sys.platform == "win32" else arena).kill()
    try:
        deadline = time.monotonic() + 20
        with contextlib.suppress(psutil.NoSuchProcess):
            while bot.is_running() and bot.status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline, "the bot outlived the arena"
                time.sleep(0.1)
    finally:
        with contextlib.suppress(psutil.Error):
            bot.kill()


def main():
    print(sys.version, sys.platform, "with" if hasattr(os, "memfd_create") else "without", "os.memfd_create")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, contextlib.chdir(folder):
        Path("bots/program").mkdir(parents=True)
        for name, line in BOTS.items():
            Path(f"bots/{name}.py").write_text(f"{HEAD}        {line}\n")
        Path("bots/program/bot.yaml").write_text(json.dumps({"command": [sys.executable, "-c", PROGRAM]}))
        for check in (
            doctor_finds_what_this_system_should_have,
            a_tournament_runs_verifies_and_reproduces,
            limits_bind_the_bot_itself,
            a_busy_bot_dies_with_the_arena,
        ):
            if check.__name__.startswith(tuple(sys.argv[1:]) or ""):
                check()
                print("passed:", check.__name__.replace("_", " "), flush=True)


if __name__ == "__main__":
    main()
