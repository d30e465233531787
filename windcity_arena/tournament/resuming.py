"""Whether a config still describes the unfinished run in a folder.

A run goes on with the copies of its entries, so what became of the originals earns only a warning. A config
that now asks for another tournament is refused.
"""

import os
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, NoReturn

import msgspec

from windcity_arena.base import Entrant, InputError, Warn, fold, quote, typed_path
from windcity_arena.entries import BotSpec, Catalogue
from windcity_arena.results import Manifest, StoredEntrant

_PLAYS_ON = "The run goes on with its copy in entrants/."


def refuse_change(folder: Path, changes: Sequence[str]) -> NoReturn:
    raise InputError(
        f"{folder}: it holds an unfinished run, but the config or a bot has changed since: "
        f"{'; '.join(changes[:5])}. Undo that to resume, or give another --out to start afresh."
    )


def changed_terms(stored: Manifest, draft: Manifest) -> list[str]:
    """The methods and the versions are left out, since a run keeps those that it began with."""
    before, now, changes = _terms(stored), _terms(draft), []
    for key in (key for key in now if before[key] != now[key]):
        if key in ("ruleset", "stages", "tables", "entrants"):
            changes.append(f"the {key} {'differs' if key == 'ruleset' else 'differ'}")
        elif isinstance(now[key], dict):
            inner = [name for name in before[key] | now[key] if before[key].get(name) != now[key].get(name)]
            changes += [f"`{name}` was {quote(before[key].get(name))}" for name in inner]
        else:
            changes.append(f"`{key}` was {quote(before[key])}")
    return changes


def _terms(manifest: Manifest) -> dict[str, Any]:
    return msgspec.structs.asdict(manifest.config) | {
        "limits": msgspec.structs.asdict(manifest.config.limits),
        "built_in": manifest.stages[0].built_in,
        "stages": [
            msgspec.structs.replace(stage, pairing=0) for stage in manifest.stages if manifest.config.stages
        ],
        "entrants": [(each.name, each.sha256, each.options) for each in manifest.entrants],
        **{key: getattr(manifest, key) for key in ("isolation", "secret_commitment", "beacon")},
    }


def find_originals(
    folder: Path,
    stored: Manifest,
    specs: Sequence[BotSpec],
    catalogue: Catalogue,
    base: Path,
    warn: Warn,
    absent: Collection[str],
) -> list[Entrant]:
    """What the config's bots are now. Warns of each entry that has changed, and refuses a changed list.

    The run was meant to lack those that are `absent`.
    """
    listed: list[Entrant] = []
    swept: list[Entrant] = []  # from a folder of entries, where teams come and go
    unsettled: set[str] = set()  # entries that have changed or do not load, whose bots' names are in doubt
    hashes = {entrant.sha256 for entrant in stored.entrants}
    is_open = False
    for spec in specs:
        try:
            offers = catalogue.resolve(spec)
        except InputError:
            is_open = True  # it may mean an entry that has been moved, or no longer loads
            continue
        found = [offer.entrant for offer in offers]
        for offer in offers:
            if offer.entrant.has_files and (offer.failure or offer.entrant.sha256 not in hashes):
                unsettled.add(_entry_name(offer.entrant))
        path = typed_path(spec.target, base)
        is_folder = os.path.isdir(path) and all(Path(each.source).parent == path.resolve() for each in found)
        (swept if is_folder else listed).extend(found)
        is_open |= is_folder
    now = {entrant.name: entrant for entrant in swept + listed}
    home, changes, warnings = stored.entrants_home(folder), [], []
    for old in stored.entrants:
        new = now.get(old.name)
        if new is None and not (old.has_files and (is_open or _entry_name(old) in unsettled)):
            changes.append(f"the bot {old.name} is gone")
        elif new is None:
            warnings.append(
                f"{old.name} is gone from where the config finds it, or does not load. {_PLAYS_ON}"
            )
        elif difference := _other_bot(
            old.as_entrant(home / old.source if old.has_files else None, [new]), new
        ):
            changes.append(f"the bot {old.name} has {difference}")
        elif new.sha256 != old.sha256:
            warnings.append(f"{old.name} has changed in {new.source} since the run began. {_PLAYS_ON}")
    renamed = unsettled & {_entry_name(old) for old in stored.entrants if old.has_files}
    for name, new in now.items():
        if name not in stored.bots and name not in absent and _entry_name(new) not in renamed:
            if new in listed:
                changes.append(f"the bot {name} is new")
            else:
                warnings.append(f"{name} came after the run began, and does not play in it.")
    order = [entrant.name for entrant in listed if entrant.name in stored.bots]
    if order != sorted(order, key=stored.bots.index):
        changes.append("the bots are in another order")
    if changes:
        refuse_change(folder, changes)
    for warning in warnings:
        warn(warning)
    return list(now.values())


def _entry_name(entrant: Entrant | StoredEntrant) -> str:
    return fold(Path(entrant.source).stem)


def _other_bot(old: Entrant, new: Entrant) -> str | None:
    """A difference that the copy cannot make good. A built-in bot plays the same in every version."""
    if old.options != new.options:
        return "other options"
    if old.has_files:
        is_same_entry = new.sha256 == old.sha256 and bool(old.command) and bool(new.command)
        return "another command" if is_same_entry and not old.build and old.command != new.command else None
    if new.has_files and old.kind == "builtin" and old.name == old.bot == Path(new.source).stem:
        return None  # an entry has taken the name of a built-in bot, which still plays
    is_same = (old.kind, old.source, old.bot) == (new.kind, new.source, new.bot)
    return (
        None if is_same and (old.kind == "builtin" or old.version == new.version) else "other code or version"
    )
