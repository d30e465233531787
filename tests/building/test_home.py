"""Settings in the user's home, which holds the cache and often the arena, reach no build and no bot."""

import subprocess

import pytest

from windcity_arena import load_ruleset
from windcity_arena.base import Limits
from windcity_arena.building import EntryRunner, builder
from windcity_arena.entries import builtin_entrant
from windcity_arena.lab.languages import TINY_BOTS
from windcity_arena.referee import Job

HOME = {
    ".cargo/config.toml": '[build]\nrustflags = ["--no-such-flag"]',
    "Cargo.toml": "[workspace]\nmembers = []",
    "go.work": "go 1.18\nuse ./elsewhere",
    "go.mod": "not a module",
    "package.json": '{"type": "module"}',
}
CRATE = '[package]\nname = "gale"\nversion = "1.0.0"\nedition = "2021"\n'
GO, JS, RUST = ((TINY_BOTS / name).read_text() for name in ("gale.go", "gale.js", "gale.rs"))
ENTRIES = {
    "cargo": ("cargo", {"Cargo.toml": CRATE, "src/main.rs": RUST}),
    "go module": ("go", {"go.mod": "module gale\ngo 1.18", "main.go": GO}),
    "go file": ("go", {"gale.go": GO}),
    "js file": ("node", {"gale.js": JS}),
    "js folder": ("node", {"bot.yaml": "command: [node, gale.js]", "gale.js": JS}),
}


@pytest.mark.parametrize("isolation", [pytest.param("sandbox", marks=pytest.mark.sandbox), "process"])
@pytest.mark.parametrize(
    "files",
    [
        pytest.param(files, marks=[pytest.mark.needs(tool), *[pytest.mark.slow] * (tool != "node")], id=name)
        for name, (tool, files) in ENTRIES.items()
    ],
)
def test_it_plays_whatever_the_home_holds(arena, entry, files, isolation):
    for name, text in HOME.items():
        arena.write(name, text)
    job = Job((entry(files), builtin_entrant("random")), "seed", load_ruleset(), Limits())
    with EntryRunner(isolation) as runner:
        assert runner.play(job).seats[0].forfeit is None


@pytest.mark.needs("cc")
def test_another_kind_of_processor_gets_its_own_build(entry, build, monkeypatch):
    entrant = entry({"gale.c": "int main(void) { return 7; }"})
    first = build(entrant, confined=False)
    monkeypatch.setattr(builder, "processor", lambda: "the same architecture, with other features")
    second = build(entrant, confined=False)
    assert second.folder != first.folder
    assert subprocess.run(second.command).returncode == 7
