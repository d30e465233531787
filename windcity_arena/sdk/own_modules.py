"""Gives a bot's file or folder the imports that it has under `python bot.py`.

There its folder comes first on the path, before Python's own modules, and its classes belong to `__main__`,
which is where a pickled model looks for them.
"""

import builtins
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

FILE_MODULE = "windcity_bot"
"""A one-file bot's module name. Its own could be `random` or `json`, and hide the real one."""
_NEVER_HIDDEN = ("__main__", "encodings", "windcity_arena")


def module_name(kind: str, source: str) -> str:
    """A folder's bot.py is `bot`, unless the folder has a package of that name."""
    is_free = kind == "folder" and not os.path.isfile(os.path.join(source, "bot", "__init__.py"))
    return "bot" if is_free else FILE_MODULE


class OwnModules:
    """One bot's modules. `enter` puts them in place for good, and `active` for a while."""

    def __init__(self, kind: str, source: str) -> None:
        self._has_files = kind in ("file", "folder")
        self._folder = source if kind == "folder" else None
        self._name = module_name(kind, source)
        self._names = _importable(source) if self._folder else set()
        self._own: dict[str, ModuleType] = {}
        self._hidden: dict[str, ModuleType] = {}
        """Modules of the process whose names the bot has taken."""
        self._real_import = builtins.__import__
        self._in_library_import = False

    def enter(self) -> None:
        if not self._has_files:
            return
        main = sys.modules["__main__"] = ModuleType("__main__")
        vars(main)["__getattr__"] = self._from_main
        if self._folder:
            sys.path.insert(0, self._folder)
            os.chdir(self._folder)
            self._hidden = _take_out({name for name in self._names if self._may_hide(name)})
            if self._hidden:
                self._real_import, builtins.__import__ = builtins.__import__, self._import
        sys.modules.update(self._own)

    @contextmanager
    def active(self) -> Iterator[None]:
        path, folder, no_bytecode = sys.path[:], os.getcwd(), sys.dont_write_bytecode
        main, real_import = sys.modules["__main__"], builtins.__import__
        others = {name: sys.modules.pop(name) for name in (self._name, *self._own) if name in sys.modules}
        before = set(sys.modules)
        sys.dont_write_bytecode = True
        try:
            self.enter()
            yield
        finally:
            new = sys.modules.keys() - (before - self._hidden.keys())
            self._own = {name: sys.modules.pop(name) for name in new if self._is_own(name)}
            sys.modules.update(self._hidden | others | {"__main__": main})
            builtins.__import__ = real_import
            sys.path[:], sys.dont_write_bytecode = path, no_bytecode
            os.chdir(folder)

    def _from_main(self, name: str) -> Any:
        if name.startswith("__") and name != "__file__":
            raise AttributeError(name)
        return getattr(sys.modules.get(self._name), name)

    def _may_hide(self, name: str) -> bool:
        """Python finds its built-in and frozen modules before it looks at any folder."""
        origin = getattr(getattr(sys.modules.get(name), "__spec__", None), "origin", None)
        if name not in sys.modules or name in _NEVER_HIDDEN or origin in ("built-in", "frozen"):
            return False
        return not self._is_own(name)

    def _is_own(self, name: str) -> bool:
        if name == self._name or name in self._own:
            return True
        module = sys.modules[name]
        # Through `vars`, since some modules make up attributes, and import more as they do.
        found = vars(module) if isinstance(module, ModuleType) else {}
        return self._holds(found.get("__file__") or next(iter(found.get("__path__") or ()), None))

    def _holds(self, path: object) -> bool:
        if not (self._folder and isinstance(path, str) and path.startswith(os.path.join(self._folder, ""))):
            return False
        return "site-packages" not in path[len(self._folder) :]  # the author's environment may lie there

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        """A library, or the arena, still gets Python's `random` where the bot has a random.py."""
        top = name.partition(".")[0]
        importer = globals.get("__file__") if isinstance(globals, dict) else None
        if (
            level
            or top not in self._hidden
            or not importer
            or self._in_library_import
            or self._holds(importer)
        ):
            return self._real_import(name, globals, locals, fromlist, level)
        taken = {name for name in self._hidden if "." not in name}
        own = _take_out(taken)
        sys.modules.update(self._hidden)
        self._in_library_import = True
        try:
            return self._real_import(name, globals, locals, fromlist, level)
        finally:
            self._in_library_import = False
            self._hidden = _take_out(taken)
            sys.modules.update(own)


def _importable(folder: str) -> set[str]:
    """The names of the modules and packages at the top of a folder."""
    return {
        entry.partition(".")[0]
        for entry in os.listdir(folder)
        if (entry.endswith(".py") and entry.count(".") == 1)
        or (entry.isidentifier() and os.path.isfile(os.path.join(folder, entry, "__init__.py")))
    }


def _take_out(names: set[str]) -> dict[str, ModuleType]:
    """Removes these top-level modules, with their submodules, from `sys.modules`."""
    found = [name for name in sys.modules if name.partition(".")[0] in names] if names else []
    return {name: sys.modules.pop(name) for name in found}
