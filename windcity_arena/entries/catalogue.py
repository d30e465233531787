"""Finds the bots that a config or a command names. Only a confined child looks into plugins."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Annotated

import msgspec

from windcity_arena.entries.files import entry_files, hash_entry, is_litter
from windcity_arena.entries.runner import EntryRunner
from windcity_arena.entries.spec import BotSpec, read_command
from windcity_arena.inputs.errors import InputError, Warn
from windcity_arena.inputs.files import typed_path
from windcity_arena.inputs.node import Node
from windcity_arena.inputs.text import composed, fold, name_problem, quote, shorten, suggest
from windcity_arena.inputs.yaml_file import read_yaml
from windcity_arena.records.entrant import Entrant
from windcity_arena.records.limits import Limits
from windcity_arena.referee.game_runner import GameRunner
from windcity_arena.referee.isolation import Isolation
from windcity_arena.referee.processes.programs import find_program, spelled_out
from windcity_arena.referee.seat import Fault
from windcity_arena.sdk.describe import PRELOADABLE
from windcity_arena.sdk.hooks import BOT_GROUP
from windcity_arena.sdk.loader import MAX_BOTS_IN_A_PLUGIN, plugin_name
from windcity_arena.version import __version__

BUILTIN = Entrant("built-in", "builtin", "windcity_arena.builtin", version=__version__)
COMMAND_FILE = "bot.yaml"
_WHAT_AN_ENTRY_IS = (
    f"An entry's name ends in .py, or it is a folder with a bot.py or {COMMAND_FILE} at its top. "
    "`windcity submit` unpacks a zip."
)


class _Described(msgspec.Struct):
    name: str
    summary: str
    options: list[str] | None
    methods: list[str]
    required: list[str]


class _Listing(msgspec.Struct):
    bots: Annotated[list[_Described], msgspec.Meta(max_length=MAX_BOTS_IN_A_PLUGIN)]
    preload: list[str] = []


@dataclass(frozen=True)
class Offer:
    """A bot that a plugin offers. If the plugin could not be loaded, it stands for the plugin."""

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


class Catalogue:
    """`base` is the folder that paths are relative to. `runner` gives the children that look into plugins."""

    def __init__(self, runner: GameRunner, base: Path, limits: Limits, warn: Warn) -> None:
        self._runner = runner
        self._base = base
        self._limits = limits
        self._warn = warn
        self._known: dict[tuple[str, str], list[Offer]] = {}

    def entrants(self, specs: Sequence[BotSpec]) -> list[Entrant]:
        """A tournament's field. A plugin that fails to load enters and forfeits, like any bot that fails."""
        found: dict[str, tuple[BotSpec, Entrant]] = {}
        for spec in specs:
            for offer in self.resolve(spec):
                name = offer.entrant.name
                if earlier := found.get(name.casefold()):
                    raise spec.node.error(
                        f"two entrants are called {quote(name)} (the other is from {earlier[0].node.path}: "
                        f"{earlier[1].source}). Name one with `{{name: other, bot: ...}}`."
                    )
                found[name.casefold()] = spec, offer.entrant
                if offer.failure:
                    self._warn(f"{name} cannot be loaded, and will forfeit its games: {offer.failure}")
        return [entrant for _, entrant in found.values()]

    def one(self, spec: BotSpec) -> Offer:
        offers = self.resolve(spec)
        if len(offers) > 1:
            raise _several(spec, offers)
        return offers[0]

    def resolve(self, spec: BotSpec) -> list[Offer]:
        if spec.folder is not None:
            folder = typed_path(spec.folder.text(), self._base)
            if not os.path.isdir(folder):
                raise spec.folder.error(
                    f"there is no folder {quote(str(folder))}. Paths start at the config."
                )
            offers = [_command(folder, spec.command, spec.node)]
        else:
            offers = self._find(spec.reference, spec.node)
        if len(offers) > 1 and (spec.name or spec.options):
            raise _several(spec, offers)
        return [_configured(offer, spec) for offer in offers]

    def installed(self) -> Iterator[Offer]:
        """The built-in bots, then those of installed packages."""
        for plugin in installed_plugins():
            yield from self._offers(plugin)

    def everything(self) -> Iterator[Offer]:
        """Every bot that a bare name can mean."""
        yield from self.installed()
        for folder in self._bots_folders():
            for path in entries_in(folder):
                try:
                    yield from self.in_entry(path)
                except InputError as error:
                    yield Offer(Entrant(path.stem, "folder", str(path)), failure=str(error))

    def in_entry(self, path: Path) -> list[Offer]:
        """The bots of one file or one bot's folder."""
        if os.path.isfile(path / COMMAND_FILE):
            keys = read_yaml(path / COMMAND_FILE).fields(["command"], ["summary"])
            offer = _command(path, read_command(keys["command"]), keys["command"])
            return [replace(offer, summary=keys["summary"].text() if "summary" in keys else "")]
        name = plugin_name("folder" if path.is_dir() else "file", os.path.abspath(path))
        return self._offers(Entrant(name, "folder" if path.is_dir() else "file", str(path.resolve())))

    def _find(self, reference: str, node: Node) -> list[Offer]:
        path = typed_path(reference, self._base)
        is_path = "/" in reference or "\\" in reference or reference.lower().endswith(".py")
        if offers := None if is_path else self._by_name(reference):
            return offers
        if reference and os.path.exists(path):
            return self._at(path, node)
        plugin, colon, name = reference.rpartition(":")
        if colon and ":" not in plugin[2:]:
            inside = {offer.entrant.name: offer for offer in self._find(plugin, node)}
            if name.strip() not in inside:
                raise node.error(f"{quote(plugin)} has no bot {quote(name)}. {suggest(name, inside)}")
            return [inside[name.strip()]]
        if not is_path and os.path.isfile(file := self._base / f"{reference}.py"):
            return self._at(file, node)
        if not is_path and (stray := _namesake(reference, self._bots_folders())):
            raise node.error(f"{stray} is no entry. {_WHAT_AN_ENTRY_IS}")
        if not is_path:
            names = [offer.entrant.name for offer in self.everything()]
            raise node.error(f"there is no bot {quote(reference)}. {suggest(reference, names)}")
        if offers := self._by_name(reference[:-3]) if path.name == reference else None:
            return offers
        beside = [entry.name for entry in entries_in(path.parent)]
        cure = suggest(path.name, beside) if beside else "Paths in a config start at the config's folder."
        raise node.error(f"there is no file or folder {quote(str(path))}. {cure}")

    def _by_name(self, name: str) -> list[Offer]:
        def named(offers: Iterator[Offer] | list[Offer]) -> list[Offer]:
            alike = [offer for offer in offers if fold(offer.entrant.name) == fold(name)]
            return ([offer for offer in alike if offer.entrant.name == name] or alike)[:1]

        if offers := named(self._offers(BUILTIN)):
            return offers
        if offers := named(self.installed()):
            return offers
        for folder in self._bots_folders():
            paths = [path for path in entries_in(folder) if fold(_stem(path)) == fold(name)]
            paths = [path for path in paths if _stem(path) == name] or paths
            if len(paths) > 1:
                raise InputError(f"{quote(name)} could mean {paths[0]} or {paths[1]}. Give the path of one.")
            if paths and (offers := self.in_entry(paths[0])):
                return named(offers) or offers
        return named(self.everything())

    def _bots_folders(self) -> list[Path]:
        base = self._base.resolve()
        folders = dict.fromkeys((home / "bots").resolve() for home in (Path(), base, base.parent))
        wanted = list(folders) if self._base != Path() else list(folders)[:1]
        return [folder for folder in wanted if os.path.isdir(folder)]

    def _at(self, path: Path, node: Node) -> list[Offer]:
        if _is_entry(path):
            offers = self.in_entry(path)
            if not offers:
                raise node.error(f"{path} defines no subclass of Bot. `windcity new NAME` writes an example.")
            return offers
        if not path.is_dir():
            raise node.error(f"{path} is no entry. {_WHAT_AN_ENTRY_IS}")
        offers = []
        for entry in entries_in(path):
            found = self.in_entry(entry)
            if not found:
                self._warn(f"{entry} is left out: it defines no subclass of Bot.")
            offers += found
        for other in _listed(path):
            if not _is_entry(other) and (other.is_dir() or other.name.lower().endswith((".zip", ".py.txt"))):
                self._warn(f"{other} is left out. {_WHAT_AN_ENTRY_IS}")
        if not offers:
            raise node.error(
                f"{path} holds no bot: no bot.py, no {COMMAND_FILE}, and no files that define one."
            )
        return offers

    def _offers(self, plugin: Entrant) -> list[Offer]:
        key = plugin.kind, plugin.source
        if key not in self._known:
            if plugin.has_files:
                plugin = replace(plugin, sha256=hash_entry(Path(plugin.source)))
            self._known[key] = self._look_into(plugin)
        return self._known[key]

    def _look_into(self, plugin: Entrant) -> list[Offer]:
        try:
            listing = msgspec.convert(self._runner.describe(plugin, self._limits), _Listing)
        except (Fault, msgspec.ValidationError) as error:
            detail = error.detail if isinstance(error, Fault) else "it sent nonsense."
            return [Offer(plugin, failure=shorten(detail.removeprefix("in start-up, ").rstrip(), 2000))]
        preload = tuple(library for library in PRELOADABLE if library in listing.preload)
        return [
            Offer(
                replace(plugin, name=bot.name.strip(), bot=bot.name, preload=preload),
                shorten(bot.summary, 200),
                bot.options,
                tuple(bot.methods),
                tuple(bot.required),
            )
            for bot in listing.bots
        ]


