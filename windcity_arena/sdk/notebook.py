"""Reads the bot out of a Jupyter notebook.

A notebook also installs packages, plays trial games and draws plots. None of that can or should run in a
game, so only the statements that the bot's classes depend on are kept, in their order.
"""

import ast
import json
import linecache
import re
import symtable
from types import CodeType

from windcity_arena.base import InputError, decode

MAX_NOTEBOOK = 64 * 2**20
MAX_CODE = 2**20
_PYTHON_CELL_MAGICS = ("time", "timeit", "capture", "prun")
_MAGIC_LINE = re.compile(r"^([ \t]*+)(?:(?:[\w, ]++=[ ]*)?(?:%[A-Za-z]|!(?!=))|pip3? install |[\w.]+\?+$).*")
_BOT_CLASS = re.compile(r"^class[ \t]+\w+[ \t]*\([^()]{0,300}(Bot|Greedy|Search|Expert)\b", re.MULTILINE)
_WRITTEN_MODULE = """\
import sys, types
sys.modules[{name!r}] = types.ModuleType({name!r})
exec(compile({code!r}, {name!r} + ".py", "exec"), vars(sys.modules[{name!r}]))
"""
_ONLY_SHOW = ("print", "display", "plt", "sns", "len")
_DEFINITIONS = (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


def compile_notebook(data: bytes, path: str) -> CodeType:
    """A traceback through this code shows the lines of the code, and not those of the notebook's JSON."""
    source = notebook_source(data, path)
    linecache.cache[path] = len(source), None, source.splitlines(keepends=True), path
    return compile(source, path, "exec", dont_inherit=True)


def notebook_source(data: bytes, path: str) -> str:
    """The bot as one Python module. It is empty if the notebook has no bot."""
    cells = []
    written: dict[str, str] = {}
    for number, code in _code_cells(data, path):
        first, _, rest = code.lstrip().partition("\n")
        magic = first[2:].split() if first.startswith("%%") else []
        if magic and magic[0] in ("writefile", "file") and magic[-1].endswith(".py"):
            name = magic[-1].rpartition("/")[2][: -len(".py")]
            written[name] = (written.get(name, "") if "-a" in magic else "") + rest + "\n"
        elif not magic or magic[0] in _PYTHON_CELL_MAGICS:
            cells.append((number, rest if magic else code))
    # `%%writefile bot.py` is how a notebook is made to produce its hand-in.
    main = next((name for name in reversed(written) if _BOT_CLASS.search(written[name])), None)
    if main:
        source = written.pop(main)
    else:
        statements = [pair for number, code in cells for pair in _statements(code, f"{path}, cell {number}")]
        needed = _needed([statement for statement, _ in statements], [_reads(*pair) for pair in statements])
        source = "".join(text + "\n" for index, (_, text) in enumerate(statements) if index in needed)
    futures = re.findall(r"(?m)^from __future__ import .*\n", source)
    source = re.sub(r"(?m)^from __future__ import .*\n", "", source)
    everything = "\n".join([source, *written.values()])
    modules = [
        _WRITTEN_MODULE.format(name=name, code=code)
        for name, code in written.items()
        if re.search(rf"(?:import|from) {re.escape(name)}\b", everything)
    ]
    return "".join([*futures, *modules, source])


def _code_cells(data: bytes, path: str) -> list[tuple[int, str]]:
    if len(data) > MAX_NOTEBOOK:
        raise InputError(f"{path}: it is over {MAX_NOTEBOOK // 2**20} MB. Clear its outputs, and save it.")
    try:
        cells = [
            (number, "".join(cell["source"]).replace("\r\n", "\n").replace("\r", "\n"))
            for number, cell in enumerate(json.loads(decode(data, path))["cells"], 1)
            if cell["cell_type"] == "code"
        ]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{path}: this is not a Jupyter notebook. Save it again as .ipynb.") from None
    if sum(len(code) for _, code in cells) > MAX_CODE:
        raise InputError(f"{path}: it has over {MAX_CODE // 2**20} MB of code. Put data in a file beside it.")
    return cells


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
            if text is without_magics and _BOT_CLASS.search(text):
                if isinstance(error, SyntaxError):
                    raise
                problem = "this cell is nested too deeply, or is not valid text"
                raise SyntaxError(problem, (place, 1, 1, "")) from None
        else:
            lines = text.encode(errors="replace").split(b"\n")
            return [(statement, _text_of(statement, lines)) for statement in body]
    return []


def _text_of(statement: ast.stmt, lines: list[bytes]) -> str:
    first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
    own = lines[first - 1 : statement.end_lineno]
    if len(own) == 1:
        return own[0][statement.col_offset : statement.end_col_offset].decode()
    return b"\n".join(
        [own[0][statement.col_offset :], *own[1:-1], own[-1][: statement.end_col_offset]]
    ).decode()


def _reads(statement: ast.stmt, text: str) -> set[str]:
    """The notebook's names that it may read. A function's own `i` is not that of a loop in another cell."""
    try:
        pending = [symtable.symtable(text, "", "exec")]
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # such as an `await` outside a function
        return _names(statement, ast.Load)
    names = set()
    while pending:
        scope = pending.pop()
        pending += scope.get_children()
        if isinstance(scope, symtable.Function):
            names |= set(scope.get_globals())
        else:
            names |= {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_referenced()}
    return names


def _needed(statements: list[ast.stmt], reads: list[set[str]]) -> set[int]:
    """The bots, and every statement that sets or may change a name that a needed statement reads."""
    bots = _bot_names(statements)
    variables = {name for s in statements if not isinstance(s, _DEFINITIONS) for name in _names(s, ast.Store)}
    users: dict[str, list[str]] = {}  # for each name, the functions and classes whose code reads it
    for statement, names in zip(statements, reads, strict=True):
        if isinstance(statement, _DEFINITIONS):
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


def _bot_names(statements: list[ast.stmt]) -> set[str]:
    bases = {"Bot", "Greedy", "RandomBot", "Search", "Expert", "PolicyBot"}
    bots = set()
    for statement in statements:
        if isinstance(statement, ast.ImportFrom):
            bases |= {alias.asname for alias in statement.names if alias.asname and alias.name in bases}
        if isinstance(statement, ast.ClassDef):
            named = {getattr(base, "id", None) or getattr(base, "attr", "") for base in statement.bases}
            if any(name in bases or name in bots or name.endswith("Bot") for name in named):
                bots.add(statement.name)
    return bots


def _names(node: ast.AST, context: type[ast.expr_context]) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)}


