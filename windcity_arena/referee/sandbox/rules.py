"""Each bot's Landlock ruleset, prepared once."""

import os
from collections import OrderedDict

from windcity_arena.referee.processes.child import ChildSpec
from windcity_arena.referee.sandbox import kernel
from windcity_arena.referee.sandbox.paths import libraries, runtime_of

_KEPT = 64  # each is an open descriptor


class Rulesets:
    def __init__(self) -> None:
        self._open: OrderedDict[tuple[object, ...], int] = OrderedDict()

    def get(self, spec: ChildSpec) -> int:
        """The descriptor of the ruleset for such a child."""
        own = [*([spec.own] if spec.own else []), *spec.readable]
        program = spec.command[0] if spec.command else None
        # A rule belongs to a file and not to its name, so a file that was saved again needs a new one.
        key = program, *((path, os.stat(path).st_ino) for path in own)
        if key not in self._open:
            if len(self._open) == _KEPT:
                os.close(self._open.popitem(last=False)[1])
            self._open[key] = _prepare(own, program)
        self._open.move_to_end(key)
        return self._open[key]

    def close(self) -> None:
        while self._open:
            os.close(self._open.popitem()[1])


def _prepare(own: list[str], program: str | None) -> int:
    rights = kernel.READ_FILE | kernel.READ_DIR | (kernel.EXECUTE if program else 0)
    ruleset = kernel.create_ruleset()
    try:
        for path in [*libraries(), *own, *(runtime_of(program) if program else [])]:
            kernel.allow(ruleset, path, rights)
        kernel.allow(ruleset, os.devnull, kernel.READ_FILE | kernel.WRITE_FILE)
    except OSError:
        os.close(ruleset)
        raise
    return ruleset
