"""What a log of four `random` bots costs in disk, in auditing and in resuming."""

import time
from contextlib import suppress
from pathlib import Path
from statistics import median

from benchmarks.measuring import (
    Ratio,
    bytes_in,
    windcity,
    write_config,
)
from windcity_arena import run_tournament
from windcity_arena.game import recheck
from windcity_arena.tournament import Spectator


class Stopper(Spectator):
    """Stops a run after some games, and notes the CPU time that it took to get there."""

    def __init__(self, games):
        self._left = games

    def started(self, *arguments):
        self._start = time.process_time()

    def game_done(self, played):
        self._left -= 1
        if not self._left:
            self.seconds = time.process_time() - self._start
            raise KeyboardInterrupt


def seconds_to_reach(config, out, games):
    with suppress(KeyboardInterrupt):
        run_tournament(config, out, workers=1, spectator=(stopper := Stopper(games)))
    return stopper.seconds


def logs(size):
    games = 4 * size(1500, 25)
    config, out, nearly_all = write_config(games, 4), Path("out"), games * 99 // 100
    seconds_to_reach(config, out, nearly_all)
    resuming = median(seconds_to_reach(config, out, nearly_all) for _ in range(size(3, 1))) / nearly_all
    results = run_tournament(config, out)
    plain = sum(len(results.store.data(game.slot)) for game in results.games) / games
    yield Ratio("Bytes of a four-seat log, packed", bytes_in(out.glob("games/*")) / games, "As a file", plain)
    yield Ratio(
        "The same with its lines of times and CSV", bytes_in(out.rglob("*")) / games, "As a file", plain
    )

    sample, start = results.games[:1000], time.process_time()
    for game in sample:
        recheck(results.store.read(game.slot))
    peer = "Refereeing it line by line", 1e6 * (time.process_time() - start) / len(sample), "µs"
    yield Ratio("Resuming at 99%, for each log", 1e6 * resuming, *peer)

    run_tournament(write_config(4, 4), "small")
    start_up = min(windcity("verify", "small").cpu for _ in range(size(3, 1)))
    whole = min(windcity("verify", out, "--workers", 1).cpu for _ in range(size(2, 1)))
    yield Ratio("`verify`, CPU time for each log", 1e6 * (whole - start_up) / games, *peer)
