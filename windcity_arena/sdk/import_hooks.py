"""Does something to a library when a bot imports it, so that bots that never do pay nothing."""

import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

Action = Callable[[Any], object]

_waiting: dict[str, Action] = {}


def after_import(name: str, action: Action) -> None:
    """Calls `action(module)` once the module is imported, or now if it is. It replaces an earlier action."""
    if name in sys.modules:
        action(sys.modules[name])
        return
    _waiting[name] = action
    if _FINDER not in sys.meta_path:
        sys.meta_path.insert(0, _FINDER)


def cancel(name: str) -> None:
    _waiting.pop(name, None)


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in _waiting else None
        if spec is None or spec.loader is None:
            return None
        loader: Any = spec.loader
        execute = loader.exec_module

        def execute_and_act(module: ModuleType) -> None:
            execute(module)
            if action := _waiting.pop(name, None):
                action(module)

        loader.exec_module = execute_and_act
        return spec


_FINDER = _Finder()
