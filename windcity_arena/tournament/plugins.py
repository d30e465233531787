"""The organiser's own plugins: formats and reporters."""

import sys
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from types import ModuleType

import pluggy

from windcity_arena.base import InputError, fold, printable, quote
from windcity_arena.sdk import ORGANISER_GROUP, PROJECT, OrganiserHooks
from windcity_arena.tournament import formats
from windcity_arena.tournament.formats.base import Format


@cache
def _installed(path: tuple[str, ...]) -> list[EntryPoint]:
    """Reading every package's entry points is slow, so it is done once for each `sys.path`."""
    return sorted(entry_points(group=ORGANISER_GROUP), key=lambda entry: entry.value)


def organiser_plugins(defaults: ModuleType | None = None) -> pluggy.PluginManager:
    """Everything installed in the organiser's group, and the module `defaults` as if it were installed."""
    manager = pluggy.PluginManager(PROJECT)
    manager.add_hookspecs(OrganiserHooks)
    if defaults:
        manager.register(defaults)
    for entry in _installed(tuple(sys.path)):
        try:
            if not manager.is_registered(plugin := entry.load()):
                manager.register(plugin, entry.value)
        except Exception as error:
            problem = printable(f"{type(error).__name__}: {error}")
            raise InputError(
                f"The plugin {entry.value} cannot be loaded ({problem}). Mend or uninstall it."
            ) from error
    return manager


def plugin_formats() -> dict[str, type[Format]]:
    known: dict[str, type[Format]] = {}
    for offer in reversed(organiser_plugins().hook.windcity_formats()):
        for name, format_ in offer.items():
            if name in known:
                raise InputError(f"Two plugins offer the format {quote(name)}. Uninstall one.")
            if not (isinstance(format_, type) and issubclass(format_, Format)):
                raise InputError(
                    f"A plugin's format {quote(name)} is no subclass of Format. Mend or uninstall it."
                )
            known[name] = format_
    return known


def known_formats() -> dict[str, type[Format]]:
    """By the name in a config. Where a plugin has taken the name of one of ours, that is `builtin:NAME`."""
    plugins = plugin_formats()
    taken = set(map(fold, plugins))
    ours = {
        name if fold(name) not in taken else f"builtin:{name}": kind
        for name, kind in formats.windcity_formats().items()
    }
    return ours | plugins
