"""What a check found that is no fault, but may well become one."""

from collections.abc import Iterator
from typing import NamedTuple

from windcity_arena.base import MB
from windcity_arena.entries.checking import PATIENCE, Report
from windcity_arena.entries.source_hints import hidden_files_named
from windcity_arena.game import KINDS

_TIGHT = 0.7  # of a limit: a tournament has many more games than a check, perhaps on a slower machine
_NOTICEABLE_IDLE = 1.0  # seconds in a game


class Use(NamedTuple):
    """The most that one game used of a limit: seconds, or MB for `memory`."""

    name: str
    used: float
    limit: float

    def __str__(self) -> str:
        return f"{self.name} {self._amount(self.used)} of {self._amount(self.limit)}"

    def _amount(self, value: float) -> str:
        if self.name == "memory":
            return f"{value:.0f} MB"
        return f"{value:.3g} s" if value >= 1 else f"{value * 1000:.{1 if 0 < value < 0.01 else 0}f} ms"


def uses(report: Report) -> list[Use]:
    peak, limits = report.peak, report.limits
    times = [
        Use("move", peak.slowest, limits.move),
        Use("bank", peak.bank_used, limits.bank),
        Use("startup", peak.startup, limits.startup),
    ]
    if limits.game_idle is not None:
        times.append(Use("game_idle", peak.idle, limits.game_idle))
    return [*times, Use("memory", peak.memory / MB, limits.memory / MB)] if peak.memory else times


def warnings(report: Report) -> Iterator[str]:
    for method, kind in report.misspelt.items():
        yield f"The method `{method}` is never called. Did you mean `{kind}`?"
    for name in hidden_files_named(report.entrant):
        yield f"It names `{name}`, but a tournament leaves hidden files out. Rename that."
    if report.repeatable is False:
        yield (
            f"It plays differently in two runs of one seed: {report.difference}. Its games cannot be "
            "reproduced. Draw only from the seed that it is given (`self.rng`), and do not read the clock "
            "or walk a set of objects."
        )
    if report.isolation == "none" and not report.entrant.command:
        yield "Without isolation no limit is enforced. Check again without `--isolation none`."
    missing = ("ModuleNotFoundError", "FileNotFoundError", "PermissionError")
    tracebacks = [fault.detail for fault in report.faults if fault.reason == "crash"]
    if report.entrant.kind == "file" and any(name in text for text in tracebacks for name in missing):
        yield "A one-file bot sees no file beside it. For modules or data, make it a folder's bot.py."
    if report.faults:
        return
    if report.peak.idle > _NOTICEABLE_IDLE:
        yield (
            f"It slept or waited for {report.peak.idle:.1f} s in one game. That holds up its whole table, "
            "and a tournament may limit it with `game_idle`."
        )
    for use in uses(report):
        # Going over `move` is no fault while there is a bank to pay for it.
        if use.used > _TIGHT * use.limit and (use.name != "move" or report.limits.bank < use.limit):
            yield f"It has little headroom: {use}."
    if unmet := [kind for kind in KINDS if not report.decisions[kind]]:
        yield f"No game led to {', '.join(f'`{kind}`' for kind in unmet)}, so that is not checked."
    if report.hurried:
        yield f"The check took over {PATIENCE} s, so it played fewer games than usual."
