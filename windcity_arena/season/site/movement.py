"""Who has moved on the ladder, and how sure its lead is. Both follow from the journal alone."""

from datetime import timedelta
from math import hypot

from windcity_arena.season.leaderboard import LadderRow
from windcity_arena.season.state import State
from windcity_arena.season.values import Snapshot

_RECENTLY = timedelta(hours=24)


def earlier_ladder(state: State) -> Snapshot | None:
    """The ladder a day before its last batch, or halfway through its batches if that is later."""
    if not state.finished:
        return None
    day_before = state.finished[-1].finished - _RECENTLY
    earlier = (
        each for each in state.snapshots if each.batch <= state.batches // 2 or each.time <= day_before
    )
    return max(earlier, key=lambda each: each.batch, default=None)


def places_gained(state: State, rows: list[LadderRow], earlier: Snapshot) -> dict[str, int | None]:
    """For each team that has a rank. None if it had none then."""
    lows = {name: rating.low for name, (_, rating) in earlier.ratings.items() if not state.teams[name].house}
    ranks: dict[int, int] = {}  # by the lower end
    for place, low in enumerate(sorted(lows.values(), reverse=True), 1):
        ranks.setdefault(low, place)
    return {
        row["bot"]: ranks[lows[row["bot"]]] - row["rank"] if row["bot"] in lows else None
        for row in rows
        if row["rank"]
    }


def contenders(rows: list[LadderRow]) -> list[str]:
    """The ranked teams that may be as strong as the leader.

    The journal has only each rating's own interval. Taking two as independent errs towards doubt, since both
    hold the uncertainty of the first house bot.
    """
    first, *others = [row for row in rows if row["rank"]]
    below = first["rating"] - first["rating_low"]
    return [
        row["bot"]
        for row in others
        if first["rating"] - row["rating"] <= hypot(below, row["rating_high"] - row["rating"])
    ]
