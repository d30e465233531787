"""`report/site.json`: what built a site, and what it shows that the logs alone do not settle."""

from functools import cache
from hashlib import sha256
from pathlib import Path

import msgspec

from windcity_arena.base import CheckFailed
from windcity_arena.game import JSON_ERRORS
from windcity_arena.report.folder import read_published
from windcity_arena.results import REPORT, TimeSummary
from windcity_arena.version import __version__

RECORD = "site.json"
MAX_RECORD_BYTES = 64 * 2**20
LEADERBOARD_COPY = "data/leaderboard.json"


class SiteRecord(msgspec.Struct, kw_only=True):
    format: int = 1
    builder: str
    finished: bool
    bot_output: bool
    contenders: list[str] = []
    """The bots that the leader is not clearly stronger than. On the border, that depends on rounding."""
    times: dict[str, TimeSummary] = {}
    """From `output/`, as `causes` are. A folder may be published without it."""
    causes: dict[str, str] = {}
    """Of forfeits, by `GAME-seatN`."""


def shows_bot_output(results_folder: Path) -> bool:
    """Whether the folder's site has what bots printed, so that a rebuild can keep it that way."""
    try:
        stored = read_published(results_folder / REPORT, RECORD, MAX_RECORD_BYTES) or b""
        return msgspec.json.decode(stored, type=SiteRecord).bot_output
    except (CheckFailed, *JSON_ERRORS):
        return False


@cache
def builder() -> str:
    """Names this release's way of writing a site. Only the same builder writes the same bytes again."""
    digest, top = sha256(), Path(__file__).parents[1]
    for name in sorted(path.relative_to(top).as_posix() for path in top.rglob("[!.]*")):
        if name.endswith((".py", ".html", ".css", ".js", ".svg")):
            digest.update(f"{name}\n{(top / name).read_text(encoding='utf-8')}".encode())
    return f"Wind City Arena {__version__} ({digest.hexdigest()[:12]})"