def builtin_entrant(name: str) -> Entrant:
    """The built-in bot of that name, whatever else is called so."""
    return replace(BUILTIN, name=name, bot=name, preload=(BUILTIN.source,))


@cache
def installed_plugins() -> list[Entrant]:
    """The built-in bots' plugin, then the others in the entry-point group."""
    from importlib.metadata import entry_points

    return [BUILTIN] + [
        Entrant(entry.name, "installed", entry.value, version=entry.dist.version if entry.dist else None)
        for entry in sorted(entry_points(group=BOT_GROUP), key=lambda entry: entry.value)
        if entry.value != BUILTIN.source
    ]


def _namesake(name: str, folders: list[Path]) -> Path | None:
    paths = (path for folder in folders for path in _listed(folder) if not _is_entry(path))
    return next((path for path in paths if fold(path.name.partition(".")[0]) == fold(name)), None)


def _stem(path: Path) -> str:
    return path.name if path.is_dir() else path.stem


def _is_entry(path: Path) -> bool:
    if os.path.isdir(path):
        return os.path.isfile(path / "bot.py") or os.path.isfile(path / COMMAND_FILE)
    return path.suffix.lower() == ".py" and os.path.isfile(path)


def entries_in(folder: Path) -> list[Path]:
    return list(filter(_is_entry, _listed(folder)))


