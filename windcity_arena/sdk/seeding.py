"""Seeds the global generators, so that a bot that uses them plays the same in every run."""

import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from windcity_arena.sdk.import_hooks import after_import, cancel


class _Generator(NamedTuple):
    """How to handle the global generator of a module. Each function takes that module first."""

    seed: Callable[[Any, int], object]
    get_state: Callable[[Any], Any]
    set_state: Callable[[Any, Any], object]


# These are too slow to load for every bot, so each is seeded at whatever moment a bot loads it.
_LIBRARIES = {
    "numpy.random": _Generator(
        lambda module, seed: module.seed(seed % 2**32),
        lambda module: module.get_state(),
        lambda module, state: module.set_state(state),
    ),
    "torch.random": _Generator(
        lambda module, seed: module.default_generator.manual_seed(seed),
        lambda module: module.get_rng_state(),
        lambda module, state: module.set_rng_state(state),
    ),
}


def seed_globals(seed: int) -> None:
    """For a bot with a process of its own."""
    random.seed(seed)
    for name in _LIBRARIES:
        after_import(name, partial(_seed, name, seed))


def _seed(name: str, seed: int, module: Any) -> None:
    _LIBRARIES[name].seed(module, seed)


class OwnGenerators:
    """The global generators of a bot that shares its process, in the states that `seed_globals` gives."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._random = random.Random(seed).getstate()
        self._states: dict[str, Any] = {}

    @contextmanager
    def active(self) -> Iterator[None]:
        outer_random, outer = random.getstate(), _library_states()
        random.setstate(self._random)
        _restore(self._states)
        for name in _LIBRARIES.keys() - self._states.keys():
            after_import(name, partial(_seed, name, self._seed))
        try:
            yield
        finally:
            self._random, self._states = random.getstate(), _library_states()
            random.setstate(outer_random)
            _restore(outer)
            for name in _LIBRARIES:
                cancel(name)


def _library_states() -> dict[str, Any]:
    return {name: _LIBRARIES[name].get_state(sys.modules[name]) for name in _LIBRARIES if name in sys.modules}


def _restore(states: dict[str, Any]) -> None:
    for name, state in states.items():
        _LIBRARIES[name].set_state(sys.modules[name], state)
