"""Each bot's page, and the pages of its forfeits."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from windcity_arena.base import Slot
from windcity_arena.report.addresses import paginate
from windcity_arena.report.forfeits import ListedForfeit
from windcity_arena.report.site.pages import Page, Pages
from windcity_arena.report.site.style import TITLES, Style
from windcity_arena.results import TimeSummary

BOT_RIVALS = 100
BOT_FORFEITS = 12
"""More than these are listed on pages of their own."""


class BotFacts(NamedTuple):
    """What was learnt from the logs and from `output/`."""

    styles: Mapping[str, Style]
    times: Mapping[str, TimeSummary]
    forfeits: Mapping[tuple[Slot, int], ListedForfeit]
    """By game and seat."""


def bot_pages(pages: Pages, facts: BotFacts) -> Iterator[Page]:
    results, site, field = pages.results, pages.site, Style()
    for style in facts.styles.values():
        field.add(style)
    rows = {row["bot"]: row for row in results.standings}
    for entrant in results.manifest.entrants:
        bot = entrant.name
        career, duels = pages.careers[bot], pages.duels.of(bot, pages.careers)
        forfeits = [facts.forfeits[game.slot, seat] for game, seat in career.forfeited]
        folder = f"forfeits/{site.slugs[bot]}"
        yield pages.page(
            site.bots[bot],
            "bot.html",
            row=rows.get(bot),
            entrant=entrant,
            career=career,
            rivals=list(islice(duels.items(), BOT_RIVALS)),
            rival_count=len(duels),
            forfeits=forfeits[:BOT_FORFEITS],
            all_forfeits=f"{folder}/1.html" if len(forfeits) > BOT_FORFEITS else None,
            style=facts.styles.get(bot),
            field=field,
            titles=TITLES,
            times=facts.times.get(bot),
        )
        if len(forfeits) > BOT_FORFEITS:
            for pager, part in paginate(folder, len(forfeits)):
                yield pages.page(
                    pager.address(pager.number),
                    "forfeits.html",
                    pager=pager,
                    career=career,
                    forfeits=forfeits[part],
                )
