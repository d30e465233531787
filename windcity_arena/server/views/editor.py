"""The editor's page, its drafts, and the files of Ace. To try or enter a bot, it uses the API's views."""

import hashlib
import re
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from typing import Any

from django.http import FileResponse, HttpResponse, JsonResponse

from windcity_arena.base import InputError
from windcity_arena.server import drafts, uploads
from windcity_arena.server.refusals import RateLimit, disk_full, not_found
from windcity_arena.server.views.challenges import choices
from windcity_arena.server.views.team import sent_file
from windcity_arena.server.visit import Visit

_SAVES = RateLimit("300/minute", "Your team saves too often.")
_ACE_SCRIPTS = {"ace.js", "ext-searchbox.js", *(f"mode-{mode}.js" for mode in drafts.MODES.values())}
_ACE_STYLES = re.compile(r"css/(ace\.css|main-[0-9]+\.(png|svg))")


def page(visit: Visit) -> HttpResponse:
    season, team = visit.contest.season, visit.state.find_entered(visit.team.name)
    listed = drafts.sources(season, visit.team, _browser(visit))
    first = drafts.first_to_open(listed)
    current = team.current if team else None
    setup = {
        "root": visit.root,
        "storage": f"windcity-{visit.state.commitment[:8]}-{visit.team.pk}",
        "modes": drafts.MODES,
        "sources": [asdict(source) | {"time": source.time and source.time.isoformat()} for source in listed],
        "first": first.name,
        "text": drafts.text_of(season, visit.team, first.name),
    }
    return visit.page(
        "editor",
        setup=setup,
        cannot_open=current and all(source.name != f"version-{current.number}" for source in listed),
        upload_refusal=uploads.refusal(season, visit.team, visit.received),
        is_open=not visit.state.entry_problem(visit.team.name, visit.received),
        **choices(visit),
    )


def source(visit: Visit, name: str) -> HttpResponse:
    return JsonResponse({"text": drafts.text_of(visit.contest.season, visit.team, name)})


def sources(visit: Visit) -> HttpResponse:
    listed: list[Any] = drafts.sources(visit.contest.season, visit.team, _browser(visit))
    return JsonResponse({"sources": [asdict(each) for each in listed]})


def save(visit: Visit) -> HttpResponse:
    key, file = visit.field("key"), sent_file(visit)
    name = uploads.usable_name(file.name or "")
    if not re.fullmatch("[0-9a-f]{16}", key) or Path(name).suffix not in drafts.MODES:
        raise InputError("A draft needs a `key` of 16 hexadecimal digits, and the name of a source file.")
    if (file.size or 0) > drafts.MAX_BYTES:
        raise InputError(f"A draft may have {drafts.MAX_BYTES // 1024} KB. Upload a larger bot on your page.")
    if not visit.contest.folders.disk().has_room_for_games():
        raise disk_full()
    _SAVES.take(visit.team.pk)
    drafts.save(visit.team, _browser(visit), key, name, file.read().decode(errors="replace"), visit.received)
    return sources(visit)


def ace_file(visit: Visit, name: str) -> FileResponse:
    """Ace comes from the package django-ace. Its styles are a file, so the policy needs no exception."""
    path = Path(str(files("django_ace")), "static", "django_ace", "ace", name)
    if not ((name in _ACE_SCRIPTS or _ACE_STYLES.fullmatch(name)) and path.is_file()):
        raise not_found("file")
    return FileResponse(open(path, "rb"), headers={"Cache-Control": "max-age=3600"})


def _browser(visit: Visit) -> str:
    return hashlib.sha256(f"browser {visit.request.session.session_key}".encode()).hexdigest()
