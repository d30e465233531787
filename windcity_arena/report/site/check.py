"""Checks a published site, a tournament's or a season's, by building it again and comparing every file."""

import os
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path

import msgspec

from windcity_arena.base import CheckFailed, InputError, count, printable, quote, shorten
from windcity_arena.game import JSON_ERRORS, listing
from windcity_arena.report.folder import Files, read_published
from windcity_arena.report.site.build import Site
from windcity_arena.report.site.record import LEADERBOARD_COPY, RECORD, SiteRecord, builder
from windcity_arena.results import OUTPUT, REPORT, Results, agreed_standings, files_under, inside

_MAX_FILE_BYTES = 128 * 2**20
_MOST_NAMED = 10
_OWN_FOLDERS = ("assets/", "bots/", "data/", "forfeits/", "games/", "leaderboard/", "replays/", "tables/")
_CURE = "`windcity report` builds the site again"


@dataclass
class SiteCheck:
    problems: list[str] = field(default_factory=list)
    checked: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    """Where the site may show what the logs do not bear out. Each reads `PART` or `PART: DETAIL`."""


class PublishedSite:
    """A folder's `report/` as it was at one moment, since a season goes on while it is checked."""

    def __init__(self, folder: Path) -> None:
        self.home = inside(folder, REPORT)
        addresses = files_under(folder, REPORT) if self.home.is_dir() else ()
        self._digests = {
            address: _digest(self.read(address))
            for address in (name.removeprefix(f"{REPORT}/") for name in addresses)
        }
        self.front_page = self.read("index.html").decode(errors="replace")

    @property
    def is_empty(self) -> bool:
        return not self._digests

    def read(self, address: str) -> bytes:
        """The file as it is now. Empty if it is missing, a link or too large."""
        with suppress(CheckFailed):
            return read_published(self.home, address, _MAX_FILE_BYTES) or b""
        return b""

    def compare(
        self, files: Files, claim: str, own_folders: tuple[str, ...] = (), newer: Files = ()
    ) -> SiteCheck:
        """Checks that the site consists of `files`. If it does, `claim` is what has been shown.

        Others may add files, but not in `own_folders`. A file may also be one of the `newer` ones, because
        an update that was killed has written some files already.
        """
        expected, found = _digests(files), self._digests
        differing = {name for name in expected.keys() | found.keys() if found.get(name) != expected.get(name)}
        if differing:
            differing -= {name for name, data in newer if found.get(name) == _digest(data)}
        wrong, added = [], []
        for name in sorted(differing):
            if name in expected:
                wrong.append((name, "the games give other contents" if name in found else "it is missing"))
            elif name.startswith(own_folders):
                wrong.append((name, "this extra file is no part of the site"))
            else:
                added.append(name)
        check = SiteCheck(checked=[] if wrong else [claim])
        for name, what in wrong[:_MOST_NAMED]:
            check.problems.append(f"{printable(str(self.home / name))}: {what}. {_CURE}.")
        if len(wrong) > _MOST_NAMED:
            check.problems.append(
                f"{self.home}: {count(len(wrong) - _MOST_NAMED, 'more file')} in it are wrong."
            )
        if added:
            names = printable(shorten(", ".join(added), 200))
            check.unchecked.append(f"{count(len(added), 'file')} that others added to {REPORT}/: {names}")
        return check

    def wrong(self, address: str, why: str) -> SiteCheck:
        return SiteCheck(problems=[f"{self.home / address}: {why}. {_CURE}."])

    def not_checked(self, why: str) -> SiteCheck:
        return SiteCheck(unchecked=[f"the site in {REPORT}/, which may show anything: {why}. {_CURE}"])


def _digests(files: Iterable[tuple[str, bytes]]) -> dict[str, bytes]:
    return {address: _digest(data) for address, data in files}


def _digest(data: bytes) -> bytes:
    """The same whether or not git has turned the line ends into CRLF."""
    return sha256(data.replace(b"\r\n", b"\n")).digest()


def check_site(results: Results, workers: int = 1) -> SiteCheck:
    """Checks a tournament's site, if it has one, against the `results` that its logs give."""
    if not os.path.lexists(results.folder / REPORT):
        return SiteCheck()
    try:
        return _check(results, PublishedSite(results.folder), workers)
    except (CheckFailed, InputError) as error:
        return SiteCheck(problems=[str(error)])


def _check(results: Results, published: PublishedSite, workers: int) -> SiteCheck:
    stored = published.read(RECORD)
    named = _named_builder(stored)
    # The front page names the builder too, so editing the record alone does not escape the check.
    if named != builder() and builder() not in published.front_page:
        maker = "an older release" if named is None else quote(named)
        return published.not_checked(
            f"it claims to be the work of {maker}, so this release cannot rebuild it"
        )
    try:
        record = msgspec.json.decode(stored, type=SiteRecord)
    except JSON_ERRORS:
        return published.wrong(RECORD, "it is missing or damaged")
    if not record.finished:
        return published.not_checked("it claims to have been built before the run was finished")
    results = replace(results, standings=agreed_standings(results, inside(published.home, LEADERBOARD_COPY)))
    site = Site(results, record.bot_output, workers, published=record)
    claim = f"the site's pages and its {count(len(site.sitemap.games), 'replay')} follow from the logs"
    with closing(site.files()) as files:
        check = published.compare(files, claim, _OWN_FOLDERS)
    if site.unconfirmed:
        check.unchecked.append(f"the site's {listing(sorted(site.unconfirmed))}, for want of {OUTPUT}/")
    return check


class _Builder(msgspec.Struct):
    builder: str


def _named_builder(record: bytes) -> str | None:
    try:
        return msgspec.json.decode(record, type=_Builder).builder
    except JSON_ERRORS:
        return None
