"""Where each bot, table and game is in the site. Addresses are relative to its top folder."""

import heapq
import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

from windcity_arena.records.game_record import GameRecord
from windcity_arena.report.site.careers import Career
from windcity_arena.results.model import Results
from windcity_arena.results.tally import Match

MAX_REPLAYS = 10_000
PAGE_ROWS = 240


@dataclass(frozen=True)
class Pager:
    """One of the numbered pages of a long list."""

    folder: str
    number: int
    last: int

    def address(self, number: int) -> str:
        return f"{self.folder}/{number}.html"

    def nearby(self) -> list[int]:
        """The pages to link to: neighbours, and ever longer jumps to either end."""
        jumps = (0, 1, 2, 10, 100, 1000, 10_000)
        numbers = {1, self.last, *(self.number + sign * jump for jump in jumps for sign in (-1, 1))}
        return sorted(number for number in numbers if 1 <= number <= self.last)


def pages(folder: str, rows: int) -> Iterator[tuple[Pager, slice]]:
    last = max(1, -(-rows // PAGE_ROWS))
    for number in range(1, last + 1):
        yield Pager(folder, number, last), slice((number - 1) * PAGE_ROWS, number * PAGE_ROWS)


class Sitemap:
    def __init__(self, results: Results, careers: dict[str, Career]) -> None:
        self.name = results.name
        self.nav = [
            ("Leaderboard", "index.html#leaderboard"),
            ("Tables", "tables/1.html"),
            ("Games", "games/1.html"),
        ]
        self.finished = results.finished
        self.version = results.manifest.version
        self.matches = [match for played in results.rounds for match in played.matches]
        # The number keeps names apart that differ only in case, or in what a file name cannot hold.
        self.bots = {
            bot: f"bots/{'-'.join([str(number), *re.findall('[a-z0-9]+', bot.lower()[:32])])}.html"
            for number, bot in enumerate(results.manifest.bots, 1)
        }
        self._games = results.games
        # Every table gets its first deal before any gets its second, and later rounds go first.
        chosen = heapq.nsmallest(
            MAX_REPLAYS, results.games, key=lambda game: (game.slot.deal, -game.slot.round)
        )
        chosen += [game for career in careers.values() for game in career.notable]
        self.replayed = {game.slot for game in chosen}

    def replay(self, game: GameRecord) -> str | None:
        return f"replay.html#game={game.slot.id}" if game.slot in self.replayed else None

    def games_of(self, match: Match) -> str:
        table = match.round, match.table
        first = bisect_left(self._games, table, key=lambda game: (game.slot.round, game.slot.table))
        return self.listing(first)

    def listing(self, index: int) -> str:
        """The place in the list of games that has the game with this index."""
        slot = self._games[index].slot
        return f"games/{index // PAGE_ROWS + 1}.html#r{slot.round}-t{slot.table}"

    def round(self, number: int) -> str:
        first = bisect_left(self.matches, number, key=lambda match: match.round)
        return f"tables/{min(first, max(0, len(self.matches) - 1)) // PAGE_ROWS + 1}.html#r{number}"
