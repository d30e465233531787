"""Finds the bots that a config or a command names, by path or by bare name."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path

from windcity_arena.base import (
    Entrant,
    InputError,
    Kind,
    Limits,
    Node,
    Warn,
    composed,
    fold,
    name_problem,
    parse_yaml,
    quote,
    shorten,
    suggest,
    typed_path,
)
from windcity_arena.builtin import windcity_bots
from windcity_arena.entries.layout import (
    COMMAND_FILE,
    LONE_SUFFIXES,
    PYTHON_FILE,
    WHAT_AN_ENTRY_IS,
    entries_in,
    entry_stem,
    is_entry,
    is_fielded,
    may_offer,
    read_receipt,
    visible_paths,
)
from windcity_arena.entries.loading import (
    Loader,
    Offer,
)
from windcity_arena.entries.names import file_stem
from windcity_arena.entries.programs import command_entrant, is_program, read_command
from windcity_arena.referee import GameRunner


@dataclass(frozen=True)
class BotSpec:
    """One item of `bots`: a `reference` to a plugin, or else a `command` and its `folder`."""

    node: Node
    reference: str = ""
    name: str | None = None
    options: Node | None = None
    command: tuple[str, ...] = ()
    folder: Node | None = None

    @property
    def target(self) -> str:
        """What it points at, as typed: a command's folder, or else the reference."""
        return self.folder.text() if self.folder else self.reference


def read_bot(node: Node) -> BotSpec:
    if not node.is_mapping:
        return BotSpec(node, node.text().strip())
    keys = node.fields(optional=["name", "bot", "options", "command", "folder"])
    name = keys["name"].text().strip() if "name" in keys else None
    if name is not None and (problem := name_problem(name)):
        raise keys["name"].error(problem)
    options = keys.get("options")
    if options is not None:
        options.entries()
    if "command" in keys and "bot" not in keys:
        if "folder" not in keys:
            raise node.error(
                "`folder` is missing. Name the folder that holds this bot's files, and only them."
            )
        return BotSpec(node, "", name, options, read_command(keys["command"]), keys["folder"])
    if "command" in keys or "folder" in keys or not ("bot" in keys or name):
        raise node.error("give either `bot`, or `command` and `folder`.")
    return BotSpec(node, keys["bot"].text().strip() if "bot" in keys else name or "", name, options)


def ours(spec: BotSpec) -> BotSpec:
    """The item with `builtin:` before its reference, if that is the bare name of a built-in bot."""
    is_built_in = fold(spec.reference) in windcity_bots()
    return replace(spec, reference=f"builtin:{spec.reference}") if is_built_in else spec


def bot_from_argument(argument: str) -> BotSpec:
    """A bot as the command line names it: as an item of a config's `bots`, mapping and all."""
    if argument.lstrip().startswith("{"):
        return read_bot(parse_yaml(argument.encode(errors="replace"), "the command line"))
    return read_bot(Node(argument, "the command line"))


