"""`report/site.json`: what built a site, and what it shows that the logs alone do not settle."""

from collections.abc import Collection
from functools import cache
from hashlib import sha256
from pathlib import Path

import msgspec

from windcity_arena.base import CheckFailed
from windcity_arena.game import JSON_ERRORS
from windcity_arena.report.folder import read_published
from windcity_arena.results import REPORT, Results, TimeSummary, lead
from windcity_arena.version import __version__

RECORD = "site.json"
MAX_RECORD_BYTES = 64 * 2**20
LEADERBOARD_COPY = "data/leaderboard.json"
_BORDER = 0.001
"""A lead that is this close to clear may fall on either side of it, by rounding."""


class SiteRecord(msgspec.Struct, kw_only=True):
    format: int = 1
    builder: str
    finished: bool
    bot_output: bool
    contest: str | None = None
    """The name of the season whose final this is."""
    contenders: list[str] = []
    """The bots that the leader is not clearly stronger than. On the border, that depends on rounding."""
    times: dict[str, TimeSummary] = {}
    """This and `causes` come from `output/`, which a published folder lacks."""
    causes: dict[str, str] = {}
    """Why each forfeit happened, by `GAME-seatN`."""


def stored_record(results_folder: Path) -> SiteRecord:
    """That of the folder's site, so that a rebuild can keep its choices. Without a site it is blank."""
    try:
        stored = read_published(results_folder / REPORT, RECORD, MAX_RECORD_BYTES) or b""
        return msgspec.json.decode(stored, type=SiteRecord)
    except (CheckFailed, *JSON_ERRORS):
        return SiteRecord(builder="", finished=False, bot_output=False)


def shows_bot_output(results_folder: Path) -> bool:
    return stored_record(results_folder).bot_output


@cache
def builder() -> str:
    """The version and a hash of this package's code. Only the same builder writes the same site again."""
    digest, top = sha256(), Path(__file__).parents[1]
    for name in sorted(path.relative_to(top).as_posix() for path in top.rglob("[!.]*")):
        if name.endswith((".py", ".html", ".css", ".js", ".svg")):
            digest.update(f"{name}\n{(top / name).read_text(encoding='utf-8')}".encode())
    return f"Wind City Arena {__version__} ({digest.hexdigest()[:12]})"


def contenders(results: Results, published: Collection[str] | None = None) -> list[str]:
    """The bots that the leader is not clearly stronger than, wherever they rank.

    Where another machine's rounding could tip a comparison, a `published` list is believed.
    """
    if not results.standings:
        return []
    leader, *others = (row["bot"] for row in results.standings)
    leads = {bot: lead(results.ratings, leader, bot) for bot in others}
    return [
        bot
        for bot, gap in leads.items()
        if (bot in published if published is not None and abs(gap - 1) < _BORDER else gap <= 1)
    ]
