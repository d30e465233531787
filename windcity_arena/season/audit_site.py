"""Checks a season's site by making it again, as of the journal's line that it names."""

import os
from contextlib import nullcontext
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from windcity_arena.audit import Audit
from windcity_arena.base import count, locked, printable, quote, shorten
from windcity_arena.report import compare_folder, read_published
from windcity_arena.results import REPORT, inside
from windcity_arena.season.layout import LOCKS
from windcity_arena.season.site.build import MAX_PAGE_BYTES, SITE_MARK, site_files
from windcity_arena.season.state import State
from windcity_arena.version import __version__

_FRONT = "index.html"
_MOST_NAMED = 10
_CURE = "`windcity report` makes it again."


@dataclass(frozen=True)
class PublishedSite:
    """The site at one moment, since play may change it during a long audit."""

    release: str
    head: str
    digests: dict[str, bytes]


def read_site(folder: Path) -> PublishedSite | None:
    if not os.path.lexists(folder / REPORT):
        return None
    home, lock = inside(folder, REPORT), folder / LOCKS / "site"
    with locked(lock) if lock.is_dir() else nullcontext():
        front = read_published(home, _FRONT, MAX_PAGE_BYTES) or b""
        digests = {
            address: _digest(read_published(home, address, MAX_PAGE_BYTES) or b"")
            for address in compare_folder(home, []).extra
        }
    mark = SITE_MARK.search(front.decode(errors="replace"))
    return PublishedSite(mark[1], mark[2], digests) if mark else PublishedSite("", "", digests)


def check_site(
    audit: Audit, folder: Path, site: PublishedSite | None, shown: State | None, last: State
) -> None:
    """`shown` is the state at the site's head, if the journal has that line."""
    home = folder / REPORT
    if site is None or not site.digests:
        audit.unchecked.append(f"{REPORT}/, which is not in the folder")
    elif shown is None:
        audit.problems.append(f"{home / _FRONT}: it was not made from this journal. {_CURE}")
    elif site.release != __version__:
        _leave_out(audit, "the site", f"version {quote(site.release)} made it")
    elif shown.final == "finished" and shown.rulings != last.rulings:
        _leave_out(audit, "the site", "it shows the final as it stood before a ruling")
    else:
        with audit.checking(
            f"the site's pages and replays follow from the journal's line {shown.position.line:,}"
        ):
            _compare(audit, folder, site, shown, last)


def _compare(audit: Audit, folder: Path, site: PublishedSite, shown: State, last: State) -> None:
    expected = _digests(folder, shown)
    wrong = {
        name for name in expected.keys() | site.digests.keys() if site.digests.get(name) != expected.get(name)
    }
    if wrong and shown.head != last.head:  # an update that was killed has written some files already
        wrong -= {name for name, digest in _digests(folder, last).items() if site.digests.get(name) == digest}
    for name in sorted(wrong & expected.keys())[:_MOST_NAMED]:
        what = "the journal gives other contents" if name in site.digests else "it is missing"
        audit.problems.append(f"{folder / REPORT / name}: {what}. {_CURE}")
    if added := sorted(wrong - expected.keys()):
        names = printable(shorten(", ".join(added), 200))
        _leave_out(audit, f"{count(len(added), 'extra file')} in {REPORT}/", names)


def _leave_out(audit: Audit, part: str, detail: str) -> None:
    audit.left_out.append(part)
    audit.unchecked.append(f"{part}: {detail}")


def _digests(folder: Path, state: State) -> dict[str, bytes]:
    return {address: _digest(data) for address, data in site_files(folder, state)}


def _digest(data: bytes) -> bytes:
    return sha256(data.replace(b"\r\n", b"\n")).digest()
