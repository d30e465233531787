"""A team's daily limit on uploads, and which uploads count towards it.

Two kinds are free: the same bytes again, and whatever is refused before the team's first accepted bot. Each
still takes a check, so these have a limit of their own, by the hour.
"""

import math
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from http import HTTPStatus

from django.db.models import Q

from windcity_arena.season import DROPPED, Season
from windcity_arena.server.models import Account, Upload
from windcity_arena.server.refusals import Refused

FREE_AN_HOUR = 30
_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)


@dataclass
class _Spent:
    counted: list[datetime] = field(default_factory=list)
    """When the uploads of the last 24 hours that count were received."""
    free: list[datetime] = field(default_factory=list)
    """When the free uploads of the last hour were received."""
    hashes: set[str] = field(default_factory=set)
    """Of every file that the team has sent, and of every bot that was found in one."""


def uploads_left(season: Season, account: Account, now: datetime) -> int | None:
    """None if there is no limit."""
    most = season.uploads_a_day(account.name, now)
    return most and max(most - len(_spent(season, account, now).counted), 0)


def refusal(season: Season, account: Account, now: datetime, file_sha256: str = "") -> Refused | None:
    """Why the season's rules do not let the team upload the file with this hash.

    Without a hash, any new file is meant.
    """
    spent = _spent(season, account, now)
    is_repeat, has_bot = file_sha256 in spent.hashes, season.state().find(account.name) is not None
    if rule := season.upload_refusal(account.name, now, [] if is_repeat else spent.counted):
        if rule.reason != "limit":
            return Refused(HTTPStatus.FORBIDDEN, rule.message)
        if not has_bot and Upload.objects.filter(account=account, status=Upload.QUEUED).exists():
            message = "Wait until your uploads are checked. Those that are refused will not count."
            return Refused(HTTPStatus.TOO_MANY_REQUESTS, message, 10)
        wait = math.ceil((rule.retry_at - now).total_seconds()) if rule.retry_at else None
        return Refused(HTTPStatus.TOO_MANY_REQUESTS, rule.message, wait)
    if len(spent.free) >= FREE_AN_HOUR and (is_repeat or not has_bot):
        wait = math.ceil((sorted(spent.free)[-FREE_AN_HOUR] + _HOUR - now).total_seconds())
        message = (
            f"A team may make {FREE_AN_HOUR} uploads in an hour that do not count towards its daily limit. "
            f"Try again in {math.ceil(wait / 60)} min. At home, `windcity check` gives the same verdict."
        )
        return Refused(HTTPStatus.TOO_MANY_REQUESTS, message, wait)
    return None


def _spent(season: Season, account: Account, now: datetime) -> _Spent:
    """It leaves out uploads that wait for a program that the machine lacks, or that the organiser dropped."""
    team, spent = season.state().find(account.name), _Spent()
    uploads = Upload.objects.filter(account=account).order_by("pk")
    uploads = uploads.exclude(Q(status=Upload.QUEUED, report__gt="") | Q(report=f"{DROPPED}\n"))
    for received, status, *both in uploads.values_list("received", "status", "file_sha256", "sha256"):
        hashes = {each for each in both if each}
        had_no_bot = not team or received < team.versions[0].entered
        if hashes & spent.hashes or (had_no_bot and status == Upload.REFUSED):
            spent.free += [received] if received > now - _HOUR else []
        elif received > now - _DAY:
            spent.counted.append(received)
        spent.hashes |= hashes
    return spent
