import pytest

from windcity_arena import load_ruleset
from windcity_arena.base import Entrant, Limits
from windcity_arena.referee.job import Job
from windcity_arena.referee.play import GameRunner

RANDOM = Entrant("random", "builtin", "windcity_arena.builtin", "random")


@pytest.fixture
def make_job():
    """A two-seat game of a bot's file or folder, in seat 0, against `random`."""

    def make(path, seed="seed", options=None, preload=(), rival=RANDOM, **limits):
        kind = "folder" if path.is_dir() else "file"
        entrant = Entrant(path.stem, kind, str(path), options=options or {}, preload=preload)
        return Job((entrant, rival), seed, load_ruleset(), Limits(**limits))

    return make


@pytest.fixture
def command_job():
    """The same for a command that runs in `folder`."""

    def make(folder, *command, seed="seed", **limits):
        entrant = Entrant("entry", "command", str(folder), command=command)
        return Job((entrant, RANDOM), seed, load_ruleset(), Limits(**limits))

    return make


@pytest.fixture(scope="module", params=[pytest.param("sandbox", marks=pytest.mark.sandbox), "none"])
def apart_or_inline(request):
    with GameRunner(request.param) as runner:
        yield runner


@pytest.fixture(scope="module")
def sandbox():
    with GameRunner("sandbox") as runner:
        yield runner


@pytest.fixture(params=[pytest.param("sandbox", marks=pytest.mark.sandbox), "process", "fresh"])
def runner(request, monkeypatch):
    """Each way of giving a bot a process of its own."""
    if request.param == "fresh":
        monkeypatch.setenv("WINDCITY_LAUNCH", "fresh")
    with GameRunner("sandbox" if request.param == "sandbox" else "process") as runner:
        yield runner
