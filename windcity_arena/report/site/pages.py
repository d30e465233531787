"""The front page, the long lists and the downloads: what goes on each, and how much of it."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import Any

from windcity_arena.game import END_WORDS, FAULT_WORDS, tie_break_words
from windcity_arena.report.addresses import paginate
from windcity_arena.report.axis import Axis
from windcity_arena.report.labels import bot_labels, option_words
from windcity_arena.report.progress import read_phases
from windcity_arena.report.site import sitemap
from windcity_arena.report.site.careers import Career, HeadToHead
from windcity_arena.report.site.race import read_race
from windcity_arena.report.site.record import builder
from windcity_arena.report.site.seats import seat_advantage
from windcity_arena.report.site.show import read_slides
from windcity_arena.report.site.sitemap import Sitemap
from windcity_arena.report.templating import render, rule_figures
from windcity_arena.results import LEADERBOARD_JSON, MANIFEST, MARKS, Mark, Results, Standing, render_tables
from windcity_arena.tournament import competitors_of, format_of

Page = tuple[str, bytes]

# What the front page shows at most, so that its size does not grow with the tournament's.
FRONT_BOTS = 50
FRONT_GRID = 16
FRONT_ROUNDS = 20
FRONT_TABLES = 12
FRONT_FORFEITS = 20
_GAMES_CSV = "games.csv"


class Pages:
    def __init__(
        self, results: Results, site: Sitemap, careers: dict[str, Career], duels: HeadToHead
    ) -> None:
        self.results = results
        self.site = site
        self.careers = careers
        self.duels = duels
        self.marks: dict[str, list[Mark]] = {}
        for mark in results.marks:
            self.marks.setdefault(mark["bot"], []).append(mark)
        self._shared = {
            "site": site,
            "results": results,
            "builder": builder(),
            "struck": results.struck,
            "labels": bot_labels(results),
            "options": {each.name: option_words(each.options) for each in results.manifest.entrants},
            "marks": self.marks,
            "tie_break_words": tie_break_words,
            "played_rounds": {played.number: played for played in results.rounds},
            "has_byes": any(played.byes for played in results.rounds),
            "has_walkovers": [format_of(terms).walkovers for terms in results.manifest.stages],
            "explained": _explained(results),
            "walked_over": _walked_over(results),
        }

    def page(self, address: str, template: str, **values: Any) -> Page:
        return address, render(template, root="../" * address.count("/"), **self._shared, **values).encode()

    def files(self, contenders: Sequence[str], downloads: Mapping[str, str]) -> Iterator[Page]:
        yield self._front(contenders, downloads)
        yield self.page("replay.html", "replay.html", packs=self.site.packs)
        yield self.page("rules.html", "rules.html", figures=rule_figures(self.results.manifest.ruleset()))
        if self.site.has_show:
            bots = len(competitors_of(self.results.manifest))
            yield self.page("show.html", "show.html", slides=read_slides(self.results), bot_count=bots)
        yield from self._leaderboard()
        yield from self._tables()
        yield from self._games()

    def _front(self, contenders: Sequence[str], downloads: Mapping[str, str]) -> Page:
        results, manifest = self.results, self.results.manifest
        rows = results.standings[:FRONT_BOTS]
        grid = [] if results.marks else [row["bot"] for row in rows[:FRONT_GRID]]
        forfeiters = [career for career in self.careers.values() if career.faults]
        return self.page(
            "index.html",
            "index.html",
            rows=rows,
            axis=_axis(rows),
            contenders=contenders,
            poster=self.site.poster,
            phases=read_phases(results),
            grid={bot: self.duels.of(bot, grid) for bot in grid},
            race=read_race(results),
            rounds=results.rounds[-FRONT_ROUNDS:],
            most_tables=FRONT_TABLES,
            sizes=seat_advantage(results.games, manifest.config.same_deals or bool(results.marks)),
            forfeiters=sorted(forfeiters, key=lambda career: -career.faults.total())[:FRONT_FORFEITS],
            forfeiter_count=len(forfeiters),
            fault_words=FAULT_WORDS,
            option_words=option_words,
            downloads=downloads,
            command=f"windcity verify . --commitment {shlex.quote(manifest.commitment)}",
        )

    def _leaderboard(self) -> Iterator[Page]:
        standings = self.results.standings
        if len(standings) > FRONT_BOTS:
            for pager, part in paginate("leaderboard", len(standings)):
                values = {"pager": pager, "rows": standings[part], "axis": _axis(standings)}
                yield self.page(pager.address(pager.number), "leaderboard.html", **values)

    def _tables(self) -> Iterator[Page]:
        matches = self.site.matches
        for pager, part in paginate("tables", len(matches)):
            rounds = [(number, list(group)) for number, group in groupby(matches[part], lambda m: m.round)]
            yield self.page(pager.address(pager.number), "tables.html", pager=pager, rounds=rounds)

    def _games(self) -> Iterator[Page]:
        games = self.site.games
        for pager, part in paginate("games", len(games)):
            tables = [list(group) for _, group in groupby(games[part], lambda game: game.slot.unit[:2])]
            yield self.page(
                pager.address(pager.number), "games.html", pager=pager, tables=tables, end_words=END_WORDS
            )


def _explained(results: Results) -> set[str]:
    """The bots whose rank the leaderboard's columns do not explain, so that their rows need more figures."""
    ranking, rows = results.ranking, results.standings
    if results.stages or format_of(results.manifest.stages[0]).is_bracket:
        return {row["bot"] for row in rows}

    def columns(row: Standing) -> tuple[str, ...]:
        first = ranking.figures.get(row["bot"]) or f"{row['points']:.3f}"
        return first, f"{row.get('buchholz', 0):.2f}"

    # The mean score has a column too, but on a narrow screen it is out of sight.
    pairs = (pair for pair in pairwise(rows) if pair[0]["rank"] != pair[1]["rank"])
    return {row["bot"] for pair in pairs if columns(pair[0]) == columns(pair[1]) for row in pair}


