"""Runs a bot under `cProfile` in its seat's own process, for `check --profile`.

A seat is ended without notice and can write no file, so the totals so far are printed after every decision.
The last such line is the game's profile.
"""

import cProfile
import inspect
import json
import os
import time
from collections.abc import Callable
from types import CodeType
from typing import Any

from windcity_arena.game import KINDS
from windcity_arena.sdk.bot import Bot
from windcity_arena.sdk.loader import load_bot
from windcity_arena.sdk.own_modules import OwnModules

MARK = "windcity profile: "
_MOST_ROWS = 60


def profiled(kind: str, source: str, name: str) -> type[Bot]:
    """A subclass of the named bot whose decisions are profiled."""
    OwnModules(kind, source).enter()
    bot = load_bot(kind, source, name)
    profile = cProfile.Profile(time.process_time)  # as the limits count, whatever else the machine does
    # Without files of its own, a bot's code is that of the package that defines it.
    own = source if kind in ("file", "folder") else os.path.dirname(inspect.getfile(bot))

    def timed(method: Callable[..., Any]) -> Callable[..., Any]:
        def decide(*arguments: Any) -> Any:
            answer = profile.runcall(method, *arguments)
            os.write(2, f"\n{MARK}{json.dumps(_totals(profile, own))}\n".encode())
            return answer

        return decide

    return type(bot.__name__, (bot,), {decision: timed(getattr(bot, decision)) for decision in KINDS})


def _totals(profile: cProfile.Profile, own: str) -> tuple[float, list[list[Any]]]:
    """All seconds, and rows for the bot's own functions and for what they call directly.

    A row is: name, file, line, calls, seconds in the function itself, seconds with what it calls. A function
    that is not the bot's has no line, and is not broken down further.
    """
    entries = profile.getstats()
    rows: dict[object, list[Any]] = {}

    def is_own(code: CodeType | str) -> bool:
        return isinstance(code, CodeType) and code.co_filename.startswith(own)

    # `max(..., key=f)` calls back into the bot, and that time is counted in the row of `f`.
    calling_back = {entry.code for entry in entries if any(is_own(call.code) for call in entry.calls or ())}
    for entry in entries:
        code = entry.code
        if isinstance(code, CodeType) and is_own(code):
            place = [code.co_qualname[-80:], code.co_filename[len(own) :][-120:], code.co_firstlineno]
            rows[code] = [*place, entry.callcount, entry.inlinetime, entry.totaltime]
            for call in (call for call in entry.calls or () if not is_own(call.code)):
                name = call.code if isinstance(call.code, str) else call.code.co_qualname
                row = rows.setdefault(name, [name[-80:], "", 0, 0, 0.0, 0.0])
                row[3] += call.callcount
                row[4] += call.inlinetime if call.code in calling_back else call.totaltime
                row[5] += call.totaltime
    largest = sorted(rows.values(), key=lambda row: -row[5])[:_MOST_ROWS]
    return sum(entry.inlinetime for entry in entries), largest
