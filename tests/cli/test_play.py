import re

import pytest

from windcity_arena.game import recheck
from windcity_arena.results import read_log


def test_the_table_shown_is_the_result_in_the_log(arena):
    done = arena("play", "random", "greedy", "random", "--seed", "007", "--log", "new/a game.jsonl.gz")
    log = read_log(arena.folder / "new/a game.jsonl.gz")
    result = recheck(log).result
    assert (log.header.seed, log.header.bots) == ("007", ("random", "greedy", "random"))
    rows = re.findall(r"^ +(\d) +(\d) +(\w+) +(\d+)", done.stdout, re.MULTILINE)
    assert rows == sorted(
        (str(result.places[seat]), str(seat), bot, str(result.scores[seat]))
        for seat, bot in enumerate(log.header.bots)
    )
    assert "windcity replay 'new/a game.jsonl.gz'" in done.stdout


def test_the_fresh_seed_that_is_shown_brings_the_game_back_under_any_isolation(arena):
    seed = re.search(r"Seed: (\w+)", arena("play", "greedy", "random", "--log", "a").stdout)[1]
    arena("play", "greedy", "random", "--log", "b", "--seed", seed, "--isolation", "none")
    assert (arena.folder / "a").read_bytes() == (arena.folder / "b").read_bytes()


def test_a_bots_printing_and_its_fault_go_to_standard_error(arena):
    arena.bot("sad", "def plan(self, view, options):\n    print('so long')\n    raise KeyError('lost')")
    done = arena("play", "sad", "greedy", "--seed", 1)
    assert "so long" in done.stderr
    assert "sad (seat 0) forfeits: crash at `plan` in turn 1" in done.stderr
    assert "so long" not in done.stdout
    assert re.search(r"2 +0 +sad +\d+ +crash", done.stdout)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["greedy"], "no table of 1"),
        (["human", "gredy"], "Did you mean 'greedy'?"),
        (["greedy", "random", "--log", "notes.txt"], "not overwritten"),
        (["human", "random", "--log", "."], "this is a folder"),
    ],
)
def test_bad_input_is_named_before_the_game(arena, arguments, message):
    notes = arena.write("notes.txt", "mine")
    done = arena("play", *arguments, status=2, input="")
    assert message in done.stderr
    assert (done.stdout, notes.read_text()) == ("", "mine")


@pytest.mark.slow
def test_a_log_replaces_only_an_earlier_one_from_play(arena):
    arena("run", arena.config(["greedy", "random"]), "--out", "out")
    for path in (arena.folder / "out/manifest.json", next(arena.folder.glob("out/games/*/*"))):
        before = path.read_bytes()
        assert "not overwritten" in arena("play", "random", "random", "--log", path, status=2).stderr
        assert path.read_bytes() == before
    for seed in "ab":
        arena("play", "random", "random", "--seed", seed, "--log", "game.jsonl")
    assert '"seed":"b"' in (arena.folder / "game.jsonl").read_text()