class Catalogue(Loader):
    """`base` is the folder that paths are relative to.

    Your own file comes first, and `builtin:NAME` is always the built-in bot. In full, a bare name means the
    first of: an entry in bots/; a file or folder at `base`; any other source file in bots/; an installed bot;
    a built-in bot.
    """

    def __init__(self, runner: GameRunner, base: Path, limits: Limits, warn: Warn) -> None:
        super().__init__(runner, limits)
        self._base = base
        self._warn = warn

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
            offers = [Offer(command_entrant(folder, spec.command, spec.node))]
        else:
            offers = self._find(spec.reference, spec.node)
        if len(offers) > 1 and (spec.name or spec.options):
            raise _several(spec, offers)
        return [_configured(offer, spec) for offer in offers]

    def everything(self, import_hand_ins: bool = True) -> Iterator[Offer]:
        """Every bot that a bare name can mean, in the order in which they are tried.

        Without `import_hand_ins`, an entry that was handed in is listed from its receipt, and is not run.
        """
        own: list[Offer] = []
        for entry in self._entries():
            if not import_hand_ins and not is_program(entry) and (receipt := read_receipt(entry)):
                kind: Kind = "folder" if entry.is_dir() else "file"
                own += [
                    Offer(Entrant(name, kind, str(entry), sha256=receipt.sha256)) for name in receipt.bots
                ]
            else:
                own += self._offers_in([entry])
        names = {fold(offer.entrant.name) for offer in own}
        yield from own
        yield from (offer for offer in self._installed() if fold(offer.entrant.name) not in names)

    def _installed(self) -> list[Offer]:
        return [*self.from_packages(), *self.built_in()]

    def _find(self, reference: str, node: Node) -> list[Offer]:
        plugin, colon, name = reference.rpartition(":")
        if fold(plugin) == "builtin":
            return [_pick(self.built_in(), plugin, name, node)]
        path = typed_path(reference, self._base)
        is_path = "/" in reference or "\\" in reference or reference.lower().endswith(".py")
        installed = [] if is_path else _named(self._installed(), reference)
        if offers := None if is_path else self._entered(reference, may_be_computed=not installed):
            return offers
        if reference and os.path.exists(path) and not (installed and _holds_no_entry(path)):
            return self._at(path, node)
        if is_path and (offers := _named(self._in_bots_folders(reference), reference)):
            return offers  # a team with a slash in its name
        if colon and ":" not in plugin[2:]:
            return [_pick(self._find(plugin, node), plugin, name, node)]
        if is_path:
            return self._near_path(reference, path, node)
        if os.path.isfile(file := self._base / f"{reference}.py"):
            return self.in_entry(file) or installed or self._at(file, node)
        if offers := self._in_bots_folders(reference, entered_only=False) or installed:
            return offers
        if reference.lower().endswith(LONE_SUFFIXES):
            return self._near_path(reference, path, node)
        for stray in (path for folder in self._bots_folders for path in visible_paths(folder)):
            if not is_entry(stray) and fold(stray.name.partition(".")[0]) == fold(reference):
                raise node.error(f"{stray} is no entry. {WHAT_AN_ENTRY_IS}")
        names = [offer.entrant.name for offer in self.everything(import_hand_ins=False)]
        raise node.error(f"there is no bot {quote(reference)}. {suggest(reference, names)}")

    def _near_path(self, reference: str, path: Path, node: Node) -> list[Offer]:
        """For a path that leads nowhere: `gale.py` also means bots/gale.py."""
        if path.name == reference and path.suffix.lower() == ".py":
            if offers := self._entered(path.stem) or _named(self._installed(), path.stem):
                return offers
        elif path.name == reference:
            for folder in self._bots_folders:
                if is_entry(folder / reference):
                    return self._at(folder / reference, node)
        beside = [entry.name for entry in visible_paths(path.parent) if is_entry(entry)]
        cure = suggest(path.name, beside) if beside else "Paths in a config start at the config's folder."
        raise node.error(f"there is no file or folder {quote(str(path))}. {cure}")

    def _entered(self, name: str, may_be_computed: bool = True) -> list[Offer]:
        """The entry in bots/ with this name, or else the bot that a `windcity_bots()` there calls so."""
        hooks = (entry for entry in self._entries() if may_offer(entry, name, may_be_computed))
        return self._in_bots_folders(name) or _named(self._offers_in(hooks), name)

    def _in_bots_folders(self, name: str, entered_only: bool = True) -> list[Offer]:
        """The bots of the entry that has this name."""
        for by_stem in self._paths_by_stem:
            stem = name if fold(name) in by_stem else file_stem(name)
            paths = list(filter(is_fielded if entered_only else is_entry, by_stem.get(fold(stem), ())))
            paths = [path for path in paths if composed(entry_stem(path)) == composed(stem)] or paths
            if len(paths) > 1:
                raise InputError(f"{quote(name)} could mean {paths[0]} or {paths[1]}. Give the path of one.")
            if paths and (offers := self.in_entry(paths[0])):
                return _named(offers, name) or offers
        return []

    @cached_property
    def _bots_folders(self) -> list[Path]:
        base = self._base.resolve()
        folders = dict.fromkeys((home / "bots").resolve() for home in (Path(), base, base.parent))
        wanted = list(folders) if self._base != Path() else list(folders)[:1]
        return [folder for folder in wanted if os.path.isdir(folder)]

    @cached_property
    def _paths_by_stem(self) -> list[dict[str, list[Path]]]:
        indexes: list[dict[str, list[Path]]] = []
        for folder in self._bots_folders:
            indexes.append({})
            for path in visible_paths(folder):
                indexes[-1].setdefault(fold(entry_stem(path)), []).append(path)
        return indexes

    def _entries(self) -> Iterator[Path]:
        return chain.from_iterable(map(entries_in, self._bots_folders))

    def _offers_in(self, entries: Iterable[Path]) -> Iterator[Offer]:
        for path in entries:
            try:
                yield from self.in_entry(path)
            except InputError as error:
                yield Offer(Entrant(entry_stem(path), "folder", str(path)), failure=str(error))

    def _at(self, path: Path, node: Node) -> list[Offer]:
        if is_entry(path) and not self._is_a_project_of_bots(path):
            offers = self.in_entry(path)
            if not offers:
                raise node.error(f"{path} defines no subclass of Bot. `windcity new NAME` writes an example.")
            return offers
        if not path.is_dir():
            raise node.error(f"{path} is no entry. {WHAT_AN_ENTRY_IS}")
        offers = [offer for inner in visible_paths(path) for offer in self._fielded(inner)]
        if not offers:
            raise node.error(
                f"{path} holds no bot: no {PYTHON_FILE}, no {COMMAND_FILE}, and no files that define one. "
                f"For a project in another language, add a {COMMAND_FILE} with just a `summary`."
            )
        return offers

    def _is_a_project_of_bots(self, folder: Path) -> bool:
        """Whether it is a folder of bots that a Cargo.toml or go.mod only groups, and so no entry."""
        if not _is_a_bare_project(folder) or read_receipt(folder):
            return False
        parts = [part for part in entries_in(folder) if not _is_a_bare_project(part)]
        return any(not offer.failure for offer in self._offers_in(parts))

    def _fielded(self, path: Path) -> list[Offer]:
        """The bots of one item in a folder of entries. If it has none, a warning says why."""
        if not is_fielded(path):
            why = "Enter it with `windcity submit`, or name it in the config." if is_entry(path) else None
            self._warn(f"{path} is left out. {why or WHAT_AN_ENTRY_IS}")
            return []
        offers = self.in_entry(path)
        if not offers:
            self._warn(f"{path} is left out: it defines no subclass of Bot.")
        return offers


