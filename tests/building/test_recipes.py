"""Each shape in which source is handed in becomes a program that runs."""

import codecs
import subprocess

import pytest

from windcity_arena.base import InputError
from windcity_arena.entries import program_entrant
from windcity_arena.entries.programs import infer_command_file, is_program

C = '#include <math.h>\n#include <stdio.h>\nint main(int n, char **_) { printf("%g", sqrt(n * 49.0)); }'
GO = 'package main\nimport "os"\nfunc main() { os.Stdout.WriteString("7") }'
JAVA = """package team.böe;  // public class Decoy { void main(
    class Helper { String s = "public class Other {"; char c = '{'; }
    public final class Zephyr { static class Inner {}
        public static void main(String[] a) { System.out.print(7); } }"""
CRATE = '[package]\nname = "{}"\nversion = "1.0.0"\nedition = "2021"\n'
LOCK = """version = 3
[[package]]
name = "dice"
version = "1.0.0"
source = "git+https://example.invalid/dice?branch=main#{}"

[[package]]
name = "my-bot"
version = "1.0.0"
dependencies = ["dice", "seven"]

[[package]]
name = "seven"
version = "1.0.0"
source = "registry+https://github.com/rust-lang/crates.io-index"
checksum = "{}"
""".format("a" * 40, "b" * 64)
SHAPES = {
    "c": ("cc", {"-Team Böe!.C": C.encode("utf-16")}),
    "go": ("go", {"x_test.go": GO}),
    "java": ("javac", {"entry (2).java": JAVA.replace("team.böe;", "team.boe; /* ö */").encode("cp1252")}),
    "js": ("node", {"हवा.js": codecs.BOM_UTF8 + b"process.stdout.write('7')"}),
    "cargo, vendored": (
        "cargo",
        {
            "Cargo.toml": CRATE.format("my-bot")
            + '[dependencies]\nseven = "1"\ndice = { git = "https://example.invalid/dice", branch = "main" }',
            "Cargo.lock": LOCK,
            "src/main.rs": 'fn main() { print!("{}", seven::SIX + dice::ONE); }',
            "vendor/seven/Cargo.toml": CRATE.format("seven"),
            "vendor/seven/src/lib.rs": "pub const SIX: i32 = 6;",
            "vendor/dice/Cargo.toml": CRATE.format("dice"),
            "vendor/dice/src/lib.rs": "pub const ONE: i32 = 1;",
        },
    ),
    "go, vendored": (
        "go",
        {
            "go.mod": codecs.BOM_UTF8 + b"module team\r\ngo 1.18\r\nrequire example.invalid/seven v1.0.0\r\n",
            "cmd/bot/main.go": GO.replace('"7"', "seven.Text").replace(
                '"os"', '("os"; "example.invalid/seven")'
            ),
            "vendor/modules.txt": "# example.invalid/seven v1.0.0\n## explicit\nexample.invalid/seven\n",
            "vendor/example.invalid/seven/seven.go": 'package seven\nconst Text = "7"',
        },
    ),
    "make, with a stale program": (
        "make",
        {"bot.yaml": "build: make z LDLIBS=-lm\ncommand: ./z", "z": "#!/bin/sh\necho stale", "z.c": C},
    ),
    "two commands": (
        "cc",
        {"bot.yaml": "build:\n- cc -c a.c\n- [cc, -o, gale, a.o, -lm]\ncommand: gale", "a.c": C},
    ),
}


@pytest.mark.sandbox
@pytest.mark.parametrize(
    "files",
    [pytest.param(files, marks=pytest.mark.needs(tool), id=name) for name, (tool, files) in SHAPES.items()],
)
def test_it_builds_and_runs(entry, build, files):
    program = build(entry(files))
    assert subprocess.run(program.command, cwd=program.folder, capture_output=True).stdout == b"7"


@pytest.mark.needs("c++")
def test_a_command_file_is_inferred_for_several_sources(tmp_path, build):
    folder = tmp_path / "team"
    (folder / "src").mkdir(parents=True)
    (folder / "main.cpp").write_text('#include "src/seven.h"\nint main() { return seven(); }')
    (folder / "src/seven.h").write_text("int seven();")
    (folder / "src/seven.cc").write_text("int seven() { return 7; }")
    assert not is_program(folder)
    (folder / "bot.yaml").write_text(infer_command_file(folder, "team", "main.cpp"))
    assert subprocess.run(build(program_entrant(folder), False).command).returncode == 7


@pytest.mark.needs("go")
def test_a_command_file_may_leave_the_build_to_the_project(entry):
    project = {"go.mod": "module m", "main.go": GO}
    bare, marked = entry(project, "bare"), entry(project | {"bot.yaml": "summary: A bot."}, "marked")
    assert (marked.build, marked.command) == (bare.build, bare.command)


def test_a_python_bot_stays_one_beside_a_project_file(entry):
    assert entry({"bot.py": "", "Cargo.toml": CRATE.format("helper")}) is None


@pytest.mark.parametrize(
    ("typed", "commands"),
    [
        ("[sh, -c, a b]", [("sh", "-c", "a b")]),
        ("sh -c 'a b'", [("sh", "-c", "a b")]),
        ("[sh one, sh two]", [("sh", "one"), ("sh", "two")]),
        ("[[sh], sh two]", [("sh",), ("sh", "two")]),
    ],
)
def test_a_build_is_one_command_or_a_list_of_them(entry, typed, commands):
    assert entry({"bot.yaml": f"Build: {typed}\ncommand: ./bot"}).build == tuple(commands)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"bot.yaml": "build: sh a && sh b\ncommand: ./bot"}, "line 1.*needs a shell"),
        ({"bot.yaml": "build: |\n  sh a\n  sh b\ncommand: ./bot"}, "several lines"),
        ({"bot.yaml": "build: [cc -O2, a.c]\ncommand: ./bot"}, "commas between"),
        ({"bot.yaml": "build: []\ncommand: ./bot"}, "0 items"),
        ({"bot.yaml": "biuld: sh a\ncommand: ./bot"}, "Did you mean 'build'"),
        ({"bot.yaml": "build: sh a\ncommand: ../rival/bot"}, "line 2.*lies outside"),
        ({"bot.yaml": "command: ./gale", "gale.cpp": ""}, "add `build`"),
        ({"bot.yaml": "summary: A bot."}, "`command` is missing"),
        ({"bot.yaml": "command: ./bot\nflags: -O3"}, "line 2.*without `build` and `command`"),
        ({"bot.yaml": "flags: -race", "go.mod": "module m", "a.go": GO}, "do not reach `go`"),
        ({"Helper.java": "public class Helper {}"}, "no class with a `main` method"),
        ({"Cargo.toml": "[package", "src/main.rs": ""}, "not valid TOML"),
        ({"Cargo.toml": "package = 3", "src/main.rs": ""}, "need a `name`"),
        ({"Cargo.toml": CRATE.format("lib"), "src/lib.rs": ""}, "no program"),
        ({"go.mod": "module m", "a/a.go": GO, "b/b.go": GO}, r"more than one package `main` \(a, b\)"),
    ],
)
def test_a_slip_is_named_with_its_cure(entry, files, words):
    with pytest.raises(InputError, match=words):
        entry(files)
