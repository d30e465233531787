import json
import shutil
from fractions import Fraction
from pathlib import Path

import pytest

from windcity_arena import InputError, load_results, run_tournament, strike
from windcity_arena.audit import audit_folder


def column(results, key):
    return {row["bot"]: row[key] for row in results.standings}


def test_the_others_are_placed_among_themselves(made_up):
    results = made_up(4, table_size=4, struck=["b3"])
    assert column(results, "points") == {"b2": 1, "b1": 0.5, "b0": 0}
    assert column(results, "wins") == {"b2": 4, "b1": 0, "b0": 0}
    assert set(results.ratings.by_bot) == {"b0", "b1", "b2"}


def test_a_duel_with_it_is_void_in_a_round_robin(made_up):
    struck, without = made_up(4, table_size=2, struck=["b3"]), made_up(3, table_size=2)
    assert struck.standings == without.standings


def test_a_duel_with_it_is_a_walkover_in_a_swiss_and_the_pairings_stay(made_up):
    played, struck = (made_up(8, format="swiss", table_size=2, struck=bots) for bots in ([], ["b7"]))
    assert struck.rounds == played.rounds
    rivals = {
        bot for each in played.rounds for match in each.matches if "b7" in match.bots for bot in match.bots
    }
    for bot, points in column(struck, "points").items():
        assert points == column(played, "points")[bot] + (bot in rivals)
        assert column(struck, "games")[bot] == 6 - 2 * (bot in rivals)


def test_the_beaten_finalist_wins_a_knockout(made_up, ranks):
    results = made_up(8, format="knockout", table_size=2, struck=["b7"])
    first, second, final = (
        next(bot for match in played.matches if "b7" in match.bots for bot in match.bots if bot != "b7")
        for played in results.rounds
    )
    assert [ranks(results)[bot] for bot in (final, second, first)] == [1, 2, 4]
    assert results.standings[0]["ranked_by"] == "winner"
    figures = [column(results, "ranked_by")[bot] for bot in (second, first)]
    assert figures == ["semi-final, walkover", "round 1, walkover"]


@pytest.mark.parametrize(
    "config",
    [{"format": "halving", "games": 300}, {"stages": [{"advance": 2}, {"format": "knockout"}]}],
    ids=str,
)
def test_the_runner_up_wins_whatever_the_format(made_up, config):
    played, struck = (made_up(8, table_size=2, struck=bots, **config) for bots in ([], ["b7"]))
    assert struck.standings[0]["bot"] == played.standings[1]["bot"]
    assert "b7" not in column(struck, "rank")


def test_any_bots_can_be_struck_from_any_format(made_up):
    for format_ in ("round-robin", "swiss", "gauntlet", "knockout"):
        for size in (2, 3, 5):
            for struck in (["b0"], ["b6", "b5"], [f"b{number}" for number in range(6)]):
                results = made_up(7, format=format_, table_size=size, struck=struck)
                assert len(results.standings) == 7 - len(struck)
                assert all(
                    0 <= Fraction(row["points"]) <= row["matches"] + row["byes"] for row in results.standings
                )


def test_a_strike_is_published_verified_and_taken_back_on_the_record(arena):
    out = arena.folder / "out"
    bots = ["greedy", "random", {"name": "Böe", "bot": "random"}]
    run_tournament(arena.config(bots, table_size=3, isolation="none", report=True), out, workers=1)
    before = arena.fixed_bytes(out)
    assert "greedy is struck" in arena("strike", "out", " GREEDY", "--why", "<b>Copied</b>\nit").stdout
    assert {row["bot"] for row in arena.standings(out)} == {"random", "Böe"}
    assert all(
        data == before[name] for name, data in arena.fixed_bytes(out).items() if name.startswith("games")
    )
    assert "&lt;b&gt;Copied" in (out / "leaderboard.md").read_text()
    assert "&lt;b&gt;Copied" in (out / "report/index.html").read_text()
    assert "Ruling: greedy is struck" in arena("verify", "out").stdout
    assert load_results(out).struck == {"greedy": "<b>Copied</b> it"}

    for bot, why, undo, words in [
        ("greedy", "again", False, "struck already"),
        ("random", "no", True, "nothing to undo"),
        ("randon", "slip", False, "Did you mean 'random'"),
        ("random", " ", False, "reason is empty"),
    ]:
        with pytest.raises(InputError, match=words):
            strike(out, bot, why, undo=undo)
    rulings = (out / "rulings.jsonl").read_text()
    (out / "rulings.jsonl").unlink()
    assert "2 rows for 3 bots" in audit_folder(out).problems[0]
    (out / "rulings.jsonl").write_text(rulings)

    strike(out, "greedy", "The appeal is upheld", undo=True)
    assert arena.fixed_bytes(out) == before
    actions = [json.loads(line)["action"] for line in (out / "rulings.jsonl").read_text().splitlines()]
    assert actions == ["strike", "undo"]
    audit = audit_folder(out)
    assert (audit.problems, len(audit.rulings)) == ([], 2)


def test_an_unfinished_run_takes_no_ruling(arena, stopping):
    stopping(arena.config(["greedy", "random"], isolation="none"), arena.folder / "out", 1)
    with pytest.raises(InputError, match="unfinished"):
        strike(arena.folder / "out", "greedy", "early")


def test_a_seasons_batch_takes_no_ruling_of_its_own(tmp_path):
    season = shutil.copytree(Path(__file__).parents[1] / "data/season-1.1.0", tmp_path / "season")
    with pytest.raises(InputError, match="part of a season"):
        strike(next(season.glob("batches/*")), "greedy", "behind the journal's back")
