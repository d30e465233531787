"""What a seat's process tells the referee about a plugin, which the referee never imports."""

import inspect
from typing import Any

from windcity_arena.base import printable
from windcity_arena.sdk.bot import Bot


def describe_bots(bots: dict[str, type[Bot]]) -> list[dict[str, Any]]:
    return [_describe(name, bot) for name, bot in bots.items()]


def _describe(name: str, bot: type[Bot]) -> dict[str, Any]:
    parameters = list(inspect.signature(bot.__init__).parameters.values())[1:]
    takes_any = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters)
    own_classes = [base for base in bot.__mro__ if base not in Bot.__mro__]
    methods = {key for base in own_classes for key, value in vars(base).items() if inspect.isfunction(value)}
    return {
        "name": name,
        "summary": printable(str(bot.__doc__ or "").strip().partition("\n")[0][:200]),
        "options": None if takes_any else [p.name for p in parameters if p.kind is not p.VAR_POSITIONAL],
        "required": [
            p.name
            for p in parameters
            if p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        ],
        "methods": sorted(method for method in methods if not method.startswith("_"))[:100],
    }
