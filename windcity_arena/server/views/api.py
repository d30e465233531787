"""The HTTP API, as openapi.yaml describes it."""

import json
from functools import cache
from http import HTTPStatus
from pathlib import Path
from typing import Any

import yaml
from django.http import HttpResponse, JsonResponse

from windcity_arena.server.models import Setting, Upload
from windcity_arena.server.views.public import MOST_NEWS
from windcity_arena.server.views.team import own_upload, take_upload
from windcity_arena.server.visit import Visit, cached
from windcity_arena.version import __version__


def upload(visit: Visit) -> HttpResponse:
    return accepted(visit, take_upload(visit))


def accepted(visit: Visit, taken: Upload) -> HttpResponse:
    headers = {"Location": f"{visit.root}api/entries/{taken.receipt}"}
    return JsonResponse(_described(visit, taken), status=HTTPStatus.ACCEPTED, headers=headers)


def entry(visit: Visit, receipt: str) -> HttpResponse:
    return JsonResponse(_described(visit, own_upload(visit, receipt)))


def leaderboard(visit: Visit) -> HttpResponse:
    text = cached(("leaderboard", visit.state.head), lambda: json.dumps(visit.contest.season.leaderboard()))
    return HttpResponse(text, "application/json")


def news(visit: Visit) -> HttpResponse:
    def as_json() -> str:
        items = visit.contest.season.news()[:MOST_NEWS]
        rows = [{"time": item.time.isoformat(), "kind": item.kind, "text": item.text} for item in items]
        return json.dumps({"news": rows})

    return HttpResponse(cached(("api/news", visit.state.head, *visit.winners), as_json), "application/json")


def description(visit: Visit) -> HttpResponse:
    return JsonResponse(_description() | {"servers": [{"url": visit.address.rstrip("/")}]})


def health(visit: Visit) -> HttpResponse:
    contest = visit.contest
    failures = set(map(visit.state.failure, visit.state.field())) if visit.state.final == "none" else set()
    Setting.read("address")
    is_well = contest.folders.disk().has_room_for_games() and not (
        failures & {"copy", "machine"}
        or contest.ladder.trouble
        or contest.checkers.setbacks
        or contest.season.apply_settings_or_warn()
    )
    return JsonResponse({"status": "ok" if is_well else "degraded"})


def _described(visit: Visit, upload: Upload) -> dict[str, Any]:
    team = visit.state.find(visit.team.name)
    versions = team.versions if team and upload.status == Upload.ACCEPTED else ()
    version = next((each for each in versions if each.sha256 == upload.sha256), None)
    return {
        "id": upload.receipt,
        "status": upload.status,
        "report": upload.report,
        "sha256": upload.sha256,
        "received": upload.received.isoformat(),
        "place": visit.contest.checkers.place(upload),
        "version": version and version.number,
        "current": bool(team and version and version == team.current),
    }


@cache
def _description() -> dict[str, Any]:
    document: dict[str, Any] = yaml.safe_load((Path(__file__).parents[1] / "openapi.yaml").read_bytes())
    document["info"]["version"] = __version__
    return document
