"""What a worker must have in order to play a tournament's games as the organiser's machine would."""

import pkgutil
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from windcity_arena.entries.catalogue import BUILTIN, installed_plugins
from windcity_arena.inputs.errors import ArenaError
from windcity_arena.inputs.text import quote
from windcity_arena.records.entrant import Entrant
from windcity_arena.records.limits import Limits
from windcity_arena.referee.game_runner import GameRunner
from windcity_arena.referee.isolation import Isolation, sandbox_obstacle
from windcity_arena.referee.job import Job, Outcome
from windcity_arena.referee.processes.interpreter import library_folders, packages_elsewhere
from windcity_arena.referee.processes.programs import find_program
from windcity_arena.referee.seat import Fault
from windcity_arena.version import __version__

_NO_MODULE = re.compile(r"ModuleNotFoundError: No module named '(\w+)'")


@dataclass(frozen=True)
class Needs:
    version: str
    isolation: Isolation
    installed: dict[str, tuple[str, str | None]]
    """By bot: its plugin's module and version."""
    programs: dict[str, str]
    """By bot: the program of its command, unless that is one of its own files."""

    @classmethod
    def of(cls, isolation: Isolation, entrants: Sequence[Entrant]) -> Self:
        installed = {bot.name: (bot.source, bot.version) for bot in entrants if bot.kind == "installed"}
        programs = {bot.name: bot.command[0] for bot in entrants if bot.command and not _brings_program(bot)}
        return cls(__version__, isolation, installed, programs)

    def check_version(self, found: object) -> None:
        if found != self.version:
            raise ArenaError(
                f"it has version {quote(found)} of the arena, and this run has {quote(self.version)}. "
                "Install the same one there, and restart the worker."
            )


def _brings_program(bot: Entrant) -> bool:
    program = find_program(bot.command, bot.source)
    own = program is not None and Path(program).is_relative_to(bot.source)
    return own and not Path(bot.command[0]).is_absolute()


def inspect_worker(runner: GameRunner, order: tuple[Needs, str]) -> set[str]:
    """Gives the libraries that bots can import here, or raises why this worker is refused.

    It runs in a new referee process, which sees what is installed now and not when the worker started.
    """
    needs, folder = order
    needs.check_version(__version__)
    if needs.isolation == "sandbox" and (obstacle := sandbox_obstacle()):
        raise ArenaError(f"this run's isolation is `sandbox`, and it has no sandbox: {obstacle}.")
    _check_installed(needs)
    programs = []
    for bot, name in needs.programs.items():
        if not (program := find_program([name], folder)):
            raise ArenaError(f"it lacks the program {quote(name)}, which {bot} needs. Install it there.")
        programs.append(program)
    if needs.isolation == "sandbox":
        from windcity_arena.referee.sandbox.paths import exposing

        if library := exposing(Path(folder), programs):
            raise ArenaError(
                f"it would keep the bots' files in {library}, which every bot may read. "
                "Start it with another --local-directory."
            )
    try:
        runner.describe(BUILTIN, Limits())
    except Fault as fault:
        raise ArenaError(f"not even a built-in bot starts there: {fault.detail}") from None
    return libraries()


def _check_installed(needs: Needs) -> None:
    versions = {plugin.source: plugin.version for plugin in installed_plugins()}
    for bot, (module, version) in needs.installed.items():
        if module not in versions:
            raise ArenaError(f"it lacks the installed bot {bot}. Install version {version} of it there.")
        if versions[module] != version:
            raise ArenaError(
                f"it has version {versions[module]} of the installed bot {bot}. Install {version} there."
            )


def libraries() -> set[str]:
    return {module.name for module in pkgutil.iter_modules(library_folders())} | packages_elsewhere().keys()


def check_imports(job: Job, outcome: Outcome, lacking: set[str]) -> None:
    """A crash for want of a library that the organiser has and the worker lacks is the worker's fault."""
    for bot, seat in zip(job.entrants, outcome.seats, strict=True):
        for library in _NO_MODULE.findall(seat.detail):
            if library in lacking:
                raise ArenaError(f"it lacks the library {library}, which {bot.name} needs. Install it there.")
