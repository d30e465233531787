from itertools import combinations
from random import Random

import pytest

from windcity_arena.results import Tallies
from windcity_arena.tournament.formats._seating.costs import Costs
from windcity_arena.tournament.formats._seating.matching import fewest_meetings
from windcity_arena.tournament.formats.base import SettingError

RESULTS = ["luck", "skill", "level"]


def can_pair(bots, tallies):
    unmet = (rival for rival in bots[1:] if not tallies[bots[0]].met[rival])
    return not bots or any(can_pair([bot for bot in bots[1:] if bot != rival], tallies) for rival in unmet)


def seatings(bots, sizes):
    if not bots:
        yield []
    for size in set(sizes):
        other_sizes = list(sizes)
        other_sizes.remove(size)
        for rivals in combinations(bots[1:], size - 1):
            for rest in seatings([bot for bot in bots[1:] if bot not in rivals], other_sizes):
                yield [(bots[0], *rivals), *rest]


@pytest.mark.parametrize("results", RESULTS)
@pytest.mark.parametrize(("bots", "size", "rounds", "seeds"), [(11, 2, 5, 40), (32, 4, 4, 15), (14, 4, 3, 5)])
def test_no_two_bots_meet_again(play, bots, size, rounds, seeds, results):
    for seed in range(seeds):
        assert max(play("swiss", bots, size, seed, results, rounds=rounds).meetings) == 1


@pytest.mark.parametrize(
    ("bots", "size", "rounds", "times"),
    [(6, 2, 5, 1), (6, 2, 10, 2), (5, 2, 15, 3), (7, 2, 7, 1), (12, 2, 11, 1), (9, 3, 4, 1), (16, 4, 5, 1)],
)
def test_a_small_field_avoids_rounds_that_force_a_later_repeat(play, bots, size, rounds, times):
    for seed in range(10):
        assert set(play("swiss", bots, size, seed, rounds=rounds).meetings) == {times}


@pytest.mark.parametrize(("bots", "size"), [(3, 2), (3, 3), (5, 3), (5, 4), (7, 2), (7, 3), (7, 4), (7, 5)])
def test_more_rounds_than_opponents_spreads_the_repeats(play, bots, size):
    played = play("swiss", bots, size, rounds=20)
    assert len(played.rounds) == 20
    assert max(played.meetings) - min(played.meetings) <= 2


@pytest.mark.parametrize("size", [3, 4, 5])
def test_everyone_plays_and_short_tables_are_shared(play, size):
    def check(played, round_):
        sizes = [len(table) for table in round_.tables]
        assert sorted(bot for table in round_.tables for bot in table) == sorted(played.tallies)
        assert len(sizes) == -(-len(played.tallies) // size)
        assert max(sizes) - min(sizes) <= 1
        assert not round_.byes
        short = [sum(len(m.bots) < max(sizes) for m in tally.matches) for tally in played.tallies.values()]
        assert max(short) - min(short) <= 2

    for bots in (5, 6, 7, 10, 11, 13, 14, 17):
        play("swiss", bots, size, before_play=check, rounds=8)


def test_no_bot_has_a_second_short_table_where_there_is_room(play):
    played = play("swiss", 63, 4, rounds=5)
    short = [bot for table in played.tables if len(table) == 3 for bot in table]
    assert len(short) == len(set(short)) == 15


@pytest.mark.parametrize("results", RESULTS)
def test_the_bye_goes_to_the_lowest_bot_that_has_had_the_fewest(play, results):
    def check(played, round_):
        fewest = min(len(tally.byes) for tally in played.tallies.values())
        due = [bot for bot in played.ranking if len(played.tallies[bot].byes) == fewest]
        assert round_.byes == (due[-1],)

    for bots in (3, 5, 9, 15):
        play("swiss", bots, 2, results=results, before_play=check, rounds=12)


@pytest.mark.parametrize(("bots", "size"), [(10, 2), (9, 3), (8, 4)])
def test_the_last_round_of_a_small_field_is_the_best_of_all_seatings(play, bots, size):
    def check(played, round_):
        def cost(tables):
            pairs = [(played.tallies[a], played.tallies[b]) for t in tables for a, b in combinations(t, 2)]
            return sum(a.met[b.bot] ** 2 for a, b in pairs), sum((a.points - b.points) ** 2 for a, b in pairs)

        if len(played.rounds) == 3:
            repeats, gaps = min(map(cost, seatings(list(played.tallies), [size] * (bots // size))))
            assert cost(round_.tables) == (repeats, pytest.approx(gaps, abs=0.02))

    for seed in range(5):
        play("swiss", bots, size, seed, before_play=check, rounds=4)


@pytest.mark.parametrize(("bots", "size", "rounds"), [(64, 2, 6), (256, 4, 4)])
def test_the_unbeaten_meet_at_the_top_table(play, bots, size, rounds):
    def check(played, round_):
        leaders = {played.tallies[bot].points for bot in round_.tables[0]}
        assert leaders == {len(played.rounds)}

    played = play("swiss", bots, size, results="skill", before_play=check, rounds=rounds)
    assert played.ranking[0] == f"b{bots - 1}"


def test_a_thousand_bots_meet_close_rivals_and_none_twice(play):
    def check(played, round_):
        points = [[played.tallies[bot].points for bot in table] for table in round_.tables]
        assert sum(max(table) - min(table) for table in points) / len(points) < 0.05

    assert max(play("swiss", 1_000, 4, before_play=check, rounds=4).meetings) == 1


def test_tables_of_two_have_no_repeat_whenever_any_pairing_has_none():
    names = [f"b{number}" for number in range(14)]
    outcomes = set()
    for seed in range(150):
        tallies = Tallies.of(names)
        for a, b in Random(seed).sample(list(combinations(names, 2)), 70):
            tallies[a].met[b] = tallies[b].met[a] = 1

        costs = Costs(names, tallies, [2] * 7)
        tables = fewest_meetings(costs, [[bot, bot + 1] for bot in range(0, 14, 2)])
        assert sorted(bot for table in tables for bot in table) == list(range(14))
        assert (costs.clashes(tables) == 0) == can_pair(names, tallies)
        outcomes.add(costs.clashes(tables) == 0)
    assert outcomes == {True, False}


def test_merit_is_points_then_buchholz_then_mean_score(play):
    played = play("swiss", 4, 2, results="skill", rounds=3)
    assert played.format.buchholz
    assert [played.merit(bot) for bot in ("b3", "b0")] == [(3, 3, 3), (0, 6, 0)]


@pytest.mark.parametrize(("bots", "rounds"), [(2, 1), (3, 2), (8, 3), (9, 4), (1_000, 10)])
def test_the_default_rounds_grow_with_the_field(make, bots, rounds):
    assert make("swiss", bots, 2).resolved_settings() == {"rounds": rounds}


@pytest.mark.parametrize("rounds", [0, 1_001, 10**30])
def test_rounds_out_of_range_are_refused(make, rounds):
    with pytest.raises(SettingError, match="from 1 to 1,000") as refusal:
        make("swiss", 8, 2, rounds=rounds)
    assert refusal.value.key == "rounds"
