"""Seeds the global generators, so that a bot that uses them plays the same in every run."""

import random
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any


def seed_globals(seed: int) -> None:
    random.seed(seed)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(seed % 2**32)
    else:
        sys.meta_path.insert(0, _SeedOnImport(seed))


class _SeedOnImport:
    """NumPy is too slow to load for every bot, so it is seeded at whatever moment a bot loads it."""

    def __init__(self, seed: int) -> None:
        self._seed = seed

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == "numpy.random" else None
        if spec is not None:
            loader: Any = spec.loader
            execute = loader.exec_module

            def execute_and_seed(module: ModuleType) -> None:
                execute(module)
                module.seed(self._seed % 2**32)

            loader.exec_module = execute_and_seed
        return spec
