"""Each starter builds and plays in the sandbox under the default limits, and beats `random`."""

from dataclasses import replace

import pytest

from windcity_arena import load_ruleset
from windcity_arena.building import EntryRunner
from windcity_arena.entries import BUILTIN, program_entrant
from windcity_arena.referee import Job
from windcity_arena.starters.languages import starter_files

pytestmark = pytest.mark.sandbox

RANDOM = replace(BUILTIN, name="random", bot="random")
TOOLS = {"js": "node", "java": "javac", "cpp": "c++", "rust": "cargo", "go": "go"}


def needing_tools(*languages):
    return [pytest.param(language, marks=pytest.mark.needs(TOOLS[language])) for language in languages]


@pytest.fixture(scope="module")
def runner():
    with EntryRunner("sandbox") as runner:
        yield runner


def starter(folder, language, search=False):
    for name, data in starter_files(language, "gale", search).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)
    # Its JSON reader must get past any options that a config can give.
    options = {"text": 'é "\\ \n\x01 🌀 ]}', "nested": [{"a": None}, [], -1.5e-7, True]}
    return replace(program_entrant(folder), options=options)


def play(runner, bot, ruleset, players, seat):
    table = [RANDOM] * players
    table[seat] = bot
    outcome = runner.play(Job(tuple(table), f"{players}-{seat}", load_ruleset(ruleset)))
    assert outcome.seats[seat].detail == "", outcome.seats[seat].printed
    return outcome


# A few games that `random` would do as well in once in 16 times. The benchmark `languages` plays more.
TABLES = [("classic", 2, 0), ("standard", 4, 3), ("standard", 2, 1), ("contest", 5, 2)]


@pytest.mark.slow
@pytest.mark.parametrize("language", needing_tools(*TOOLS))
def test_a_starter_beats_random_and_repeats_its_games(runner, tmp_path, language):
    bot = starter(tmp_path, language)
    outcomes = {table: play(runner, bot, *table) for table in TABLES}
    rivals_ahead = [outcome.result.places[seat] - 1 for (_, _, seat), outcome in outcomes.items()]
    assert sum(rivals_ahead) <= 1
    outcome = outcomes["standard", 2, 1]
    assert play(runner, bot, "standard", 2, 1).log == outcome.log
    assert all(note.text.startswith("Worth ") for note in outcome.seats[1].notes)
    assert any(note.cells for note in outcome.seats[1].notes)


@pytest.mark.parametrize("language", needing_tools("cpp", "rust", "go"))
@pytest.mark.slow
def test_a_searching_starter_plays_on_the_c_engine(runner, tmp_path, language):
    bot = starter(tmp_path, language, search=True)
    for ruleset, players, seat in (("classic", 2, 0), ("standard", 3, 1)):
        assert play(runner, bot, ruleset, players, seat).result.places[seat] == 1
