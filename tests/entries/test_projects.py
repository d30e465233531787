"""What builds and runs at home does so here, or the message names the one thing to change."""

import json
import os
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

from windcity_arena import InputError, load_ruleset
from windcity_arena.base import Limits, entry_files
from windcity_arena.building import unused_build_files
from windcity_arena.entries import EntryStore, enter, program_entrant, sources
from windcity_arena.entries.entering import stage_entry
from windcity_arena.referee import Terms

shared = runpy.run_path(str(Path(__file__).with_name("projects.py")))
tiny, starter, CMAKE, TYPESCRIPT = (shared[name] for name in ("tiny", "starter", "CMAKE", "TYPESCRIPT"))
PROJECTS = shared["projects"](lambda files: b"")
BOT = "from windcity_arena import Bot\n\n\nclass Gale(Bot):\n    pass\n"
needs, slow = pytest.mark.needs, pytest.mark.slow


@pytest.fixture
def stage(tmp_path, sent):
    return lambda tree: stage_entry(sent.write(tmp_path, {"team.zip": tree}), None, tmp_path / "home")


@pytest.fixture
def verdict(tmp_path, sent):
    terms = Terms(load_ruleset(), Limits(), "sandbox", table_sizes=(2,))
    store = EntryStore(tmp_path / "store")
    return lambda tree: enter(sent.write(tmp_path, {"team.zip": tree}), "gale", store, terms)


@pytest.fixture
def only_on_path(tmp_path, monkeypatch):
    def keep(*names):
        (tmp_path / "path").mkdir()
        for name in names:
            (tmp_path / "path" / name).symlink_to(shutil.which(name))
        monkeypatch.setenv("PATH", str(tmp_path / "path"))

    return keep


@pytest.mark.parametrize("name", [pytest.param(name, marks=needs(PROJECTS[name].tool)) for name in PROJECTS])
def test_each_project_is_one_bot(stage, name):
    staged = stage({"project": PROJECTS[name].files})
    assert staged.main == f"project/{PROJECTS[name].main}"
    assert program_entrant(staged.path)
    assert not [path for path in entry_files(staged.path) if "CMakeFiles" in path or "target/" in path]


@slow
@pytest.mark.sandbox
@pytest.mark.parametrize(
    ("name", "words"),
    [
        pytest.param(name, words, marks=needs(PROJECTS[name].tool))
        for name, words in {
            "cmake": "Built with  cmake -S",
            "makefile": "Built with  make\n",
            "include paths and C beside C++": "Built with  cc ",
            "maven": "pom.xml was not followed: Maven needs a network",
        }.items()
    ],
)
def test_it_plays_and_the_report_says_how_it_was_built(verdict, program_shapes, name, words):
    """The class of `make test-extended` plays all the others too."""
    found = verdict(program_shapes[name].files)
    assert found.accepted, found.report
    assert words in found.report


@needs("cc", "make")
def test_a_build_file_without_its_tool_is_passed_over_and_named(stage, only_on_path):
    only_on_path("cc")
    bot = program_entrant(stage({"CMakeLists.txt": CMAKE, "main.c": tiny("gale.c")}).path)
    assert bot.build[0][0] == "cc"
    assert list(unused_build_files(bot)) == ["CMakeLists.txt was not followed: this machine has no `cmake`."]


@needs("cc", "make")
def test_the_makefile_of_a_report_does_not_build_the_bot(stage):
    tree = {"Makefile": "report.pdf: report.tex\n\tpdflatex report", "main.c": tiny("gale.c")}
    assert program_entrant(stage(tree).path).build[0][0] == "cc"


@pytest.mark.parametrize(
    ("language", "word"),
    [pytest.param("cpp", "-O3", marks=needs("c++")), pytest.param("java", "-ea", marks=needs("javac"))],
)
def test_flags_reach_the_compiler_or_the_runtime(stage, language, word):
    bot = program_entrant(stage(starter(language) | {"bot.yaml": f"flags: [{word}]"}).path)
    assert word in (bot.command if language == "java" else bot.build[0])


