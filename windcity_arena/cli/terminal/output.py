"""Printing. All text goes through here, so that nothing a user typed is read as markup or a control code."""

import json
import os
import re
import shlex
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click
from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

from windcity_arena.base import printable

_SECONDS_BETWEEN_LINES = 10


def console(stderr: bool = False) -> Console:
    """In a pipe or a file nothing is wrapped or cut."""
    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else 1000
    return Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


def say(text: str = "", err: bool = False, **style: Any) -> None:
    click.secho(printable(text, keep="\n\t"), file=sys.stderr if err else sys.stdout, **style)


def warn(message: str) -> None:
    say(f"Warning: {message}", err=True, fg="yellow")


def say_terms(ruleset: str, table_size: int) -> None:
    """A result holds only for one ruleset and one size of table, so every result names them."""
    say(f"Played under the ruleset {ruleset}, at a table of {table_size} seats.")


def say_json(value: object) -> None:
    click.echo(json.dumps(value, indent=1))


def shell(word: str | os.PathLike[str]) -> str:
    """A path or other word as it must be typed in a command that we suggest."""
    text = os.fspath(word)
    return quote_word(f"./{text}" if text.startswith("-") else text)


def quote_word(text: str) -> str:
    """`text` as one argument for this system's shell: cmd.exe on Windows, and sh elsewhere."""
    return quote_for_cmd(text) if sys.platform == "win32" else shlex.quote(text)


def quote_for_cmd(text: str) -> str:
    """cmd.exe keeps single quotes, and expands `%NAME%` even within double ones."""
    if re.fullmatch(r"[\w+:./\\-]+", text):
        return text
    # A backslash is special only before a quote. A doubled quote leaves cmd.exe inside the quoted part.
    parts = [re.sub(r'(\\+)(?="|\Z)', r"\1\1", part).replace('"', '""') for part in text.split("%")]
    return "^%".join(part and f'"{part}"' for part in parts) or '""'


def show_table(titles: Sequence[str], rows: Iterable[Sequence[str | Text]], left: Iterable[str] = ()) -> None:
    """Columns are aligned right, but for those whose titles are in `left`."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    texts = set(left)
    for title in titles:
        is_text = title in texts
        table.add_column(title, justify="left" if is_text else "right", overflow="fold", no_wrap=not is_text)
    for row in rows:
        table.add_row(*(Text(printable(cell)) if isinstance(cell, str) else cell for cell in row))
    console().print(table)


@contextmanager
def progress(what: str) -> Iterator[Callable[[int, int], None]]:
    """Gives `update(done, total)`: a bar in a terminal, else a line now and then, with the time left."""
    columns = TextColumn(what), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), TextColumn("left")
    live = sys.stderr.isatty()
    bar = Progress(*columns, console=console(stderr=True), transient=True, refresh_per_second=4)
    task = bar.add_task(what, total=None)
    last = time.monotonic()

    def update(done: int, total: int) -> None:
        nonlocal last
        bar.update(task, completed=done, total=total)
        if not live and time.monotonic() - last > _SECONDS_BETWEEN_LINES:
            last, left = time.monotonic(), bar.tasks[0].time_remaining
            minutes, seconds = divmod(round(left or 0), 60)
            estimate = f", about {f'{minutes} min ' if minutes else ''}{seconds} s left" if left else ""
            say(f"{what}: {done:,} of {total:,}{estimate}", err=True)

    if live:
        bar.start()
    try:
        yield update
    finally:
        if live:
            bar.stop()
