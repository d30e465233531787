"""Whether a statement may change what a bot uses. When in doubt, it may.

A wrong yes only runs a statement that Jupyter runs too. A wrong no would give the bot other values.
"""

import ast
import builtins
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from windcity_arena.sdk.notebooks.names import DEFINITIONS, names_in, names_read, root_name
from windcity_arena.sdk.notebooks.statements import Statement

_PLOTTING_PACKAGES = {"matplotlib", "seaborn", "plotly"}
_READING_PACKAGES = {
    *("windcity_arena", "pandas", "IPython", "pprint", "tqdm", "math", "statistics", "json", "pickle"),
    *("copy", "time", *_PLOTTING_PACKAGES),
}
"""Their functions do not change their arguments."""
_READING_METHODS = {
    *("plot", "bar", "barh", "hist", "scatter", "imshow", "matshow", "heatmap", "show", "set_title", "text"),
    *("write", "format", "save", "savez", "savetxt", "dump", "note", "head", "describe", "tolist", "copy"),
    *("items", "keys", "values", "get", "index", "count", "mean", "std", "sum", "min", "max", "round"),
}
_CHANGING_METHODS = {
    "pop",
    "popitem",
    "popleft",
    "setdefault",
    "fit",
    "partial_fit",
    "step",
    "learn",
    "train",
}
"""These change their object even where their result is used."""


