"""Whole tournaments, through the command and the Python API."""

import csv
import gzip
import json
import os
from collections import Counter

import pandas
import pytest

import windcity_arena
from windcity_arena.base import GameRecord, Slot
from windcity_arena.execution import default_workers
from windcity_arena.results import output

FICKLE = """
    games = 0

    def __init__(self):
        Entry.games += 1

    def place(self, view, options):
        import numpy

        word = next(iter({f"word{n}" for n in range(50)}))
        mix = hash(word) + Entry.games + random.randrange(99) + numpy.random.randint(99)
        return options[mix % len(options)]
"""


def field(size):
    return [{"name": f"bot{number}", "bot": "random" if number else "greedy"} for number in range(size)]


@pytest.mark.slow
def test_the_bytes_depend_on_nothing_but_the_config_and_the_seed(arena):
    arena.bot("fickle", FICKLE, "import random")
    arena.bot("eager", FICKLE, "import random, numpy")
    keys = {"bots": ["fickle", "eager", "random"], "format": "swiss", "table_size": 2, "compress": True}
    ways = [
        ("auto", 1, {"TZ": "Asia/Tokyo", "PYTHONHASHSEED": "1"}),
        ("process", 3, {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONHASHSEED": "2"}),
        ("process", 2, {"WINDCITY_LAUNCH": "fresh"}),
    ]
    for number, (isolation, workers, env) in enumerate(ways):
        config = arena.config(file=f"{number}.yaml", isolation=isolation, **keys)
        arena("run", config, "--workers", workers, env=os.environ | env)
    first = arena.fixed_bytes("results/0")
    assert first == arena.fixed_bytes("results/1") == arena.fixed_bytes("results/2")
    assert sum(row["forfeits"] for row in arena.standings("results/0")) == 0
    log = first["games/r01/r01-t001-d001-g1.jsonl.gz"]
    assert log[3:8] == bytes(5)  # no name and no time
    assert str(arena.folder).encode() not in gzip.decompress(log)
    arena("run", "0.yaml", "--seed", "another")
    assert arena.fixed_bytes("results/0-2") != first
    assert arena.fixed_bytes("results/0") == first


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_every_deal_is_played_once_with_each_bot_in_each_seat(tmp_path, size):
    config = {
        "bots": field(5),
        "table_size": size,
        "deals": 1 + (size > 3),
        "same_deals": False,
        "report": False,
        "isolation": "none",
    }
    results = windcity_arena.run_tournament(config, tmp_path / "out", workers=1)
    rows = pandas.DataFrame(results.rows())
    assert set(rows.groupby(["table", "deal", "bot"]).seat.apply(frozenset)) == {frozenset(range(size))}
    seeds = {
        (game.slot.unit, json.loads(results.log_path(game).read_text().split("\n")[0])["seed"])
        for game in results.games
    }
    assert len(seeds) == len({seed for _, seed in seeds}) == len(results.games) / size

    points = rows.groupby(["bot", "table"]).points.mean().groupby("bot").sum()
    assert {row["bot"]: row["points"] for row in results.standings} == pytest.approx(dict(points), abs=1e-5)
    assert (
        pandas.read_csv(tmp_path / "out/games.csv").drop(columns="fault").equals(rows.drop(columns="fault"))
    )
    assert windcity_arena.load_results(tmp_path / "out").standings == results.standings


def test_points_count_those_behind_and_half_of_those_level_and_a_forfeit_gets_none():
    faults = (None, None, None, "crash", "timeout")
    game = GameRecord(Slot(1, 1, 1, 1), tuple("abcde"), (0,) * 5, (1, 2, 2, 4, 4), faults, "north", 9)
    assert [game.points(seat) for seat in range(5)] == [1, 0.625, 0.625, 0, 0]


def test_bots_level_on_everything_share_a_rank(arena):
    arena.bot("plain", "pass")
    arena("run", arena.config([{"name": name, "bot": "plain"} for name in "ba"]), "--out", "out")
    assert [(row["rank"], row["bot"], row["points"]) for row in arena.standings("out")] == [
        (1, "a", 0.5),
        (1, "b", 0.5),
    ]


def test_a_swiss_bye_is_worth_a_point(arena):
    done = arena("run", arena.config(field(3), format="swiss", table_size=2, rounds=3), "--out", "out")
    assert "6 games" in done.stdout
    rows = arena.standings("out")
    assert [(row["byes"], row["matches"]) for row in rows] == [(1, 2)] * 3
    assert sum(row["points"] for row in rows) == 6
    assert [row["buchholz"] for row in rows] == [6 - row["points"] for row in rows]


def test_a_forfeit_is_named_and_explained_and_the_tournament_goes_on(arena):
    arena.bot("shaky", "def plan(self, view, options):\n    print('here goes')\n    raise KeyError('gale')")
    done = arena("run", arena.config(["shaky", "greedy", "random"], table_size=2), "--out", "out")
    line = next(
        line for line in done.stdout.splitlines() if line.startswith("shaky forfeited 4 games (4 crash)")
    )
    text = (arena.folder / line.rpartition("see ")[2]).read_text()
    assert "here goes" in text
    assert "raise KeyError('gale')" in text
    assert {row["bot"]: row["points"] for row in arena.standings("out")}["shaky"] == 0


def test_output_is_capped_for_each_bot_but_faults_and_times_are_kept(arena, monkeypatch):
    monkeypatch.setattr(output, "PRINTED_PER_BOT", 100_000)
    body = "def plan(self, view, options):\n    print('x' * 10**6)"
    config = arena.config([str(arena.bot("loud", body)), "random"], deals=5)
    results = windcity_arena.run_tournament(config, arena.folder / "out", workers=1)
    texts = [path.read_text() for path in (arena.folder / "out/output").rglob("*.txt")]
    assert Counter(("xxx" in text, "Forfeit: illegal" in text) for text in texts) == {
        (True, True): 2,
        (False, True): 8,
    }
    assert {bot: summary.games for bot, summary in results.times().items()} == {"loud": 10, "random": 10}


@pytest.mark.slow
def test_no_run_is_overwritten(arena):
    config = arena.config(field(2))
    arena("run", config, "--out", "out")
    before = arena.fixed_bytes("out")
    assert "finished" in arena("run", config, "--out", "out", "--seed", "other", status=2).stderr
    assert arena.fixed_bytes("out") == before
    arena.write("notes/thesis.txt", "years of work")
    assert "other files" in arena("run", config, "--out", "notes", status=2).stderr
    assert os.listdir(arena.folder / "notes") == ["thesis.txt"]


def test_names_stay_text_in_the_terminal_markdown_and_csv(arena):
    names = ["=1+1", "[red]a|b[/x] <i>", "../up;@x"]
    config = arena.config([{"name": name, "bot": "random"} for name in names], name="# *cup*")
    shown = arena("run", config, "--out", "out").stdout
    assert all(name in shown for name in names)
    for file in ("leaderboard.csv", "games.csv"):
        with open(arena.folder / "out" / file, newline="") as lines:
            assert {row["bot"] for row in csv.DictReader(lines)} == {"'=1+1", names[1], "../up;'@x"}
    markdown = (arena.folder / "out/leaderboard.md").read_text()
    assert r"# \# \*cup\*" in markdown
    assert r"| \[red\]a\|b\[/x\] &lt;i&gt; |" in markdown


def test_leaderboard_rebuilds_the_files_from_the_logs(arena):
    arena("run", arena.config(field(3)), "--out", "out")
    before = arena.fixed_bytes("out")
    for path in (arena.folder / "out").glob("leaderboard.*"):
        path.unlink()
    assert arena("leaderboard", "out", "--json").stdout.encode() == before["leaderboard.json"]
    assert arena.fixed_bytes("out") == before


def test_without_a_sandbox_built_in_bots_play_unless_a_sandbox_is_asked_for(arena):
    env = os.environ | {"WINDCITY_LAUNCH": "fresh"}
    assert "no sandbox" in arena("run", "--isolation", "sandbox", env=env, status=2).stderr
    config = arena.config(["nobody", "else"])
    assert not arena(
        "run", config, "--bots", "random", "--bots", "greedy", "--out", "out", "--no-report", env=env
    ).stderr
    assert json.loads((arena.folder / "out/manifest.json").read_text())["isolation"] == "process"


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/a/b", {"a/cpu.max": "100000 100000", "a/b/cpu.max": "max 100000"}),
        (
            "3:cpu,cpuacct:/x",
            {"cpu,cpuacct/cpu.cfs_quota_us": "50000\n", "cpu,cpuacct/cpu.cfs_period_us": "100000"},
        ),
    ],
)
def test_a_containers_quota_limits_the_workers(arena, monkeypatch, membership, files):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 3, 5}, raising=False)
    path = arena.write("cgroup", membership)
    assert default_workers(path, arena.folder) == 3
    for name, text in files.items():
        arena.write(name, text)
    assert default_workers(path, arena.folder) == 1
