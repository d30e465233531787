"""What the editor can open: a team's drafts, its versions that are one source file, and the starter.

Each visit to the editor saves to a draft of its own. So no save replaces a teammate's text, or another tab's.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from django.db import transaction

from windcity_arena.base import decode
from windcity_arena.season import Season, Version, file_name
from windcity_arena.server.models import Account, Draft
from windcity_arena.server.refusals import not_found
from windcity_arena.starters import python_starter

MAX_BYTES = 256 * 1024
KEPT_FOR_BROWSER, KEPT_FOR_TEAM = 5, 30
MODES = {
    ".py": "python",
    **dict.fromkeys([".c", ".cpp", ".cc", ".cxx"], "c_cpp"),
    **dict.fromkeys([".js", ".mjs"], "javascript"),
    ".go": "golang",
    ".java": "java",
    ".rs": "rust",
}
"""The endings of the files that it edits, each with Ace's name for the language."""
STARTER = "starter"
_VERSIONS_LISTED = 10


@dataclass(frozen=True)
class Source:
    name: str
    """`starter`, `version-N` or `draft-KEY`."""
    title: str
    file_name: str
    time: datetime | None = None
    is_own: bool = False
    """Whether it is a draft from the browser that asks."""
    is_past: bool = False
    """Whether it is a version that is not the current one."""


def sources(season: Season, account: Account, browser: str) -> list[Source]:
    """All that the editor can open, the latest first. The current version is dated by when it was chosen."""
    found = [
        Source(
            f"draft-{draft.key}",
            "Your draft" if draft.browser == browser else "A teammate's draft",
            draft.file_name,
            draft.saved,
            draft.browser == browser,
        )
        for draft in Draft.objects.filter(account=account).defer("text")
    ]
    found += _versions(season, account)
    found.sort(key=lambda source: source.time or 0, reverse=True)
    return [*found, Source(STARTER, "The starter", "my_bot.py")]


def first_to_open(listed: list[Source]) -> Source:
    """This browser's latest draft. Else what the team did last, or the starter."""
    return min(listed, key=lambda source: (not source.is_own, source.is_past))


def _versions(season: Season, account: Account) -> Iterator[Source]:
    team = season.state().find_entered(account.name)
    if team is None:
        return
    for version in team.versions:
        is_current = version == team.current
        if (is_current or version in team.versions[-_VERSIONS_LISTED:]) and _lone_file(season, version):
            title = f"Version {version.number}{', the current one' * is_current}"
            time = max(team.chosen, version.entered) if is_current else version.entered
            yield Source(
                f"version-{version.number}",
                title,
                file_name(season.folder, version),
                time,
                is_past=not is_current,
            )


def _lone_file(season: Season, version: Version) -> Path | None:
    path = season.folder / version.entrant.source
    return path if path.suffix in MODES and path.is_file() and path.stat().st_size <= MAX_BYTES else None


def text_of(season: Season, account: Account, name: str) -> str:
    if name == STARTER:
        return python_starter("my_bot")
    if draft := Draft.objects.filter(account=account, key=name.removeprefix("draft-")).first():
        return draft.text
    team = season.state().find_entered(account.name)
    for version in team.versions if team else ():
        if name == f"version-{version.number}" and (path := _lone_file(season, version)):
            return decode(path.read_bytes(), path.name)
    raise not_found("draft or version of your team")


@transaction.atomic
def save(account: Account, browser: str, key: str, name: str, text: str, now: datetime) -> None:
    """A browser's drafts push out its own older ones first, so a busy teammate does not push out yours."""
    drafts = Draft.objects.filter(account=account)
    drafts.filter(key=key).delete()
    drafts.filter(browser=browser, text=text).delete()
    Draft.objects.create(account=account, key=key, browser=browser, file_name=name, text=text, saved=now)
    for group, kept in ((drafts.filter(browser=browser), KEPT_FOR_BROWSER), (drafts, KEPT_FOR_TEAM)):
        drafts.filter(pk__in=list(group.order_by("-pk").values_list("pk", flat=True)[kept:])).delete()
