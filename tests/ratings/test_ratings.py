import math
import random
from dataclasses import astuple, replace
from itertools import combinations
from statistics import NormalDist

import choix
import pytest

from windcity_arena.base import GameRecord, Slot
from windcity_arena.ratings.elo import Rating
from windcity_arena.results import rate

ELO = 400 / math.log(10)


def game(deal, bots, places, *, rotation=1, table=1, forfeits=""):
    faults = tuple("crash" if bot in forfeits else None for bot in bots)
    return GameRecord(Slot(1, table, deal, rotation), tuple(bots), (0,) * len(bots), places, faults, "", 0)


def deals(results, pair="ab", table=1):
    """For each letter a deal that the first bot wins twice (w), loses twice (l) or splits (s)."""
    places = {"w": ((1, 2), (2, 1)), "l": ((2, 1), (1, 2)), "s": ((1, 2), (1, 2))}
    games = []
    for deal, result in enumerate(results, 1):
        games.append(game(deal, pair, places[result][0], table=table))
        games.append(game(deal, pair[::-1], places[result][1], rotation=2, table=table))
    return games


def width(rating):
    return rating.high - rating.low


def test_three_wins_in_four_is_191_elo():
    ratings = rate("ab", deals("ws" * 500)).by_bot
    assert (ratings["a"].rating, ratings["b"].rating) == (1595, 1405)


@pytest.mark.parametrize("seats", [2, 3, 4, 5])
def test_fit_with_ties_equals_choix_under_the_same_prior(seats):
    rng = random.Random(seats)
    names = "abcdef"
    games, duels = [], []
    for deal in range(300):
        table = rng.sample(range(6), seats)
        form = [round(rng.gauss(bot, 0.7)) for bot in table]
        places = tuple(1 + sum(other > own for other in form) for own in form)
        games.append(game(deal, [names[bot] for bot in table], places))
        for (a, first), (b, second) in combinations(zip(table, places, strict=True), 2):
            duels += [(a, b) if first <= second else (b, a), (a, b) if first < second else (b, a)]
    # This field is wide enough to keep the widest prior, a variance of 4. Each duel is entered twice.
    expected = choix.opt_pairwise(6, duels, alpha=2 / (2 * 4) / (3 / (seats + 1)))
    ratings = [rating.rating for rating in rate(names, games).by_bot.values()]
    assert ratings == pytest.approx(1500 + ELO * expected, abs=0.51)


def test_four_seat_fit_is_near_plackett_luce(simulation):
    truth, results = simulation.play_tournament(random.Random(1), simulation.Scenario(6, 4, 40))
    names, games = list(truth), results.games
    rankings = [[names.index(bot) for _, bot in sorted(zip(g.places, g.bots, strict=True))] for g in games]
    ratings = [rating.rating for rating in rate(names, games).by_bot.values()]
    assert ratings == pytest.approx(1500 + ELO * choix.ilsr_rankings(6, rankings), abs=8)


@pytest.mark.parametrize(("seats", "luck"), [(2, "seat"), (2, "bot"), (4, "seat"), (4, "bot")])
@pytest.mark.slow
def test_intervals_cover_the_truth_when_rotations_share_their_luck(simulation, seats, luck):
    covered, *_ = simulation.measure(simulation.Scenario(6, seats, 10, luck), 1000)
    assert 0.93 <= covered <= 0.97


@pytest.mark.slow
def test_intervals_cover_the_truth_when_tables_share_their_deals(simulation):
    covered, _, _, as_independent = simulation.measure(
        simulation.Scenario(6, 2, 10, "bot", same_deals=True), 600
    )
    assert as_independent < 0.92 < covered < 0.98


def test_two_bots_that_both_forfeit_have_not_drawn():
    games = deals("w" * 10) + [game(deal, "bc", (1, 1), table=2, forfeits="bc") for deal in range(50)]
    assert rate("abc", games, "bradley-terry/1").by_bot["c"].rating < 1400
    assert rate("abc", games).by_bot["c"].rating == 1500


@pytest.mark.slow
def test_a_large_field_is_rated_alike_by_both_methods():
    rng, names = random.Random(3), [f"b{number}" for number in range(300)]
    games = []
    for deal in range(6000):
        a, b = rng.sample(range(300), 2)
        places = (1, 2) if rng.random() < 1 / (1 + math.exp((b - a) / 60)) else (2, 1)
        games.append(game(deal, [names[a], names[b]], places))
    old, new = rate(names, games, "bradley-terry/1").by_bot, rate(names, games).by_bot
    assert [astuple(old[bot])[:3] for bot in names] == [astuple(new[bot])[:3] for bot in names]
    assert [new[bot].chance_best for bot in names] == pytest.approx(
        [old[bot].chance_best for bot in names], abs=0.021
    )


