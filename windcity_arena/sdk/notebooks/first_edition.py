"""How release 1 read a notebook. Entries that it stored are still read so, or their games would change.

It keeps only the statements that the bot's classes seem to depend on, and can miss some.
"""

import ast
import re

from windcity_arena.sdk.notebooks.cells import BOT_CLASS, Cell, as_module, written_modules
from windcity_arena.sdk.notebooks.names import (
    DEFINITIONS,
    bot_names,
    names_in,
    names_read,
    root_name,
    text_of,
)

_PYTHON_CELL_MAGICS = ("time", "timeit", "capture", "prun")
_MAGIC_LINE = re.compile(r"^([ \t]*+)(?:(?:[\w, ]++=[ ]*)?(?:%[A-Za-z]|!(?!=))|pip3? install |[\w.]+\?+$).*")
_ONLY_SHOW = ("print", "display", "plt", "sns", "len")


def first_edition_source(cells: list[Cell], path: str) -> str:
    source, written = written_modules(cells)
    if source is None:
        statements = []
        for cell in cells:
            magic, code = cell.magic()
            if not magic or magic[0] in _PYTHON_CELL_MAGICS:
                statements += _statements(code, f"{path}, cell {cell.number}")
        needed = _needed([node for node, _ in statements], [names_read(*pair) for pair in statements])
        source = "".join(text + "\n" for index, (_, text) in enumerate(statements) if index in needed)
    return as_module(source, written)


def _statements(code: str, place: str) -> list[tuple[ast.stmt, str]]:
    """A cell's statements with their text. A cell that does not parse never ran in Jupyter either."""
    without_magics = "\n".join(
        _MAGIC_LINE.sub(r"\1pass", line)
        for line in re.sub(r"(?m)^([ \t]*[%!].*)\\\n", r"\1", code).split("\n")
    )
    for text in (code, without_magics):
        try:
            body = ast.parse(text, place).body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            if text is without_magics and BOT_CLASS.search(text):
                if isinstance(error, SyntaxError):
                    raise
                problem = "this cell is nested too deeply, or is not valid text"
                raise SyntaxError(problem, (place, 1, 1, "")) from None
        else:
            lines = text.encode(errors="replace").split(b"\n")
            return [(statement, text_of(statement, lines)) for statement in body]
    return []


def _needed(statements: list[ast.stmt], reads: list[set[str]]) -> set[int]:
    """The bots, and every statement that sets or may change a name that a needed statement reads."""
    bots = bot_names(statements)
    variables = {
        name for s in statements if not isinstance(s, DEFINITIONS) for name in names_in(s, ast.Store)
    }
    users: dict[str, list[str]] = {}  # for each name, the functions and classes whose code reads it
    for statement, names in zip(statements, reads, strict=True):
        if isinstance(statement, DEFINITIONS):
            for name in names:
                users.setdefault(name, []).append(statement.name)
    trial_names = _with_users(bots, users, set())
    writers: dict[str, list[int]] = {}
    for index, statement in enumerate(statements):
        is_trial = not trial_names.isdisjoint(reads[index])  # a trial game changes nothing that a bot needs
        for name in _writes(statement) | (set() if is_trial else _may_change(statement, variables)):
            writers.setdefault(name, []).append(index)
    pending = [*bots, "windcity_bots", "*", "sys"] if bots else []
    needed: set[int] = set()
    followed: set[str] = set()
    while pending:
        name = pending.pop()
        if name in variables:  # `train()` may change any variable that it, or what it calls, reads
            pending += [f"{user}()" for user in _with_users({name}, users, followed)]
        for index in writers.pop(name, []):
            if index not in needed:
                needed.add(index)
                pending += reads[index]
    return needed


def _with_users(names: set[str], users: dict[str, list[str]], seen: set[str]) -> set[str]:
    """These names and all that use them, directly or not, but for those already `seen`, which it adds to."""
    found, pending = set(), list(names)
    while pending:
        if (name := pending.pop()) not in seen:
            seen.add(name)
            found.add(name)
            pending += users.get(name, ())
    return found


def _writes(statement: ast.stmt) -> set[str]:
    """The names that it binds, or whose items or attributes it sets. `*` stands for a star import."""
    if isinstance(statement, DEFINITIONS):
        return {statement.name}
    names = names_in(statement, ast.Store)
    for node in ast.walk(statement):
        if isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, DEFINITIONS):
            names.add(node.name)
        elif isinstance(node, ast.ImportFrom) and node.module == "__future__":
            names.add("*")
        elif isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
            names.add(root_name(node))
    return names


def _may_change(statement: ast.stmt, variables: set[str]) -> set[str]:
    """What its calls may change, as `model.fit()` and `random.seed(0)` do. `f()` stands for a call of `f`."""
    changed = set()
    pending: list[ast.AST] = [] if isinstance(statement, DEFINITIONS) else [statement]
    while pending:
        node = pending.pop()
        if not isinstance(node, ast.Call) or root_name(node) in _ONLY_SHOW:
            pending += ast.iter_child_nodes(node)
            continue
        changed |= names_in(node, ast.Load) & variables
        changed |= {f"{root_name(call)}()" for call in ast.walk(node) if isinstance(call, ast.Call)}
        if (
            isinstance(statement, ast.Expr)
            and node is statement.value
            and isinstance(node.func, ast.Attribute)
        ):
            changed.add(root_name(node))
    return changed
