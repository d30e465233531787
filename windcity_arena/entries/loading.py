"""Learns which bots an entry or an installed package offers. Only a confined child imports their code."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Annotated

import msgspec

from windcity_arena.base import EDITION, Entrant, Fault, Kind, Limits, hash_entry, shorten
from windcity_arena.building import EntryRunner
from windcity_arena.entries.layout import read_receipt
from windcity_arena.entries.programs import declared_options, program_entrant, program_summary
from windcity_arena.referee import GameRunner, Isolation
from windcity_arena.sdk import BOT_GROUP, MAX_BOTS_IN_A_PLUGIN, PRELOADABLE, plugin_name
from windcity_arena.version import __version__

BUILTIN = Entrant("built-in", "builtin", "windcity_arena.builtin", version=__version__)


class _Described(msgspec.Struct):
    name: str
    summary: str
    options: list[str] | None
    methods: list[str]
    required: list[str]


class _Description(msgspec.Struct):
    bots: Annotated[list[_Described], msgspec.Meta(max_length=MAX_BOTS_IN_A_PLUGIN)]
    preload: list[str] = []


@dataclass(frozen=True)
class Offer:
    """A bot that an entry or a package offers. One that fails to load gives one offer, with a `failure`."""

    entrant: Entrant
    summary: str = ""
    options: list[str] | None = None
    """The keywords that it takes; None if any, or not known."""
    methods: tuple[str, ...] = ()
    """The public methods that it defines itself."""
    required: tuple[str, ...] = ()
    """The keywords that have no default."""
    failure: str | None = None

    def named(self, name: str) -> "Offer":
        return replace(self, entrant=replace(self.entrant, name=name))


class Loader:
    """Asks a child process of `runner` which bots a plugin offers, and remembers the answer."""

    def __init__(self, runner: GameRunner, limits: Limits) -> None:
        self._runner = runner
        self._limits = limits
        self._known: dict[tuple[str, str], list[Offer]] = {}

    def built_in(self) -> list[Offer]:
        return self._offers(BUILTIN)

    def from_packages(self) -> Iterator[Offer]:
        """The bots of installed packages, without the built-in ones."""
        for plugin in installed_plugins()[1:]:
            yield from self._offers(plugin)

    def in_entry(self, path: Path) -> list[Offer]:
        """The bots of one file or one bot's folder. A team's entry is one bot, under the team's name."""
        receipt = read_receipt(Path(os.path.abspath(path)))
        edition = EDITION
        if receipt and receipt.edition < EDITION and receipt.sha256 == hash_entry(path.resolve()):
            edition = receipt.edition
        if program := program_entrant(path):
            offers = [Offer(replace(program, edition=edition), program_summary(path), declared_options(path))]
        else:
            kind: Kind = "folder" if path.is_dir() else "file"
            name = plugin_name(kind, os.path.abspath(path))
            offers = self._offers(Entrant(name, kind, str(path.resolve()), edition=edition))
        if receipt is None:
            return offers
        offers = [replace(offer, entrant=replace(offer.entrant, salt=receipt.salt)) for offer in offers]
        return [offers[0].named(receipt.team)] if offers and receipt.team else offers

    def _offers(self, plugin: Entrant) -> list[Offer]:
        key = plugin.kind, plugin.source
        if key not in self._known:
            if plugin.has_files:
                plugin = replace(plugin, sha256=hash_entry(Path(plugin.source)))
            self._known[key] = self._describe(plugin)
        return self._known[key]

    def _describe(self, plugin: Entrant) -> list[Offer]:
        try:
            description = msgspec.convert(self._runner.describe(plugin, self._limits), _Description)
        except Fault as fault:
            return [Offer(plugin, failure=shorten(fault.detail.rstrip(), 2000))]
        except msgspec.ValidationError:
            return [Offer(plugin, failure="its list of bots could not be read.")]
        preload = tuple(library for library in PRELOADABLE if library in description.preload)
        return [
            Offer(
                replace(
                    plugin, name=bot.name.strip(), bot=bot.name, preload=_preload(plugin, bot.name, preload)
                ),
                shorten(bot.summary, 200),
                bot.options,
                tuple(bot.methods),
                tuple(bot.required),
            )
            for bot in description.bots
        ]


def builtin_entrant(name: str) -> Entrant:
    """The built-in bot of that name, whatever else is called so."""
    return replace(BUILTIN, name=name, bot=name, preload=_preload(BUILTIN, name, (BUILTIN.source,)))


def _preload(plugin: Entrant, bot: str, imported: tuple[str, ...]) -> tuple[str, ...]:
    """`expert` imports NumPy only when it is made, so that the other built-in bots need not pay for it."""
    return ("numpy", *imported) if plugin.kind == "builtin" and bot == "expert" else imported


@cache
def installed_plugins() -> list[Entrant]:
    """The built-in bots' plugin, then the others in the entry-point group."""
    from importlib.metadata import entry_points

    return [BUILTIN] + [
        Entrant(entry.name, "installed", entry.value, version=entry.dist.version if entry.dist else None)
        for entry in sorted(entry_points(group=BOT_GROUP), key=lambda entry: entry.value)
        if entry.value != BUILTIN.source
    ]


def inspection_runner(isolation: Isolation) -> EntryRunner:
    """A runner for a `Loader`. Even without isolation, plugins are imported in a process of their own."""
    return EntryRunner("process" if isolation == "none" else isolation)
