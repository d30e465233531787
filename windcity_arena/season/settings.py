"""Reads `season.yaml` into the `Settings` that the journal keeps."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import structs

from windcity_arena.base import (
    Entrant,
    InputError,
    Limits,
    Node,
    Warn,
    composed,
    defaults,
    fold,
    parse_yaml,
    read_yaml,
    suggest,
)
from windcity_arena.entries import Catalogue, EntryStore, read_bot
from windcity_arena.game import built_in_ruleset, ruleset_setting
from windcity_arena.referee import ISOLATIONS, Isolation, choose_isolation
from windcity_arena.results import ENTRANTS, StoredEntrant, StoredLimits, canonical_hash, make_private
from windcity_arena.season.deadline import read_deadline
from windcity_arena.season.events import MAX_BATCH, MAX_HOUSE, Settings
from windcity_arena.season.final_config import check_final
from windcity_arena.tournament import GuardedRunner, contest_isolation, read_allow_builtin, read_limits

TEMPLATE = Path(__file__).with_name("season.yaml")
KEYS = (
    "name",
    "table_size",
    "house",
    "batch",
    "entries_a_day",
    "opens",
    "closes",
    "final",
    "limits",
    "isolation",
    "store",
    "ruleset",
    "allow_builtin",
    "challenges",
    "challenge_games_an_hour",
)
WHOLE_FILE = ""
"""Stands in place of a key, for a mistake that keeps the whole file from being read."""
_HOUSE = [f"builtin:{name}" for name in defaults.HOUSE]


class Edit(NamedTuple):
    settings: Settings
    """With the old value for each key that has a mistake."""
    mistakes: dict[str, str]
    """By key."""


def read_settings(data: bytes, source: Path, folder: Path, warn: Warn) -> Settings:
    """Paths in the file start at its own folder. House bots with files are copied into `folder`."""
    keys = parse_yaml(data, str(source)).fields(optional=KEYS)
    settings = Settings(house=(), typed={}, **{key: _default(key) for key in KEYS if key != "house"})
    return _with_keys(settings, KEYS, keys, source, folder, warn)


def read_edit(
    data: bytes,
    source: Path,
    folder: Path,
    old: Settings,
    warn: Warn,
    check: Callable[[Settings], None],
    reread: Collection[str] = (),
) -> Edit:
    """Each edited key stands or falls alone. `check` raises `InputError` for what the season forbids.

    A key that has not been edited keeps its old value, unless it is in `reread`. The files that it names may
    be gone, the deadline may have been moved in the browser, and a default may have changed with a release.
    """
    try:
        keys, mistakes = _known_keys(parse_yaml(data, str(source)))
    except InputError as error:
        return Edit(old, {WHOLE_FILE: str(error)})
    # A misspelt key may be one that now seems to be missing, so that one must not go back to its default.
    considered = [key for key in KEYS if key not in mistakes and (key in keys or not mistakes)]
    keys = {key: node for key, node in keys.items() if not node.is_blank}
    edited = [key for key in considered if old.typed.get(key) != _hash(keys.get(key))]
    pending = sorted({*edited, *reread}, key=lambda key: (key == "house", key))  # bots load under the rest
    groups = [[key] for key in pending]
    if {"ruleset", "table_size"} <= {*pending}:  # each may be possible only with the other
        groups.insert(0, ["ruleset", "table_size"])
    settings = old
    for group in groups:
        try:
            check(trial := _with_keys(settings, group, keys, source, folder, warn))
            settings = trial
        except InputError as error:
            if len(group) == 1:
                mistakes[group[0]] = str(error)
    return Edit(settings, mistakes)


def _known_keys(root: Node) -> tuple[dict[str, Node], dict[str, str]]:
    """The file's keys, blank ones too, and a mistake for each that is unknown or repeated."""
    proper, keys, mistakes = {fold(key): key for key in KEYS}, dict[str, Node](), {}
    for typed, node in root.entries():
        key = proper.get(fold(typed))
        if key is None:
            mistakes[typed] = str(node.error(f"unknown key. {suggest(typed, KEYS)}"))
        elif keys.setdefault(key, node) is not node:
            mistakes[key] = str(
                node.error(f"the key is repeated (first on line {keys[key].line}). Keep one.")
            )
    return keys, mistakes


