"""`run --dry-run`: counts a tournament's games, and estimates its time and disk from a small sample."""

import time
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

from windcity_arena.base import entry_files, scratch_folder
from windcity_arena.entries import builtin_entrant
from windcity_arena.execution import default_workers, local_executor
from windcity_arena.game import gzipped
from windcity_arena.report.reporters import write_tables
from windcity_arena.report.site.build import write_site
from windcity_arena.report.site.sitemap import MAX_REPLAYS
from windcity_arena.results import OUTPUT, OUTPUT_PER_BOT, PRINTED_PER_BOT, REPORT, Results, encode_pack
from windcity_arena.tournament import (
    RunPlan,
    Sample,
    Spectator,
    count_games,
    expected_seats,
    fresh_secret,
    make_plan,
    mean_by_bot,
    refuse_exposure,
    run,
    take_sample,
)

_MODEL_GAMES = 24


@dataclass(frozen=True)
class Forecast:
    games: int
    seconds: float
    bytes: int
    workers: int
    sampled: int
    """How many games were played for it."""


def estimate(plan: RunPlan, folder: Path, workers: int, site: bool, preparation: float) -> Forecast:
    """`preparation` is the seconds that making the plan took, which a run spends too."""
    refuse_exposure(plan, folder)
    games, bots = count_games(plan.draft), plan.draft.bots
    sample = take_sample(plan, workers)
    seats = expected_seats(plan, mean_by_bot(sample.points, bots))
    seconds, output = mean_by_bot(sample.seconds, bots), mean_by_bot(sample.output, bots)
    work = games * sample.overhead + sum(seats[bot] * seconds[bot] for bot in seats)
    printed = sum(min(seats[bot] * output[bot], (PRINTED_PER_BOT + OUTPUT_PER_BOT) / 2) for bot in seats)
    sources = {Path(entrant.source) for entrant in plan.entrants if entrant.has_files}
    copies = sum(file.stat().st_size for source in sources for file in entry_files(source).values())
    rest_seconds, rest_bytes = _rest(plan, sample, games, site, min(workers, default_workers()))
    return Forecast(
        games=games,
        seconds=round(preparation + sample.start_up + work / min(workers, games) + rest_seconds, 1),
        bytes=round(games * _log_bytes(plan, sample) + printed + copies + rest_bytes),
        workers=workers,
        sampled=len(sample.logs),
    )


def _log_bytes(plan: RunPlan, sample: Sample) -> float:
    if plan.draft.config.store == "packed":
        return sum(map(len, encode_pack(sample.logs))) / len(sample.logs)
    return fmean(len(gzipped(log) if plan.draft.config.compress else log) for log in sample.logs)


def _rest(plan: RunPlan, sample: Sample, games: int, site: bool, cores: int) -> tuple[float, float]:
    """The seconds and bytes of the tables, the times and the site, scaled up from a model tournament."""
    size = plan.draft.stages[0].table_size
    stand_ins = [replace(builtin_entrant("random"), name=f"stand-in {seat}") for seat in range(size)]
    stage = replace(plan.config.stages[0], references=[])
    config = replace(
        plan.config,
        stages=[stage],
        deals=_MODEL_GAMES // size,
        isolation="none",
        secret=None,
        beacon=None,
        same_deals=False,
        warnings=[],
    )
    table = [entrant.name for entrant in stand_ins]
    model = make_plan(config, fresh_secret(), lambda _: None, entrants=stand_ins, tables=[table])
    with scratch_folder() as home:
        results = run(model, home, local_executor("none", 1), write_tables, Spectator())
        played = len(results.games)
        size_now = _size(results.folder / OUTPUT) + _size(results.folder / "games.csv")
        seconds, total = 0.0, len(plan.draft.encode()) + size_now * games / played
        if site:
            first, second = _timed_site(results), _timed_site(results)  # the first compiles the templates
            length = fmean(map(len, sample.logs)) / fmean(
                len(results.store.data(g.slot)) for g in results.games
            )
            replays = min(games, MAX_REPLAYS) / played
            report = results.folder / REPORT
            seconds = first + second * max(replays * length - 1, 0) / (cores if games > 1000 else 1)
            total += _size(report) + _size(report / "replays") * (replays * length - 1)
            total += _size(report / "games") * max(replays - 1, 0) + _size(report / "bots") * (
                len(plan.entrants) / size - 1
            )
    return seconds, total


def _timed_site(results: Results) -> float:
    start = time.monotonic()
    write_site(results)
    return time.monotonic() - start


def _size(path: Path) -> int:
    return sum(file.stat().st_size for file in [path, *path.rglob("*")] if file.is_file())
