"""The site's pages: what goes on each, and how much of it."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from windcity_arena.records.game_record import GameRecord
from windcity_arena.report.site.careers import Career
from windcity_arena.report.site.race import read_race
from windcity_arena.report.site.seats import seat_advantage
from windcity_arena.report.site.sitemap import Sitemap, pages
from windcity_arena.report.style import TITLES, Style
from windcity_arena.report.templating import render
from windcity_arena.report.words import END_WORDS, FAULT_WORDS
from windcity_arena.results.layout import log_name
from windcity_arena.results.model import Results

# What the front page shows at most, so that its size does not grow with the tournament's.
FRONT_BOTS = 50
FRONT_GRID = 16
FRONT_ROUNDS = 20
FRONT_TABLES = 12
FRONT_FORFEITS = 20
BOT_RIVALS = 100
BOT_MATCHES = 24


@dataclass(frozen=True)
class Axis:
    """The scale on which ratings are drawn."""

    low: float
    high: float

    def at(self, rating: float) -> str:
        return f"{100 * (rating - self.low) / (self.high - self.low):.1f}%"

    def ticks(self) -> list[int]:
        span = self.high - self.low
        step = next((step for step in (10, 25, 50, 100, 200, 500, 1000) if span <= 7 * step), 5000)
        ticks = range(int(self.low // step) * step, int(self.high) + 1, step)
        return [tick for tick in ticks if self.low + span / 20 <= tick <= self.high - span / 20]


class Pages:
    def __init__(self, results: Results, careers: dict[str, Career], site: Sitemap) -> None:
        self._results = results
        self._careers = careers
        self._site = site

    def write(self, styles: dict[str, Style]) -> Iterator[tuple[str, str]]:
        """Each page with its address, one at a time."""
        yield self._front()
        yield self._page("replay.html", "replay.html")
        yield from self._leaderboard()
        yield from self._tables()
        yield from self._games()
        yield from self._bots(styles)

    def _page(self, address: str, template: str, **values: Any) -> tuple[str, str]:
        root = "../" * address.count("/")
        return address, render(template, site=self._site, root=root, policy="", **values)

    def _front(self) -> tuple[str, str]:
        results, careers = self._results, self._careers
        grid = list(careers)[:FRONT_GRID]
        forfeiters = [career for career in careers.values() if career.faults]
        return self._page(
            "index.html",
            "index.html",
            results=results,
            manifest=results.manifest,
            rows=results.standings[:FRONT_BOTS],
            axis=self._axis(slice(FRONT_BOTS)),
            poster=self._poster(),
            grid={bot: careers[bot].duels() for bot in grid},
            race=read_race(results),
            rounds=results.rounds[-FRONT_ROUNDS:],
            most_tables=FRONT_TABLES,
            sizes=seat_advantage(results.games),
            forfeiters=sorted(forfeiters, key=lambda career: -career.faults.total())[:FRONT_FORFEITS],
            forfeiter_count=len(forfeiters),
            fault_words=FAULT_WORDS,
            command=f"windcity verify . --commitment {shlex.quote(results.manifest.commitment)}",
        )

    def _poster(self) -> GameRecord | None:
        """The leader's best game."""
        return next((career.best[0] for career in self._careers.values() if career.best), None)

    def _axis(self, part: slice) -> Axis:
        rows = self._results.standings[part]
        low, high = min(row["rating_low"] for row in rows), max(row["rating_high"] for row in rows)
        return Axis(low - 5, high + 5)

    def _leaderboard(self) -> Iterator[tuple[str, str]]:
        standings, axis = self._results.standings, self._axis(slice(None))
        if len(standings) > FRONT_BOTS:
            for pager, part in pages("leaderboard", len(standings)):
                values = {"pager": pager, "rows": standings[part], "axis": axis}
                yield self._page(pager.address(pager.number), "leaderboard.html", **values)

    def _tables(self) -> Iterator[tuple[str, str]]:
        matches = self._site.matches
        byes = {played.number: played.byes for played in self._results.rounds}
        for pager, part in pages("tables", len(matches)):
            rounds = [(number, list(group)) for number, group in groupby(matches[part], lambda m: m.round)]
            yield self._page(
                pager.address(pager.number), "tables.html", pager=pager, rounds=rounds, byes=byes
            )

    def _games(self) -> Iterator[tuple[str, str]]:
        games, compress = self._results.games, self._results.manifest.config.compress
        for pager, part in pages("games", len(games)):
            tables = groupby(games[part], lambda game: (game.slot.round, game.slot.table))
            yield self._page(
                pager.address(pager.number),
                "games.html",
                pager=pager,
                tables=[list(group) for _, group in tables],
                total=len(games),
                end_words=END_WORDS,
                log_name=lambda game: log_name(game.slot, compress),
            )

    def _bots(self, styles: dict[str, Style]) -> Iterator[tuple[str, str]]:
        results, field = self._results, Style()
        for style in styles.values():
            field.add(style)
        times = results.times()
        ranks = {bot: index for index, bot in enumerate(self._careers)}
        entrants = {entrant.name: entrant for entrant in results.manifest.entrants}
        for row in results.standings:
            bot = row["bot"]
            career = self._careers[bot]
            duels = career.duels()
            yield self._page(
                self._site.bots[bot],
                "bot.html",
                row=row,
                field_size=len(ranks),
                entrant=entrants[bot],
                career=career,
                rivals=[(rival, duels[rival]) for rival in sorted(duels, key=ranks.__getitem__)[:BOT_RIVALS]],
                rival_count=len(duels),
                matches=career.matches[-BOT_MATCHES:],
                style=styles.get(bot),
                field=field,
                titles=TITLES,
                times=times.get(bot),
                limits=results.manifest.config.limits,
            )
