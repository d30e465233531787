"""A first bot in each language: the files that `windcity new` writes and a contest server offers."""

import keyword
import re
from pathlib import Path
from string import Template

from windcity_arena.building import MissingTool, find_tool, find_toolchain

LANGUAGES = {
    "python": "Python",
    "js": "JavaScript",
    "java": "Java",
    "cpp": "C++",
    "rust": "Rust",
    "go": "Go",
}
SEARCHING_LANGUAGES = ("cpp", "rust", "go")
"""Those with a second starter, which searches with the C engine."""
STRATEGY_FILES = {
    "python": "bot.py",
    "js": "bot.js",
    "java": "Bot.java",
    "cpp": "bot.cpp",
    "rust": "src/main.rs",
    "go": "bot.go",
}

_FILES = Path(__file__).with_name("files")
_PYTHON_TEMPLATE = Path(__file__).parent / "templates" / "bot.template"
ENGINE = _FILES / "engine" / "windcity_engine.h"
_OPTIONS = b"# The options that the bot reads. A config or `tune` may set only these.\noptions: [%s]\n"
_TOOLS = {"js": "node", "java": "javac", "cpp": "c++", "rust": "cargo", "go": "go"}


def starter_files(language: str, name: str, search: bool = False) -> dict[str, bytes]:
    """The files of the bot `name`, by their paths within its folder."""
    if language not in (SEARCHING_LANGUAGES if search else LANGUAGES):
        raise ValueError(f"there is no such starter for {language!r}")
    if language == "python":
        return {"bot.py": python_starter(name).encode()}
    files = _read(language) | (_read(f"{language}-search") if search else {})
    files["bot.yaml"] += _OPTIONS % (b"samples" if search else b"reserve")
    if search or language == "cpp":
        files[ENGINE.name] = ENGINE.read_bytes()
    return dict(sorted(files.items()))


def _read(folder: str) -> dict[str, bytes]:
    paths = filter(Path.is_file, (_FILES / folder).rglob("*"))
    return {path.relative_to(_FILES / folder).as_posix(): path.read_bytes() for path in paths}


def python_starter(name: str) -> str:
    """The source of a Python bot whose class is called after `name`."""
    title = "".join(word[0].upper() + word[1:] for word in re.findall("[A-Za-z0-9]+", name))
    if not title.isidentifier() or keyword.iskeyword(title) or title == "Bot":
        title = f"My{title}Bot"
    return Template(_PYTHON_TEMPLATE.read_text(encoding="utf-8")).substitute(name=title)


def missing_toolchain(language: str, search: bool = False) -> str | None:
    """What this machine lacks to play the starter, with the cure; None if it has everything."""
    try:
        if language in _TOOLS:
            find_toolchain([[_TOOLS[language]]], [])
        if search:
            find_tool("cc")
    except MissingTool as error:
        return str(error)
    return None
