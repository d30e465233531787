import pytest


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_the_strongest_wins_and_the_rest_rank_by_how_far_they_got(play, size):
    for bots in range(size, 40):
        played = play("knockout", bots, size, results="skill")
        assert played.ranking[0] == f"b{bots - 1}"
        assert played.merit(played.ranking[0]) > played.merit(played.ranking[1])
        reached = [played.tallies[bot].matches[-1].round for bot in played.ranking]
        assert reached == sorted(reached, reverse=True)
        assert len(played.rounds[-1].tables) == 1


def test_only_the_winner_of_a_table_goes_on(play):
    first, second, _ = play("knockout", 22, 4, results="skill").rounds
    winners = [max(table, key=lambda bot: int(bot[1:])) for table in first.tables]
    assert [len(table) for table in first.tables] == [4, 4, 4, 4, 3, 3]
    assert second.tables == [tuple(winners[:3]), tuple(winners[3:])]


def test_at_two_seats_bots_sit_out_only_the_first_round_and_get_no_point(play):
    played = play("knockout", 11, 2, results="skill")
    assert [len(round_.tables) for round_ in played.rounds] == [3, 4, 2, 1]
    assert sum(tally.points for tally in played.tallies.values()) == 10


def test_a_level_match_goes_to_the_bot_drawn_first(play):
    champions = set()
    for seed in range(30):
        played = play("knockout", 6, 3, seed, "level")
        assert played.ranking[0] == played.format.field.draw[0]
        assert played.merit(played.ranking[0]) > played.merit(played.ranking[1])
        champions.add(played.ranking[0])
    assert len(champions) == 6


def test_a_bot_that_is_still_in_ranks_above_one_that_is_out(play):
    def check(played, round_):
        if played.rounds:
            left = {bot for table in round_.tables for bot in table}
            assert set(played.ranking[: len(left)]) == left

    play("knockout", 11, 2, before_play=check)