def _is_a_bare_project(path: Path) -> bool:
    """Whether only a Cargo.toml or go.mod makes it an entry. Such a folder need not be a bot at all."""
    is_declared = any(os.path.isfile(path / name) for name in (PYTHON_FILE, COMMAND_FILE))
    return os.path.isdir(path) and is_entry(path) and not is_declared


def _pick(offers: list[Offer], plugin: str, name: str, node: Node) -> Offer:
    """The bot that `plugin:name` means, among the plugin's offers."""
    inside = {offer.entrant.bot.strip(): offer for offer in offers if offer.entrant.bot}
    inside |= {offer.entrant.name: offer for offer in offers}
    if found := inside.get(name.strip()) or next(iter(_named(offers, name)), None):
        return found
    raise node.error(f"{quote(plugin)} has no bot {quote(name)}. {suggest(name, inside)}")


def _holds_no_entry(path: Path) -> bool:
    return not is_entry(path) and not entries_in(path)


def _named(offers: Iterable[Offer], name: str) -> list[Offer]:
    """The one offer with that name, or else the first whose name differs only in case, `_` and `-`."""
    alike = [offer for offer in offers if fold(offer.entrant.name) == fold(name)]
    return ([offer for offer in alike if offer.entrant.name == name] or alike)[:1]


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
