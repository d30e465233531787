"""The bot is found in a hand-in of any usual shape, and what is ambiguous is refused with the cause."""

import pytest

from windcity_arena import InputError
from windcity_arena.base import Limits, entry_files
from windcity_arena.entries.entering import stage_entry
from windcity_arena.entries.finding_python import PythonSource, fingerprint
from windcity_arena.entries.loading import Loader, inspection_runner
from windcity_arena.starters import init_arena, python_starter

BOT = "from windcity_arena import Bot\n\n\nclass Gale(Bot):\n    pass\n"
OTHER = BOT.replace("Gale", "Squall")
MAIN_C = "int main(void) { return 0; }"
MAIN_JAVA = "package gale; public class Main { public static void main(String[] a) {} }"


@pytest.fixture
def stage(tmp_path, sent):
    return lambda tree: stage_entry(sent.write(tmp_path / "sent", tree), None, tmp_path / "home")


@pytest.mark.parametrize("container", ["team", "team.zip"])
def test_every_python_shape_becomes_an_entry_that_loads_as_one_bot(tmp_path, sent, python_shapes, container):
    with inspection_runner("process") as runner:
        for shape, (tree, files) in python_shapes.items():
            staged = stage_entry(
                sent.write(tmp_path / shape, {container: tree}), "gale", tmp_path / shape / "h"
            )
            assert list(entry_files(staged.path)) == files, shape
            assert [offer.failure for offer in Loader(runner, Limits()).in_entry(staged.path)] == [None], (
                shape
            )


@pytest.mark.parametrize(
    ("tree", "main", "name"),
    [
        ({"final/bot.py": BOT, "old/bot.py": OTHER}, "final/bot.py", "final"),
        ({"bot.py": BOT, "other.py": OTHER, "lib/bot.py": OTHER}, "bot.py", "team"),
        ({"src/bot.py": BOT, "sparring.py": OTHER}, "src/bot.py", "team"),
        ({"gale.py": BOT, "train.py": "from gale import Gale\n" + OTHER + "Gale()"}, "gale.py", "team"),
        (
            {"gale.py": "import rival\n" + BOT + "    model = rival.Squall", "rival.py": OTHER},
            "gale.py",
            "team",
        ),
        ({"gale.py": BOT, "gale copy.py": BOT}, "gale copy.py", "team"),
        (
            {"gale.py": BOT.replace("import Bot", "import Bot as B").replace("(Bot)", "(B)"), "u.py": ""},
            "gale.py",
            "team",
        ),
        ({"gale.py": BOT + "def (", "util.py": ""}, "gale.py", "team"),
        ({"gale.py": BOT, "viewer/app.js": "draw()"}, "gale.py", "team"),
        ({"bots/gale/bot.py": BOT, "configs/a.yaml": ""}, "bots/gale/bot.py", "gale"),
        (
            {
                "windcity_arena/__init__.py": BOT,
                "bots/careful.py": OTHER,
                "bots/gale.py": BOT,
                "benchmarks/a.py": OTHER,
            },
            "bots/gale.py",
            "gale",
        ),
        ({"gale.cpp": MAIN_C, "test_gale.cpp": MAIN_C + " ", "report.pdf": ""}, "gale.cpp", "gale"),
        (
            {"p/Cargo.toml": "", "p/src/main.rs": "fn main() {}", "p/vendor/x/Cargo.toml": ""},
            "p/Cargo.toml",
            "p",
        ),
        (
            {"bots/starter.py": python_starter("starter"), "bots/old_salt.py": BOT},
            "bots/old_salt.py",
            "old_salt",
        ),
        ({"bot.py": python_starter("starter"), "gale.py": BOT}, "gale.py", "gale"),
        ({"bot.py": python_starter("starter"), "util.py": ""}, "bot.py", "team"),
        ({"Bot.YML": "command: [./a]", "a.c": MAIN_C}, "Bot.YML", "team"),
    ],
)
def test_the_bot_is_told_from_what_lies_around_it(stage, tree, main, name):
    staged = stage({"team.zip": tree})
    assert (staged.main, staged.name) == (main, name)


