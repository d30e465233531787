"""`compare` with real games. The test's error rates are in ratings/test_sequential.py."""

import json
from pathlib import Path
from statistics import fmean

import pytest

from windcity_arena import InputError, load_results
from windcity_arena.lab import Listener
from windcity_arena.lab.api import compare_bots
from windcity_arena.lab.estimate import mean_over_deals

THRIFTY = str(Path(__file__).parents[2] / "bots/thrifty.py")


@pytest.fixture
def compare(arena):
    return lambda *arguments: json.loads(arena("compare", *arguments, "--seed", "s", "--json").stdout)


def test_the_verdict_follows_the_order_of_the_bots(compare):
    ahead, behind = compare("greedy", "random"), compare("random", "greedy")
    assert (ahead["verdict"], behind["verdict"]) == ("stronger", "not_stronger")
    assert 0 < ahead["interval"][0] < ahead["difference"] <= ahead["interval"][1]
    assert behind["difference"] < -0.5


def test_a_bot_is_not_stronger_than_itself(compare):
    found = compare("random", "random")
    assert (found["verdict"], found["difference"]) == ("not_stronger", 0)


@pytest.mark.slow
def test_the_result_does_not_depend_on_the_workers(compare):
    table = "greedy", "random", "--table-size", 4, "--fill", "random"
    found, other = compare(*table, "--workers", 1), compare(*table, "--workers", 3)
    assert all(0 < time["mean"] <= time["slowest"] for time in found["decision_times"])
    assert found | {"decision_times": None} == other | {"decision_times": None}
    assert found["bots"] == ["greedy", "random", "random", "random"]
    assert found["games"] == 4 * found["deals"]


def test_a_configs_terms_are_played_under_and_named(arena):
    config = arena.config(["greedy", "random", "search"], ruleset="contest", table_size=3)
    arguments = "compare", "random", "random", "--config", config, "--max-games", 3, "--workers", 1
    found = json.loads(arena(*arguments, "--json").stdout)
    assert (found["ruleset"], found["table_size"], found["games"]) == ("contest", 3, 3)
    text = arena(*arguments, "--table-size", 2).stdout
    assert "ruleset contest, at a table of 2 seats" in text
    assert "CPU time for a decision of random 2:" in text


def test_one_bot_with_two_sets_of_options_gets_two_names(arena):
    bot = str(arena.bot("b", "def __init__(self, depth=1, greed=0): pass"))
    deep, plain = {"bot": bot, "options": {"depth": 3, "greed": 1}}, {"bot": bot, "options": {"greed": 1}}
    settings = {"max_games": 2, "workers": 1, "isolation": "none"}
    assert compare_bots(deep, plain, **settings).bots == ["b (depth=3)", "b"]
    assert compare_bots(plain, plain, **settings).bots == ["b", "b 2"]


def test_it_stops_undecided_when_the_games_run_out(compare):
    found = compare("greedy", "random", "--max-games", 5)
    assert (found["verdict"], found["games"]) == ("undecided", 4)


def test_a_bot_that_did_worse_is_told_so(arena):
    assert "It did worse" in arena("compare", "random", "greedy", "--seed", "s").stdout


def test_forfeits_are_named(arena):
    arena.bot("broken", "def place(self, view, options):\n    return 1 / 0")
    assert "ZeroDivisionError" in arena("compare", "broken", "random", "--max-games", 2).stderr


@pytest.mark.parametrize("flags", [("--margin", "nan"), ("--alpha", 0.9), ("--max-games", 1)])
def test_impossible_options_are_bad_input(arena, flags):
    assert flags[0].removeprefix("--") in arena("compare", "greedy", "random", *flags, status=2).stderr


@pytest.mark.parametrize("flags", [("--games", 1), ("--games", 10, "--max-games", 8)])
def test_impossible_numbers_of_games_are_bad_input(arena, flags):
    assert "--games" in arena("compare", "greedy", "random", *flags, status=2).stderr


@pytest.mark.parametrize(
    ("body", "top"), [("pass", "raise OSError('no weights')"), ("def __init__(self): open('no weights')", "")]
)
def test_a_bot_that_does_not_load_is_bad_input_and_leaves_no_folder(arena, body, top):
    broken = arena.bot("broken", body, top)
    with pytest.raises(InputError, match=r"(?s)broken cannot be loaded.*no weights"):
        compare_bots("random", broken, games=4, out=arena.folder / "kept", workers=1)
    assert not (arena.folder / "kept").exists()