def _writes(statement: ast.stmt) -> set[str]:
    """The names that it binds, or whose items or attributes it sets. `*` stands for a star import."""
    if isinstance(statement, _DEFINITIONS):
        return {statement.name}
    names = _names(statement, ast.Store)
    for node in ast.walk(statement):
        if isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, _DEFINITIONS):
            names.add(node.name)
        elif isinstance(node, ast.ImportFrom) and node.module == "__future__":
            names.add("*")
        elif isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
            names.add(_root(node))
    return names


def _may_change(statement: ast.stmt, variables: set[str]) -> set[str]:
    """What its calls may change, as `model.fit()` and `random.seed(0)` do. `f()` stands for a call of `f`."""
    changed = set()
    pending: list[ast.AST] = [] if isinstance(statement, _DEFINITIONS) else [statement]
    while pending:
        node = pending.pop()
        if not isinstance(node, ast.Call) or _root(node) in _ONLY_SHOW:
            pending += ast.iter_child_nodes(node)
            continue
        changed |= _names(node, ast.Load) & variables
        changed |= {f"{_root(call)}()" for call in ast.walk(node) if isinstance(call, ast.Call)}
        if (
            isinstance(statement, ast.Expr)
            and node is statement.value
            and isinstance(node.func, ast.Attribute)
        ):
            changed.add(_root(node))
    return changed


def _root(node: ast.expr) -> str:
    """`a`, for `a.b[0].c()`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""
