"""Which of a notebook's names a statement reads and binds."""

import ast
import symtable

DEFINITIONS = (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef)


def text_of(statement: ast.stmt, lines: list[bytes]) -> str:
    """A top-level statement as it was typed, with its decorators."""
    first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
    own = lines[first - 1 : statement.end_lineno]
    if len(own) == 1:
        return own[0][statement.col_offset : statement.end_col_offset].decode()
    return b"\n".join(
        [own[0][statement.col_offset :], *own[1:-1], own[-1][: statement.end_col_offset]]
    ).decode()


def names_read(statement: ast.stmt, text: str) -> set[str]:
    """The global names that it may read. A function's local `i` is not the `i` of a loop in another cell."""
    try:
        pending = [symtable.symtable(text, "", "exec")]
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # such as an `await` outside a function
        return names_in(statement, ast.Load)
    names = set()
    while pending:
        scope = pending.pop()
        pending += scope.get_children()
        if isinstance(scope, symtable.Function):
            names |= set(scope.get_globals())
        else:
            names |= {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_referenced()}
    return names


def names_in(node: ast.AST, context: type[ast.expr_context]) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)}


def root_name(node: ast.expr) -> str:
    """`a`, for `a.b[0].c()`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def bot_names(statements: list[ast.stmt]) -> set[str]:
    """The classes that extend a bot."""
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
