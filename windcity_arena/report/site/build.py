"""Makes `report/`, the static site of a results folder."""

from collections import defaultdict
from collections.abc import Generator, Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path

import msgspec

from windcity_arena.base import Slot
from windcity_arena.execution import parallel_map
from windcity_arena.game import game_title
from windcity_arena.report.folder import replace_folder
from windcity_arena.report.forfeits import ListedForfeit
from windcity_arena.report.site.bot_pages import BotFacts, bot_pages
from windcity_arena.report.site.careers import read_careers
from windcity_arena.report.site.packs import GAMES_PER_PACK
from windcity_arena.report.site.pages import Downloads, Pages
from windcity_arena.report.site.record import RECORD, SiteRecord, builder, contenders, stored_record
from windcity_arena.report.site.replays import FoundForfeit, ReplaySettings, make_pack
from windcity_arena.report.site.sitemap import Sitemap, most_forfeits
from windcity_arena.report.site.style import Style
from windcity_arena.report.templating import assets, bot_index
from windcity_arena.report.viewer.extras import Extras
from windcity_arena.results import REPORT, Results

# A worker takes as long to start as a few hundred logs take to read.
_GAMES_PER_WORKER = 500


def write_site(
    results: Results, *, bot_output: bool = False, workers: int = 1, contest: str | None = None
) -> Path:
    """Replaces the folder's `report/` whole, and returns its front page. The caller holds the lock."""
    with closing(Site(results, bot_output, workers, contest=contest).files()) as files:
        replace_folder(results.folder / REPORT, files)
    return results.folder / REPORT / "index.html"


class Site:
    """To check a published site, give its record as `published`. That fills in for a missing `output/`.

    `contest` names the season whose final this is. A site that is built again keeps it.
    """

    def __init__(
        self,
        results: Results,
        bot_output: bool,
        workers: int,
        published: SiteRecord | None = None,
        contest: str | None = None,
    ) -> None:
        self.unconfirmed: set[str] = set()
        """What was taken from the published site, and so is not checked."""
        self._results = results
        self._workers = workers
        self._published = published
        self._careers, self._duels = read_careers(results, most_forfeits(results))
        contest = contest or (published or stored_record(results.folder)).contest
        notable = (game for each in self._careers.values() for game in each.notable)
        self.sitemap = Sitemap(results, notable, contest)
        self._styles = defaultdict[str, Style](Style)
        self._forfeits: dict[tuple[Slot, int], ListedForfeit] = {}
        self._record = SiteRecord(
            builder=builder(),
            finished=results.finished,
            bot_output=bot_output,
            contest=contest,
            contenders=contenders(results, published.contenders if published else None),
            times=results.times(),
        )
        if published and published.times and not self._record.times:
            self._record.times = published.times
            self.unconfirmed.add("times")

    def files(self) -> Generator[tuple[str, bytes], None, None]:
        """Each file's address and contents, one at a time. The same results give the same bytes."""
        for name, data in (
            assets(self.sitemap.has_show) | {"bots.js": bot_index(self._ranked_pages())}
        ).items():
            yield f"assets/{name}", data
        yield from self._replays()
        downloads = Downloads(self._results)
        yield from downloads.files()
        pages = Pages(self._results, self.sitemap, self._careers, self._duels)
        yield from pages.files(self._record.contenders, downloads.links())
        yield from bot_pages(pages, BotFacts(self._styles, self._record.times, self._forfeits))
        yield RECORD, msgspec.json.encode(self._record) + b"\n"

    def _ranked_pages(self) -> dict[str, str]:
        return {bot: self.sitemap.bots[bot] for bot in self._careers}

    def _replays(self) -> Iterator[tuple[str, bytes]]:
        results, games = self._results, self._games()
        published = results.folder / REPORT if self._published else None
        settings = ReplaySettings(
            results.store, results.manifest.config.limits, self._record.bot_output, published
        )
        tasks = iter(lambda: list(islice(games, GAMES_PER_PACK)), [])
        workers = max(1, min(self._workers, len(self.sitemap.games) // _GAMES_PER_WORKER))
        with closing(parallel_map(partial(make_pack, settings), tasks, workers)) as done:
            for pack in done:
                for bot, style in pack.styles.items():
                    self._styles[bot].add(style)
                self._list_forfeits(pack.forfeits)
                if pack.has_unconfirmed_output:
                    self.unconfirmed.add("bots' output")
                yield pack.address, pack.script

    def _games(self) -> Iterator[tuple[Slot, Extras]]:
        site = self.sitemap
        for index, game in enumerate(site.games):
            pages, title = [site.bots[bot] for bot in game.bots], self._title(game.slot)
            yield (
                game.slot,
                Extras(title=title, pages=pages, listing=site.listing(index), show_seed=site.finished),
            )

    def _title(self, slot: Slot) -> str:
        return game_title(slot, self._results.rounds[slot.round - 1].title)

    def _list_forfeits(self, forfeits: list[FoundForfeit]) -> None:
        for slot, turn, (seat, reason, decision), cause in forfeits:
            key = f"{slot.id}-seat{seat}"
            if cause is None and self._published and (cause := self._published.causes.get(key)):
                self.unconfirmed.add("causes of forfeits")
            if cause:
                self._record.causes[key] = cause
            self._forfeits[slot, seat] = ListedForfeit(
                self._title(slot), f"replay.html#game={slot.id}", seat, turn, decision, reason, cause or ""
            )
