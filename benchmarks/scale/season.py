"""The pause between two real batches of a season with a long past.

The past is simulated, with rivals drawn at random: that gives the most different pairs, which is the fit's
worst case. The pause runs from a batch's last game to the next batch's start. It covers packing, the fit, the
journal, the site and the matchmaking. All times are CPU seconds of the process that plays the ladder.
"""

import time
from collections import Counter
from itertools import chain
from pathlib import Path

from benchmarks.made_up.season import SimulatedSeason
from windcity_arena.base import Entrant, hash_entry
from windcity_arena.entries import EntryStore
from windcity_arena.season import Season
from windcity_arena.tournament import Spectator

BOT = "from windcity_arena.builtin.greedy import Greedy\n\n\nclass Entry(Greedy):\n    '{}'\n"


def write_season(folder, games, teams, versions, batch):
    """Each team's last version is a real bot."""
    season, batches = SimulatedSeason(0, batch=batch), games // batch
    store, total = EntryStore(folder / "entrants"), teams * versions
    entries = Counter(max(0, (number - teams) * batches // (total - teams)) for number in range(total))
    entered = 0
    for number in range(batches):
        for _ in range(entries[number]):
            team, entrant = f"team {entered % teams}", None
            if entered >= total - teams:
                (path := folder / "entry.py").write_text(BOT.format(team))
                entrant = store.add(Entrant(team, "file", str(path), "entry", sha256=hash_entry(path)))
            season.enter(team, season.random.gauss(1500 + 300 * entered / total, 200), entrant=entrant)
            entered += 1
        tables = season.uniform_tables()
        # Fitting after each of 5,000 batches would take an hour. These figures give the journal its size.
        made_up = ((player, round(season.true[player])) for player in set(chain(*tables)) - {0})
        season.play(tables, figures=tuple((player, at, at - 40, at + 40) for player, at in made_up))
    (folder / "journal.jsonl").write_bytes(b"".join(season.lines))
    (folder / "season.secret").write_text(season.secret)


class Stopwatch(Spectator):
    def __init__(self):
        self.last_game, self.pauses = None, []

    def started(self, *_):
        if self.last_game:
            self.pauses.append(time.process_time() - self.last_game)

    def game_done(self, played):
        self.last_game = time.process_time()


def pauses(size):
    for games in size.rows([100_000, 1_000_000]):
        games, folder = size(games, 400), Path(f"season-{games}").absolute()
        folder.mkdir()
        write_season(folder, games, teams=size(200, 3), versions=size(25, 2), batch=200 if size.factor else 8)
        season, stopwatch, start = Season(folder), Stopwatch(), time.process_time()
        season.state()
        opening = time.process_time() - start
        season.play(3, workers=1, spectator=stopwatch)
        first, later = stopwatch.pauses
        yield {
            "Games so far": f"{games:,}",
            "Journal": f"{(folder / 'journal.jsonl').stat().st_size / 2**20:.0f} MB",
            "Opening the season": f"{opening:.1f} s",
            "First pause of a process": f"{first:.1f} s",
            "Later pauses": f"{later:.1f} s",
        }