class Effects:
    """Knows a notebook's functions and classes, and which of its variables may share an object."""

    def __init__(self, statements: list[Statement], bots: set[str]) -> None:
        self.reads = cache(_reads)
        self._definitions: dict[str, list[ast.stmt]] = defaultdict(list)
        self._classes_by_method: dict[str, set[str]] = defaultdict(set)
        self._names_read_by: dict[str, set[str]] = defaultdict(set)
        self._packages: dict[str, str] = {}
        self._figures: set[str] = set()
        variables: set[str] = set()
        for statement in statements:
            self._take_in(statement)
            variables |= set() if _binds_constants(statement.node) else _names_bound(statement)
        self._variables = variables - self._definitions.keys() - self._packages.keys()
        self._variables -= self._figures
        self._changed_globals = cache(self._find_changed_globals)
        callers: dict[str, set[str]] = defaultdict(set)
        for name, its_names in self._names_read_by.items():
            for callee in its_names:
                callers[callee].add(name)
        direct = [name for name, its in self._definitions.items() if any(map(self._changes_an_object, its))]
        self._changers = _reachable(direct, callers)
        """The functions and classes that change some object, themselves or through another."""
        # `V = W`, `t = Trainer(W)` and `ws.append(W)` may each make two variables share an object.
        self._sharing: dict[str, set[str]] = defaultdict(set)
        for number, statement in enumerate(statements):
            node = statement.node
            if isinstance(node, DEFINITIONS) or (isinstance(node, ast.Expr) and self._only_reads(node.value)):
                continue
            mentioned = _reachable(self.reads(statement), self._names_read_by, bots) | _names_bound(statement)
            for name in mentioned & self._variables:
                self._sharing[name].add(f"statement {number}")
                self._sharing[f"statement {number}"].add(name)

    def _take_in(self, statement: Statement) -> None:
        for node in _at_top_level(statement.node):
            if isinstance(node, DEFINITIONS):
                self._definitions[node.name].append(node)
                self._names_read_by[node.name] |= self.reads(statement)
                for method in node.body if isinstance(node, ast.ClassDef) else ():
                    if isinstance(method, DEFINITIONS):
                        self._classes_by_method[method.name].add(node.name)
            elif isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    package = getattr(node, "module", None) or alias.name
                    self._packages[_bound_name(alias)] = package.partition(".")[0]
            elif (
                isinstance(node, ast.Assign)
                and self._packages.get(root_name(node.value)) in _PLOTTING_PACKAGES
            ):
                # A figure's methods are as harmless as those of the package that made it.
                self._figures.update(*(names_in(target, ast.Store) for target in node.targets))

    def used_by(self, names: Iterable[str]) -> set[str]:
        """These names, and all that their functions and classes read, directly or not."""
        return _reachable(names, self._names_read_by)

    def objects_of(self, names: set[str]) -> set[str]:
        """The names through which an object that one of `names` holds could be changed."""
        others = names & (self._definitions.keys() | self._packages.keys())
        return others | _reachable(names & self._variables, self._sharing)

    def may_change(self, statement: Statement, names: set[str], objects: set[str]) -> bool:
        """Whether running it may bind one of `names` anew, or change one of `objects`."""
        if statement.may_change_anything or names & _names_bound(statement):
            return True
        if isinstance(statement.node, DEFINITIONS) and not statement.node.decorator_list:
            return False
        nodes = list(_at_top_level(statement.node))
        calls = [node for node in nodes if isinstance(node, ast.Call)]
        classes = (self._classes_by_method.get(_method(call), ()) for call in calls)
        called = self.used_by(self.reads(statement).union(*classes)) & self._definitions.keys()
        for call in calls:
            if names_in(call, ast.Load) & objects & self._variables:
                is_own = root_name(call.func) in self._definitions or _method(call) in self._classes_by_method
                if called & self._changers if is_own else not self._only_reads(call):
                    return True
        return (
            any(root_name(target) in objects for target in map(_changed_object, nodes) if target)
            or any(self._calls_for_effect(node, names) for node in nodes)
            or any(self._changes_globals(name, names, objects) for name in called)
        )

    def _calls_for_effect(self, node: ast.AST, names: set[str]) -> bool:
        """As `random.seed(1)` or `helpers.train()` does, where that module or function is in use."""
        if not isinstance(node, ast.Expr) or not isinstance(node.value, ast.Call):
            return False
        root = root_name(node.value)
        packages = {self._packages[name] for name in names & self._packages.keys()}
        return self._packages.get(root) in packages and not self._only_reads(node.value)

    def _only_reads(self, call: ast.expr) -> bool:
        if not isinstance(call, ast.Call):
            return True
        root, method = root_name(call.func), _method(call)
        if (
            method in _READING_METHODS
            or root in self._figures
            or self._packages.get(root) in _READING_PACKAGES
        ):
            return True
        if self._packages.get(root) == "numpy":
            has_out = any(keyword.arg == "out" for keyword in call.keywords)
            return method not in ("shuffle", "seed", "copyto", "put", "at") and not has_out
        is_builtin = hasattr(builtins, root) and root not in ("setattr", "next", "map", "exec", "globals")
        return (is_builtin or root == "display") and root not in self._variables

    def _changes_globals(self, name: str, names: set[str], objects: set[str]) -> bool:
        """Whether the function or class of this name does, whatever it is given."""
        shared = (self._names_read_by[name] | {name}) & objects
        if name not in names and shared & self._variables and name in self._changers:
            return True  # it may hand the object on to another function
        rebound, changes_shared = self._changed_globals(name, frozenset(shared))
        return changes_shared or not rebound.isdisjoint(names)

    def _find_changed_globals(self, name: str, shared: frozenset[str]) -> tuple[set[str], bool]:
        """The names that its definitions declare `global`, and whether they change a `shared` object."""
        rebound, changes_shared = set[str](), False
        for definition in self._definitions[name]:
            aliases = shared | _aliases(definition, self._variables & shared, name in shared)
            for node in ast.walk(definition):
                rebound.update(node.names if isinstance(node, ast.Global) else ())
                changes_shared |= bool(self._touched_by(node) & aliases)
        return rebound, changes_shared

    def _changes_an_object(self, definition: ast.stmt) -> bool:
        """Whether it changes any object that it has not just made."""
        parts = [part for part in getattr(definition, "body", ()) if getattr(part, "name", "") != "__init__"]
        touched = (self._touched_by(node) for part in parts for node in ast.walk(part))
        fresh = _fresh_locals(definition)
        return any(words - fresh for words in touched)

    def _touched_by(self, node: ast.AST) -> set[str]:
        """Within a function: the names and attributes whose objects this node may change."""
        if target := _changed_object(node):
            return _path(target)
        call = node.value if isinstance(node, ast.Expr) else node
        if not isinstance(call, ast.Call):
            return set()
        owner = _path(call.func.value) if isinstance(call.func, ast.Attribute) else set()
        if call is node or self._only_reads(call):
            return owner if _method(call) in _CHANGING_METHODS else set()
        # A call whose result is dropped is made for its effect, on its object or on its arguments.
        arguments = [] if _method(call) in ("append", "add", "apply") else call.args
        return owner.union(*map(_path, arguments)) - self._packages.keys()


