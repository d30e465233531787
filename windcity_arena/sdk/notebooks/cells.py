"""A notebook's code cells, and the modules that its `%%writefile` cells write."""

import json
import re
from typing import NamedTuple

from windcity_arena.base import InputError, decode

MAX_NOTEBOOK = 64 * 2**20
MAX_CODE = 2**20
BOT_CLASS = re.compile(r"^class[ \t]+\w+[ \t]*\([^()]{0,300}(Bot|Greedy|Search|Expert)\b", re.MULTILINE)
_FUTURE = re.compile(r"^from __future__ import .*\n", re.MULTILINE)
_WRITTEN_MODULE = """\
import sys, types
sys.modules[{name!r}] = types.ModuleType({name!r})
exec(compile({code!r}, {name!r} + ".py", "exec"), vars(sys.modules[{name!r}]))
"""


class Cell(NamedTuple):
    number: int
    """From 1, counting text cells too."""
    code: str
    tags: tuple[str, ...]

    def magic(self) -> tuple[list[str], str]:
        """The words of its first line if that starts with `%%`, and the rest. Else none, and all of it."""
        first, _, rest = self.code.lstrip().partition("\n")
        words = first[2:].split() if first.startswith("%%") else []
        return words, rest if words else self.code

    @property
    def written_module(self) -> str | None:
        """The name of the module that it writes with `%%writefile`, if it does."""
        words, _ = self.magic()
        writes = words and words[0] in ("writefile", "file") and words[-1].endswith(".py")
        return words[-1].rpartition("/")[2].removesuffix(".py") if writes else None


def code_cells(data: bytes, path: str) -> list[Cell]:
    if len(data) > MAX_NOTEBOOK:
        raise InputError(f"{path}: it is over {MAX_NOTEBOOK // 2**20} MB. Clear its outputs, and save it.")
    try:
        cells = [
            Cell(number, "".join(cell["source"]).replace("\r\n", "\n").replace("\r", "\n"), _tags(cell))
            for number, cell in enumerate(json.loads(decode(data, path))["cells"], 1)
            if cell["cell_type"] == "code"
        ]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{path}: this is not a Jupyter notebook. Save it again as .ipynb.") from None
    if sum(len(cell.code) for cell in cells) > MAX_CODE:
        raise InputError(f"{path}: it has over {MAX_CODE // 2**20} MB of code. Put data in a file beside it.")
    return cells


def _tags(cell: object) -> tuple[str, ...]:
    match cell:
        case {"metadata": {"tags": list(tags)}}:
            return tuple(map(str, tags))
    return ()


def written_modules(cells: list[Cell]) -> tuple[str | None, dict[str, str]]:
    """The code of the last written module that defines a bot, and that of the others by name."""
    written: dict[str, str] = {}
    for cell in cells:
        if (name := cell.written_module) is not None:
            words, code = cell.magic()
            written[name] = (written.get(name, "") if "-a" in words else "") + code + "\n"
    main = next((name for name in reversed(written) if BOT_CLASS.search(written[name])), None)
    return written.pop(main) if main else None, written


def as_module(source: str, written: dict[str, str]) -> str:
    """`source`, after its `__future__` imports and those of the `written` modules that are imported."""
    futures, source = _FUTURE.findall(source), _FUTURE.sub("", source)
    everything = "\n".join([source, *written.values()])
    modules = [
        _WRITTEN_MODULE.format(name=name, code=code)
        for name, code in written.items()
        if re.search(rf"(?:import|from) {re.escape(name)}\b", everything)
    ]
    return "".join([*futures, *modules, source])
