"""Notices, during a check, that a bot uses a built-in bot which `allow_builtin` does not list.

The watch is on the built-in bots themselves, so it does not matter how or when a bot reaches them, and an
import alone does nothing. It cannot see a copy of their code; `windcity screen` finds those.
"""

import os
import sys
import traceback
from collections.abc import Callable, Collection
from inspect import isfunction
from types import ModuleType
from typing import Any, NoReturn

from windcity_arena.sdk.import_hooks import after_import
from windcity_arena.sdk.libraries import BUILTIN_MODULE

BORROWS = "It builds on "
"""How the detail of such a fault starts."""
_NETS = os.path.join(*BUILTIN_MODULE.split("."), "expert")


def watch_builtins(allowed: Collection[str], source: str, stop: Callable[[str], NoReturn]) -> None:
    """At the first use, calls `stop` with the fault's detail. `source` is the bot's file or folder."""

    def refuse(what: str, name: str) -> NoReturn:
        own = [frame for frame in traceback.extract_stack() if frame.filename.startswith(source)]
        stop(
            f"{BORROWS}{what}. This contest allows {', '.join(allowed) or 'no built-in bot'}: extend `Bot` "
            f"and write that part yourself, or ask the organiser to add `{name}` to `allow_builtin`.\n"
            + "".join(traceback.format_list(own[-3:]))[:5000]
        )

    def refuse_nets(*_: object) -> NoReturn:
        refuse("the nets of the built-in bot `expert`, which `builtin.valuation` also uses", "expert")

    def watch_files(event: str, arguments: tuple[Any, ...]) -> None:
        if (
            event == "open"
            and (path := str(arguments[0])).endswith(".npz")
            and _NETS in os.path.abspath(path)
        ):
            refuse_nets()

    after_import(BUILTIN_MODULE, lambda plugin: _watch_bots(plugin, allowed, refuse))
    if "expert" not in allowed:
        sys.addaudithook(watch_files)
        # The launcher may have loaded a net before this process was forked from it.
        after_import(
            f"{BUILTIN_MODULE}.expert.net", lambda net: setattr(net.Net, "__getattribute__", refuse_nets)
        )


def _watch_bots(plugin: ModuleType, allowed: Collection[str], refuse: Callable[[str, str], NoReturn]) -> None:
    names: dict[Any, str] = {bot: name for name, bot in plugin.windcity_bots().items()}

    def watched(owner: type, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(bot: Any, *arguments: Any, **keywords: Any) -> Any:
            # `search` extends `greedy`, so a bot that may build on `search` may run `greedy`'s methods.
            bases = (bot if isinstance(bot, type) else type(bot)).__mro__
            nearest = next((base for base in bases if base in names and issubclass(base, owner)), owner)
            if names[nearest] not in allowed:
                refuse(f"the built-in bot `{names[nearest]}`", names[nearest])
            return function(bot, *arguments, **keywords)

        return call

    for bot, name in names.items():
        if name not in allowed:
            methods = {key: value for key, value in vars(bot).items() if isfunction(value)}
            for key, method in methods.items():
                setattr(bot, key, watched(bot, method))
            bot.__new__ = staticmethod(watched(bot, bot.__new__))
