"""Matchmaking and the fit together, on simulated games."""

from collections import Counter
from hashlib import sha256
from itertools import chain
from statistics import fmean

import pytest

from windcity_arena.season import events, matchmaking, standings
from windcity_arena.season.values import Rating


def ladder(simulated, teams, batches, seed=0, **settings):
    season = simulated(seed, **settings)
    for team in range(teams):
        season.enter(f"team {team}", season.random.gauss(1550, 200))
    for _ in range(batches):
        season.play()
    return season


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_a_new_version_plays_in_the_next_batch_and_most(simulated, size):
    season = ladder(simulated, 30, 12, table_size=size, batch=120)
    new = season.enter("team 3", 1600)
    tables = matchmaking.pair(season.state)
    assert sum(map(len, tables)) == 120
    assert {len(set(table)) for table in tables} == {size}
    assert Counter(chain(*tables)).most_common(1)[0][0] == new
    assert set(chain(*tables)) <= {version.player for version in season.state.field()}


@pytest.mark.parametrize("size", [2, 5])
def test_a_batch_grows_to_seat_every_new_version(simulated, size):
    season = ladder(simulated, 61, 0, table_size=size, batch=4)
    assert len(season.play()) == 63
    assert season.state.games < 2 * 63


def test_tables_are_smaller_while_there_are_too_few_bots(simulated):
    assert {len(table) for table in matchmaking.pair(ladder(simulated, 1, 0, table_size=5).state)} == {3}


def test_rivals_are_mostly_near_and_sometimes_far(simulated):
    season = ladder(simulated, 60, 12)
    rating = season.state.rating_of
    gaps = [abs(rating[a].rating - rating[b].rating) for a, b in matchmaking.pair(season.state)]
    assert fmean(gap < 100 for gap in gaps) > 0.7
    assert max(gaps) > 250


def test_a_team_that_resubmits_all_day_holds_nobody_up(simulated):
    season = ladder(simulated, 40, 12)
    waited, flooded = [], []
    for number in range(45):
        flood = season.enter("team 0", 1550)
        if number == 35:
            honest = season.enter("team 1", 1550)
        seats = season.play()
        flooded.append(seats[flood])
        waited.append(
            max(season.state.batches - season.state.last_batch_of[v.player] for v in season.state.field())
        )
    assert min(flooded) >= 1
    assert fmean(flooded[-10:]) < 2 * 200 / 42  # twice an even share of the tables
    assert max(waited) <= 4
    rating = season.state.rating_of[honest]
    assert rating.high - rating.low <= 100


def test_a_slow_team_plays_but_takes_little_of_the_time(simulated):
    season = ladder(simulated, 20, 3)
    slow = season.enter("slow", 1600, milliseconds=30_000)
    tables = [season.play()[slow] for _ in range(24)]
    assert tables[0] == 1
    assert tables[20] == 1
    assert sum(tables) == 2  # where a quick version gets 25 tables in each of its first batches


def settled_ladder(simulated):
    season = simulated(1)
    for team in range(6):
        season.enter(f"team {team}", season.random.gauss(1550, 120))
    season.settle()
    return season


def test_a_slow_team_gets_the_machine_when_nobody_else_needs_it(simulated):
    season = settled_ladder(simulated)
    slow = season.enter("slow", 1750, milliseconds=30_000)
    assert season.play()[slow] == 6  # its quota of one, and five minutes more
    assert season.settle() < 20 * season.state.games_of[slow]  # it was 2,000 times under version 1


def test_a_new_version_gets_the_machine_before_a_slow_one(simulated):
    season = settled_ladder(simulated)
    slow = season.enter("slow", 1750, milliseconds=30_000)
    season.play()
    new = season.enter("team 0", 1600)
    seats = season.play()
    assert seats[new] > 80
    assert not seats[slow]


def test_a_bot_that_loses_every_game_does_not_take_every_table(simulated):
    season = ladder(simulated, 20, 5)
    hopeless = season.enter("hopeless", -5000)
    tables = [season.play()[hopeless] for _ in range(30)]
    assert fmean(tables[-10:]) < 2.5 * 200 / 23


