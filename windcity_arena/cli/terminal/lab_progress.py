"""Shows how a comparison or a tuning is going: a bar in a terminal, else a line now and then."""

import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Self

from rich.progress import BarColumn, Progress, TextColumn

from windcity_arena.base import count, printable
from windcity_arena.cli.terminal.output import console, say, warn
from windcity_arena.lab import Estimate, Listener, RunningComparison
from windcity_arena.results import Manifest

_LINE_EVERY = 100  # outside a terminal, a sequential test prints a line after this many deals
_SECONDS_BETWEEN_LINES = 10
_SECONDS_BETWEEN_BARS = 0.25


def measured(estimate: Estimate, confidence: float) -> str:
    interval = f"{confidence:.0%} interval {estimate.low:+.3f} to {estimate.high:+.3f}"
    return f"{estimate.value:+.3f} points a game ({interval})"


class LabProgress(Listener):
    def __init__(self) -> None:
        self._live = sys.stderr.isatty()
        columns = (
            TextColumn("{task.fields[stage]}"),
            BarColumn(20),
            TextColumn("{task.description}", markup=False),
        )
        self._bar = Progress(*columns, console=console(stderr=True), transient=True, disable=not self._live)
        self._task = self._bar.add_task("", total=1, stage="Starting")
        self._shown = time.monotonic()
        self._stored = self._to_store = 0

    def __enter__(self) -> Self:
        if self._live:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._bar.stop()

    def _show(self, stage: str, share: float, text: Callable[[], str]) -> None:
        if time.monotonic() - self._shown > (_SECONDS_BETWEEN_BARS if self._live else _SECONDS_BETWEEN_LINES):
            if self._live:
                self._bar.update(self._task, completed=share, description=printable(text()), stage=stage)
            else:
                say(f"{stage}: {text()}", err=True)
            self._shown = time.monotonic()

    def warn(self, message: str) -> None:
        warn(message)

    def compared(self, running: RunningComparison) -> None:
        def so_far() -> str:
            return f"{count(running.games, 'game')}: {measured(running.estimate(), running.confidence)}"

        if self._live or not running.method.sequential:
            self._show("Evidence" if running.method.sequential else "Measuring", running.progress, so_far)
        elif running.deals % _LINE_EVERY == 0:
            say(so_far(), err=True)

    def searched(self, share: float, games: int, choice: Mapping[str, float]) -> None:
        options = ", ".join(f"{name}={value:g}" for name, value in choice.items())
        self._show("Searching", share, lambda: f"{count(games, 'game')}: {options}")

    def resumed(self, folder: Path, games: int) -> None:
        say(f"Resuming {folder} after {count(games, 'game')}.", err=True)

    def started(self, folder: Path, manifest: Manifest, games: int, resumed: bool) -> None:
        self._to_store = games
        if resumed:
            say(f"Resuming {folder}.", err=True)

    def game_done(self, played: bool) -> None:
        self._stored += 1
        self._show(
            "Playing", self._stored / self._to_store, lambda: f"{self._stored:,} of {self._to_store:,}"
        )
