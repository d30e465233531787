import pytest


@pytest.mark.parametrize(("same_deals", "seeds"), [(False, 12), (True, 6)])
def test_tables_share_deals_within_a_round_only(made_up, same_deals, seeds):
    seen = set()

    def score(bot, fixture):
        seen.add(fixture.seed)
        return 0

    made_up(4, score, format="swiss", rounds=2, table_size=2, deals=3, same_deals=same_deals)
    assert len(seen) == seeds
