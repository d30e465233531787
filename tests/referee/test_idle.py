"""Sleep is measured, and limited for a decision and for a game."""

import pytest

from windcity_arena.base import Entrant
from windcity_arena.referee.play import new_game

PLACES = 12  # houses that a seat places at a table of two


def napper(arena, nap):
    return arena.bot(
        "napper", f"def place(self, view, options):\n    {nap}\n    return options[0]", "import time"
    )


def test_sleep_is_recorded_for_the_seat_that_slept(runner, arena, make_job):
    sleeper, rival = runner.play(make_job(napper(arena, "time.sleep(0.1)"))).seats
    assert sleeper.fault is None
    assert sleeper.usage.idle > 0.3 * 0.1 * PLACES
    assert rival.usage.idle < sleeper.usage.idle / 2


@pytest.mark.sandbox
def test_naps_shorter_than_a_tick_are_recorded(sandbox, arena, make_job):
    assert sandbox.play(make_job(napper(arena, "time.sleep(0.008)"))).seats[0].usage.idle > 0.004


def test_a_bot_that_stays_under_idle_is_ended_by_game_idle(runner, arena, make_job):
    forfeit = runner.play(make_job(napper(arena, "time.sleep(0.2)"), game_idle=0.5)).seats[0].forfeit
    assert (forfeit.kind, forfeit.limit, forfeit.decision, forfeit.turn) == (
        "timeout",
        "game_idle",
        "place",
        0,
    )
    assert "more than 0.5 s in this game (`game_idle`)" in forfeit.detail


@pytest.mark.sandbox
def test_printing_between_naps_does_not_hide_them(sandbox, arena, make_job):
    bot = napper(arena, "for _ in range(100): print(end='.'); time.sleep(0.004)")
    assert sandbox.play(make_job(bot, game_idle=0.4)).seats[0].forfeit.limit == "game_idle"


def test_work_is_not_idle(runner, arena, make_job):
    bot = napper(arena, "end = time.process_time() + 0.03\n    while time.process_time() < end: pass")
    report = runner.play(make_job(bot, game_idle=0.3)).seats[0]
    assert report.detail == ""


@pytest.mark.parametrize("limits", [{"idle": 0.5}, {"game_idle": 0.5}], ids=str)
def test_a_slow_start_is_idle_in_every_seat(runner, arena, make_job, limits):
    """The referee waits for one seat after another, but the second must not sleep for free meanwhile."""
    bot = arena.bot("slow", "def __init__(self):\n    time.sleep(0.9)", "import time")
    job = make_job(bot, rival=Entrant("slow", "file", str(bot)), **limits)
    with runner.seats(job, new_game(job)) as seats:
        faults = [seat.watch.fault for seat in seats]
    assert [(fault.limit, fault.in_start_up) for fault in faults] == [(*limits, True)] * 2
