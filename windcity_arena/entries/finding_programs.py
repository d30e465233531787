"""Shapes a program that came without a bot.yaml, a Cargo.toml or a go.mod as an entry."""

import posixpath
import re

from windcity_arena.building import BUILD_FILES, PACKAGE_FILE, build_file_recipe
from windcity_arena.entries.folder_recipes import NATIVE, RESOURCE_FOLDERS, is_library_jar
from windcity_arena.entries.hand_in import (
    LONE,
    Candidate,
    Files,
    folders_above,
    is_paper,
    stem,
    suffix,
    under,
)
from windcity_arena.entries.layout import COMMAND_FILE, LONE_SUFFIXES
from windcity_arena.entries.sources import Sources, language_of

_BUILD_PRODUCTS = (".o", ".obj", ".class", ".exe", ".out", ".pdb")
_FOLDER_IN_A_STRING = re.compile(r"""['"](?:\./)?([\w .-]{1,100})/""")
_NOTE = f"It has no {COMMAND_FILE}, so one was written for it."


def program_mains(sources: Sources) -> list[str]:
    """The file at which each bot starts. All that one build file builds counts as one bot."""
    mains = sources.bots()
    if len(mains) > 50:
        return mains
    by_project: dict[str, str] = {}
    for main in mains:
        project = _built_project(main, sources.files)
        by_project.setdefault(main if project is None else project, main)
    return list(by_project.values())


def program_candidate(main: str, sources: Sources, files: Files) -> Candidate:
    """The program that starts at `main`, with the sources and data around it, and without other programs."""
    language = language_of(main)
    if posixpath.basename(posixpath.dirname(main)) == "bots" and suffix(main) in LONE_SUFFIXES:
        return Candidate(main, {LONE: files[main]}, main)
    if (project := _built_project(main, files)) is not None:
        return Candidate(main, under(files, project), project, needs_recipe=True, note=_NOTE)
    own = set(sources.of(main))
    folder = _top_folder(main, own, sources)

    def is_needed(name: str) -> bool:
        if "node_modules" in name.split("/"):
            return language == "js"
        if language_of(name) or suffix(name) in LONE_SUFFIXES:
            return posixpath.join(folder, name) in own
        return not (is_paper(name) or suffix(name) in _BUILD_PRODUCTS or name == stem(main))

    needed = {name: path for name, path in under(files, folder).items() if is_needed(name)}
    if len(needed) == 1 and suffix(main) in LONE_SUFFIXES:
        return Candidate(main, {LONE: files[main]}, main)
    return Candidate(main, needed, folder, needs_recipe=True, note=_NOTE)


def _built_project(main: str, files: Files) -> str | None:
    """The outermost folder above `main` that has a build file which can be followed here."""
    for folder in reversed(folders_above(main) if language_of(main) in NATIVE else []):
        paths = {name: posixpath.join(folder, name) for name in BUILD_FILES}
        if build_file_recipe({name: files[path] for name, path in paths.items() if path in files}):
            return folder
    return None


def _top_folder(main: str, own: set[str], sources: Sources) -> str:
    """The folder that holds the sources, the project's own files, and the jars and data in use."""
    files, language = sources.files, language_of(main)
    if language == "java":
        resources = tuple(f"/{folder}/" for folder in RESOURCE_FOLDERS)
        own = own | {
            name for name in files if is_library_jar(name) or any(at in f"/{name}" for at in resources)
        }
    common = posixpath.commonpath([posixpath.dirname(name) for name in own])
    above = folders_above(f"{common}/") if common else [""]
    marks = (PACKAGE_FILE, "tsconfig.json") if language == "js" else tuple(BUILD_FILES)
    for folder in above:
        if any(posixpath.join(folder, mark) in files for mark in marks):
            return folder
    opened = {
        folder
        for name in own
        if language_of(name)
        for folder in _FOLDER_IN_A_STRING.findall(sources.text(name))
    }
    for folder in above:
        data = (name for name in under(files, folder) if "/" in name and not language_of(name))
        if any(name.partition("/")[0] in opened for name in data):
            return folder
    return common
