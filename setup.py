"""Compiles the engine with mypyc where that is possible. Everything else is in pyproject.toml.

An editable install, a machine without a C compiler, a mypy that refuses the code, and WINDCITY_COMPILE=0 get
it as plain Python.
"""

import os
import sys

from setuptools import setup
from setuptools.command.build_ext import build_ext

# Not the dataclasses and named tuples, which mypyc would not speed up, nor what runs once.
COMPILED = [
    *(f"game/{name}" for name in ("board", "chance", "events", "game", "options", "playout", "position")),
    *("game/replay", "game/view", "rl/legs", "rl/seats", "rl/table"),
]


class OptionalBuild(build_ext):
    """Builds all the extensions or none, since each is a stub that needs the one shared library."""

    def run(self) -> None:
        if getattr(self, "editable_mode", False):
            self.extensions = []
            return
        try:
            super().run()
        except Exception as error:
            for path in self.get_outputs():
                if os.path.exists(path):
                    os.remove(path)
            self.extensions = []
            print(f"The engine stays plain Python: it could not be compiled ({error}).", file=sys.stderr)


def extensions() -> list:
    building = any(argument in ("bdist_wheel", "build", "build_ext") for argument in sys.argv)
    if not building or os.environ.get("WINDCITY_COMPILE") == "0" or sys.implementation.name != "cpython":
        return []
    from mypyc.build import mypycify

    # The build environment has none of our dependencies, so mypy must not look beyond the engine.
    flags = ["--config-file=", "--ignore-missing-imports", "--follow-imports=silent", "--no-site-packages"]
    sources = [f"windcity_arena/{name}.py" for name in COMPILED]
    try:
        return mypycify(
            [*flags, *sources], opt_level="3", debug_level="0", group_name="windcity_arena.game.engine"
        )
    except (Exception, SystemExit) as error:  # a newer mypy may object to code that this one accepts
        print(f"The engine stays plain Python: mypyc refused it ({error!r}).", file=sys.stderr)
        return []


setup(ext_modules=extensions(), cmdclass={"build_ext": OptionalBuild})