@pytest.fixture(scope="module")
def kept(new_arena):
    """A corrected comparison at three seats, kept in `kept`."""
    arena = new_arena()
    arguments = "compare", "random", THRIFTY, "--fill", "random", "--games", 12, "--ruleset", "contest"
    arena.arguments = *arguments, "--out", "kept"
    arena.found = json.loads(arena(*arena.arguments, "--seed", "s", "--json", "--workers", 2).stdout)
    return arena


def test_the_raw_figure_is_that_of_the_kept_deals(kept):
    rows = load_results(kept.folder / "kept").rows()
    signs = {"random": 1, "thrifty": -1, "random 2": 0}
    deals = [
        sum(signs[r["bot"]] * r["points"] for r in rows if r["deal"] == deal) / 3 for deal in (1, 2, 3, 4)
    ]
    raw = kept.found["raw"]
    assert [raw["difference"], *raw["interval"]] == pytest.approx(mean_over_deals(deals))
    assert (kept.found["games"], kept.found["confidence"], kept.found["corrected"]) == (12, 0.95, True)
    assert kept.found["difference"] != raw["difference"]
    assert sum(sum(counts.values()) for counts in kept.found["endings"].values()) == 12
    score = fmean(row["score"] for row in rows if row["bot"] == "random")
    assert sum(pair[0] for pair in kept.found["money"].values()) == pytest.approx(score)


def test_a_kept_comparison_verifies_and_is_read_back_with_its_worst_losses(kept):
    kept("verify", "kept")
    assert (kept.folder / "kept/report/index.html").is_file()
    text = kept(*kept.arguments, "--workers", 1).stdout
    assert f"12 games: {kept.found['difference']:+.3f} points a game" in text
    assert "CPU time for a decision of thrifty" in text
    assert f"Raw: {kept.found['raw']['difference']:+.3f}" in text
    worst = kept.found["worst"][0]
    assert f"windcity review {worst['log']} --seat {worst['seats'].index(0)}" in text


def test_keeping_the_games_changes_no_figure(kept):
    found = compare_bots("random", THRIFTY, fill="random", games=12, ruleset="contest", seed="s", workers=1)
    assert [found.difference, list(found.interval)] == [kept.found["difference"], kept.found["interval"]]


def test_an_interrupted_comparison_resumes_with_its_own_seed(tmp_path):
    class Impatient(Listener):
        def __init__(self, patience):
            self.patience, self.played = patience, 0

        def game_done(self, played):
            self.played += played
            if self.played == self.patience:
                raise KeyboardInterrupt

    settings = {"games": 8, "corrected": False, "workers": 1}
    with pytest.raises(KeyboardInterrupt):
        compare_bots(THRIFTY, "random", out=tmp_path / "kept", listener=Impatient(3), **settings)
    found = compare_bots(
        THRIFTY, "random", out=tmp_path / "kept", listener=(rest := Impatient(99)), **settings
    )
    assert rest.played == 5
    assert (
        found.breakdown.money == compare_bots(THRIFTY, "random", seed=found.seed, **settings).breakdown.money
    )


def test_a_sequential_test_keeps_just_the_games_that_decided_it(tmp_path):
    found = compare_bots("greedy", "random", seed="s", out=tmp_path / "kept", workers=2)
    results = load_results(tmp_path / "kept")
    assert (found.verdict, found.corrected) == ("stronger", False)
    assert (results.finished, len(results.games)) == (True, found.games)
    assert found.games == compare_bots("greedy", "random", seed="s", workers=1, isolation="none").games


def test_a_corrected_sequential_test_reaches_a_verdict_and_shows_the_raw_figure():
    found = compare_bots("greedy", "random", corrected=True, seed="s", workers=1, isolation="none")
    assert found.verdict == "stronger"
    assert 0 < found.raw.low < found.raw.value
    assert found.raw.interval != found.interval


def test_a_kept_test_is_not_passed_off_as_a_longer_one_and_other_files_are_left_alone(tmp_path):
    settings = {"workers": 1, "isolation": "none"}
    compare_bots("random", "random", max_games=2, out=tmp_path / "kept", **settings)
    with pytest.raises(InputError, match="another --max-games"):
        compare_bots("random", "random", max_games=4, out=tmp_path / "kept", **settings)
    with pytest.raises(InputError, match="holds something else"):
        compare_bots("random", "random", out=tmp_path, **settings)
