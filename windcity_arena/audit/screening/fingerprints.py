"""A hash of an entry that stays the same when names, comments, layout and file names change.

Each name that the author chose is replaced by its number in order of first use. Names that the language, its
libraries or the arena fixed are kept, so `min` for `max` is a real difference.
"""

import ast
import hashlib
import re
import warnings
from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from windcity_arena.base import InputError, decode, entry_files, hash_entry
from windcity_arena.entries import NOTEBOOK
from windcity_arena.game import KINDS
from windcity_arena.sdk import MAX_NOTEBOOK, read_notebook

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
_PYTHON = (".py", NOTEBOOK)
_BRACE_LANGUAGES = tuple(".c .h .cc .cpp .cxx .hpp .rs .go .java .js .mjs .cjs .ts .cs .kt".split())  # noqa: SIM905
_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?(?:\*/|\Z)|("(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|\d[\w.]*|[^\w\s$])|([\w$]+)""",
    re.DOTALL,
)
# Words that are kept, because swapping one for another changes the program. All others are numbered.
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
    """Of a whole entry. None if it holds nothing but prose and build files."""
    files = {name or source.name: path for name, path in entry_files(source).items()}
    trees = {
        name: tree
        for name, path in files.items()
        if name.lower().endswith(_PYTHON) and (tree := _python_tree(name, path.read_bytes()))
    }
    members = {word for tree in trees.values() for word in _members(tree)}
    if len(trees) > 1:  # the files import each other by their names
        members |= {part for name in trees for part in PurePosixPath(name).with_suffix("").parts}
    hashes = []
    for name, path in files.items():
        file = PurePosixPath(name.lower()).name
        if name in trees:
            tokens = list(_python_tokens(trees[name], members))
        elif _PROSE.fullmatch(file) or file in _BUILD_FILES:
            continue
        elif path.stat().st_size > _MOST_SOURCE_BYTES:
            tokens = [hash_entry(path)]
        else:
            tokens = _other_tokens(name, path.read_bytes())
        if any(tokens):
            hashes.append(_hash(tokens))
    return _hash(sorted(hashes)) if hashes else None


def is_source(name: str) -> bool:
    return name.lower().endswith(_PYTHON + _BRACE_LANGUAGES)


def source_fingerprint(name: str, data: bytes) -> str:
    """Of one file on its own. Those of released starters are stored, so this must not change for them."""
    tree = _python_tree(name, data) if name.lower().endswith(_PYTHON) else None
    return _hash(list(_python_tokens(tree, set(_members(tree)))) if tree else _other_tokens(name, data))[:16]


def _hash(words: list[str]) -> str:
    return hashlib.sha256("\0".join(words).encode(errors="replace")).hexdigest()


def _other_tokens(name: str, data: bytes) -> list[str]:
    if name.lower().endswith(_BRACE_LANGUAGES) and len(data) <= _MOST_SOURCE_BYTES:
        return list(_brace_tokens(decode(data, name)))
    plain = data.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n").strip()
    return [hashlib.sha256(plain).hexdigest()] if plain else []


def _python_tree(name: str, data: bytes) -> ast.Module | None:
    """None if it does not parse. Of a notebook, only the code that plays. A hook's bot names are blanked."""
    is_notebook = name.lower().endswith(NOTEBOOK)
    if len(data) > (MAX_NOTEBOOK if is_notebook else _MOST_SOURCE_BYTES):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(read_notebook(data, name).source if is_notebook else data)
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
    """The syntax tree in preorder, without docstrings and annotations. It may be too deep for recursion.

    Each function numbers its own variables, so a copy may rename `x` differently in two functions.
    """
    members = members - set(KINDS)  # the arena calls these methods by name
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
                    continue  # a keyword names a parameter, which a copy may have renamed
                if field in _NAME_FIELDS and isinstance(value, str):
                    is_member = field == "attr" or (isinstance(node, _DEFINITIONS) and scope is shared)
                    yield (shared if is_member else inner).token(value)
                elif field not in ("annotation", "returns", "kind") and value not in (None, []):
                    # Empty fields are left out, since each version of Python adds a few.
                    pending += [(value, inner), (field, inner)]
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
