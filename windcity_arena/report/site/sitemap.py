"""Which games and tables a site shows, and where. Addresses are relative to its top folder.

However many games were played, it holds a bounded number, so its files are bounded too.
"""

import heapq
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable
from zlib import crc32

from windcity_arena.base import GameRecord, Slot
from windcity_arena.report.addresses import page_of, slug
from windcity_arena.report.site.highlight import game_to_watch
from windcity_arena.report.site.packs import GAMES_PER_PACK
from windcity_arena.results import Match, Results

MAX_REPLAYS = 10_000
"""Each bot's best, worst and forfeited games come on top of these."""
MAX_TABLES = 24_000
_FEWEST_FORFEITS = 5


def most_forfeits(results: Results) -> int:
    """How many of each bot's forfeits are listed, each with its replay: all, unless the run is very large."""
    if len(results.games) <= MAX_REPLAYS:
        return 5 * MAX_REPLAYS
    faultless = sum(not row["forfeits"] for row in results.standings)
    return max(_FEWEST_FORFEITS, MAX_REPLAYS // (len(results.manifest.bots) - faultless or 1))


class Sitemap:
    def __init__(self, results: Results, notable: Iterable[GameRecord], contest: str | None = None) -> None:
        self.contest = contest
        self.has_show = results.finished and bool(results.games and results.standings)
        self.poster = game_to_watch(results)
        self.name = results.name
        self.finished = results.finished
        self.version = results.manifest.version
        self.nav = [
            ("Leaderboard", "index.html#leaderboard"),
            ("Tables", "tables/1.html"),
            ("Games", "games/1.html"),
            ("Rules", "rules.html"),
            *[("Round by round", "show.html")] * self.has_show,
        ]
        self.slugs = {bot: slug(number, bot) for number, bot in enumerate(results.manifest.bots, 1)}
        self.bots = {bot: f"bots/{name}.html" for bot, name in self.slugs.items()}
        self.match_count = sum(len(played.matches) for played in results.rounds)
        self.matches = list(deque((m for played in results.rounds for m in played.matches), MAX_TABLES))
        chosen = [*heapq.nsmallest(MAX_REPLAYS, results.games, key=_priority), *notable]
        chosen += [self.poster] if self.poster else []
        by_slot = {game.slot: game for game in chosen}
        self._slots = sorted(by_slot)
        self.games = [by_slot[slot] for slot in self._slots]
        """Those that are listed and have a replay, in the order of the schedule."""
        self.packs = [slot.id for slot in self._slots[::GAMES_PER_PACK]]
        """The files of replays. Each is named after its first game."""

    def pack_of(self, slot: Slot) -> str:
        return self.packs[bisect_left(self._slots, slot) // GAMES_PER_PACK]

    def replay(self, game: GameRecord) -> str:
        return f"replay.html#game={game.slot.id}"

    def games_of(self, table: Match | Slot) -> str | None:
        """The table's place in the list of games, if any of its games is listed."""
        first = bisect_left(self._slots, Slot(table.round, table.table, 0, 0))
        if self._slots[first : first + 1] and self._slots[first].unit[:2] == (table.round, table.table):
            return f"{page_of('games', first)}#r{table.round}-t{table.table}"
        return None

    def listing(self, index: int) -> str:
        """The place in the list of games that has `games[index]`."""
        return f"{page_of('games', index)}#r{self._slots[index].round}-t{self._slots[index].table}"

    def round(self, number: int) -> str:
        first = bisect_left(self.matches, number, key=lambda match: match.round)
        if self.matches[first : first + 1] and self.matches[first].round == number:
            return f"{page_of('tables', first)}#r{number}"
        return page_of("tables", 0)


def _priority(game: GameRecord) -> tuple[int, int, int]:
    """Every table gets its first deal before any gets its second, and later rounds go first.

    Tables go in a scrambled order, since those with the lowest numbers can all hold the same bot.
    """
    slot = game.slot
    return slot.deal, -slot.round, crc32(slot.table.to_bytes(4))