def _listed(folder: Path) -> list[Path]:
    try:
        names = sorted(
            name for name in os.listdir(folder) if not is_litter(name) and not name.startswith("_")
        )
    except OSError:
        return []
    return [folder / name for name in names]


def _command(folder: Path, command: tuple[str, ...], node: Node) -> Offer:
    source = folder.resolve()
    needed = spelled_out(command, str(source))
    if find_program(needed, str(source)) is None:
        cure = "Install it; a version manager's shim does not count."
        raise node.error(
            f"the program {quote(needed[0])} is neither on PATH nor in {folder}. "
            + ("Put commas between the command's words." if " " in needed[0] else cure)
        )
    program = find_program(command, str(source)) or ""
    is_own = not os.path.isabs(command[0]) and program == os.path.abspath(source / command[0])
    if is_own and Path(program) not in entry_files(source).values():
        raise node.error(
            f"the program {quote(command[0])} is hidden or outside {folder}, so no part of the entry. "
            "Move it into that folder, under a name that does not start with a dot."
        )
    name = os.path.basename(os.path.abspath(folder))
    return Offer(Entrant(name, "command", str(source), command=command, sha256=hash_entry(source)))


def _several(spec: BotSpec, offers: list[Offer]) -> InputError:
    names = shorten(", ".join(offer.entrant.name for offer in offers), 200)
    example = f"{spec.reference}:{offers[0].entrant.name}"
    return spec.node.error(
        f"{quote(spec.reference)} holds several bots ({names}). Pick one, as in {quote(example)}."
    )


def _configured(offer: Offer, spec: BotSpec) -> Offer:
    name = composed(spec.name or offer.entrant.name)
    if problem := name_problem(name):
        raise spec.node.error(f"{offer.entrant.source}: {problem}")
    options = spec.options.data() if spec.options else {}
    for key, node in spec.options.entries() if spec.options else ():
        if offer.options is not None and key not in offer.options:
            cure = suggest(key, offer.options) if offer.options else "It takes none."
            raise node.error(f"{offer.entrant.name} has no such option. {cure}")
    if missing := [key for key in offer.required if key not in options]:
        offer = replace(offer, failure=f"it needs the option {quote(missing[0])}. Give that under `options`.")
    return replace(offer, entrant=replace(offer.entrant, name=name, options=options))


def inspection_runner(isolation: Isolation) -> GameRunner:
    """The runner on which a `Catalogue` looks into plugins."""
    return EntryRunner("process" if isolation == "none" else isolation)
