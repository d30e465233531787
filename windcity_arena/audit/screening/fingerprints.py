"""A hash of an entry that stays the same when names, comments, layout and file names change.

Each name that the author chose is replaced by its number in order of first use. Names that the language, its
libraries or the arena fixed are kept, so `min` for `max` is a real difference.
"""

import ast
import hashlib
import re
import warnings
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from windcity_arena.base import InputError, decode, entry_files, hash_entry, read_bytes
from windcity_arena.entries import NOTEBOOK
from windcity_arena.game import KINDS
from windcity_arena.sdk import MAX_NOTEBOOK, notebook_source

_MOST_SOURCE_BYTES = 2**20  # a larger file is taken as data
_PROSE = re.compile(r"(readme|licen[cs]e|authors|report|notes)(\.txt)?|.*\.(md|rst|pdf|docx?|odt)", re.I)
_BUILD_FILES = (
    "bot.yaml",
    "cargo.toml",
    "cargo.lock",
    "go.mod",
    "go.sum",
    "package.json",
    "requirements.txt",
)
_BRACE_LANGUAGES = ".c .h .cc .cpp .cxx .hpp .rs .go .java .js .mjs .cjs .ts .cs .kt"
_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|("(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|\d[\w.]*|[^\w\s$])|([\w$]+)""",
    re.DOTALL,
)
# Keywords and library names that could stand in each other's place. Any other word counts as the author's.
_FIXED_WORDS = frozenset(
    """
    if else while for loop do break continue return true false null nil undefined None Some and or not
    int long short float double bool boolean char unsigned i32 i64 u32 u64 usize f32 f64 float64 int64
    min max abs Min Max Abs fmin fmax floor ceil round sqrt exp log pow sin cos min_element max_element
    min_by max_by min_by_key max_by_key first last front back begin end rbegin rend any all some every
    push pop shift unshift reverse rev sort filter map sum row column Row Column premium insured duplex
    """.split()  # noqa: SIM905
)
_NAME_FIELDS = ("id", "arg", "name", "attr", "asname", "module")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def fingerprint(source: Path) -> str | None:
    """None for an entry that holds nothing but prose and build files."""
    files = {name or source.name: path for name, path in entry_files(source).items()}
    trees = {name: tree for name, path in files.items() if (tree := _python_tree(name, path))}
    members = {word for tree in trees.values() for word in _members(tree)}
    members |= {
        part for name in trees for part in PurePosixPath(name).with_suffix("").parts if len(trees) > 1
    }
    members -= set(KINDS)
    hashes = []
    for name, path in files.items():
        file = PurePosixPath(name.lower())
        if name in trees:
            tokens = list(_python_tokens(trees[name], members))
        elif _PROSE.fullmatch(file.name) or file.name in _BUILD_FILES:
            continue
        elif path.stat().st_size > _MOST_SOURCE_BYTES:
            tokens = [hash_entry(path)]
        elif file.suffix in _BRACE_LANGUAGES.split():
            tokens = list(_brace_tokens(decode(path.read_bytes(), name)))
        else:
            tokens = [path.read_bytes().removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n").strip().hex()]
        if any(tokens):
            hashes.append(_hash(tokens))
    return _hash(sorted(hashes)) if hashes else None


def _hash(words: list[str]) -> str:
    return hashlib.sha256("\0".join(words).encode(errors="replace")).hexdigest()


def _python_tree(name: str, path: Path) -> ast.Module | None:
    """Of a notebook, that of the code that plays. The names that a hook gives its bots are blanked."""
    if not name.lower().endswith((".py", NOTEBOOK)):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            if name.lower().endswith(NOTEBOOK):
                tree = ast.parse(notebook_source(read_bytes(path, MAX_NOTEBOOK), name))
            else:
                tree = ast.parse(read_bytes(path, _MOST_SOURCE_BYTES))
    except (InputError, SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    for hook in tree.body:
        if isinstance(hook, ast.FunctionDef) and hook.name == "windcity_bots":
            for bots in [node for node in ast.walk(hook) if isinstance(node, ast.Dict)]:
                bots.keys = [None] * len(bots.keys)
    return tree


def _members(tree: ast.Module) -> Iterator[str]:
    """The names that the author gave to what can follow a dot: attributes, methods and top-level names."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield node.attr
        for statement in node.body if isinstance(node, ast.Module | ast.ClassDef) else ():
            if isinstance(statement, ast.Assign):
                yield from (name for target in statement.targets for name in _variables(target))
            elif isinstance(statement, ast.AnnAssign):
                yield from _variables(statement.target)
            elif isinstance(statement, _DEFINITIONS):
                yield statement.name
            elif isinstance(statement, ast.Import | ast.ImportFrom):
                yield from (alias.asname for alias in statement.names if alias.asname)


def _variables(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.arg):
            yield node.arg
        elif isinstance(node, ast.alias) and node.asname:
            yield node.asname
        elif isinstance(node, (*_DEFINITIONS, ast.ExceptHandler)) and node.name:
            yield node.name


def _python_tokens(tree: ast.Module, members: set[str]) -> Iterator[str]:
    """The syntax tree in preorder, without docstrings and annotations. A loop, since it may be very deep.

    A function's own variables are numbered apart, so one name may be changed differently in two functions.
    """
    shared = _Numbering(members, None)
    pending: list[tuple[object, _Numbering]] = [(node, shared) for node in reversed(tree.body)]
    while pending:
        node, scope = pending.pop()
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            continue
        if isinstance(node, list):
            pending += [(each, scope) for each in ["end", *reversed(node)]]
        elif isinstance(node, ast.AST):
            yield type(node).__name__
            inner = scope
            if scope is shared and isinstance(node, ast.stmt) and not isinstance(node, ast.ClassDef):
                own = {name for child in ast.iter_child_nodes(node) for name in _variables(child)}
                inner = _Numbering(own if isinstance(node, _DEFINITIONS) else own - members, shared)
            for field, value in reversed(list(ast.iter_fields(node))):
                if isinstance(node, ast.keyword) and field == "arg":
                    continue  # it belongs to the function that is called, which may be the author's
                if field in _NAME_FIELDS and isinstance(value, str):
                    is_member = field == "attr" or (isinstance(node, _DEFINITIONS) and scope is shared)
                    yield (shared if is_member else inner).token(value)
                elif field not in ("annotation", "returns", "kind"):
                    pending.append((value, inner))
        else:
            yield hex(node) if type(node) is int else repr(node)


class _Numbering:
    def __init__(self, names: set[str], outer: "_Numbering | None") -> None:
        self._names, self._outer = names, outer
        self._numbers: dict[str, int] = {}

    def token(self, name: str) -> str:
        if name in self._names:
            return (
                f"{'local' if self._outer else 'shared'} {self._numbers.setdefault(name, len(self._numbers))}"
            )
        return self._outer.token(name) if self._outer else name


def _brace_tokens(text: str) -> Iterator[str]:
    numbers: dict[str, int] = {}
    for other, word in _TOKEN.findall(text):
        if word and word not in _FIXED_WORDS:
            yield f"name {numbers.setdefault(word, len(numbers))}"
        elif word or other:
            yield word or other
