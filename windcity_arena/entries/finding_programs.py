"""Finds programs in C, C++, Rust, Go, Java and JavaScript that came without a bot.yaml or a project file."""

import json
import posixpath
import re

from windcity_arena.entries.hand_in import (
    LONE,
    Candidate,
    Files,
    folders_above,
    is_paper,
    is_test,
    source_text,
    stem,
    suffix,
    under,
)
from windcity_arena.entries.layout import COMMAND_FILE, NOTEBOOK

_LANGUAGES = {
    **dict.fromkeys((".c", ".cpp", ".cc", ".cxx", ".h", ".hpp"), "c"),
    **dict.fromkeys((".js", ".mjs", ".cjs"), "js"),
    **{".rs": "rust", ".go": "go", ".java": "java", ".py": "python", NOTEBOOK: "python"},
}
_MAIN_FUNCTION = re.compile(r"\b(?:int|auto|void|fn|func)\s+main\s*\(")
_READS_INPUT = re.compile(r"stdin|readFileSync\(0|readSync\(0")
_JS_IMPORT = re.compile(r"""(?:require\(|from|import)[ \t]*['"](\.[^'"\n]{1,300})['"]""")
_BUILD_PRODUCTS = (".o", ".obj", ".class", ".exe", ".out", ".pdb")
_BUILD_SCRIPTS = ("makefile", "cmakelists.txt")


def _is_test_from(folder: str, name: str) -> bool:
    """Whether it is a test. Only the path below `folder` counts, since a team may be called `Test Pilots`."""
    return is_test(posixpath.relpath(f"/{name}", f"/{folder}"))


def program_files(files: Files, searched: list[str]) -> list[str]:
    """The files at which a program starts."""
    languages = {name: _LANGUAGES.get(suffix(name)) for name in searched}
    compiled = [name for name in searched if languages[name] in ("c", "rust", "go", "java")]
    mains = [
        name
        for name in compiled
        if suffix(name) not in (".h", ".hpp") and _MAIN_FUNCTION.search(source_text(files[name]))
    ]
    # JavaScript has no `main`: a program is a file that no other imports, and a bot reads its input.
    reads_input, scripts, imported = False, [name for name in searched if languages[name] == "js"], set()
    top = posixpath.commonpath(list(map(posixpath.dirname, scripts))) if scripts else ""
    for name in scripts:
        text = source_text(files[name])
        reads_input |= _READS_INPUT.search(text) is not None
        if not _is_test_from(top, name):
            imported |= set(map(stem, _JS_IMPORT.findall(text)))
    return mains + [name for name in scripts if reads_input and stem(name) not in imported]


def program_candidate(main: str, mains: list[str], files: Files, searched: list[str]) -> Candidate:
    """The program that starts at `main`, with the sources and data around it, and without other programs."""
    language = _LANGUAGES.get(suffix(main))
    if posixpath.basename(posixpath.dirname(main)) == "bots":
        return Candidate(main, {LONE: files[main]}, main)
    rivals = set(mains) - {main}
    rival_folders = {posixpath.dirname(name) for name in rivals} - {posixpath.dirname(main)}
    sources = {main} | {
        name
        for name in searched
        if _LANGUAGES.get(suffix(name)) == language
        and not _is_test_from(posixpath.dirname(main), name)
        and not (name in rivals or posixpath.dirname(name) in rival_folders)
    }
    folder = posixpath.commonpath([posixpath.dirname(name) for name in sources])
    if language == "js":
        packages = (at for at in folders_above(f"{folder}/") if posixpath.join(at, "package.json") in files)
        folder = next(packages, folder)

    def is_needed(name: str) -> bool:
        if "node_modules" in name.split("/"):
            return language == "js"
        if suffix(name) in _LANGUAGES:
            return posixpath.join(folder, name) in sources
        is_built = suffix(name) in _BUILD_PRODUCTS or name == stem(main)
        return not (is_paper(name) or is_built or name.lower() in _BUILD_SCRIPTS)

    needed = {name: path for name, path in under(files, folder).items() if is_needed(name)}
    if len(needed) == 1:
        return Candidate(main, {LONE: files[main]}, main)
    note = f"It has no {COMMAND_FILE}, so one was written for it."
    if language != "js":
        return Candidate(main, needed, folder, needs_recipe=True, note=note)
    command = json.dumps(["node", "./" + main[len(folder) :].lstrip("/")], ensure_ascii=False)
    return Candidate(main, needed, folder, {COMMAND_FILE: f"command: {command}\n"}, note=note)