def _with_keys(
    settings: Settings, names: Collection[str], keys: dict[str, Node], source: Path, folder: Path, warn: Warn
) -> Settings:
    """`settings`, with the keys called `names` as the file has them."""
    typed = {key: _hash(keys.get(key)) if key in names else settings.typed.get(key) for key in KEYS}
    values = {
        key: _value(key, keys[key], source.parent) if key in keys else _default(key)
        for key in names
        if key != "house"
    }
    settings = structs.replace(settings, **values, typed={key: each for key, each in typed.items() if each})
    if settings.table_size not in settings.rules().table_sizes:
        raise keys.get("table_size", keys.get("ruleset", Node(None, str(source)))).error(
            f"the ruleset has no setup for {settings.table_size} players. Change `table_size`."
        )
    if "house" in names:
        node = keys.get("house", Node(_HOUSE, str(source), path="house"))
        settings = structs.replace(settings, house=_house(node, source, folder, settings, warn))
    return settings


def _hash(node: Node | None) -> str | None:
    return None if node is None else canonical_hash(as_typed(node))


def _default(key: str) -> Any:
    if key == "ruleset":
        return built_in_ruleset(defaults.RULESET).as_dict()
    return {
        "name": "Wind City season",
        "table_size": defaults.TABLE_SIZE,
        "batch": 200,
        "entries_a_day": 5,
        "opens": None,
        "closes": None,
        "final": {},
        "limits": StoredLimits.of(Limits()),
        "isolation": "sandbox",
        "store": "packed",
        "allow_builtin": defaults.ALLOW_BUILTIN,
        "challenges": True,
        "challenge_games_an_hour": defaults.CHALLENGE_GAMES_AN_HOUR,
    }[key]


def _value(key: str, node: Node, base: Path) -> Any:
    match key:
        case "name":
            return " ".join(composed(node.text(200)).split()) or _default(key)
        case "table_size":
            return node.integer(2, 5)
        case "batch":
            return node.integer(1, MAX_BATCH)
        case "entries_a_day" | "challenge_games_an_hour":
            return node.integer(1, 100_000)
        case "challenges":
            return node.truth()
        case "opens" | "closes":
            return read_deadline(node)
        case "final":
            return as_typed(check_final(node))
        case "limits":
            return StoredLimits.of(read_limits(node))
        case "isolation":
            return node.word(ISOLATIONS)
        case "allow_builtin":
            return read_allow_builtin(node)
        case "store":
            return node.word(["files", "packed"])
    return ruleset_setting(node, base).as_dict()


def _house(
    node: Node, source: Path, folder: Path, settings: Settings, warn: Warn
) -> tuple[StoredEntrant, ...]:
    specs = [read_bot(item) for item in node.items(1, MAX_HOUSE)]
    isolation = partial(isolation_of, settings, source, warn)
    with GuardedRunner(isolation([]), lambda bot: isolation([bot])) as runner:
        entrants = Catalogue(runner, source.parent, settings.game_limits(), warn).entrants(specs)
    if runner.refusal:
        raise runner.refusal
    if not 1 <= len(entrants) <= MAX_HOUSE:
        raise node.error(f"this makes {len(entrants)} house bots. Name 1 to {MAX_HOUSE}.")
    for entrant in entrants:
        if entrant.has_files:
            refuse_holding_season(Path(entrant.source), folder)
            folder.mkdir(parents=True, exist_ok=True)
            make_private(folder / ENTRANTS)
    store = EntryStore(folder / ENTRANTS)
    return tuple(StoredEntrant.of(store.add(entrant)) for entrant in entrants)


def isolation_of(settings: Settings, source: Path, warn: Warn, house: Iterable[Entrant] | None) -> Isolation:
    """The isolation for games among the `house` bots alone, or if that is None, for games with teams.

    Without a sandbox, it refuses all but built-in bots unless the organiser's file, `source`, allows them.
    """
    if house is None and settings.isolation == "auto" and _allows_no_sandbox(source):
        # A batch or final that began under `auto` keeps that setting, so only the file can let it go on.
        return choose_isolation("auto", warn)
    is_default = settings.isolation == "sandbox" and "isolation" not in settings.typed
    return contest_isolation(None if is_default else settings.isolation, source, warn, house)


def _allows_no_sandbox(source: Path) -> bool:
    with suppress(InputError):
        keys = read_yaml(source).fields(optional=KEYS)
        return "isolation" in keys and keys["isolation"].word(ISOLATIONS) in ("process", "none")
    return False


def refuse_holding_season(entry: Path, folder: Path) -> None:
    if folder.resolve().is_relative_to(entry.resolve()):
        raise InputError(
            f"{folder} lies inside the entry {entry}, which would get the season's secret. "
            "Give the bot a folder of its own."
        )


def as_typed(node: Node) -> Any:
    """Plain data in which every scalar is its text, so that `007` is the same when it is read again."""
    if node.is_mapping:
        return {key: as_typed(child) for key, child in node.entries()}
    if node.is_list:
        return [as_typed(child) for child in node.items()]
    return None if node.is_blank else str(node.value)
