"""A season with made-up games. Its state, matchmaking and ratings are the real ones."""

import math
import random
from collections import Counter
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from itertools import chain

from windcity_arena.base import Entrant, Limits
from windcity_arena.entries import builtin_entrant
from windcity_arena.game import load_ruleset
from windcity_arena.results import StoredEntrant, StoredLimits
from windcity_arena.season import State, events, matchmaking, seeds
from windcity_arena.season.chain import LineEnd, chained
from windcity_arena.season.methods import NEWEST
from windcity_arena.season.rating import Rater

ELO_PER_LOGIT = 400 / math.log(10)
HOUSE = {"greedy": 1500, "search": 1750}


class SimulatedSeason:
    """A seat's performance is its true rating plus Gumbel noise, so each duel follows the Elo curve.

    With the chance `deal_luck`, a player has the same noise in all games of a deal: the deck suits it.
    """

    def __init__(self, seed, table_size=2, batch=200, deal_luck=0.1, matchmaking=NEWEST.matchmaking):
        self.random = random.Random(seed)
        self.secret = "the secret of a simulation"
        self.time = datetime(2027, 1, 1, tzinfo=UTC)
        self.deal_luck = deal_luck
        self.true = list(HOUSE.values())
        self.milliseconds = [10] * len(HOUSE)
        self.rater = Rater([NEWEST.rating])
        settings = events.Settings(
            name="A simulated season",
            table_size=table_size,
            house=tuple(StoredEntrant.of(builtin_entrant(name)) for name in HOUSE),
            batch=batch,
            entries_a_day=None,
            closes=None,
            final={},
            limits=StoredLimits.of(Limits()),
            isolation="auto",
            store="packed",
            ruleset=load_ruleset().as_dict(),
            typed={},
        )
        opened = events.Opened(
            time=self.time,
            **NEWEST._replace(matchmaking=matchmaking)._asdict(),
            seeds=seeds.batch_seed(self.secret, 0),
            final_secret=seeds.preceding(seeds.final_secret(self.secret)),
            settings=settings,
        )
        line, position = chained(opened, LineEnd())
        self.lines = [line]
        self.state = State(opened, position)

    def record(self, event):
        line, position = chained(event, self.state.position)
        self.lines.append(line)
        self.state.apply(event, position)

    def enter(self, team, rating, milliseconds=10, entrant=None):
        """Gives the new version's number as a player."""
        digest = sha256(str(len(self.true)).encode()).hexdigest()
        entrant = StoredEntrant.of(entrant or Entrant(team, "file", "entry.py", "bot", sha256=digest))
        self.true.append(rating)
        self.milliseconds.append(milliseconds)
        self.record(
            events.Entered(
                time=self.time, entrant=entrant, received=self.time, receipt=None, milliseconds=milliseconds
            )
        )
        return len(self.true) - 1

    def uniform_tables(self):
        size, field = self.state.table_size(), [version.player for version in self.state.field()]
        return tuple(tuple(self.random.sample(field, size)) for _ in range(self.state.settings.batch // size))

    def play(self, tables=None, figures=None):
        """One batch. Any `figures` stand in for the fit's. Gives how many tables each player had."""
        tables = tables or matchmaking.pair(self.state)
        number, self.time = self.state.batches + 1, self.time + timedelta(minutes=12)
        self.record(events.BatchStarted(time=self.time, number=number, tables=tables))
        places, seats = tuple(map(self.deal, tables)), Counter(chain(*tables))
        self.rater.add_batch(number, tables, places)
        self.record(
            events.BatchFinished(
                time=self.time,
                number=number,
                seed=seeds.batch_seed(self.secret, number),
                commitment="0" * 64,
                logs="0" * 64,
                places=places,
                milliseconds=tuple((player, self.milliseconds[player]) for player in seats),
                figures=self.rater.new_figures(self.state, ()) if figures is None else figures,
            )
        )
        return seats

    def settle(self):
        """Plays until the ladder is settled. Gives how many games that took."""
        before = self.state.games
        while not matchmaking.is_settled(self.state):
            self.play()
        return self.state.games - before

    def deal(self, table):
        suited = [self.noise() for _ in table] if self.random.random() < self.deal_luck else None
        words = []
        for _ in table:
            noise = suited or [self.noise() for _ in table]
            shown = [self.true[player] + luck for player, luck in zip(table, noise, strict=True)]
            words.append("".join(str(1 + sum(other > own for other in shown)) for own in shown))
        return " ".join(words)

    def noise(self):
        return -ELO_PER_LOGIT * math.log(self.random.expovariate(1))
