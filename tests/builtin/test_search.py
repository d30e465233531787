import pytest

from windcity_arena import InputError
from windcity_arena.builtin import Greedy, Search, search


@pytest.mark.slow
def test_at_its_defaults_it_beats_greedy_at_two_seats(share):
    assert share(Search, Greedy, players=2, deals=8) >= 0.65


@pytest.mark.slow
def test_at_its_defaults_it_beats_a_table_of_greedies(share):
    assert share(Search, Greedy, players=4, deals=4) > 0.55


@pytest.mark.parametrize("rollouts", [6, 50, 100])
def test_a_decision_takes_no_more_rollouts_than_it_is_given(play, rollouts):
    counts = []

    class Counted(Search):
        def _choose(self, view, ranked):
            counts.append(0)
            return super()._choose(view, ranked)

        def _rollout(self, view, game, route):
            counts[-1] += 1
            return super()._rollout(view, game, route)

    play([Counted, Greedy], "count", rollouts=rollouts)
    assert rollouts // 4 < max(counts) <= rollouts


def test_with_too_few_rollouts_to_compare_it_plays_as_greedy(play):
    assert play([Search, Greedy], "few", rollouts=1).events == play([Greedy, Greedy], "few").events


@pytest.mark.parametrize("rollouts", [0, -3, 2.5, "many", True, None, [200], search.MAX_ROLLOUTS + 1])
def test_bad_rollouts_are_refused_with_the_cure(rollouts):
    with pytest.raises(InputError, match=r"`rollouts` is .+ Give a whole number from 1 to 1,000,000"):
        Search(rollouts=rollouts)