def test_data_beside_the_source_folder_is_kept_if_the_bot_opens_it(stage):
    tree = {"src/main.c": tiny("gale.c", start='fopen("data/w", "r");'), "src/a.h": "", "data/w": ""}
    assert "data/w" in entry_files(stage(tree).path)


@pytest.mark.parametrize(
    ("language", "name", "tool"),
    [
        (
            "java",
            "Repl.java",
            "class Repl { public static void main(String[] a) { new Bot(); System.in.read(); } }",
        ),
        ("cpp", "dump.cpp", '#include "windcity.hpp"\nint main() { int x; std::cin >> x; }'),
        ("js", "selfplay.js", "require('./windcity.js')"),
    ],
)
def test_a_tool_that_uses_the_bots_code_is_no_second_bot(stage, language, name, tool):
    staged = stage(starter(language, "bot.yaml") | {name: tool})
    assert Path(staged.main).stem.lower() == "bot"
    assert name not in entry_files(staged.path)


def test_sources_that_are_too_tangled_to_search_are_refused(stage, monkeypatch):
    monkeypatch.setattr(sources, "MAX_SEARCHED", 100_000)  # less than the looks cost, more than the text
    names = " ".join(f"A{number}" for number in range(50))
    with pytest.raises(InputError, match="too much source code"):
        stage({f"A{number}.java": names for number in range(50)} | {"Bot.java": "A0 void main() {}"})


def twin(files, name, twin_name):
    return files | {twin_name: files[name].replace(Path(name).stem, Path(twin_name).stem) + "// other"}


@pytest.mark.parametrize(
    ("tree", "words"),
    [
        (twin(starter("java", "bot.yaml"), "Bot.java", "Bot2.java"), r"2 bots \(Bot.java, Bot2.java\)"),
        (twin(starter("js", "bot.yaml"), "bot.js", "bot2.js"), r"2 bots \(bot.js, bot2.js\)"),
        ({"main.cpp": tiny("gale.cpp"), "v2.cpp": tiny("gale.cpp", "// v2")}, "2 bots"),
        (
            {"a.go": 'package main\nimport "./kit"\nfunc main() {}', "kit/k.go": "package kit"},
            "go mod init bot",
        ),
        (
            {"a.js": "stdin", "b.js": "stdin;", "package.json": '{"main": "a.js",}'},
            "package.json is not valid",
        ),
        (TYPESCRIPT, "src/bot.ts is TypeScript.*hand in the JavaScript"),
        ({"gale.jar": {"Bot.java": ""}}, "jar of sources.*end in .zip"),
        ({"gale.jar": {"Bot.class": ""}}, r"command: \[java, -jar, gale.jar\]"),
    ],
)
def test_what_cannot_play_is_refused_with_the_cure(stage, sent, only_on_path, tree, words):
    only_on_path()
    tree = {name: sent.packed(".zip", file) if name.endswith(".jar") else file for name, file in tree.items()}
    with pytest.raises(InputError, match=words):
        stage(tree)


def case(tool, words, tree, *marks):
    return pytest.param(tree, words, marks=[*[needs(tool)] * bool(tool), *marks], id=words)


CRATE = '[package]\nname = "gale"\nversion = "1.0.0"\n[dependencies]\nrand = "0.8"'
C_YAML = "build: cc -o bot.out main.c\ncommand: ./bot.out"
POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:" + "0" * 64
USES_JAR = tiny("Gale.java", "import u.Twice;")
NEWER_GO = {"go.mod": "module gale\ngo 1.999.0\n", "main.go": tiny("gale.go")}


