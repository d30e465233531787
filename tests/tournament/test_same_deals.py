import pytest

from windcity_arena import run_tournament


def test_identical_bots_in_a_gauntlet_get_identical_results(arena):
    bots = [{"name": f"b{number}", "bot": "random"} for number in range(6)]
    config = arena.config(bots, format="gauntlet", table_size=2, deals=3, same_deals=True, isolation="none")
    results = run_tournament(config, arena.folder / "out", workers=1)
    keys = ("rank", "points", "wins", "mean_score", "rating", "rating_low", "rating_high")
    assert len({tuple(map(row.get, keys)) for row in results.standings if row["bot"] != "b0"}) == 1


@pytest.mark.parametrize(("same_deals", "seeds"), [(False, 12), (True, 6)])
def test_tables_share_deals_within_a_round_only(made_up, same_deals, seeds):
    seen = set()

    def score(bot, fixture):
        seen.add(fixture.seed)
        return 0

    made_up(4, score, format="swiss", rounds=2, table_size=2, deals=3, same_deals=same_deals)
    assert len(seen) == seeds
