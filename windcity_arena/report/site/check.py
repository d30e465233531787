"""Checks a published site against the logs, by building it again and comparing every file."""

import os
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from windcity_arena.base import CheckFailed, InputError, count, printable, quote, shorten
from windcity_arena.game import JSON_ERRORS, listing
from windcity_arena.report.folder import Comparison, compare_folder, read_published
from windcity_arena.report.site.build import Site
from windcity_arena.report.site.record import LEADERBOARD_COPY, MAX_RECORD_BYTES, RECORD, SiteRecord, builder
from windcity_arena.results import OUTPUT, REPORT, Results, agreed_standings, inside

_MOST_NAMED = 10
_OWN_FOLDERS = ("assets/", "bots/", "data/", "forfeits/", "games/", "leaderboard/", "replays/", "tables/")
_CURE = "`windcity report` builds the site again from the logs."


@dataclass
class SiteCheck:
    problems: list[str] = field(default_factory=list)
    checked: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    """Each of these belongs in the verdict: the site may show what the logs do not bear out."""


class _Builder(msgspec.Struct):
    builder: str


def check_site(results: Results, workers: int = 1) -> SiteCheck:
    """`results` are those that the logs give. A folder without a site has nothing to check."""
    if not os.path.lexists(results.folder / REPORT):
        return SiteCheck()
    try:
        return _check(results, inside(results.folder, REPORT), workers)
    except (CheckFailed, InputError) as error:
        return SiteCheck(problems=[str(error)])


def _check(results: Results, folder: Path, workers: int) -> SiteCheck:
    stored = read_published(folder, RECORD, MAX_RECORD_BYTES) or b""
    named = _named_builder(stored)
    # A site cannot escape the check by its record alone: its front page names the builder too.
    if named != builder() and builder().encode() not in (
        read_published(folder, "index.html", MAX_RECORD_BYTES) or b""
    ):
        maker = "an older release" if named is None else quote(named)
        return _not_checked(f"it claims to be the work of {maker}, so this release cannot rebuild it")
    try:
        record = msgspec.json.decode(stored, type=SiteRecord)
    except JSON_ERRORS:
        raise CheckFailed(f"{folder / RECORD}: it is missing or damaged. {_CURE}") from None
    if not record.finished:
        return _not_checked("it claims to have been built before the run was finished")
    results = replace(results, standings=agreed_standings(results, inside(folder, LEADERBOARD_COPY)))
    site = Site(results, record.bot_output, workers, published=record)
    with closing(site.files()) as files:
        return _verdict(folder, site, compare_folder(folder, files))


def _named_builder(record: bytes) -> str | None:
    try:
        return msgspec.json.decode(record, type=_Builder).builder
    except JSON_ERRORS:
        return None


def _not_checked(why: str) -> SiteCheck:
    return SiteCheck(unchecked=[f"the site in {REPORT}/, which may show anything: {why}. {_CURE[:-1]}"])


def _verdict(folder: Path, site: Site, found: Comparison) -> SiteCheck:
    """Another reporter may add files to the site, but none among the site's own."""
    check = SiteCheck()
    added = [address for address in found.extra if not address.startswith(_OWN_FOLDERS)]
    wrong = [
        (name, "the logs give other contents" if (folder / name).exists() else "it is missing")
        for name in found.wrong
    ]
    wrong += [
        (name, "this extra file is no part of the site")
        for name in found.extra
        if name.startswith(_OWN_FOLDERS)
    ]
    check.problems = [
        f"{printable(str(folder / name))}: {what}. {_CURE}" for name, what in wrong[:_MOST_NAMED]
    ]
    if len(wrong) > _MOST_NAMED:
        check.problems.append(f"{folder}: {count(len(wrong) - _MOST_NAMED, 'more file')} in it are wrong.")
    if not wrong:
        check.checked.append(
            f"the site's pages and its {count(len(site.sitemap.games), 'replay')} follow from the logs"
        )
    if site.unconfirmed:
        check.unchecked.append(f"the site's {listing(sorted(site.unconfirmed))}, for want of {OUTPUT}/")
    if added:
        names = printable(shorten(", ".join(added), 200))
        check.unchecked.append(f"{count(len(added), 'file')} that others added to {REPORT}/: {names}")
    return check
