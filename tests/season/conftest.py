"""One small real season, which tests copy, and a simulated one for what needs many games."""

import shutil

import pytest

from benchmarks.made_up.season import SimulatedSeason
from windcity_arena.base import hash_entry
from windcity_arena.entries import enter
from windcity_arena.season import Season, entering

SETTINGS = """\
name: Test league
house: [greedy, random]
batch: 8
ruleset: classic
isolation: none
final: {format: round-robin, deals: 2}
"""
BOT = """\
from windcity_arena.builtin.random_bot import RandomBot


class Entry(RandomBot):
    def place(self, *arguments):
        print({word!r})
        return super().place(*arguments)
"""


def write_bot(folder, word):
    """A bot that plays at random and prints `word`."""
    path = folder / f"{word}.py"
    path.write_text(BOT.format(word=word))
    return path


@pytest.fixture(scope="session")
def bots(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bots")
    return {word: write_bot(folder, word) for word in ("gale-one", "gale-two", "mistral-one", "fresh")}


def enter_unchecked(season, bot, team):
    """Leaves out the check's games, which take seconds."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(entering, "enter", lambda *given, known: enter(*given, known=[hash_entry(bot)]))
        assert season.enter(bot, team).accepted


@pytest.fixture(scope="session", name="enter_unchecked")
def _enter_unchecked():
    return enter_unchecked


@pytest.fixture(scope="session")
def played(tmp_path_factory, bots):
    """Gale's first version played batch 1, and its second batches 2 and 3. Mistral played all."""
    folder = tmp_path_factory.mktemp("played") / "league"
    folder.mkdir()
    (folder / "season.yaml").write_text(SETTINGS)
    season = Season.create(folder)
    enter_unchecked(season, bots["gale-one"], "Gale")
    enter_unchecked(season, bots["mistral-one"], "=Mistral <b>")
    season.play(1, workers=1)
    enter_unchecked(season, bots["gale-two"], "gale")
    season.play(2, workers=1)
    return folder


@pytest.fixture(scope="session")
def ended(tmp_path_factory, played):
    """The same, closed and with its final."""
    season = Season(shutil.copytree(played, tmp_path_factory.mktemp("ended") / "league"))
    season.close()
    season.final(workers=1, beacon="lottery 7 11 23")
    return season.folder


@pytest.fixture
def season(played, tmp_path):
    return Season(shutil.copytree(played, tmp_path / "league"))


@pytest.fixture
def ended_season(ended, tmp_path):
    return Season(shutil.copytree(ended, tmp_path / "league"))


@pytest.fixture(scope="session")
def simulated():
    """The class `SimulatedSeason` of the benchmarks."""
    return SimulatedSeason