@pytest.mark.sandbox
@pytest.mark.parametrize(
    ("tree", "words"),
    [
        case("", "no library `absent`", {"bot.py": "import absent\n" + BOT, "requirements.txt": "absent"}),
        case("", "cannot write", {"bot.py": "import logging\nlogging.basicConfig(filename='a.log')\n" + BOT}),
        case("", "git lfs pull", {"bot.py": "float(open('w.txt').read())\n" + BOT, "w.txt": POINTER}, slow),
        case("node", "standard error", {"a.js": "require('fs').writeFileSync('a.log', ''); process.stdin"}),
        case("node", "npm install", {"a.js": "require('lodash'); process.stdin"}, slow),
        case(
            "cc", "`fopen` gives NULL", {"a.c": tiny("gale.c", start='fputs("a", fopen("log", "w"));')}, slow
        ),
        case("cargo", "`cargo vendor`", {"Cargo.toml": CRATE, "src/main.rs": "fn main() {}"}, slow),
        case("go", "asks for Go 1.999.0", NEWER_GO, slow),
        case("go", "`go mod init bot`", {"a.go": 'package main\nimport _ "bot/kit"\nfunc main() {}'}, slow),
        case(
            "cc",
            "does not name seven.c",
            {"bot.yaml": C_YAML, "main.c": "int seven(void); int main(void) { seven(); }", "seven.c": ""},
            slow,
        ),
        case("cc", "Write `kit/a.h`", {"a.c": tiny("gale.c", '#include "Kit/A.h"'), "kit/a.h": ""}, slow),
        case("javac", "that library's jar", {"pom.xml": "", "Gale.java": USES_JAR}, slow),
        case("make", "`mkdir -p`", {"Makefile": "all:\n\tcc -o bin/a a.c", "a.c": tiny("gale.c")}, slow),
        case(
            "make",
            "made 2 programs (a, b)",
            {"Makefile": "all: a b\nCFLAGS=-O0", "a.c": tiny("gale.c"), "b.c": tiny("gale.c", "int b;")},
            slow,
        ),
        case(
            "cmake",
            "Lower `cmake_minimum_required`",
            {"CMakeLists.txt": CMAKE.replace("3.12", "99.0"), "a.c": tiny("gale.c")},
            slow,
        ),
    ],
)
def test_the_line_that_refuses_an_entry_names_the_cure(verdict, tree, words):
    found = verdict(tree)
    assert words in found.why, found.report
    assert "retry without" not in found.report
    assert os.environ["WINDCITY_CACHE"] not in found.report


@pytest.mark.slow
def test_check_takes_what_submit_takes(arena, sent):
    helped = {"agent.py": sent.HELPED, "helpers.py": sent.HELPERS, "report.pdf": sent.PDF}
    sent.write(arena.folder, {"gale.tar.gz": {"project": helped}})
    checked = json.loads(arena("check", "gale.tar.gz", "--table-size", 2, "--json").stdout)
    assert (checked["bot"], checked["ok"]) == ("gale", True)
    assert os.listdir(arena.folder) == ["gale.tar.gz"]


@slow
@pytest.mark.parametrize("project", ["gale", "gale.tar.gz"])
def test_an_authors_other_commands_take_what_check_takes(arena, sent, project):
    sent.write(arena.folder, {project: {"agent.py": sent.HELPED, "helpers.py": sent.HELPERS}})
    played = arena("play", project, "random", "--seed", 1, "--log", "game.jsonl")
    assert "gale" in played.stdout
    assert played.stderr == ""
    arena("debug", "game.jsonl", "--seat", 0, "--bot", project, "--input", "input.txt")
    assert (arena.folder / "input.txt").read_text().startswith('{"type":"hello"')
    # The second run reads the first back, although it plays from another copy.
    compare = ("compare", project, "random", "--games", 2, "--raw", "--out", "kept", "--json")
    first, second = (json.loads(arena(*compare).stdout) for _ in range(2))
    assert (first["bots"], first["seed"]) == (["gale", "random"], second["seed"])
    assert first["forfeits"] == [0, 0]


@slow
def test_check_of_a_loose_folder_leaves_the_files_that_bring_its_fault_back(arena, sent):
    broken = sent.HELPED + "\n    def place(self, view, options):\n        return 1 / 0\n"
    sent.write(arena.folder, {"gale": {"agent.py": broken, "helpers.py": sent.HELPERS}})
    scratch = {"env": os.environ | {"TMPDIR": str(arena.folder)}}
    [fault] = json.loads(arena("check", "gale", "--table-size", 2, "--json", status=1, **scratch).stdout)[
        "faults"
    ]
    assert "ZeroDivisionError" in arena(*shlex.split(fault["command"])[1:], status=None).text
