"""A forfeit earns nothing."""

import pytest

import windcity_arena

FORMATS = [{"format": name} for name in ("round-robin", "swiss", "gauntlet", "knockout")]
FORMATS += [
    {"format": "halving", "games": 200},
    {"stages": [{"groups": 2, "advance": 2}, {"format": "knockout"}]},
]


@pytest.mark.parametrize("config", FORMATS, ids=str)
@pytest.mark.parametrize("size", [2, 3])
def test_bots_that_never_load_share_the_last_rank(made_up, ranks, config, size):
    def score(bot, fixture):
        return None if bot in ("b1", "b2", "b3") else int(bot[1:])

    for seed in "abcde":
        results = made_up(7, score, seed=seed, table_size=size, **config)
        assert [ranks(results)[bot] for bot in ("b1", "b2", "b3")] == [5, 5, 5]
        assert [(row["wins"], row["mean_score"]) for row in results.standings[4:]] == [(0, 0)] * 3
        assert "forfeited every game ranks last" in results.ranking.rule


def test_the_autopilots_score_breaks_no_tie(made_up, ranks):
    """Each wins one game of two, but b0 forfeits the other."""

    def score(bot, fixture):
        return {(1, "b0"): 10, (1, "b1"): 5, (2, "b0"): None, (2, "b1"): 10}[fixture.slot.rotation, bot]

    results = made_up(2, score, format="knockout")
    assert ranks(results) == {"b1": 1, "b0": 2}
    assert results.rounds[0].tie_breaks == {1: "mean score"}


def test_a_bot_that_played_outranks_one_that_never_loads(arena):
    arena.write("broken.py", "import a_library_that_is_not_installed")
    keys = {"seed": "5f1c9a7e03b24d68a1e7c4b09d3f6285", "format": "gauntlet", "table_size": 2, "deals": 3}
    with pytest.warns(UserWarning, match="broken cannot be loaded"):
        results = windcity_arena.run_tournament(
            arena.config(["greedy", "random", "./broken.py"], **keys), arena.folder / "out", workers=1
        )
    assert [row["bot"] for row in results.standings] == ["greedy", "random", "broken"]
