"""Tells whether an entry is still the starter that `windcity new` wrote, in this release or an earlier one.

It is if each of its source files is one of a starter's, up to names, comments and layout, and its `bot.yaml`
runs what a starter's runs. Reports, tests and whatever a build left behind make no difference.
"""

import json
import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import yaml

from windcity_arena.audit.screening.fingerprints import is_source, source_fingerprint
from windcity_arena.base import InputError, entry_files, read_yaml
from windcity_arena.entries import NOTEBOOK, source_text, suffix
from windcity_arena.starters import LANGUAGES, SEARCHING_LANGUAGES, STRATEGY_FILES, starter_files

_BOT_YAML = "bot.yaml"
_NOT_THE_BOT = re.compile(
    r"(.*/)?(build|target|node_modules|CMakeFiles|tests?)/.*|(.*/)?test_[^/]*|.*_test\.\w+"
)


class Starter(NamedTuple):
    language: str
    """As `new --language` takes it."""
    search: bool = False

    def __str__(self) -> str:
        return f"the {'searching ' * self.search}{LANGUAGES[self.language]} starter"


# The starters of earlier releases. `tests/data/starters-1.1.0.zip` has their files.
_OLD_STRATEGIES = {
    "c3062ef886e4ae55": Starter("python"),
    "13ffa8b6ad7d437c": Starter("js"),
    "5aef8e17828b1cd1": Starter("java"),
    "efb5d5733b839b49": Starter("cpp"),
    "e480fbda87a7970f": Starter("rust"),
    "452134ef170cd0b3": Starter("go"),
    "1789fee24b3c2e05": Starter("cpp", search=True),
    "591efb32b6227017": Starter("rust", search=True),
    "76a07a039d7d955d": Starter("go", search=True),
}
_OLD_HELPERS = {
    "0da3b17ad61e3ad5",
    "108d4287342be993",
    "1cd8d42b7b3d5289",
    "346506a67f52e491",
    "5066636eb51a915f",
    "683a7a1689c200aa",
    "9befc5a0c0d95db2",
    "a76462c8eade4382",
    "bafa7fb7ef72f853",
    "cc9a946ef2f10d6b",
    "dbc963824ea4b91d",
    "f0c3df74f9b6ffc2",
}
_OLD_COMMANDS = {
    "",
    "./bot.out",
    "java -XX:+UseSerialGC -Xms16m -XX:-UsePerfData -Xlog:disable -cp classes Bot",
    "node bot.js",
}
_WRITTEN_COMMANDS = {  # for a starter that was handed in without its bot.yaml
    f"java -XX:+UseSerialGC -Xms16m -XX:-UsePerfData -Xlog:disable -cp classes{os.pathsep}. Bot",
    "node ./bot.js",
}


def untouched_starter(entry: Path) -> Starter | None:
    """Which starter this file or folder is, if its author has changed none of the code. Nothing is run."""
    strategies, helpers, commands = _known()
    files = {name or entry.name: path for name, path in entry_files(entry).items()}
    found = None
    for name, path in files.items():
        if is_source(name) and not _NOT_THE_BOT.fullmatch(name):
            fingerprint = source_fingerprint(name, path.read_bytes())
            if fingerprint not in strategies and fingerprint not in helpers:
                return None
            found = strategies.get(fingerprint, found)
        elif PurePosixPath(name).name.lower() == _BOT_YAML and _command_in(path) not in commands:
            return None
    return found


def own_source(entry: Path) -> list[str]:
    """The lines of the code that its author wrote, for a person to read. A starter's helpers are left out."""
    lines = []
    for name, path in sorted(entry_files(entry).items()):
        file = name or entry.name
        if (
            not is_source(file)
            or _NOT_THE_BOT.fullmatch(file)
            or source_fingerprint(file, path.read_bytes()) in _known()[1]
        ):
            continue
        text = source_text(path)
        if suffix(file) == NOTEBOOK:
            with suppress(ValueError, LookupError, TypeError, RecursionError):
                cells = json.loads(path.read_bytes())["cells"]
                text = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
        lines += [f"== {name}"] * bool(name) + [
            line.expandtabs(4) for line in text.split("\n") if line.strip()
        ]
    return lines


def _command_in(path: Path) -> str:
    try:
        return _command(read_yaml(path).data())
    except InputError:
        return "unreadable"


def _command(bot_yaml: object) -> str:
    command = bot_yaml.get("command", "") if isinstance(bot_yaml, dict) else ""
    return " ".join(map(str, command)) if isinstance(command, list) else str(command)


@cache
def _known() -> tuple[dict[str, Starter], set[str], set[str]]:
    """The fingerprints of the files that an author is meant to edit, those of the rest, and the commands."""
    strategies, helpers, commands = (
        dict(_OLD_STRATEGIES),
        set(_OLD_HELPERS),
        _OLD_COMMANDS | _WRITTEN_COMMANDS,
    )
    for starter in [*map(Starter, LANGUAGES), *(Starter(language, True) for language in SEARCHING_LANGUAGES)]:
        for name, data in starter_files(starter.language, "starter", starter.search).items():
            if name == STRATEGY_FILES[starter.language]:
                strategies[source_fingerprint(name, data)] = starter
            elif is_source(name):
                helpers.add(source_fingerprint(name, data))
            elif name == _BOT_YAML:
                commands.add(_command(yaml.safe_load(data)))
    return strategies, helpers, commands
