"""Writes `report/`, the static site of a results folder."""

import os
import shutil
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path

from windcity_arena.report.site.careers import read_careers
from windcity_arena.report.site.pages import Pages
from windcity_arena.report.site.replays import Order
from windcity_arena.report.site.sitemap import Sitemap
from windcity_arena.report.site.workers import read_batches
from windcity_arena.report.style import Style
from windcity_arena.report.templating import assets
from windcity_arena.results.layout import REPORT, inside, output_name
from windcity_arena.results.model import Results

_BATCH = 32


def write_site(results: Results, *, bot_output: bool = False, workers: int = 1) -> Path:
    """Replaces the folder's `report/` and returns its front page. The old stays until the new is whole."""
    target = results.folder / REPORT
    new, old = results.folder / f".{REPORT}.new", results.folder / f".{REPORT}.old"
    _remove(new)
    _remove(old)
    try:
        new.mkdir()
        _fill(new, results, bot_output, workers)
        if os.path.lexists(target):
            target.rename(old)
        new.rename(target)
    finally:
        _remove(new)
    _remove(old)
    return target / "index.html"


def _remove(path: Path) -> None:
    """Removes links themselves, never what they lead to."""
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
    else:
        shutil.rmtree(path)


def _fill(folder: Path, results: Results, bot_output: bool, workers: int) -> None:
    careers = read_careers(results)
    site = Sitemap(results, careers)
    (folder / "assets").mkdir()
    for name, data in assets().items():
        (folder / "assets" / name).write_bytes(data)
    (folder / "replays").mkdir()
    styles: dict[str, Style] = defaultdict(Style)
    orders = _orders(results, site, bot_output)
    batches = iter(lambda: list(islice(orders, _BATCH)), [])
    with closing(read_batches(batches, len(results.games), workers)) as done:
        for batch in done:
            for game, data in batch.replays:
                (folder / "replays" / f"{game}.js").write_bytes(data)
            for bot, style in batch.styles.items():
                styles[bot].add(style)
    for address, page in Pages(results, careers, site).write(styles):
        (folder / address).parent.mkdir(exist_ok=True)
        (folder / address).write_bytes(page.encode())


def _orders(results: Results, site: Sitemap, bot_output: bool) -> Iterator[Order]:
    for index, game in enumerate(results.games):
        slot, log = game.slot, str(results.log_path(game))
        if slot not in site.replayed:
            yield Order(log, None, [])
            continue
        extras = {
            "id": slot.id,
            "title": f"Round {slot.round}, table {slot.table}, deal {slot.deal}, game {slot.rotation}",
            "pages": [site.bots[bot] for bot in game.bots],
            "listing": site.listing(index),
        }
        if not results.finished:
            extras["seed"] = ""  # a guess at the tournament's seed could be checked against it
        seats = range(len(game.bots) if bot_output else 0)
        yield Order(log, extras, [str(inside(results.folder, output_name(slot, seat))) for seat in seats])
