"""Imports a plugin and asks it for its bots. That runs untrusted code: do it in a seat's process."""

import importlib
import os
import sys
from collections.abc import Mapping
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from inspect import isroutine
from types import ModuleType

import pluggy

from windcity_arena.base import EDITION, InputError, name_problem, quote, suggest
from windcity_arena.sdk.bot import Bot
from windcity_arena.sdk.bytecode import code_of
from windcity_arena.sdk.hooks import PROJECT, BotHooks
from windcity_arena.sdk.own_modules import module_name

MAX_BOTS_IN_A_PLUGIN = 100


class PluginError(Exception):
    """The plugin was imported, but does not offer bots as it should."""


class NoBots(PluginError):
    pass


def new_manager() -> pluggy.PluginManager:
    manager = pluggy.PluginManager(PROJECT)
    manager.add_hookspecs(BotHooks)
    return manager


_manager = new_manager()  # made before a launcher forks, so that no seat pays for it


def plugin_name(kind: str, source: str) -> str:
    """What a plugin's only bot is called if no hook names it."""
    name = os.path.basename(source)
    return os.path.splitext(name)[0] if kind == "file" else name


_preloaded: dict[str, dict[str, type[Bot]]] = {}


def preload_plugin(module: str) -> None:
    """Asks an installed plugin for its bots once, for this process and all that are forked from it."""
    _preloaded[module] = load_bots("installed", module)


def load_bots(
    kind: str, source: str, precompiled: bytes = b"", edition: int = EDITION
) -> dict[str, type[Bot]]:
    if source in _preloaded:
        return _preloaded[source]
    plugin = _import(kind, source, precompiled, edition)
    offers = _ask_hook(plugin)
    if offers is None:
        return {plugin_name(kind, source): _only_bot(plugin, source)}
    bots = offers[0] if offers else None
    if not isinstance(bots, Mapping) or not 1 <= len(bots) <= MAX_BOTS_IN_A_PLUGIN:
        raise PluginError(
            f"windcity_bots() returned {quote(bots)}. Return 1 to {MAX_BOTS_IN_A_PLUGIN} classes by name, "
            'such as {"thrifty": Thrifty}.'
        )
    for name, bot in bots.items():
        if problem := name_problem(name):
            raise PluginError(f"windcity_bots() gives a bad name: {problem}")
        if not (isinstance(bot, type) and issubclass(bot, Bot)):
            raise PluginError(
                f"windcity_bots() gives {quote(bot)} for {name}. Give a subclass of Bot itself."
            )
    return dict(bots)


def _ask_hook(plugin: object) -> list[object] | None:
    """What the plugin's `windcity_bots` gives; None if it has no such hook."""
    if type(plugin) is ModuleType and not any(map(_is_hook, filter(callable, vars(plugin).values()))):
        return None  # most have none, and registering inspects every name
    _manager.register(plugin, "plugin")
    try:
        return _manager.hook.windcity_bots() if _manager.hook.windcity_bots.get_hookimpls() else None
    finally:
        _manager.unregister(name="plugin")


def _is_hook(value: object) -> bool:
    return not isinstance(value, type) and isroutine(value) and hasattr(value, f"{PROJECT}_impl")


def load_bot(
    kind: str, source: str, name: str, precompiled: bytes = b"", edition: int = EDITION
) -> type[Bot]:
    bots = load_bots(kind, source, precompiled, edition)
    if not name and len(bots) == 1:
        [name] = bots
    if name not in bots:
        raise PluginError(f"the plugin has no bot {quote(name)}. {suggest(name, bots)}")
    return bots[name]


def main_file(kind: str, source: str) -> str:
    return os.path.join(source, "bot.py") if kind == "folder" else source


def _import(kind: str, source: str, precompiled: bytes, edition: int) -> object:
    if kind == "folder" and sys.path[:1] != [source]:  # else its `OwnModules` are in place, as in a seat
        sys.path.insert(0, source)
        os.chdir(source)
    if kind in ("file", "folder"):
        return _import_file(kind, source, precompiled, edition)
    module, _, attributes = source.partition(":")
    plugin: object = importlib.import_module(module)
    for attribute in filter(None, attributes.split(".")):
        plugin = getattr(plugin, attribute)
    return plugin


def _import_file(kind: str, source: str, precompiled: bytes, edition: int) -> ModuleType:
    name, path = module_name(kind, source), main_file(kind, source)
    package = [source] if kind == "folder" else None
    spec = spec_from_file_location(
        name, path, loader=SourceFileLoader(name, path), submodule_search_locations=package
    )
    assert spec is not None
    module = sys.modules[name] = module_from_spec(spec)
    try:
        code = code_of(path, precompiled, edition)
    except InputError as error:  # from a notebook; the message says all, and a traceback would hide it
        raise PluginError(str(error)) from None
    exec(code, module.__dict__)
    return module


def _only_bot(plugin: object, source: str) -> type[Bot]:
    values = vars(plugin).values()
    classes = list(dict.fromkeys(v for v in values if isinstance(v, type) and issubclass(v, Bot)))
    own = [bot for bot in classes if bot.__module__ == getattr(plugin, "__name__", None)]
    # A folder's bot.py may just import its class from a module beside it.
    found = own or [bot for bot in classes if _file_of(bot).startswith(os.path.join(source, ""))]
    if not found:
        raise NoBots("it defines no subclass of Bot. Add one; `windcity new NAME` writes an example.")
    # A class that another extends is its base, and not a second bot.
    found = [bot for bot in found if not any(bot in other.__mro__[1:] for other in found)]
    if len(found) > 1:
        names = ", ".join(bot.__name__ for bot in found)
        raise PluginError(
            f"it defines several bots ({names}). Name the ones that play with "
            f'`@hookimpl def windcity_bots(): return {{"name": {found[-1].__name__}}}`.'
        )
    return found[0]


def _file_of(bot: type) -> str:
    return getattr(sys.modules.get(bot.__module__), "__file__", None) or ""
