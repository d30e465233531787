"""Finds out in which languages this machine can play, by building a tiny bot in each and playing a game."""

import secrets
import shutil
from pathlib import Path
from typing import NamedTuple

from windcity_arena.base import ArenaError, InputError, Limits, scratch_folder, shorten
from windcity_arena.building import EntryRunner, languages
from windcity_arena.entries import builtin_entrant, program_entrant
from windcity_arena.game import load_ruleset
from windcity_arena.referee import Isolation, Job

TINY_BOTS = Path(__file__).with_name("tiny_bots")
_FILES = {
    "C": "gale.c",
    "C++": "gale.cpp",
    "Rust": "gale.rs",
    "Go": "gale.go",
    "Java": "Gale.java",
    "JavaScript": "gale.js",
}
_CARGO_FILE = """
package = { name = "gale", version = "1.0.0", edition = "2021" }
bin = [{ name = "gale", path = "gale.rs" }]
"""


class Played(NamedTuple):
    toolchains: dict[str, str | None]
    """By language: the toolchain with which a bot has played here, or None."""
    problems: dict[str, str]
    """Why a language did not play, although its toolchain is installed."""


def play_each_language(isolation: Isolation) -> Played:
    toolchains, problems = languages(), {}
    with EntryRunner(isolation) as runner, scratch_folder() as home:
        for language in [language for language, toolchain in toolchains.items() if toolchain]:
            if problem := _play(runner, _entry(_FILES[language], home)):
                toolchains[language], problems[language] = None, shorten(problem, 1000)
    return Played(toolchains, problems)


def _entry(name: str, home: Path) -> Path:
    file = home / name.replace(".", "-") / name
    file.parent.mkdir()
    shutil.copyfile(TINY_BOTS / name, file)
    with file.open("a") as source:  # a new hash, so that no cached build hides a broken compiler
        source.write(f"// {secrets.token_hex(8)}\n")
    if file.suffix != ".rs":
        return file
    file.with_name("Cargo.toml").write_text(_CARGO_FILE)
    return file.parent


def _play(runner: EntryRunner, entry: Path) -> str:
    """What went wrong, if anything did."""
    try:
        bot = program_entrant(entry)
        assert bot is not None
        seat = runner.play(Job((bot, builtin_entrant("random")), "doctor", load_ruleset(), Limits())).seats[0]
    except (ArenaError, InputError) as error:
        return str(error)
    return seat.detail.strip()
