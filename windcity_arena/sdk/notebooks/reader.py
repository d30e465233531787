"""Decides which of a notebook's statements run in a game.

All of them run, in order, up to the one that last defines the bot. What comes later is mostly trial games and
plots, so a later statement runs only if it may change something that the bot uses. Wherever they stand, the
same holds for imports and for the block under `if __name__ == "__main__":`.
"""

import ast
import linecache
import re
from itertools import islice
from types import CodeType
from typing import NamedTuple

from windcity_arena.base import EDITION, InputError
from windcity_arena.sdk.notebooks.cells import Cell, as_module, code_cells, written_modules
from windcity_arena.sdk.notebooks.effects import Effects
from windcity_arena.sdk.notebooks.names import bot_names
from windcity_arena.sdk.notebooks.statements import Statement, statements_of

SKIP_TAGS = frozenset(["skip", "skip-execution", "raises-exception"])
MAX_STATEMENTS = 2000
_MAIN_GUARD = re.compile(r"""(?m)^if +\(?__name__ *== *["']__main__["']\)? *:""")


class NotebookBot(NamedTuple):
    source: str
    """One Python module. It is empty if the notebook has no bot."""
    left_out: str = ""
    """A sentence that lists the cells that do not run, if there are any."""


def compile_notebook(data: bytes, path: str, edition: int = EDITION) -> CodeType:
    """A traceback through this code shows the lines of the code, and not those of the notebook's JSON."""
    source = read_notebook(data, path, edition).source
    linecache.cache[path] = len(source), None, source.splitlines(keepends=True), path
    return compile(source, path, "exec", dont_inherit=True)


def read_notebook(data: bytes, path: str, edition: int = EDITION) -> NotebookBot:
    """Raises `InputError` or `SyntaxError`, naming the cell, if the bot needs a cell that cannot run here."""
    cells = code_cells(data, path)
    if edition == 1:
        from windcity_arena.sdk.notebooks.first_edition import first_edition_source

        return NotebookBot(first_edition_source(cells, path))
    wanted = [cell for cell in cells if SKIP_TAGS.isdisjoint(tag.strip().lower() for tag in cell.tags)]
    main, written = written_modules(wanted)
    if main:  # `%%writefile bot.py` is how a notebook is made to produce its hand-in
        return NotebookBot(as_module(main, written), _left_out(cells, [], []))
    statements: list[Statement] = []
    for cell in wanted:
        statements += islice(statements_of(cell, path), MAX_STATEMENTS + 1)
        if len(statements) > MAX_STATEMENTS:
            raise InputError(f"{path}: it has over {MAX_STATEMENTS:,} statements. Hand in a .py file.")
    running = _running(statements)
    for statement in running:
        if statement.problem:
            raise InputError(
                f"{path}, cell {statement.cell}: it {statement.problem}, and the bot may depend on it. "
                "Write it as plain Python, or if the bot does not need it, give the cell the tag `skip`."
            )
    source = "".join(each.labelled() for each in running)
    source = _MAIN_GUARD.sub("if True:", source)  # as it is in Jupyter
    return NotebookBot(as_module(source, written), _left_out(cells, statements, running))


def _running(statements: list[Statement]) -> list[Statement]:
    bots = bot_names([statement.node for statement in statements])
    if not bots:
        return []
    last = max(index for index, each in enumerate(statements) if getattr(each.node, "name", "") in bots)
    effects = Effects(statements, bots)
    running = {each for each in statements[: last + 1] if not _is_optional(each)}
    # Going backwards, `names` are those that the bot reads, or a statement that runs after this one.
    names = effects.used_by([*bots, "windcity_bots"]) | {"*"}
    objects = effects.objects_of(names)
    for statement in reversed(statements):
        if statement in running or effects.may_change(statement, names, objects):
            running.add(statement)
            if new := effects.used_by(effects.reads(statement)) - names:
                names |= new
                objects |= effects.objects_of(new - objects)
    return [each for each in statements if each in running and not isinstance(each.node, ast.Pass)]


def _is_optional(statement: Statement) -> bool:
    """Whether it runs only if it is needed, even where it stands before the bot."""
    if isinstance(statement.node, ast.Import | ast.ImportFrom):
        return getattr(statement.node, "module", None) != "__future__"
    has_call = any(isinstance(node, ast.Call) for node in ast.walk(statement.node))
    only_shows = isinstance(statement.node, ast.Expr) and not has_call
    return only_shows or bool(statement.problem) or _is_guard(statement)


def _is_guard(statement: Statement) -> bool:
    return _MAIN_GUARD.match(statement.text) is not None


def _left_out(cells: list[Cell], statements: list[Statement], running: list[Statement]) -> str:
    used = {each.cell for each in running} | {cell.number for cell in cells if cell.written_module}
    kept = set(running)
    dropped = {each.cell for each in statements if each not in kept}
    places = [
        f"part of cell {cell.number}" if cell.number in used else f"cell {cell.number}"
        for cell in cells
        if cell.code.strip() and (cell.number not in used or cell.number in dropped)
    ]
    return f"Left out of the notebook: {', '.join(places)}." if places else ""
