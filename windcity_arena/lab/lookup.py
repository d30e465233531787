"""Finds the one bot that `check`, `debug` or `submit` is about."""

import os
from pathlib import Path

from windcity_arena.base import Limits, Warn
from windcity_arena.entries import Catalogue, Offer, bot_from_argument, inspection_runner
from windcity_arena.referee import Isolation
from windcity_arena.tournament import Config, config_entrant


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
