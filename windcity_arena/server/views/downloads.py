"""Files: styles and scripts, starters, the final's site, and the public part of the season."""

import hashlib
import mimetypes
import threading
from collections.abc import Iterator
from functools import cache
from http import HTTPStatus
from pathlib import Path

from django.core.exceptions import SuspiciousFileOperation
from django.http import FileResponse, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.utils._os import safe_join
from django.utils.cache import get_conditional_response

from windcity_arena.audit import zipped
from windcity_arena.results import REPORT
from windcity_arena.season import FINAL, assets, contest_config
from windcity_arena.server.refusals import Refused, not_found
from windcity_arena.server.visit import Visit
from windcity_arena.starters import LANGUAGES, starter_files

DOWNLOADS_AT_ONCE = 2
"""Downloads of the season. Each holds one of the listener's threads for as long as it lasts."""
_DOWNLOADS = threading.BoundedSemaphore(DOWNLOADS_AT_ONCE)
_STARTER = "my_bot"


def asset(visit: Visit, name: str) -> HttpResponseBase:
    if name not in _assets():
        raise not_found("file")
    content, tag = _assets()[name]
    kind = f"{mimetypes.guess_type(name)[0]}; charset=utf-8"
    response = HttpResponse(content, kind, headers={"ETag": tag, "Cache-Control": "max-age=300"})
    return get_conditional_response(visit.request, tag, response=response) or response


def final_site(visit: Visit, name: str) -> HttpResponseBase:
    if visit.state.final != "finished":
        raise not_found("page until the final has been played")
    try:
        return FileResponse(open(safe_join(visit.contest.folders.season / FINAL / REPORT, name), "rb"))
    except (OSError, ValueError, SuspiciousFileOperation):
        raise not_found() from None


def starter(visit: Visit, language: str) -> HttpResponse:
    if language not in LANGUAGES:
        raise not_found("starter")
    files = starter_files(language, _STARTER)
    content = b"".join(zipped((f"{_STARTER}/{name}", data) for name, data in files.items()))
    return HttpResponse(content, headers=_attachment(f"{_STARTER}-{language}.zip", "application/zip"))


def contest_yaml(visit: Visit) -> HttpResponse:
    text = contest_config(visit.state.settings.name, visit.contest.season.check_terms())
    return HttpResponse(text, headers=_attachment("contest.yaml", "application/yaml"))


def season(visit: Visit) -> HttpResponseBase:
    if not _DOWNLOADS.acquire(blocking=False):
        raise Refused(
            HTTPStatus.TOO_MANY_REQUESTS, "Others are downloading it now. Try again in a minute.", 60
        )

    def files() -> Iterator[tuple[str, Path | bytes]]:
        for name, content in visit.contest.season.public_files():
            yield f"season/{name}", content

    return _SeasonDownload(zipped(files()), headers=_attachment("season.zip", "application/zip"))


class _SeasonDownload(StreamingHttpResponse):
    def close(self) -> None:
        if not self.closed:
            _DOWNLOADS.release()
        super().close()


def _attachment(name: str, kind: str) -> dict[str, str]:
    return {"Content-Type": kind, "Content-Disposition": f'attachment; filename="{name}"'}


@cache
def _assets() -> dict[str, tuple[bytes, str]]:
    """Each file, with its ETag."""
    own = {path.name: path.read_bytes() for path in (Path(__file__).parents[1] / "static").iterdir()}
    return {
        name: (data, f'"{hashlib.sha256(data).hexdigest()[:16]}"') for name, data in (assets() | own).items()
    }
