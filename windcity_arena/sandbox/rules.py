"""Each bot's Landlock ruleset, prepared once."""

import os
from collections import OrderedDict

from windcity_arena.sandbox import kernel
from windcity_arena.sandbox.paths import libraries, runtime_of
from windcity_arena.sandbox.syscalls import no_sockets_program

_KEPT = max(1, min(64, os.sysconf("SC_OPEN_MAX") // 16))  # each is an open descriptor


class Rulesets:
    def __init__(self) -> None:
        self._open: OrderedDict[tuple[object, ...], int] = OrderedDict()
        self._held: list[int] = []

    def get(self, own: list[str], program: str | None) -> int:
        """The ruleset of a bot that may read the files and folders `own`. A command bot has a `program`."""
        # A rule belongs to a file and not to its name, so a file that was saved again needs a new one.
        key = program, *((path, os.stat(path).st_ino) for path in own)
        if key not in self._open:
            if not self._open:
                # The kernel forgets a file of /proc that nobody has open, and its rule is then lost.
                self._held += [os.open(path, os.O_PATH) for path in libraries() if path.startswith("/proc/")]
            if len(self._open) == _KEPT:
                os.close(self._open.popitem(last=False)[1])
            self._open[key] = _prepare(own, program)
        self._open.move_to_end(key)
        return self._open[key]

    def close(self) -> None:
        while self._open:
            os.close(self._open.popitem()[1])
        while self._held:
            os.close(self._held.pop())


def confine_launcher() -> None:
    """Takes writing and the network from this process, so that a library that it loads has neither.

    It keeps the right to read: its children can only ever have fewer rights than it has.
    """
    ruleset = kernel.create_ruleset(but=kernel.READ | kernel.EXECUTE)
    try:
        kernel.allow(ruleset, os.devnull, kernel.WRITE_FILE)
        kernel.restrict(ruleset, no_sockets_program())
    finally:
        os.close(ruleset)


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
