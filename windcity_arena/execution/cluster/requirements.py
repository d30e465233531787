"""What a worker must have in order to play a run's games as the organiser's machine would.

The checks raise `ArenaError` with the reason why the worker is refused. They run in one of the session's
referee processes, which see what is installed now and not what was when the worker started.
"""

import pkgutil
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import entry_points
from pathlib import Path

from windcity_arena.base import ArenaError, Entrant, Fault, Limits, quote
from windcity_arena.execution.environment import MISSING, current_versions, equivalent, used_by
from windcity_arena.referee import GameRunner, Isolation, Job, Outcome, find_program, sandbox_obstacle
from windcity_arena.sandbox import library_folders, packages_elsewhere
from windcity_arena.sdk import BOT_GROUP, BUILTIN_MODULE
from windcity_arena.version import __version__

_NO_MODULE = re.compile(r"ModuleNotFoundError: No module named '(\w+)'")


@dataclass(frozen=True)
class Requirements:
    """What one bot needs."""

    versions: tuple[tuple[str, str], ...]
    """The organiser's environment, as far as this bot uses it."""
    plugin: tuple[str, str | None] | None
    """An installed bot's module and version."""


class RunRequirements:
    """The organiser's side: what the run needs, and what each bot needs, worked out once."""

    def __init__(self, isolation: Isolation, entrants: Sequence[Entrant]) -> None:
        self.isolation = isolation
        self.entrants = entrants
        self.libraries = importable_libraries()
        self._known: dict[object, Requirements] = {}
        for bot in entrants:
            self.of(bot)

    def of(self, bot: Entrant) -> Requirements:
        key = bot.kind, bot.sha256 or bot.source, bot.command, bot.build
        if key not in self._known:
            plugin = (bot.source, bot.version) if bot.kind == "installed" else None
            self._known[key] = Requirements(tuple(current_versions(used_by(bot)).items()), plugin)
        return self._known[key]


def check_arena_version(wanted: str, found: object) -> None:
    if found != wanted:
        raise ArenaError(
            f"it has version {quote(found)} of the arena, and this run has {quote(wanted)}. "
            "Install the same one there, and restart the worker."
        )


def inspect_worker(runner: GameRunner, arguments: tuple[Isolation, str]) -> set[str]:
    """Checks that any game can be played here, and gives the libraries that bots can import."""
    isolation, version = arguments
    check_arena_version(version, __version__)
    if isolation == "sandbox" and (obstacle := sandbox_obstacle()):
        raise ArenaError(f"this run's isolation is `sandbox`, and it has no sandbox: {obstacle}.")
    try:
        runner.describe(Entrant("built-in", "builtin", BUILTIN_MODULE), Limits())
    except Fault as fault:
        raise ArenaError(f"not even a built-in bot starts there: {fault.detail}") from None
    return importable_libraries()


def check_requirements(runner: GameRunner, arguments: tuple[Mapping[Requirements, str], Path]) -> None:
    """Takes the name of a bot for each of the requirements, and the folder that will hold the entries."""
    bots, folder = arguments
    here = current_versions({key for needed in bots for key, _ in needed.versions})
    for needed, bot in bots.items():
        if needed.plugin:
            _check_plugin(bot, *needed.plugin)
        for key, version in needed.versions:
            _check_version(bot, key, version, here[key])
    if runner.isolation == "sandbox":
        from windcity_arena.sandbox import readable_through

        names = [key.removeprefix("program ") for key in here if key.startswith("program ")]
        if library := readable_through(folder, [find_program([name], str(folder)) or name for name in names]):
            raise ArenaError(
                f"it would keep the bots' files in {library}, which every bot may read. "
                "Start it with another --local-directory."
            )


def _check_version(bot: str, key: str, wanted: str, found: str) -> None:
    kind, _, name = key.partition(" ")
    if found == MISSING and (wanted != MISSING or kind != "library"):
        raise ArenaError(f"it lacks the {kind} {quote(name)}, which {bot} needs. Install it there.")
    if not equivalent(key, wanted, found):
        raise ArenaError(
            f"its {key} is {found}, and the organiser's is {wanted}, so {bot} might play differently. "
            "Make the two the same, and restart the worker."
        )


def _check_plugin(bot: str, module: str, version: str | None) -> None:
    versions = {each.value: each.dist and each.dist.version for each in entry_points(group=BOT_GROUP)}
    if module not in versions:
        raise ArenaError(f"it lacks the installed bot {bot}. Install version {version} of it there.")
    if versions[module] != version:
        raise ArenaError(
            f"it has version {versions[module]} of the installed bot {bot}. Install {version} there."
        )


def importable_libraries() -> set[str]:
    return {module.name for module in pkgutil.iter_modules(library_folders())} | packages_elsewhere().keys()


def check_imports(job: Job, outcome: Outcome, lacking: set[str]) -> None:
    """A crash for want of a library that the organiser has and the worker lacks is the worker's fault.

    This catches what the source does not show, such as a library that a pickled model imports.
    """
    for bot, seat in zip(job.entrants, outcome.seats, strict=True):
        for library in _NO_MODULE.findall(seat.detail):
            if library in lacking:
                raise ArenaError(f"it lacks the library {library}, which {bot.name} needs. Install it there.")