@pytest.mark.parametrize(
    ("tree", "words"),
    [
        ({"agent.py": BOT, "agent_v2.py": OTHER}, r"2 bots \(agent.py, agent_v2.py\)"),
        ({"v1/bot.py": BOT, "v2/bot.py": OTHER}, r"2 bots \(v1/bot.py, v2/bot.py\)"),
        ({"gale.py": BOT, "gale.cpp": MAIN_C}, "2 bots"),
        ({"gale.py": BOT, "other.zip": {"bot.py": OTHER}}, r"gale.py, other.zip/bot.py"),
        ({"bots/starter.py": OTHER, "bots/mine.py": BOT}, "2 bots"),
        ({f"{number}.ipynb": "" for number in range(33)}, "too much source code"),
        ({"report.pdf": "", "notes.txt": ""}, "holds notes.txt, report.pdf, and no bot"),
        ({"report.pdf": "", "gale.zip": b"cut"}, "gale.zip: this is not a whole zip"),
    ],
)
def test_what_is_ambiguous_or_empty_is_refused_with_the_cause(stage, tree, words):
    with pytest.raises(InputError, match=words):
        stage({"team": tree})


@pytest.mark.parametrize(
    ("tree", "files", "in_the_recipe"),
    [
        (
            {"main.cpp": MAIN_C, "board.cpp": "", "board.h": "", "a.out": "", "Makefile": "", "plot.py": ""},
            ["Makefile", "board.cpp", "board.h", "bot.yaml", "main.cpp"],
            '"board.cpp", "main.cpp"',
        ),
        (
            {"src/gale/Main.java": MAIN_JAVA, "src/json/Json.java": "", "test/MainTest.java": ""},
            ["bot.yaml", "gale/Main.java", "json/Json.java"],
            '"gale.Main"',
        ),
        (
            {"play.js": "require('./wire')", "wire.js": "process.stdin", "node_modules/x/index.js": ""},
            ["bot.yaml", "node_modules/x/index.js", "play.js", "wire.js"],
            '"./play.js"',
        ),
        (
            {"src/play.js": "process.stdin", "package.json": "{}", "node_modules/x/index.js": ""},
            ["bot.yaml", "node_modules/x/index.js", "package.json", "src/play.js"],
            '"./src/play.js"',
        ),
        (
            {"Test Pilots": {"main.cpp": MAIN_C, "board.cpp": "", "board.h": "", "test_board.cpp": ""}},
            ["board.cpp", "board.h", "bot.yaml", "main.cpp"],
            '"board.cpp", "main.cpp"',
        ),
        (
            {"Test Pilots": {"play.js": "require('./wire')", "wire.js": "process.stdin"}},
            ["bot.yaml", "play.js", "wire.js"],
            '"./play.js"',
        ),
    ],
)
def test_several_sources_get_a_bot_yaml(stage, tree, files, in_the_recipe):
    staged = stage({"team": tree})
    assert list(entry_files(staged.path)) == files
    assert in_the_recipe in (staged.path / "bot.yaml").read_text()


def test_a_notebook_wins_over_the_class_that_it_extends(stage, sent):
    notebook = sent.notebook("from base import Gale", "class Real(Gale, Bot): pass")
    assert stage({"team": {"solution.ipynb": notebook, "base.py": BOT}}).main == "solution.ipynb"


def test_a_folder_is_widened_only_for_files_that_the_bot_uses(tmp_path, sent):
    trees = {
        "library": ({"numpy/bot.py": "from numpy import array\n" + BOT, "data/w": ""}, ["bot.py"]),
        "from the top": (
            {"src/bot.py": 'open("data/w")\n' + BOT, "data/w": ""},
            ["bot.py", "data/w", "src/bot.py"],
        ),
        "from within": ({"src/bot.py": 'open("../w")\n' + BOT, "w": ""}, ["bot.py", "src/bot.py", "w"]),
    }
    with inspection_runner("process") as runner:
        for name, (tree, files) in trees.items():
            staged = stage_entry(sent.write(tmp_path, {name: tree}), "gale", tmp_path / f"{name} home")
            assert list(entry_files(staged.path)) == files
            assert Loader(runner, Limits()).in_entry(staged.path)[0].failure is None


def test_cargos_target_and_a_venv_in_the_bots_own_folder_are_left_out(stage, sent):
    tree = {
        "Cargo.toml": "",
        "src/main.rs": "",
        "target/debug/x": "",
        "pyvenv.cfg": "",
        "lib64": sent.Link("lib"),
    }
    assert list(entry_files(stage({"team": tree}).path)) == ["Cargo.toml", "src/main.rs"]


def test_todays_starter_is_known_by_its_fingerprint(tmp_path):
    init_arena(tmp_path)
    text = (tmp_path / "bots/starter.py").read_text()
    assert PythonSource(text).is_unchanged_starter, f"add {fingerprint(text)} to _STARTERS"
    assert not PythonSource(text + "DEPTH = 2").is_unchanged_starter
