"""Finds the one bot that `check`, `debug` or `submit` is about."""

import os
from pathlib import Path

from windcity_arena.base import InputError, Limits, Warn, fold, quote, typed_path
from windcity_arena.entries import BotSpec, Catalogue, Offer, bot_from_argument, inspection_runner, without_py
from windcity_arena.referee import Isolation
from windcity_arena.tournament import Config


def find_bot(argument: str, config: Config | None, isolation: Isolation, warn: Warn) -> Offer:
    """A path starts at the working folder. A name means the config's own entrant, if it has one."""
    spec = bot_from_argument(argument)
    is_name = spec.reference == argument.strip() and not any(mark in argument for mark in "/\\:")
    limits = config.limits if config else Limits()
    with inspection_runner(isolation) as runner:
        if config and is_name:
            catalogue = Catalogue(runner, config.base, limits, warn)
            if offer := config_entrant(spec.reference, config, catalogue):
                return offer
            if not os.path.exists(spec.reference):
                return catalogue.one(spec)
        return Catalogue(runner, Path(), limits, warn).one(spec)


def config_entrant(name: str, config: Config, catalogue: Catalogue) -> Offer | None:
    """Items that spell the name out come first, so that other entries are seldom even loaded."""
    spelt = [spec for spec in config.bots if fold(_label(spec)) == fold(name)]
    hidden = [spec for spec in config.bots if not spec.name and spec.reference and spec not in spelt]
    for spec in spelt + hidden:
        try:
            offers = catalogue.resolve(spec)
        except InputError:
            if spec in spelt:
                raise
            continue  # what is wrong with another entry is for the organiser to mend
        for offer in offers:
            if fold(offer.entrant.name) == fold(name):
                return offer
    return None


def is_listed(entry: Path, config: Config) -> bool:
    """Whether an item of the config names this entry or its folder. No bot is loaded."""
    for spec in config.bots:
        typed = spec.target if spec.folder else spec.target.partition(":")[0]
        if typed_path(typed, config.base).resolve() in (entry.resolve(), entry.resolve().parent):
            return True
        if fold(typed) == fold(entry.stem):
            return True
    return False


def lists_folder(config: Config, folder: Path) -> bool:
    """Whether the config fields everything in this folder of entries."""
    return any(typed_path(spec.target, config.base).resolve() == folder.resolve() for spec in config.bots)


def _label(spec: BotSpec) -> str:
    return spec.name or without_py(Path(spec.target).name)


def refuse_configs_names(config: Config, names: list[str]) -> None:
    """An item that gives another bot one of these names would clash with the entry when the run starts."""
    for spec in [*config.bots, *config.references]:
        name = fold(spec.name or "")
        if spec.name and name in map(fold, names) and name != fold(Path(spec.target).stem):
            raise spec.node.error(f"the name {quote(spec.name)} is taken here. Give the entry another.")
