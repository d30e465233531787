"""What the site costs as a tournament grows: time, memory and files.

The tournaments are made up, to spare the playing. Their four-seat tables are drawn at random, and their logs
are 200 games of the engine's quick player, each used again under other names and kept in memory.
"""

import random
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

import msgspec
import psutil

from windcity_arena import Game, run_tournament
from windcity_arena.base import GameRecord, Slot
from windcity_arena.game import encode_log, recheck
from windcity_arena.report.site import sitemap
from windcity_arena.report.site.build import write_site
from windcity_arena.results import (
    GameList,
    GameStore,
    MatchGames,
    PlayedRound,
    Results,
    Tallies,
    places,
    rate,
    standings,
)

SEATS, DEALS, MB = 4, 25, 2**20


class MadeUpStore(GameStore):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder, compress=False)
        self.tables: dict[tuple[int, int], tuple[str, ...]] = {}
        self._games = [Game(SEATS, seed, "classic") for seed in range(200)]
        for seed, game in enumerate(self._games):
            game.play_out(random.Random(seed))
        self._logs = [encode_log(game, ["?"] * SEATS) for game in self._games]
        self._outcomes = [(game.result, game.turn) for game in self._games]

    def _pick(self, slot: Slot) -> tuple[int, tuple[str, ...]]:
        table = self.tables[slot.round, slot.table]
        number = hash((slot.round, slot.table, slot.deal, slot.rotation)) % len(self._games)
        return number, table[slot.rotation :] + table[: slot.rotation]

    def record(self, slot: Slot) -> GameRecord:
        number, bots = self._pick(slot)
        result, turns = self._outcomes[number]
        return GameRecord(
            slot, bots, tuple(result.scores), tuple(result.places), (None,) * SEATS, result.end, turns
        )

    def data(self, slot: Slot) -> bytes:
        number, bots = self._pick(slot)
        return self._logs[number].replace(b'"?","?","?","?"', msgspec.json.encode(bots)[1:-1])


def make_up(folder: Path, games: int, field: int) -> Results:
    seats = [{"name": name, "bot": "random"} for name in "abcd"]
    small = run_tournament(
        {
            "bots": seats,
            "table_size": SEATS,
            "deals": 1,
            "ruleset": "classic",
            "isolation": "none",
            "report": False,
        },
        folder,
        workers=1,
    )
    names, store, rng = [f"bot-{number}" for number in range(field)], MadeUpStore(folder), random.Random(1)
    tallies, tables, rounds = Tallies.of(names), [], []
    while len(tables) * SEATS * DEALS < games:
        order, played = rng.sample(names, field), PlayedRound(len(rounds) + 1, [], ())
        for number in range(1, field // SEATS + 1):
            bots = store.tables[played.number, number] = tuple(order[(number - 1) * SEATS : number * SEATS])
            tables.append(MatchGames(played.number, number, bots, DEALS))
            for index in range(SEATS * DEALS):
                tables[-1].record(
                    store.record(Slot(played.number, number, index // SEATS + 1, index % SEATS + 1))
                )
            played.matches.append(tallies.add_match(bots, tables[-1]))
        rounds.append(played)
    entrants = tuple(msgspec.structs.replace(small.manifest.entrants[0], name=name) for name in names)
    manifest = msgspec.structs.replace(small.manifest, entrants=entrants)
    ratings = rate(names, GameList(tables), manifest.methods.rating, False)
    rows = standings(places({bot: [tallies[bot].points] for bot in names}), tallies, ratings)
    results = replace(
        small, manifest=manifest, standings=rows, rounds=rounds, games=GameList(tables), ratings=ratings
    )
    results = replace(results, draws=[tuple(names)])
    vars(results)["store"] = store
    return results


def build(results: Results) -> tuple[float, int]:
    """CPU seconds, and the most that the process grew."""
    process, done = psutil.Process(), threading.Event()
    before = peak = process.memory_info().rss

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.1):
            peak = max(peak, process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    start = time.thread_time()
    write_site(results)
    done.set()
    return time.thread_time() - start, peak - before


def measure(games: int, bots: int, replays: int) -> dict:
    sitemap.MAX_REPLAYS = replays
    with tempfile.TemporaryDirectory() as scratch:
        results = make_up(Path(scratch, "results"), games, bots)
        sample, start = results.games[:300], time.thread_time()
        for game in sample:
            recheck(results.store.read(game.slot))
        refereeing = (time.thread_time() - start) / len(sample) * len(results.games)
        seconds, memory = build(results)
        sizes = [path.stat().st_size for path in (results.folder / "report").rglob("*") if path.is_file()]
    return {
        "Games": f"{len(results.games):,}",
        "Memory beyond the results": f"{memory / MB:.0f} MB",
        "Files": f"{len(sizes):,}",
        "Disk": f"{sum(sizes) / MB:.0f} MB",
        "CPU seconds": f"{seconds:.1f}",
        "As a share of refereeing every log": f"{seconds / refereeing:.2f}",
    }


def sites(size):
    for games in size.rows([10_000, 200_000]):
        with ProcessPoolExecutor(1, get_context("fork")) as fresh:  # so that no size reuses another's memory
            yield fresh.submit(measure, size(games, 200), 40 if size.factor else 8, size(500, 10)).result()
