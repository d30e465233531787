"""What package 1.1.0 stored. If a test fails, mend the code: the data is never made again.

The data's README says what each folder is there to catch.
"""

import contextlib
import gzip
import hashlib
import http.client
import json
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest

RELEASE = Path(__file__).parents[1] / "data/release-1.1.0"
EXPECTED = json.loads((RELEASE / "expected.json").read_text())
slow, sandbox = pytest.mark.slow, pytest.mark.sandbox
needs_c, needs_node = pytest.mark.needs("cc"), pytest.mark.needs("node")
needs_server = pytest.mark.needs("module:django", "module:uvicorn")


def slowly(*names):
    return [pytest.param(name, marks=slow) for name in names]


@pytest.fixture
def stored(arena):
    """A copy of the release's bots, configs and results, as the working folder."""
    shutil.copytree(RELEASE, arena.folder, dirs_exist_ok=True)
    return arena


def digests(folder, patterns=("games/**/*.jsonl*", "leaderboard.*", "*.csv", "manifest.json")):
    """The SHA-256 of each file. Gzipped ones are unpacked first, since builds of zlib differ."""

    def digest(path):
        data = path.read_bytes()
        return hashlib.sha256(gzip.decompress(data) if path.suffix == ".gz" else data).hexdigest()

    paths = sorted(path for pattern in patterns for path in folder.glob(pattern))
    return {path.relative_to(folder).as_posix(): digest(path) for path in paths}


def until(condition, process):
    deadline = time.monotonic() + 600
    while not condition():
        assert process.poll() is None, "the command ended too soon"
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


@contextlib.contextmanager
def running(arena, *arguments):
    """Runs the command in the background, and ends it as Ctrl-C does."""
    with subprocess.Popen(arena.argv(*arguments), cwd=arena.folder) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGINT)


# Finished tournaments


@pytest.mark.parametrize("name", ["stages", "forfeits", *slowly("halving", "benchmark", "class", "compared")])
def test_a_folder_verifies_and_rebuilds_unchanged(stored, name):
    folder = stored.folder / "results" / name
    commitment = json.loads((folder / "manifest.json").read_text())["commitment"]
    stored("verify", folder, "--commitment", commitment, "--workers", 1)
    for path in {*folder.glob("leaderboard.*"), *folder.glob("*.csv")}:
        path.unlink()
    stored("report", folder)
    assert digests(folder) == digests(RELEASE / "results" / name)
    assert (folder / "report/index.html").exists()


@slow
def test_a_ruling_stands_and_can_be_undone(stored):
    def ranked():
        return [row["bot"] for row in stored.standings("results/stages")]

    stored("leaderboard", "results/stages")
    assert "picky" not in ranked()
    stored("strike", "results/stages", "picky", "--undo", "--why", "Cleared")
    assert ranked() == ["greedy", "whim", "picky", "dice", "random", "reader"]
    assert "A test of rulings" in stored("verify", "results/stages", "--workers", 1).text


@sandbox
@pytest.mark.parametrize(
    "name",
    [
        "expert-classic",
        "expert-contest",
        "expert-custom",
        pytest.param("class", marks=[needs_c, needs_node]),
        *slowly("stages", "halving", "benchmark", "forfeits", "compared"),
    ],
)
def test_a_folder_reproduces(stored, name):
    stored("reproduce", f"results/{name}", "--strict")


# Unfinished runs, comparisons and tunings


@pytest.mark.slow
@sandbox
def test_a_config_of_only_bots_resumes_under_the_defaults_of_its_release(stored):
    stored("run", "configs/bare.yaml", "--workers", 1)
    assert digests(stored.folder / "results/bare") == EXPECTED["bare"]


@sandbox
def test_a_run_of_over_a_thousand_tables_goes_on_with_them(stored):
    folder = stored.folder / "results/crowd"
    with running(stored, "run", "configs/crowd.yaml", "--workers", 1) as process:
        until(lambda: all((folder / name).exists() for name in EXPECTED["crowd"]), process)
    assert digests(folder, EXPECTED["crowd"]) == EXPECTED["crowd"]


@sandbox
@needs_c
@needs_node
@slow
def test_a_class_resumes_to_the_bytes_of_the_finished_run(stored):
    stored("run", "configs/class.yaml", "--out", "results/class-unfinished", "--workers", 1)
    assert digests(stored.folder / "results/class-unfinished") == digests(RELEASE / "results/class")


def figures(answer):
    """What was measured. A verdict and its intervals are drawn afresh each time, and are not stored."""
    keys = ("games", "seed", "options", "difference", "forfeits", "endings", "turns", "money", "worst")
    found = {key: answer[key] for key in keys if key in answer}
    return found | {"difference": round(answer["difference"], 6)}  # the luck correction is in floating point


@sandbox
def test_a_finished_comparison_is_read_back(stored):
    options = ["--games", 6, "--ruleset", "contest", "--out", "results/compared", "--workers", 1, "--json"]
    answer = json.loads(stored("compare", "bots/picky.py", "greedy", *options).stdout)
    assert figures(answer) == figures(EXPECTED["compared"])
    assert digests(stored.folder / "results/compared") == digests(RELEASE / "results/compared")


@sandbox
def test_an_unfinished_comparison_resumes_under_its_own_terms(stored):
    options = ["--games", 12, "--raw", "--out", "results/comparing", "--workers", 1, "--json"]
    answer = json.loads(stored("compare", "bots/picky.py", "greedy", *options).stdout)
    assert figures(answer) == figures(EXPECTED["comparing"])
    assert digests(stored.folder / "results/comparing") == EXPECTED["comparing files"]


