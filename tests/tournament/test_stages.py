import pytest

from windcity_arena import InputError, load_results, run_tournament
from windcity_arena.audit import audit_folder

CUP = [{"name": "Groups", "groups": 4, "advance": 2}, {"name": "Final", "format": "knockout"}]


@pytest.mark.parametrize(("bots", "size"), [(16, 2), (19, 2), (16, 3), (24, 4), (25, 5)])
@pytest.mark.parametrize("seed", "abc")
def test_the_top_seeds_meet_only_in_the_final_and_all_are_ranked(made_up, ranks, bots, size, seed):
    results = made_up(bots, seed=seed, table_size=size, stages=CUP)
    groups, [final] = (stage.groups for stage in results.stages)
    assert sorted(bot for group in groups for bot in group.bots) == sorted(results.manifest.bots)
    assert all(group.through == tuple(row["bot"] for row in group.standings[:2]) for group in groups)
    assert set(final.bots[:4]) == {group.through[0] for group in groups}
    for played in results.rounds[1:-1]:
        assert not any(set(final.bots[:2]) <= set(match.bots) for match in played.matches)
    assert results.standings[0]["bot"] == f"b{bots - 1}"
    assert results.standings[0]["ranked_by"] == "Final: place 1"
    assert {row["bot"] for row in results.standings[:8]} == set(final.bots)
    assert len(ranks(results)) == bots
    assert sum(row["games"] for row in results.standings) == sum(len(game.bots) for game in results.games)


@pytest.mark.parametrize("groups", [2, 3, 4, 5, 6, 8])
def test_two_bots_of_a_group_do_not_meet_again_at_once(made_up, groups):
    stages = [{"groups": groups, "advance": 2}, {"format": "knockout"}]
    results = made_up(3 * groups, table_size=2, stages=stages)
    pairs = [set(group.through) for group in results.stages[0].groups]
    assert not any(set(match.bots) in pairs for match in results.rounds[1].matches)


def test_a_seeded_swiss_starts_with_the_best_against_the_worst(made_up):
    results = made_up(8, table_size=2, stages=[{"advance": 4}, {"format": "swiss", "rounds": 2}])
    assert [match.bots for match in results.rounds[1].matches] == [("b7", "b4"), ("b6", "b5")]


def test_the_best_seeds_sit_out(made_up):
    results = made_up(8, table_size=2, stages=[{"advance": 6}, {"format": "knockout"}])
    assert results.rounds[1].sat_out == ("b7", "b6")
    assert results.rounds[1].through == ("b7", "b6", "b5", "b4")


def test_a_stage_overrides_deals_and_table_size_and_groups_may_end_apart(made_up):
    stages = [{"format": "swiss", "groups": 2, "advance": 2, "table_size": 2}, {"deals": 3}]
    results = made_up(9, table_size=4, deals=2, stages=stages)
    assert [len(played.matches) for played in results.rounds] == [4, 4, 2, 1]
    assert [(len(match.bots), match.deals) for match in results.games.matches][-2:] == [(2, 2), (4, 3)]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"format": "swiss", "stages": [{}]}, "format: with `stages`"),
        ({"stages": [{"groups": 5}]}, r"stages\[1\].groups: Stage 1 would have a group of 1 bot"),
        ({"stages": [{"advance": 1}, {"name": "Final"}]}, r"stages\[2\]: Final would have a group of 1"),
        ({"stages": [{"advance": 3}, {"table_size": 4}]}, r"stages\[2\].table_size: 3 bots are too few"),
        ({"stages": [{}, {"format": "swiss", "rounds": 0}]}, r"stages\[2\].rounds: `rounds` must be"),
        ({"stages": [{"name": "A"}, {"name": "a"}]}, "two stages are called"),
        ({"stages": [{}, {"format": "benchmark"}]}, "can only be the first stage"),
        ({"stages": [{}, {"format": "gauntlet", "challenger": "b1"}]}, "may not be in this group"),
        ({"stages": [{"advanse": 2}]}, "Did you mean 'advance'"),
    ],
)
def test_stages_that_cannot_be_played_are_refused_with_the_place(made_up, keys, words):
    with pytest.raises(InputError, match=words):
        made_up(8, **keys)


def test_a_staged_run_resumes_from_any_stage_and_verifies(arena, stopping):
    bots = [{"name": f"b{number}", "bot": "random"} for number in range(6)]
    stages = [{"groups": 2, "advance": 2}, {"format": "knockout"}]
    config = arena.config(bots, table_size=2, stages=stages, isolation="none", same_deals=True)
    whole = run_tournament(config, arena.folder / "whole", workers=1)
    for games in (5, 14):
        stopping(config, arena.folder / "out", games)
        assert len(load_results(arena.folder / "out").games) == games
    assert run_tournament(config, arena.folder / "out", workers=1).standings == whole.standings
    assert arena.fixed_bytes("out") == arena.fixed_bytes("whole")
    audit = audit_folder(arena.folder / "out")
    assert audit.problems == []
    assert "who went through each stage follows from the logs" in audit.checked
    manifest = arena.folder / "out/manifest.json"
    manifest.write_text(manifest.read_text().replace('"advance": 2', '"advance": 1'))
    assert "not those that it committed to" in audit_folder(arena.folder / "out").problems[0]


def test_a_tie_for_going_through_is_named(made_up):
    stages = [{"advance": 3}, {"advance": 2}, {"format": "knockout"}]
    level = made_up(4, lambda bot, fixture: 0, table_size=2, stages=stages)
    assert [stage.groups[0].tie_break for stage in level.stages] == ["the draw", "seeding", None]
    assert not any(stage.groups[0].tie_break for stage in made_up(4, table_size=2, stages=stages).stages)