def _reads(statement: Statement) -> set[str]:
    nodes = list(_at_top_level(statement.node))
    updated = {root_name(node.target) for node in nodes if isinstance(node, ast.AugAssign)}
    counters = names_in(statement.node.target, ast.Store) if isinstance(statement.node, ast.For) else set()
    return (names_read(statement.node, statement.text) | updated) - counters


def _names_bound(statement: Statement) -> set[str]:
    """The global names that it binds or deletes."""
    names = set()
    for node in () if statement.is_timed else _at_top_level(statement.node):
        if isinstance(node, DEFINITIONS):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(_bound_name(node))
        elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
    return names


def _bound_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _at_top_level(statement: ast.stmt) -> Iterator[ast.AST]:
    """Its nodes, without the insides of definitions or the loop variables of comprehensions."""
    pending: list[ast.AST] = [statement]
    while pending:
        yield (node := pending.pop())
        if isinstance(node, ast.comprehension):
            pending += [node.iter, *node.ifs]
        elif not isinstance(node, DEFINITIONS):
            pending += ast.iter_child_nodes(node)


def _method(call: ast.Call) -> str:
    return getattr(call.func, "attr", "")


def _changed_object(node: ast.AST) -> ast.expr | None:
    """`a.b`, if the node is the target of `a.b[0] = …` or of `del a.b.c`, or is `a.b += …`."""
    if isinstance(node, ast.AugAssign):
        return node.target
    if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
        return node.value
    return None


def _path(node: ast.expr) -> set[str]:
    """`a` and `b`, for `a.b[0]`."""
    words = set()
    while isinstance(node, ast.Attribute | ast.Subscript):
        words |= {node.attr} if isinstance(node, ast.Attribute) else set()
        node = node.value
    return words | ({node.id} if isinstance(node, ast.Name) else set())


def _aliases(definition: ast.stmt, shared: set[str], is_in_use: bool) -> set[str]:
    """The other names and attributes under which a definition holds objects that outlive its calls."""
    aliases: set[str] = set()
    if isinstance(definition, ast.ClassDef) and is_in_use:
        fields = [part for part in definition.body if isinstance(part, ast.Assign | ast.AnnAssign)]
        aliases = {"cls"}.union(*(names_in(each, ast.Store) for each in fields if not _binds_constants(each)))
    for node in ast.walk(definition):
        if isinstance(node, ast.arguments):
            pairs = zip(reversed(node.args), reversed(node.defaults), strict=False)
            aliases |= {argument.arg for argument, default in pairs if _path(default) & shared}
    for node in ast.walk(definition):
        if isinstance(node, ast.For) and names_in(node.iter, ast.Load) & (shared | aliases):
            aliases |= names_in(node.target, ast.Store)
        elif isinstance(node, ast.Assign) and _path(node.value) & (shared | aliases):
            aliases |= {word for target in node.targets for word in _path(target)} - {"self"}
    return aliases


def _binds_constants(node: ast.stmt) -> bool:
    """Whether it assigns only numbers or text, as `DEPTH = 3` does. Those cannot be changed in place."""
    if not isinstance(node, ast.Assign | ast.AnnAssign):
        return False
    parts = ast.walk(node.value) if node.value else ()
    return not any(isinstance(part, ast.Name | ast.List | ast.Dict | ast.Set) for part in parts)


def _fresh_locals(definition: ast.stmt) -> set[str]:
    """The names that it binds only to a literal or to a new game, as in `wins = []`."""
    fresh: set[str] = set()
    other = {node.arg for node in ast.walk(definition) if isinstance(node, ast.arg)}
    for node in ast.walk(definition):
        if isinstance(node, ast.Assign):
            is_new = not names_in(node.value, ast.Load) or root_name(node.value) in ("Game", "Counter")
            (fresh if is_new else other).update(*(names_in(target, ast.Store) for target in node.targets))
    return fresh - other


def _reachable(start: Iterable[str], edges: Mapping[str, set[str]], avoiding: Iterable[str] = ()) -> set[str]:
    found, pending = set(avoiding), list(start)
    while pending:
        if (name := pending.pop()) not in found:
            found.add(name)
            pending += edges.get(name, ())
    return found.difference(avoiding)