def _walked_over(results: Results) -> set[str]:
    """The bots whose last match was in a bracket, and against disqualified bots alone."""
    struck = results.struck
    last: dict[str, bool] = {}
    for played in results.rounds if struck else ():
        is_bracket = format_of(results.manifest.stages[played.stage]).is_bracket
        for match in played.matches:
            left = [bot for bot in match.bots if bot not in struck]
            last |= dict.fromkeys(left, is_bracket and len(left) == 1)
    return {bot for bot, is_walkover in last.items() if is_walkover}


def _axis(rows: Sequence[Standing]) -> Axis:
    ends = [end for row in rows for end in (row["rating_low"], row["rating_high"])] or [1500]
    return Axis(min(ends) - 5, max(ends) + 5)


class Downloads:
    """The results' own files, copied into the site so that its links hold wherever it is published.

    An unfinished run has none. A very large `games.csv` is not copied, but linked to in the folder above.
    """

    def __init__(self, results: Results) -> None:
        self._results = results
        names = [MANIFEST, LEADERBOARD_JSON, _GAMES_CSV, *([MARKS] if results.marks else [])]
        self._names = names if results.finished else []

    def links(self) -> dict[str, str]:
        return {name: f"data/{name}" if self._is_copied(name) else f"../{name}" for name in self._names}

    def files(self) -> Iterator[tuple[str, bytes]]:
        if self._names:
            contents = render_tables(self._results) | {MANIFEST: [self._results.manifest.encode()]}
            for name in filter(self._is_copied, self._names):
                yield f"data/{name}", b"".join(contents[name])

    def _is_copied(self, name: str) -> bool:
        return name != _GAMES_CSV or len(self._results.games) <= sitemap.MAX_REPLAYS
