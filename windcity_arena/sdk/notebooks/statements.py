"""Turns a cell as IPython reads it, with its magics and shell lines, into plain Python statements."""

import ast
import io
import re
import tokenize
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from windcity_arena.sdk.notebooks.cells import BOT_CLASS, Cell
from windcity_arena.sdk.notebooks.names import text_of

_RUN_ONCE = ("time", "capture", "prun")
"""Magics that run their code as it stands."""
_NO_EFFECT = {
    *("pip", "pip3", "conda", "mamba", "uv", "apt", "load_ext", "reload_ext", "autoreload", "aimport"),
    *("matplotlib", "config", "precision", "tensorboard", "pdb", "debug", "tb", "xmode", "history"),
    *("cd", "ls", "ll", "pwd", "cat", "cp", "mv", "rm", "mkdir", "bash", "sh", "cmd", "script", "system"),
    *("who", "whos", "pinfo", "pinfo2", "pdoc", "psource", "lsmagic", "writefile", "file"),
    *("html", "HTML", "markdown", "latex", "svg", "javascript", "js"),
}
"""Magics that change no value in the notebook."""

_TARGET = r"[\w.\[\]'\"(), ]++"
_SPECIAL_LINE = re.compile(
    rf"(?P<indent>[ \t]*+)(?:(?P<target>{_TARGET})=[ ]*+)?(?:%(?P<magic>[A-Za-z]\w*+)|!(?!=))(?P<rest>.*)"
)
_BARE_COMMAND = re.compile(
    r"([ \t]*+)(?:(?:pip3?|conda|cd|ls) ++[\w/.~][^=]*|pip3? install .*|\?.*|[\w.]+\?+ *)"
)
"""What IPython takes without a `%`, and its requests for help."""
_MAY_BE_SPECIAL = re.compile(r"[%!?]|\b(?:pip3?|conda|cd|ls) ")
_MAGIC_OPTIONS = re.compile(r"\s*(?:-[nrpslTD] ?[\w.]+\s+|-[qoct]+\s+|--[\w-]+\s+)*")
_PROMPT = re.compile(r"^(?:>>>|\.\.\.:?|In \[\d+\]:) ?", re.MULTILINE)
_UNKNOWN = "__not_python__"
"""Stands for a magic's or a shell command's result."""


@dataclass(frozen=True, eq=False)
class Statement:
    cell: int
    node: ast.stmt
    text: str
    problem: str = ""
    """Why it cannot run as it does in Jupyter, if it cannot."""
    is_timed: bool = False
    """`timeit` runs code in a function, so the names that it binds are lost, but not what it changes."""
    may_change_anything: bool = False
    """As `%run` may."""

    def labelled(self) -> str:
        """Its text with the cell's number after each line, which is then seen in a traceback."""
        lines = self.text.split("\n")
        with suppress(tokenize.TokenError, SyntaxError):
            for token in tokenize.generate_tokens(io.StringIO(f"{self.text}\n").readline):
                if token.type in (tokenize.NEWLINE, tokenize.NL) and lines[token.start[0] - 1].strip():
                    lines[token.start[0] - 1] += f"  # cell {self.cell}"
        return "\n".join(lines) + "\n"


def statements_of(cell: Cell, path: str) -> Iterable[Statement]:
    """Raises `SyntaxError` if a cell that defines a bot does not parse."""
    code, timed = cell.code, False
    while (magic := cell._replace(code=code).magic())[0]:
        name, code = magic[0][0], magic[1]
        if name in _NO_EFFECT:
            return []
        if name not in (*_RUN_ONCE, "timeit"):
            return [_unreadable(cell, f"uses `%%{name}`, which only Jupyter can run")]
        timed |= name == "timeit"
    return _parsed(cell, _dedented(code), path, timed)