def test_withdrawn_and_struck_teams_are_not_seated(simulated):
    season = ladder(simulated, 3, 1)
    season.record(events.Withdrawn(time=season.time, team="team 0"))
    season.record(events.Ruled(time=season.time, team="team 1", struck=True, why="copied", figures=()))
    assert set(season.play()) == {0, 1, 4}


def test_a_ladder_settles_until_an_entry_comes(simulated):
    season = ladder(simulated, 1, 2, batch=1000)
    season.enter("hopeless", -5000)
    for _ in range(15):
        season.play()
    assert matchmaking.is_settled(season.state)
    season.enter("team 0", 1500)
    assert not matchmaking.is_settled(season.state)


@pytest.mark.parametrize("size", [2, 4])
def test_intervals_cover_the_true_ratings(simulated, size):
    """Many small ladders, since the intervals of one all share the anchor's luck."""
    covered = []
    for seed in range(50):
        season = ladder(simulated, 6, 3, seed, table_size=size, batch=60)
        ratings = zip(season.state.rating_of[1:], season.true[1:], strict=True)
        covered += [rating.low <= true <= rating.high for rating, true in ratings]
        anchor = season.state.rating_of[0]
        assert anchor.low < anchor.rating == 1500 < anchor.high
    assert 0.9 <= fmean(covered) <= 0.99


def test_a_retired_version_follows_the_fit(simulated):
    season = ladder(simulated, 10, 1)
    first = season.state.rating_of[2]
    season.enter("team 0", 1500)
    for _ in range(10):
        season.play()
    exact, kept = season.rater.fit(season.state, ())[2], season.state.rating_of[2]
    assert kept != first
    assert max(abs(a - b) for a, b in zip(exact, kept, strict=True)) <= 5


@pytest.mark.parametrize(
    ("version", "size", "expected"),
    [
        (1, 2, "4532c0727736ad60"),
        (1, 5, "0d404be4af23e2e1"),
        (2, 2, "692215e355387a10"),
        (2, 5, "7b92f8edeeb123ae"),
    ],
)
def test_the_tables_of_a_version_never_change(simulated, version, size, expected):
    """Stored seasons are paired again by `verify`. No floating point goes into this."""
    season, history = simulated(0, table_size=size, batch=60, matchmaking=version), []
    for team in range(45):
        season.enter(f"team {team}", 1500, milliseconds=10 + 9000 * (team % 20 == 7))
    for number in range(30):
        season.enter(f"team {number % 4}", 1500)
        history.append(matchmaking.pair(season.state))
        for player in season.play(history[-1], figures=()).keys() - {0}:
            rating, reach = 1200 + player * 37 % 600, 20 + 4000 // (10 + season.state.games_of[player])
            season.state.rating_of[player] = Rating(rating, rating - reach, rating + reach)
            if version > 1 and number > 10 and player > 3:  # settled, and so no longer served
                season.state.rating_of[player] = Rating(rating, rating - 20, rating + 20)
    assert sha256(repr(history).encode()).hexdigest()[:16] == expected


def test_teams_are_ranked_among_themselves_and_house_bots_stand_in_place(simulated):
    season = simulated(1)
    for team in ("first", "level", "also level", "last"):
        season.enter(team, 1500)
    lows = {2: 1800, 1: 1700, 3: 1600, 4: 1600, 5: 1300}
    figures = ((0, 1500, 1450, 1550), *((player, low + 50, low, low + 100) for player, low in lows.items()))
    season.play(((0, 1), (2, 3), (4, 5)), figures)
    season.enter("new", 1500)
    assert [(row["rank"], row["bot"]) for row in standings(season.state)] == [
        (1, "first"),
        (None, "search"),
        (2, "also level"),
        (2, "level"),
        (None, "greedy"),
        (4, "last"),
        (None, "new"),
    ]
