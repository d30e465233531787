"""Finds the bots that an author's command names, which may be earlier versions from git."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from itertools import cycle, islice
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from windcity_arena.base import MAX_NAME, InputError, Limits, Node, Warn, count, scratch_folder
from windcity_arena.entries import (
    BotSpec,
    Catalogue,
    Offer,
    Staged,
    as_submitted,
    bot_from_argument,
    inspection_runner,
    is_archive,
    is_entry,
    read_bot,
)
from windcity_arena.lab.git_versions import check_out
from windcity_arena.lab.table import cannot_play
from windcity_arena.referee import Isolation, Terms
from windcity_arena.tournament import Config, config_entrant

BotArgument = str | PathLike[str] | Mapping[str, Any]
"""As on the command line, or as an item of a config's `bots`."""


def find_bot(argument: str, config: Config | None, isolation: Isolation, warn: Warn) -> Offer:
    """The bot that `check`, `debug` or `submit` is about.

    A path starts at the working folder. A name means the config's own entrant, if it has one.
    """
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


@contextmanager
def bots_to_check(
    argument: str, config: Config | None, isolation: Isolation, warn: Warn
) -> Iterator[tuple[list[Offer], Staged | None]]:
    """The bots that the argument means, and the copy that they play from, if they had to be unpacked.

    It takes what `find_bot` takes, and any file, folder or archive that `submit` takes.
    """
    path = Path(argument)
    if not argument.strip() or not os.path.exists(path):
        yield [find_bot(argument, config, isolation, warn)], None
    elif path.name == argument and (named := _named_elsewhere(argument, config, isolation)):
        yield [named], None
    else:
        with as_submitted(path) as staged:
            spec = bot_from_argument(os.path.join(os.curdir, staged.path if staged else path))
            with inspection_runner(isolation) as runner:
                offers = Catalogue(runner, Path(), config.limits if config else Limits(), warn).resolve(spec)
            yield offers, staged


@contextmanager
def playable(reference: str, config: Config | None, isolation: Isolation) -> Iterator[str]:
    """`reference`, or if it is an archive or a folder that is no entry, the path of `submit`'s copy of it."""
    path = Path(reference)
    is_packed = os.path.isdir(reference) or (os.path.isfile(reference) and is_archive(path.name))
    is_name = path.name == reference
    if not is_packed or is_entry(path) or (is_name and _named_elsewhere(reference, config, isolation)):
        yield reference
    else:
        with as_submitted(path) as staged:
            yield str(staged.path) if staged else reference


@contextmanager
def playable_specs(arguments: Sequence[BotArgument], isolation: Isolation) -> Iterator[list[BotSpec]]:
    """What each argument names. A project or an archive is played from a copy, which ends with the block."""
    with ExitStack() as copies:
        yield [
            replace(spec, reference=copies.enter_context(playable(spec.reference, None, isolation)))
            for spec in map(_spec, arguments)
        ]


def _named_elsewhere(name: str, config: Config | None, isolation: Isolation) -> Offer | None:
    """The bot that a bare name means.

    None if there is none, or if it should be looked for in the file or folder of that name.
    """
    with suppress(InputError):
        offer = find_bot(name, config, isolation, lambda _: None)
        source, here = Path(offer.entrant.source), Path(name).resolve()
        if not source.is_relative_to(here) or (config and source == here):  # the config may give it options
            return offer
    return None


def other_seats(table_size: int | None, fill: Sequence[BotArgument], terms: Terms) -> list[BotArgument]:
    """The bots for the seats beyond the first two. The table's size is the terms', unless it is given."""
    if table_size is None:
        size = max(terms.table_size, 2 + len(fill))
    else:
        size = Node(table_size, "--table-size").integer(2, 5)
    if len(fill) > size - 2:
        raise InputError(
            f"--fill: a table of {size} has {count(size - 2, 'other seat')}. Raise --table-size."
        )
    terms.require_table(size)
    return list(islice(cycle(fill or ["builtin:greedy"]), size - 2))


@contextmanager
def contenders(arguments: Sequence[BotArgument], terms: Terms, warn: Warn) -> Iterator[list[Offer]]:
    """One bot that loads for each argument. Versions from git exist until the block ends."""
    with scratch_folder() as scratch, playable_specs(arguments, terms.isolation) as specs:
        with inspection_runner(terms.isolation) as runner:
            catalogue = Catalogue(runner, Path(), terms.limits, warn)
            offers = [_find(spec, catalogue, Path(scratch, str(index))) for index, spec in enumerate(specs)]
        for offer in offers:
            if offer.failure:
                raise cannot_play(offer.entrant.name, offer.failure)
        yield offers


def _spec(argument: BotArgument) -> BotSpec:
    if isinstance(argument, Mapping):
        return read_bot(Node(argument, "the bot"))
    return bot_from_argument(fspath(argument))


def _find(spec: BotSpec, catalogue: Catalogue, scratch: Path) -> Offer:
    """`NAME@REVISION` is taken from git, unless a bot or a file has that very name."""
    is_own_name = any(os.path.exists(Path("bots", spec.reference + end)) for end in ("", ".py"))
    try:
        version = None if is_own_name else check_out(spec.reference, scratch)
    except InputError:
        with suppress(InputError):  # a plugin may offer a bot of that name
            return catalogue.one(spec)
        raise
    if version is None:
        return catalogue.one(spec)
    offer = catalogue.one(replace(spec, reference=version.reference))
    name = spec.name or f"{offer.entrant.name}@{version.revision}"[:MAX_NAME]
    return replace(offer, entrant=replace(offer.entrant, name=name))
