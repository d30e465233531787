"""The form for the season's settings and the front page's text. The season judges every value."""

import hashlib
import json
from http import HTTPStatus

from django.http import HttpResponse

from windcity_arena.base import MB, InputError
from windcity_arena.season import ABOUT, State, clean_about, describe_final, utc_text
from windcity_arena.server.visit import Visit

_SECONDS = ("move", "bank", "startup", "idle", "game_idle")
_FORMATS = ("", "knockout", "round-robin", "swiss")
"""The finals that one click chooses. The empty one is the default."""
_OTHER_FORMAT = "other"


def form(visit: Visit) -> HttpResponse:
    shown = _shown(visit)
    mistakes = visit.contest.season.apply_settings_or_warn()
    by_field = {"about" if key == ABOUT else key: text for key, text in mistakes.items()}
    return _page(visit, shown, _digests(shown), by_field)


def save(visit: Visit) -> HttpResponse:
    """Only the fields that were changed in this form are saved, so it undoes no edit made meanwhile."""
    season, shown = visit.contest.season, _shown(visit)
    typed = {key: visit.request.POST[key] for key in shown if key in visit.request.POST}
    if visit.request.POST.get("format", _OTHER_FORMAT) in _FORMATS:
        typed["final"] = visit.field("format")
    try:
        before = _digests(shown) | dict(json.loads(visit.field("before") or "{}"))
    except (ValueError, TypeError, RecursionError):
        raise InputError("The form cannot be read. Load it again.") from None
    changed = {key: typed[key] for key, digest in _digests(typed).items() if digest != before[key]}
    about = changed.pop("about", None)

    settings, mistakes = season.change_settings(changed, save=False)
    if (
        "closes" in changed
        and "closes" not in mistakes
        and settings.closes
        and settings.closes <= visit.received
    ):
        mistakes["closes"] = f"{utc_text(settings.closes)} has passed. Give a time to come."
    try:
        clean_about(about or "")
    except InputError as error:
        mistakes["about"] = str(error)
    if mistakes:
        return _page(visit, shown | typed, before, mistakes, status=HTTPStatus.BAD_REQUEST)

    put_out = visit.contest.rechecks.put_out_by(settings)
    reopens = "closes" in changed and visit.state.is_closed(visit.received)
    # A confirmation counts only for the question that was shown, since a field may have changed again.
    question = _digest(json.dumps([reopens, sorted(put_out or {})]))
    if put_out is None or ((reopens or put_out) and visit.field("action") != question):
        asked: dict[str, object] = {"reopens": reopens, "put_out": put_out, "answer": question}
        return _page(visit, shown | typed, before, {}, asked)

    if mistakes := season.change_settings(changed).mistakes:
        return _page(visit, shown | typed, before, mistakes, status=HTTPStatus.BAD_REQUEST)
    if about is not None:
        season.set_about(about)
    if "closes" in changed:
        visit.contest.ladder.call_off_final()
    return visit.go_to("organiser", "The settings are saved.")


def is_first_start(state: State) -> bool:
    return state.position.line == 1


def _page(
    visit: Visit,
    values: dict[str, str],
    before: dict[str, str],
    mistakes: dict[str, str],
    question: dict[str, object] | None = None,
    status: int = HTTPStatus.OK,
) -> HttpResponse:
    chosen = visit.field("format") or (values["final"] if values["final"] in _FORMATS else _OTHER_FORMAT)
    return visit.page(
        "settings",
        status,
        values=values,
        before=json.dumps(before),
        mistakes=mistakes,
        question=question,
        format=chosen,
        is_first=is_first_start(visit.state),
        final_plan=describe_final(visit.contest.folders.season, visit.state),
    )


def _shown(visit: Visit) -> dict[str, str]:
    """The text of each field: as `season.yaml` has it, or else the value that is in force.

    `isolation` is not among them, so that a stolen session cannot turn the sandbox off.
    """
    season = visit.contest.season
    season.apply_settings_or_warn()
    typed, state = season.settings_fields(), season.state()
    settings = state.settings
    in_force = {
        "name": settings.name,
        "opens": utc_text(settings.opens) if settings.opens else "",
        "closes": "",
        "entries_a_day": str(settings.entries_a_day or ""),
        "ruleset": settings.rules().name,
        "table_size": str(settings.table_size),
        "house": ", ".join(bot.name for bot in settings.house),
        "allow_builtin": ", ".join(settings.allow_builtin),
        "final": "",
        "batch": str(settings.batch),
        "challenge_games_an_hour": str(settings.challenge_games_an_hour),
        "limits.memory": f"{settings.limits.memory / MB:g}MB",
    }
    for name in _SECONDS:
        seconds = getattr(settings.limits, name)
        in_force[f"limits.{name}"] = "" if seconds is None else f"{seconds:g}s"
    shown = {key: typed[key] or text for key, text in in_force.items()}
    if settings.final.keys() == {"format"} and settings.final["format"] in _FORMATS:
        shown["final"] = settings.final["format"]
    return shown | {"challenges": str(settings.challenges).lower(), "about": state.about}


def _digests(texts: dict[str, str]) -> dict[str, str]:
    return {key: _digest(text) for key, text in texts.items()}


def _digest(text: str) -> str:
    """It ignores what a browser changes in a field: the line endings."""
    return hashlib.sha256(ascii(text.strip().splitlines()).encode()).hexdigest()[:12]
