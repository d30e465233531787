"""Files: styles and scripts, starters, and the public part of the season."""

import hashlib
import mimetypes
from functools import cache
from pathlib import Path

from django.http import HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.utils.cache import get_conditional_response

from windcity_arena.audit import zipped
from windcity_arena.base import InputError
from windcity_arena.report import play_assets, with_viewer
from windcity_arena.season import assets, contest_config
from windcity_arena.server.refusals import not_found
from windcity_arena.server.visit import Visit
from windcity_arena.starters import LANGUAGES, missing_toolchain, starter_files

_STARTER = "my_bot"


def asset(visit: Visit, name: str) -> HttpResponseBase:
    if name not in _assets():
        raise not_found("file")
    content, tag = _assets()[name]
    kind = f"{mimetypes.guess_type(name)[0]}; charset=utf-8"
    response = HttpResponse(content, kind, headers={"ETag": tag, "Cache-Control": "max-age=300"})
    return get_conditional_response(visit.request, tag, response=response) or response


def starter(visit: Visit, language: str) -> HttpResponse:
    if language not in LANGUAGES or missing_toolchain(language):
        raise not_found("starter")
    files = starter_files(language, _STARTER)
    content = b"".join(zipped((f"{_STARTER}/{name}", data) for name, data in files.items()))
    return HttpResponse(content, headers=_attachment(f"{_STARTER}-{language}.zip", "application/zip"))


def contest_yaml(visit: Visit) -> HttpResponse:
    text = contest_config(visit.state.settings.name, visit.contest.season.check_terms())
    return HttpResponse(text, headers=_attachment("contest.yaml", "application/yaml"))


def season(visit: Visit) -> HttpResponseBase:
    files = ((f"season/{name}", content) for name, content in visit.contest.season.public_files())
    return StreamingHttpResponse(zipped(files), headers=_attachment("season.zip", "application/zip"))


def game_log(visit: Visit, batch: str, game: str) -> HttpResponse:
    number = int(batch) if batch.isdecimal() and len(batch) < 10 else batch
    try:
        log = visit.contest.season.log_data(number, game)
    except InputError:
        raise not_found("finished game") from None
    return log_file(f"b{number}-{game}", log)


def log_file(name: str, log: bytes) -> HttpResponse:
    return HttpResponse(log, headers=_attachment(f"{name}.jsonl", "application/jsonl"))


def _attachment(name: str, kind: str) -> dict[str, str]:
    return {"Content-Type": kind, "Content-Disposition": f'attachment; filename="{name}"'}


@cache
def _assets() -> dict[str, tuple[bytes, str]]:
    """Each file, with its ETag."""
    home = Path(__file__).parents[1]
    own = {path.name: path.read_bytes() for path in (home / "static").iterdir()}
    editor = (home / "editor_scripts" / f"{name}.js" for name in ("server", "drafts", "results", "editor"))
    own["editor.js"] = with_viewer("\n".join(path.read_text("utf-8") for path in editor)).encode()
    return {
        name: (data, f'"{hashlib.sha256(data).hexdigest()[:16]}"')
        for name, data in (assets() | play_assets() | own).items()
    }
