"""The sums behind the pages, on games small enough to add up by eye."""

from dataclasses import replace
from statistics import stdev

import pytest

from windcity_arena.base import GameRecord, Slot
from windcity_arena.report.site.careers import Career, Duels, HeadToHead
from windcity_arena.report.site.race import read_race
from windcity_arena.report.site.seats import seat_advantage


def game(deal, scores, bots=("ann", "bob"), fault=None, rotation=1):
    places = tuple(1 + sum(other > score for other in scores) for score in scores)
    faults = (fault, *[None] * (len(bots) - 1))
    return GameRecord(Slot(1, 1, deal, rotation), bots, scores, places, faults, "north", 9)


def career_of(games, most_forfeits=6):
    career = Career("ann", most_forfeits)
    for each in games:
        career.add(each, each.bots.index("ann"))
    return career


def test_best_and_worst_games_go_by_points_then_lead_and_leave_out_forfeits():
    leads = [5, -30, 40, 0, -2, 12, -9, 1]
    games = [game(deal, (100 + lead, 100)) for deal, lead in enumerate(leads)] + [
        game(9, (0, 99), fault="crash")
    ]
    career = career_of(games)
    assert [each.scores[0] - 100 for each, _ in career.best] == [40, 12, 5]
    assert [each.scores[0] - 100 for each, _ in career.worst] == [-30, -9, -2]
    assert career.forfeited == [(games[-1], 0)]
    duels = HeadToHead(["ann", "bob", "cy"])
    for each in games:
        duels.add(each)
    assert duels.of("ann", ["ann", "bob", "cy"]) == {"bob": Duels(ahead=4, level=1, behind=4)}


def test_no_game_is_both_best_and_worst():
    career = career_of([game(deal, (5, 5)) for deal in range(3)])
    assert sorted(each.slot.deal for each in career.notable) == [0, 1, 2]


def test_a_rare_kind_of_forfeit_is_linked_however_late_it_comes():
    games = [game(deal, (0, 9), fault="timeout" if deal < 20 else "memory") for deal in range(22)]
    assert [each.slot.deal for each, _ in career_of(games).forfeited] == [0, 1, 2, 3, 4, 5, 20]


def test_results_are_split_by_table_size():
    games = [
        game(1, (9, 1)),
        game(2, (5, 9, 1), ("ann", "bob", "cy")),
        game(3, (1, 9, 5), ("cy", "bob", "ann")),
    ]
    sizes = [(s.seats, s.games, s.points, s.score, s.places) for s in career_of(games).sizes]
    assert sizes == [(2, 1, 1.0, 9, {1: 1}), (3, 2, 0.5, 10, {2: 2})]


def test_seat_advantage_takes_a_deal_as_one_observation():
    wins = [(1, 1), (1, 0), (1, 1), (0, 0), (1, 1)]
    games = [
        game(deal, (won, 1 - won), rotation=rotation)
        for deal, pair in enumerate(wins)
        for rotation, won in enumerate(pair)
    ]
    [[first, second]] = seat_advantage(games)
    assert (first.deals, first.mean, second.mean) == (5, 0.7, 0.3)
    assert first.margin == pytest.approx(2.776 * stdev([1, 0.5, 1, 0, 1]) / 5**0.5, rel=0.003)
    assert seat_advantage(games[:-2])[0][0].margin is None


def test_the_race_counts_byes_and_ends_on_the_leaderboard(swiss):
    race = read_race(swiss)
    assert (race.unit, race.checkpoints) == ("round", [1, 2, 3])
    assert race.lanes[swiss.rounds[0].byes[0]][0][1] == 1
    for position, row in enumerate(swiss.standings, 1):
        assert race.lanes[row["bot"]][-1] == (position, pytest.approx(row["points"]))
    first_round = sorted(lane[0] for lane in race.lanes.values())
    assert [points for _, points in first_round] == sorted((p for _, p in first_round), reverse=True)


def test_tables_that_share_their_deals_make_one_observation_of_each():
    games = [
        replace(game(deal, (deal % 2, 1 - deal % 2)), slot=Slot(1, table, deal, 1))
        for table in (1, 2, 3)
        for deal in range(1, 7)
    ]
    [[apart, _]], [[shared, _]] = seat_advantage(games), seat_advantage(games, same_deals=True)
    assert (apart.deals, shared.deals, apart.mean, shared.mean) == (18, 6, 0.5, 0.5)
    assert shared.margin > 2 * apart.margin


def test_a_forfeit_is_no_place_and_its_score_is_not_the_bots():
    [size] = career_of([game(1, (50, 50), fault="crash"), game(2, (7, 9))]).sizes
    assert (size.games, size.forfeits, size.score, size.places) == (2, 1, 7, {2: 1})


def test_a_single_round_is_followed_deal_by_deal(tournament):
    results = tournament(bots=[{"name": name, "bot": "random"} for name in "ab"], deals=14)
    race = read_race(results)
    assert (race.unit, len(race.checkpoints), race.checkpoints[0], race.checkpoints[-1]) == (
        "deal",
        12,
        1,
        14,
    )
    first = [row["points"] for row in results.rows() if row["bot"] == "a" and row["deal"] == 1]
    assert race.lanes["a"][0][1] == sum(first) / 2
