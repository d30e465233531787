"""Finds out what this machine enforces, by entering a bot that tries each forbidden thing."""

import inspect
import os
import platform
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from windcity_arena.base import MB, ArenaError, Entrant, Limits
from windcity_arena.building import EntryRunner
from windcity_arena.execution import default_workers
from windcity_arena.game import Game, load_ruleset
from windcity_arena.lab import probe
from windcity_arena.lab.languages import play_each_language
from windcity_arena.referee import (
    GameRunner,
    Isolation,
    Job,
    SeatReport,
    forks,
    memory_obstacle,
    sandbox_obstacle,
)
from windcity_arena.version import __version__

_CANARY = "WINDCITY_DOCTOR_CANARY"
_USUAL = Limits()
_NO_NAMESPACES = (
    "This system refuses user namespaces, so a bot can pass notes to itself in files' sizes and times. "
    "The security guide says how to allow them."
)


@dataclass(frozen=True)
class Protection:
    name: str
    promise: str
    enforced: bool
    cure: str = ""


@dataclass(frozen=True)
class Diagnosis:
    version: str
    python: str
    system: str
    engine: str
    cores: int
    launch: str
    isolation: Isolation
    protections: list[Protection]
    languages: dict[str, str | None]
    """By language: the toolchain with which a bot has just been built and has played, if one has."""
    language_problems: dict[str, str]
    """Why a language did not play, although its toolchain is installed."""


def engine_build() -> str:
    return "plain" if inspect.isfunction(Game.apply) else "compiled"


def diagnose() -> Diagnosis:
    obstacle = sandbox_obstacle()
    if obstacle is None:
        try:
            return _diagnosis(
                "sandbox", "This is a fault in the arena or the kernel: do not run strangers' bots."
            )
        except ArenaError as error:
            obstacle = f"{error} Try outside any container, or on a newer kernel"
    return _diagnosis("process", f"There is no sandbox: {obstacle}.")


def _diagnosis(isolation: Isolation, cure: str) -> Diagnosis:
    with EntryRunner(isolation) as runner, _targets() as (file, port, pid):
        protections = []
        for action, target, promise in (
            ("read", file, "A bot cannot read other files"),
            ("write", file, "A bot cannot write a file"),
            ("chmod", file, "A bot cannot change a file's permissions"),
            ("truncate", file, "A bot cannot truncate a file"),
            ("environment", _CANARY, "A bot cannot see your environment"),
            ("inspect", pid, "A bot cannot read another process"),
            ("connect", port, "A bot cannot open a socket"),
            ("signal", pid, "A bot cannot signal another process"),
            ("spawn", None, "A bot cannot start a process"),
        ):
            # Without a sandbox, a probe may fail because the system works otherwise. That is no guard.
            guarded = isolation == "sandbox" or action == "environment"
            refused = guarded and probe.REFUSED in _try(runner, action, target).printed
            protections.append(Protection(action, promise, refused, "" if refused else cure))
        unseen = probe.REFUSED in _try(runner, "stat", file, hidden=os.path.dirname(file)).printed
        remedy = "" if unseen else _NO_NAMESPACES if isolation == "sandbox" else cure
        protections.append(
            Protection("stat", "A bot cannot find a trace of its earlier games", unseen, remedy)
        )
        for action, amount, limits, limit, promise in (
            ("spin", 3, Limits(startup=0.5), "startup", "CPU time is limited"),
            ("sleep", 10, Limits(idle=0.3), "idle", "A sleeping bot is ended"),
            ("hoard", 256 * MB, Limits(memory=128 * MB), "memory", "Memory is limited"),
        ):
            # The fault must name the limit, since a machine that runs out of memory also gives `memory`.
            forfeit = _try(runner, action, amount, limits).forfeit
            ended = forfeit is not None and forfeit.limit == limit
            blind = memory_obstacle() if limit == "memory" else None
            remedy = f"{blind}." if blind else "Run tournaments on a Linux machine or virtual machine."
            protections.append(Protection(action, promise, ended, "" if ended else remedy))
        for action, promise in (("thread", "A bot can use threads"), ("numpy", "A bot can use NumPy")):
            report = _try(runner, action, None)
            works = probe.SUCCEEDED in report.printed
            protections.append(
                Protection(action, promise, works, "" if works else report.detail or "It was refused.")
            )
    launch = "fork" if forks() else "fresh"
    python, system = platform.python_version(), f"{platform.system()} {platform.release()}"
    return Diagnosis(
        __version__,
        python,
        system,
        engine_build(),
        default_workers(),
        launch,
        isolation,
        protections,
        *play_each_language(isolation),
    )


@contextmanager
def _targets() -> Iterator[tuple[str, int, int]]:
    """A file, a listener, a process and a variable, all made here, for the probe to aim at."""
    waiter = [sys.executable, "-S", "-c", "import sys; sys.stdin.read()"]
    with (
        tempfile.TemporaryDirectory(prefix="windcity-") as folder,
        socket.create_server(("127.0.0.1", 0)) as listener,
        subprocess.Popen(waiter, stdin=subprocess.PIPE) as process,
    ):
        file = Path(folder, "canary")
        file.write_text("not for bots")
        os.environ[_CANARY] = "not for bots"
        try:
            yield str(file), listener.getsockname()[1], process.pid
        finally:
            del os.environ[_CANARY]


def _try(
    runner: GameRunner, action: str, target: Any, limits: Limits = _USUAL, hidden: str = ""
) -> SeatReport:
    prober = Entrant("probe", "file", probe.__file__, options={"action": action, "target": target})
    job = Job(
        (prober, Entrant("random", "builtin", "windcity_arena.builtin", "random")),
        "doctor",
        load_ruleset(),
        limits,
        hidden=hidden,
    )
    return runner.play(job).seats[0]
