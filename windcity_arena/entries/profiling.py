"""Finds where a Python bot's time goes, in a few games under the same isolation as its check."""

import re
import time
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from windcity_arena.base import Entrant, copy_checked, scratch_folder
from windcity_arena.entries.loading import builtin_entrant, inspection_runner
from windcity_arena.referee import Job, Terms, new_game, referee
from windcity_arena.sdk import MARK

GAMES = 6
_PATIENCE = 15  # seconds, after which no further game is started
_WRAPPER = """\
from windcity_arena import hookimpl
from windcity_arena.sdk.profiler import profiled


@hookimpl
def windcity_bots():
    return {{"profiled": profiled({kind!r}, {source!r}, {bot!r})}}
"""
_Totals = tuple[float, list[tuple[str, str, int, int, float, float]]]


@dataclass
class FunctionTime:
    name: str
    file: str | None
    """None for the arena's, Python's or a library's function. Those are listed where the bot calls them."""
    line: int | None
    calls: int = 0
    own_seconds: float = 0.0
    """Without the time of the other listed functions that it calls."""
    total_seconds: float = 0.0


@dataclass
class Profile:
    games: int
    decisions: int
    seconds: float
    """CPU time in decisions, with the profiler's overhead. Start-up is not counted."""
    functions: list[FunctionTime]
    """The largest `own_seconds` first."""


def profile_bot(entrant: Entrant, terms: Terms, seed: str) -> Profile:
    """The profiler slows a bot down, so these games are apart from a check's, and have relaxed limits."""
    profile, deadline = Profile(0, 0, 0.0, []), time.monotonic() + _PATIENCE
    functions: dict[tuple[str, str, int], FunctionTime] = {}
    with (
        scratch_folder() as scratch,
        inspection_runner(terms.isolation) as runner,
    ):
        wrapped = _wrapped(entrant, scratch)
        while profile.games < GAMES and time.monotonic() < deadline:
            size = terms.sizes[profile.games % len(terms.sizes)]
            table = (wrapped, *[builtin_entrant("greedy")] * (size - 1))
            job = Job(table, f"{seed}-profile-{profile.games}", terms.ruleset, terms.limits)
            game = new_game(job)
            with runner.seats(job, game, patient=range(size)) as seats:
                report = referee(job, seats, game).seats[0]
            seconds, rows = _last_totals(report.printed)
            profile.games += 1
            profile.decisions += report.usage.decisions
            profile.seconds += seconds
            for name, file, line, calls, own, total in rows:
                function = functions.setdefault((name, file, line), _function(entrant, name, file, line))
                function.calls += calls
                function.own_seconds += own
                function.total_seconds += total
    profile.functions = sorted(functions.values(), key=lambda function: -function.own_seconds)
    return profile


def _wrapped(entrant: Entrant, folder: Path) -> Entrant:
    """An entry that holds a copy of the bot, since a confined seat can read only its own files."""
    source = entrant.source
    if entrant.has_files:
        source = str(folder / "copy" / Path(entrant.source).name)
        copy_checked(Path(entrant.source), Path(source), entrant.sha256)
    text = _WRAPPER.format(kind=entrant.kind, source=source, bot=entrant.bot)
    (folder / "bot.py").write_text(text, encoding="utf-8")
    return replace(entrant, kind="folder", source=str(folder), bot="profiled")


def _last_totals(printed: str) -> _Totals:
    for line in reversed(printed.split("\n")):
        if line.startswith(MARK):
            try:
                totals: _Totals = msgspec.json.decode(line[len(MARK) :], type=_Totals)
                return totals
            except msgspec.DecodeError:
                continue
    return 0.0, []


def _function(entrant: Entrant, name: str, file: str, line: int) -> FunctionTime:
    if not line:
        return FunctionTime(_plain(name), None, None)
    return FunctionTime(name.replace(".<locals>", ""), entrant.source + file, line)


def _plain(name: str) -> str:
    """`max` and `list.sort`, for cProfile's `<built-in method builtins.max>` and `<method 'sort' of ...>`."""
    name = re.sub(r"<built-in method (?:builtins\.)?(.*)>", r"\1", name)
    return re.sub(r"<method '(\w+)' of '(?:.*\.)?(\w+)' objects>", r"\2.\1", name)