def _dedented(code: str) -> str:
    """Without the indent of its first line, and without prompts that were pasted in, as in IPython."""
    code = re.sub(r"\A(?:[ \t]*+\n)+", "", code)
    indent = code[: len(code) - len(code.lstrip(" \t"))]
    code = "\n".join(line.removeprefix(indent) for line in code.split("\n"))
    return _PROMPT.sub("", code) if code.startswith((">>>", "In [")) else code


def _parsed(cell: Cell, code: str, path: str, timed: bool) -> Iterable[Statement]:
    place = f"{path}, cell {cell.number}"
    if _MAY_BE_SPECIAL.search(code):
        code = "\n".join(_python_lines(code))
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(code, place).body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        if not BOT_CLASS.search(code):
            return [_unreadable(cell, "is not valid Python here")]
        if isinstance(error, SyntaxError):
            raise
        raise SyntaxError("this cell is nested too deeply, or is not valid text", (place, 1, 1, "")) from None
    lines = code.encode().split(b"\n")
    return (_statement(cell, node, text_of(node, lines), timed) for node in body)


def _statement(cell: Cell, node: ast.stmt, text: str, timed: bool) -> Statement:
    statement = Statement(cell.number, node, text)
    marks = re.findall(rf"{_UNKNOWN}\('(.*?)'", text)
    if timed or "%timeit" in marks:
        problem = "is run by `timeit`, an unknown number of times"
        return replace(statement, problem=problem, is_timed=timed or text.startswith(f"if {_UNKNOWN}"))
    if marks:
        problem = f"uses `{marks[0]}`, which only Jupyter can run"
        anything = any(mark != "!" and mark[1:] not in _NO_EFFECT for mark in marks)
        return replace(statement, problem=problem, may_change_anything=anything)
    return statement


def _unreadable(cell: Cell, problem: str) -> Statement:
    """A statement that binds every word of the cell, since the cell may have run on its author's machine."""
    words = re.findall(r"[^\W\d]\w*", cell.code)
    node = ast.Assign([ast.Name(word, ast.Store()) for word in words], ast.Name(_UNKNOWN, ast.Load()))
    return Statement(cell.number, node, "", problem)


def _python_lines(code: str) -> Iterator[str]:
    """The lines of a cell, with Python in place of IPython's own. Strings and brackets are left alone."""
    lines = iter(code.split("\n"))
    for line in lines:
        if _SPECIAL_LINE.fullmatch(line) or _BARE_COMMAND.fullmatch(line):
            while line.endswith("\\"):
                line = line[:-1] + next(lines, "")
            yield _as_python(line)
            continue
        yield from _logical_line(line, lines)


def _logical_line(first: str, rest: Iterator[str]) -> list[str]:
    """The first line, and as many of the `rest` as its open brackets and strings take."""
    taken = [first]

    def read() -> Iterator[str]:
        yield f"{first.lstrip()}\n"
        for line in rest:
            taken.append(line)
            yield f"{line}\n"

    if first.strip()[:1] not in ("", "#"):
        with suppress(tokenize.TokenError, SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
            any(token.type == tokenize.NEWLINE for token in tokenize.generate_tokens(read().__next__))
    return taken


def _as_python(line: str) -> str:
    match = _SPECIAL_LINE.fullmatch(line)
    if match is None:
        return _BARE_COMMAND.sub(r"\1pass", line, count=1)
    indent, magic = match["indent"], match["magic"]
    assignment = f"{match['target']}= " if match["target"] else ""
    code = _MAGIC_OPTIONS.sub("", match["rest"], count=1)
    if magic in _RUN_ONCE:
        return f"{indent}{assignment}{code or 'pass'}"
    if magic == "timeit":
        return f"{indent}if {_UNKNOWN}('%timeit'): {code or 'pass'}"
    if not assignment and (magic is None or magic in _NO_EFFECT):
        return f"{indent}pass"
    return f"{indent}{assignment}{_UNKNOWN}('{f'%{magic}' if magic else '!'}')"
