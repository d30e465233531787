"""When a season takes a team's upload: while entries are open, and up to a daily limit."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from windcity_arena.base import count
from windcity_arena.season.deadline import utc_text
from windcity_arena.season.state import State

_DAY = timedelta(hours=24)
_SLACK = timedelta(minutes=10)
"""An upload that is dated further ahead than this came while the clock was wrong."""


@dataclass(frozen=True)
class Refusal:
    """Why an upload is not taken."""

    reason: Literal["closed", "struck", "limit"]
    message: str
    retry_at: datetime | None = None


def uploads_a_day(state: State, team: str, now: datetime) -> int | None:
    """See `Season.uploads_a_day`."""
    most, name = state.settings.entries_a_day, state.present_name(team)
    granted = sum(each.uploads for each in state.grants if each.team == name and each.time > now - _DAY)
    return most and most + granted


def refusal(state: State, team: str, now: datetime, earlier: Iterable[datetime]) -> Refusal | None:
    """See `Season.upload_refusal`."""
    found, most = state.find(team), uploads_a_day(state, team, now)
    if (opens := state.settings.opens) and now < opens and not state.is_closed(now):
        return Refusal("closed", f"Entries open at {utc_text(opens)}.", opens)
    if problem := state.entry_problem(team, now):
        return Refusal("struck" if found and found.struck is not None else "closed", problem)
    recent = sorted(time for time in earlier if now - _DAY < time < now + _SLACK)
    if most is None or len(recent) < most:
        return None
    retry_at = recent[-most] + _DAY
    limit = f"A team may upload {count(most, 'time')} in 24 hours."
    return Refusal("limit", f"{limit} Try again at {utc_text(retry_at + timedelta(seconds=1))}.", retry_at)