def test_order_of_deals_and_bots_changes_nothing(simulation):
    rng = random.Random(2)
    truth, results = simulation.play_tournament(rng, simulation.Scenario(6, 3, 2))
    games = list(results.games)
    games += [game(9, ["bot0", "bot1"], (1, 1)), game(10, list(truth)[:5], (1, 2, 2, 4, 5))]
    names = list(truth)
    shuffled = sorted(rng.sample(games, len(games)), key=lambda game: hash(game.slot.unit))
    first, second = rate(names, games), rate(names[::-1], shuffled)
    assert first.by_bot == second.by_bot
    assert list(second.by_bot) == names[::-1]
    assert first.gap("bot0", "bot1") == second.gap("bot1", "bot0")


def test_repeating_a_game_within_its_deal_adds_no_certainty():
    once = [game(deal, "ab", (1, 2) if deal % 2 else (2, 1)) for deal in range(200)]
    twice = [replace(g, slot=replace(g.slot, rotation=turn)) for g in once for turn in (1, 2)]
    apart = once + [replace(g, slot=replace(g.slot, round=2)) for g in once]
    widths = [width(rate("ab", games).by_bot["a"]) for games in (once, twice, apart)]
    assert widths[1] == pytest.approx(widths[0], rel=0.05)
    assert widths[2] == pytest.approx(widths[0] / math.sqrt(2), rel=0.05)


@pytest.mark.parametrize("result", "wsl")
def test_two_games_leave_wide_intervals(result):
    ratings = rate("ab", deals(result))
    assert width(ratings.by_bot["a"]) > 500
    assert ratings.gap("a", "b") < 1


@pytest.mark.parametrize(("results", "least"), [("sss", 200), ("www", 400), ("s" * 100, 8), ("w" * 100, 300)])
def test_deals_that_all_agree_do_not_collapse_the_interval(results, least):
    assert width(rate("ab", deals(results)).by_bot["a"]) >= least


def test_a_perfect_score_is_finite_and_clearly_best():
    ratings = rate("ab", deals("w" * 2000))
    assert 2000 < ratings.by_bot["a"].low < ratings.by_bot["a"].high < 2500
    assert [rating.chance_best for rating in ratings.by_bot.values()] == [1, 0]
    assert ratings.gap("a", "b") > 1


def test_forfeits_lose_to_the_rest_and_tie_with_each_other():
    forfeited = [game(deal, "abcd", (1, 2, 3, 3), forfeits="cd") for deal in range(30)]
    ratings = rate("abcd", forfeited).by_bot
    assert ratings["c"] == ratings["d"]
    assert 0 < ratings["c"].high < ratings["b"].rating


def test_no_games_leave_everyone_level():
    assert rate([], []).by_bot == {}
    assert rate("a", []).by_bot == {"a": Rating(1500, 1500, 1500, 1)}
    ratings = rate("abc", [])
    assert set(ratings.by_bot.values()) == {Rating(1500, 943, 2057, 0.33)}
    assert ratings.gap("a", "b") == ratings.gap("a", "a") == 0


def test_a_bot_without_games_is_average_and_unknown():
    ratings = rate("abc", deals("ws" * 100))
    assert ratings.by_bot["c"].rating == 1500
    assert width(ratings.by_bot["c"]) > 800
    assert ratings.gap("a", "c") < 1 < ratings.gap("a", "b")


def test_groups_that_never_met_are_told_apart_only_within():
    ratings = rate("abcd", deals("ws" * 100) + deals("ws" * 100, "cd", table=2))
    assert ratings.by_bot["a"] == ratings.by_bot["c"]
    assert ratings.gap("a", "d") < 1 < ratings.gap("c", "d")


def test_gap_and_chance_agree_with_the_interval_for_two_bots():
    ratings = rate("ab", deals("wwwslls" * 5))
    a, gap = ratings.by_bot["a"], ratings.gap("a", "b")
    assert gap == pytest.approx((a.rating - 1500) / (width(a) / 2), abs=0.02)
    assert a.chance_best == pytest.approx(NormalDist().cdf(1.96 * gap), abs=0.01)


@pytest.mark.parametrize("names", ["abc", "abcdefgh"])
def test_symmetric_bots_get_the_same_figures(names):
    games = [g for table, pair in enumerate(combinations(names, 2)) for g in deals("wls", pair, table)]
    (rating,) = set(rate(names, games).by_bot.values())
    assert (rating.rating, rating.chance_best) == (1500, round(1 / len(names), 2))


def test_the_released_method_keeps_its_figures():
    games = deals("wwslw") + deals("wsw", "bc", table=2)
    games += [game(deal, "abcd", (2, 1, 2, 4), table=3, forfeits="d") for deal in range(3)]
    figures = [astuple(rating) for rating in rate("abcd", games, "bradley-terry/1").by_bot.values()]
    assert figures == [
        (1682, 1482, 1882, 0.56),
        (1660, 1485, 1834, 0.39),
        (1462, 1254, 1670, 0.04),
        (1196, 855, 1536, 0.01),
    ]
