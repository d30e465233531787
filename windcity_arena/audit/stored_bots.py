"""The bots of a results folder, ready to be run again."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from windcity_arena.audit.verify import check_copy, has_entrants
from windcity_arena.base import (
    MB,
    CheckFailed,
    Entrant,
    InputError,
    Limits,
    Warn,
    quote,
    scratch_folder,
    shorten,
)
from windcity_arena.building import toolchain_here
from windcity_arena.entries import EntryStore, installed_plugins
from windcity_arena.referee import find_program
from windcity_arena.results import ENTRANTS, Manifest, StoredEntrant


def safe_limits(manifest: Manifest, warn: Warn) -> Limits:
    """The run's limits, as far as this machine can afford them."""
    import psutil

    # The manifest may ask for anything, and `reproduce` lets a bot use twice its limit.
    memory = min(manifest.config.limits.memory, psutil.virtual_memory().total // 4)
    if memory < manifest.config.limits.memory:
        warn(
            f"This machine allows bots {memory // MB:,} MB, which is less than the run did. So a memory "
            "fault here neither confirms nor contradicts a log."
        )
    return replace(manifest.limits(), memory=memory)


class StoredBots:
    """The manifest's entrants, made safe to run: checked, and copied out of a folder that may be anyone's."""

    def __init__(self, folder: Path, manifest: Manifest, warn: Warn) -> None:
        self._folder = manifest.entrants_home(folder)
        self._stored = {entrant.name: entrant for entrant in manifest.entrants}
        self._warn = warn
        self._entrants: dict[str, Entrant] = {}

    @contextmanager
    def ready(self) -> Iterator["StoredBots"]:
        with scratch_folder() as home:
            self._store = EntryStore(home)
            yield self

    def entrant(self, name: str, log: str = "a log") -> Entrant:
        """`log` is the one that names the bot, for the message if it is no entrant."""
        if name not in self._stored:
            raise CheckFailed(f"{log}, line 1: {quote(name)} is no entrant in the manifest.")
        if name not in self._entrants:
            stored = self._stored[name]
            self._entrants[name] = (
                self._copied(stored) if stored.has_files else self._installed(stored.as_entrant())
            )
        return self._entrants[name]

    def _installed(self, stored: Entrant) -> Entrant:
        here = next((plugin for plugin in installed_plugins() if plugin.source == stored.source), None)
        if here is None:
            raise InputError(
                f"{stored.name} is {quote(stored.source)} {stored.version}. Install that package."
            )
        if here.version != stored.version and stored.kind != "builtin":  # those never change their play
            self._warn(
                f"{stored.name} played as version {stored.version}, but version {here.version} is installed."
            )
        return stored

    def _copied(self, stored: StoredEntrant) -> Entrant:
        if not has_entrants(self._folder):
            lacking = shorten(", ".join(bot.name for bot in self._stored.values() if bot.has_files), 200)
            raise InputError(
                f"{self._folder}: it came without {ENTRANTS}/, as every export does, so it lacks the code of "
                f"{lacking}. Ask the organiser for that folder and put it there, or use `windcity verify`, "
                "which runs no bot."
            )
        source = check_copy(self._folder, stored.name, stored.source, stored.sha256)
        entrant = self._store.add(stored.as_entrant(source))
        if stored.toolchain is not None:  # the builder finds its programs, and refuses any others
            if entrant.build and (here := toolchain_here(entrant)) != stored.toolchain:
                self._warn(f"{stored.name} was built with {stored.toolchain}, and is built here with {here}.")
            return entrant
        command = entrant.command and (_trusted_program(entrant, entrant.source), *entrant.command[1:])
        return replace(entrant, command=command)


def _trusted_program(entrant: Entrant, folder: str) -> str:
    """The bot's own file or one on PATH. A bot can read its program, so no other file is allowed."""
    name = entrant.command[0]
    program = find_program(entrant.command, folder)
    if program and (Path(program).is_relative_to(folder) or program == sys.executable):
        return program
    if program and os.path.dirname(program) in os.get_exec_path() and os.access(program, os.X_OK):
        return program
    if found := shutil.which(os.path.basename(name)):
        return found
    raise InputError(f"{entrant.name} needs the program {quote(name)}. Put that on PATH.")