@pytest.mark.slow
@sandbox
def test_a_tuning_is_found_in_its_default_folder_and_resumes_under_its_own_terms(stored):
    options = ["--option", "whim=0.0:1.0", "--games", 60, "--workers", 1, "--json"]
    answer = json.loads(stored("tune", "bots/picky.py", *options).stdout)
    assert figures(answer) == figures(EXPECTED["tuning"])
    assert digests(stored.folder, ["results/tune-*/tuning.jsonl"]) == EXPECTED["tuning files"]


# The season and its server


class Contest:
    """A stored contest, unpacked in the working folder."""

    def __init__(self, arena, archive, into):
        self.arena, self.folder = arena, arena.folder / "contest"
        (arena.folder / into).mkdir(exist_ok=True)
        subprocess.run(["tar", "-xpf", RELEASE / archive, "-C", arena.folder / into], check=True)
        self.released_journal = (self.folder / "journal.jsonl").read_bytes()

    def lines(self, kind):
        lines = map(json.loads, (self.folder / "journal.jsonl").read_bytes().splitlines())
        return [line for line in lines if line["kind"] == kind]

    def ratings(self):
        keys = ("games", "rating", "rating_low", "rating_high")
        return {row["bot"]: [row[key] for key in keys] for row in self.arena.standings("contest")}

    def verify(self):
        """The journal has only grown, and the last head that the release showed still verifies."""
        assert (self.folder / "journal.jsonl").read_bytes().startswith(self.released_journal)
        head = json.loads(self.released_journal.splitlines()[-1])["hash"]
        self.arena("verify", "contest", "--commitment", head, "--workers", 1)

    def get(self, route, token=""):
        """The status and the JSON of the running server's answer."""
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)) as server:
            server.request("GET", route, headers={"Authorization": f"Bearer {token}"} if token else {})
            answer = server.getresponse()
            return answer.status, json.load(answer)

    @contextlib.contextmanager
    def serving(self):
        def is_up():
            with contextlib.suppress(ConnectionError):
                return self.get("/healthz")[0] == 200

        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        with running(self.arena, "serve", "contest", "--port", self.port, "--workers", 1) as process:
            until(is_up, process)
            yield process


@pytest.fixture
def contest(arena):
    return Contest(arena, "contest.tar.gz", into=".")


@pytest.fixture
def restored(arena):
    return Contest(arena, "backup.tar.gz", into="contest")


@pytest.mark.slow
def test_the_season_verifies_rebuilds_and_exports(arena, contest):
    contest.verify()
    ratings = contest.ratings()
    (contest.folder / "leaderboard.json").unlink()
    shutil.rmtree(contest.folder / "report")
    arena("leaderboard", "contest")
    arena("report", "contest")
    assert contest.ratings() == ratings
    assert (contest.folder / "report/index.html").exists()
    contest.verify()
    arena("season", "export", "contest", "public")
    arena("verify", "public", "--workers", 1)


@sandbox
@needs_c
@slow
def test_the_season_reproduces(arena, contest):
    arena("reproduce", "contest", "--strict")


@pytest.mark.slow
@sandbox
@needs_c
def test_the_season_finishes_its_batch_as_the_release_did_and_plays_on(arena, contest):
    teams = set(contest.ratings())
    arena("season", "play", "contest", "--batches", 2, "--workers", 1)
    *_, resumed, new = contest.lines("batch")
    assert {key: resumed[key] for key in EXPECTED["batch"]} == EXPECTED["batch"]
    assert digests(contest.folder / "batches/000003") == EXPECTED["batch files"]
    assert new["number"] == 4
    assert set(contest.ratings()) >= teams
    contest.verify()


@sandbox
@needs_c
@slow
def test_every_accepted_entry_plays_the_final(arena, contest):
    arena("season", "close", "contest")
    arena("season", "final", "contest", "--beacon", "7 11 23", "--workers", 1)
    rows = {row["bot"]: row for row in arena.standings("contest/final")}
    assert set(rows) == set(EXPECTED["tokens"])
    assert all(row["games"] for row in rows.values())
    assert {team for team, row in rows.items() if row["forfeits"]} <= {"East", "West"}
    contest.verify()


@sandbox
@slow
@pytest.mark.parametrize("team", ["Heir", "Reader", "expert"])
def test_an_accepted_entry_is_accepted_again(arena, contest, team):
    [entrant] = (line["entrant"] for line in contest.lines("entry") if line["entrant"]["name"] == team)
    entry = shutil.copy(contest.folder / entrant["source"], arena.folder)
    arena("season", "enter", "contest", entry, "--team", team)
    contest.verify()


@sandbox
@needs_c
@needs_server
def test_the_tokens_still_sign_in(arena, contest):
    arena("season", "pause", "contest")
    with contest.serving():
        for team, token in EXPECTED["tokens"].items():
            assert contest.get("/api/team", token)[1]["team"] == team
        assert contest.get("/api/team", token[:-4] + "AAAA")[0] == 401
        _, upload = contest.get(f"/api/entries/{EXPECTED['late upload']}", EXPECTED["tokens"]["Late"])
        assert upload["status"] == "accepted"


@slow
def test_the_backup_verifies(restored):
    restored.verify()


@sandbox
@needs_c
@needs_server
@slow
def test_the_restored_backup_checks_its_queued_upload_and_plays_on(arena, restored):
    def status():
        route = f"/api/entries/{EXPECTED['late upload']}"
        return restored.get(route, EXPECTED["tokens"]["Late"])[1]["status"]

    with restored.serving() as process:
        until(lambda: status() != "queued", process)
        assert status() == "accepted"
    arena("season", "resume", "contest")
    arena("season", "play", "contest", "--batches", 1, "--workers", 1)
    assert restored.ratings()["Late"][0] > 0
    restored.verify()
