"""Every hook that a plugin can implement."""

from collections.abc import Callable, Mapping
from typing import Any

import pluggy

PROJECT = "windcity"
BOT_GROUP = "windcity.bots"
"""Entry points of bots: strangers' code, imported only in a seat's own process."""
ORGANISER_GROUP = "windcity.plugins"
"""Entry points of formats and reporters: the organiser's own code, imported by the arena."""

hookimpl = pluggy.HookimplMarker(PROJECT)
hookspec = pluggy.HookspecMarker(PROJECT)


class BotHooks:
    @hookspec
    def windcity_bots(self) -> Mapping[str, Any] | None:
        """Return `Bot` subclasses by name."""


class OrganiserHooks:
    @hookspec
    def windcity_formats(self) -> Mapping[str, Any] | None:
        """Return `Format` subclasses by the name that a config's `format` gives."""

    @hookspec
    def windcity_reporters(self, options: Any) -> Mapping[str, Callable[[Any], object]] | None:
        """Return reporters by name. Each is called with a `Results` and writes into its `folder`.

        `options`, which an implementation need not take, has `site`, `bot_output` and `workers`.
        """
