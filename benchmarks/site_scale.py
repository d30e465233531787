"""What the site costs for a large tournament: time, memory and disk.

    python benchmarks/site_scale.py [--games 10000] [--bots 1000] [--workers 1]

The tournament is made up, to spare the playing: its four-seat tables are drawn at random, and its logs are
200 games of the engine's quick player, each used again under other names.
"""

import argparse
import gzip
import os
import random
import tempfile
import threading
from pathlib import Path

import psutil

from windcity_arena import Game
from windcity_arena.ratings.elo import METHOD, rate
from windcity_arena.records.entrant import Entrant
from windcity_arena.records.game_record import GameRecord, Slot
from windcity_arena.records.limits import Limits
from windcity_arena.referee.log_writer import encode_log
from windcity_arena.report.site.build import write_site
from windcity_arena.results.layout import log_name
from windcity_arena.results.logs import read_log
from windcity_arena.results.manifest import Manifest, Methods, Terms
from windcity_arena.results.model import PlayedRound, Results
from windcity_arena.results.recheck import recheck
from windcity_arena.results.standings import rank
from windcity_arena.results.tally import Tallies

SEATS = 4
MB = 2**20


def make_up(folder: Path, games: int, field: int) -> tuple[Results, int]:
    """The results, and the size of their logs unpacked."""
    rng = random.Random(1)
    pool = [Game(SEATS, seed) for seed in range(200)]
    for game in pool:
        game.play_out(rng)
    logs = [encode_log(game, ["?"] * SEATS) for game in pool]
    names = [f"bot-{number}" for number in range(field)]
    tallies, records, rounds, unpacked = Tallies.of(names), [], [], 0
    while len(records) < games:
        order, played = rng.sample(names, field), PlayedRound(len(rounds) + 1, [], ())
        for table in range(min(field // SEATS, -((len(records) - games) // SEATS))):
            seated = order[table * SEATS : (table + 1) * SEATS]
            for turned in range(SEATS):
                slot, pick = Slot(played.number, table + 1, 1, turned + 1), rng.randrange(len(pool))
                bots, result = tuple(seated[turned:] + seated[:turned]), pool[pick].result
                log = logs[pick].replace(b'"?","?","?","?"', ",".join(f'"{bot}"' for bot in bots).encode())
                path = folder / log_name(slot, True)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(gzip.compress(log, 1))
                unpacked += len(log)
                outcome = tuple(result.scores), tuple(result.places), (None,) * SEATS, result.end
                records.append(GameRecord(slot, bots, *outcome, pool[pick].turn))
            played.matches.append(tallies.add_match(seated, records[-SEATS:]))
        rounds.append(played)
    manifest = Manifest(
        version="0",
        commitment="0" * 64,
        seed="1",
        isolation="none",
        methods=Methods(1, 1, METHOD, 1),
        entrants=tuple(Entrant(name, "builtin", "", "random") for name in names),
        config=Terms("Scale", "random", SEATS, 1, {}, Limits(), True, pool[0].ruleset.as_dict()),
    )
    ratings = rate(names, records)
    standings = rank(tallies, lambda bot, tallies: [tallies[bot].points], ratings, False)
    return Results(folder, manifest, standings, rounds, records, ratings), unpacked


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def build(results: Results, workers: int) -> tuple[float, int]:
    """CPU seconds, and the most that this process and its children grew."""
    process, done = psutil.Process(), threading.Event()
    before = peak = process.memory_info().rss

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.25):
            try:
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children()]))
            except psutil.NoSuchProcess:
                continue

    threading.Thread(target=watch, daemon=True).start()
    start = cpu_seconds()
    write_site(results, workers=workers)
    done.set()
    return cpu_seconds() - start, peak - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for flag, default in (("--games", 10_000), ("--bots", 1000), ("--workers", 1)):
        parser.add_argument(flag, type=int, default=default)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        results, unpacked = make_up(Path(scratch), arguments.games, arguments.bots)
        sample, start = results.games[:500], cpu_seconds()
        for game in sample:
            recheck(read_log(results.log_path(game)))
        refereeing = (cpu_seconds() - start) / len(sample)
        seconds, memory = build(results, arguments.workers)
        report = results.folder / "report"
        sizes = [path.stat().st_size for path in report.rglob("*") if path.is_file()]
        each = seconds / len(results.games)
        print(f"{len(results.games):,} games of {arguments.bots:,} bots, {arguments.workers} worker(s)")
        print(f"CPU time    {each * 1000:.2f} ms a game, {each / refereeing:.2f} times refereeing its log")
        print(f"memory      {memory / MB:.0f} MB more than the results")
        print(f"site        {sum(sizes) / MB:.0f} MB, {sum(sizes) / unpacked:.2f} times the unpacked logs")
        print(f"files       {len(sizes):,}, {len(list((report / 'replays').iterdir())):,} of them replays")
        print(f"front page  {(report / 'index.html').stat().st_size / 1024:.0f} KB")


if __name__ == "__main__":
    main()
