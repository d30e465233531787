"""The libraries that a launcher loads ahead of time, for just the bots that use them.

A launcher may read any file, so it imports only what is listed here, never a name that a bot gives it.
"""

import os
import re
import sys

BUILTIN_MODULE = "windcity_arena.builtin"
EXPERT = "windcity_arena.builtin.expert.decisions"
"""The part of `expert` that needs NumPy, and that the other built-in bots therefore do not load."""


def _under(package: str, names: str) -> tuple[str, ...]:
    return tuple(f"{package}.{name}" for name in names.split())


MODULES: dict[str, tuple[str, ...]] = {
    "numpy": ("numpy.random",),
    BUILTIN_MODULE: (),
    EXPERT: (),
    "scipy": _under("scipy", "linalg sparse special"),
    **dict.fromkeys(_under("scipy", "optimize spatial stats ndimage signal interpolate"), ()),
    "pandas": (),
    "networkx": (),
    "joblib": (),
    "sklearn": _under(
        "sklearn",
        "cluster compose decomposition dummy ensemble gaussian_process linear_model naive_bayes neighbors "
        "neural_network pipeline preprocessing svm tree",
    ),
    "xgboost": (),
    "lightgbm": (),
    "numba": (),
    "onnxruntime": (),
    "torch": ("torch.utils.serialization",),
    "torch._dynamo": (),  # as slow again as torch, and loaded by the first optimiser
    "gymnasium": (),
    "pettingzoo": (),
    "windcity_arena.rl": (),
    "stable_baselines3": ("torch._dynamo",),
    "sb3_contrib": (),
}
"""By library: further modules of it to load. Few combinations mean few launchers."""
PRELOADABLE = tuple(MODULES)

_SLOW = {name.partition(".")[0] for name in MODULES} - {"numpy", "windcity_arena"}
_HINTS = "|".join(sorted(_SLOW | {"pickle", "cloudpickle", "dill", "Expert"}))


def in_use(source: str) -> list[str]:
    """Those that this process has imported, unless the bot at `source` has a module of that name."""
    return [name for name in PRELOADABLE if name in sys.modules and not _is_own(sys.modules[name], source)]


def may_load_more(source: str) -> bool:
    """Whether making the bot could import a slow library: its code names one, or unpickles something."""
    modules = [module for module in list(sys.modules.values()) if _is_own(module, source)]
    for path in {str(module.__file__) for module in modules}:
        with open(path, "rb") as file:
            if re.search(rf"\b({_HINTS})\b".encode(), file.read(2**22)):
                return True
    return not _SLOW.isdisjoint(in_use(source))


def _is_own(module: object, source: str) -> bool:
    path = getattr(module, "__dict__", {}).get("__file__")
    return isinstance(path, str) and (path + os.sep).startswith(os.path.join(source, ""))
