"""Compiles a bot's file, or takes what another process compiled from the very same bytes."""

import marshal
import warnings
from importlib.util import source_hash
from types import CodeType

from windcity_arena.base import EDITION


def compile_source(data: bytes, path: str, edition: int = EDITION) -> CodeType:
    if path.lower().endswith(".ipynb"):
        from windcity_arena.sdk.notebooks.reader import compile_notebook

        return compile_notebook(data, path, edition)
    text: str | bytes = data.decode("utf-16") if data[:2] in (b"\xff\xfe", b"\xfe\xff") else data
    return compile(text, path, "exec", dont_inherit=True)


def precompile(path: str) -> bytes:
    """The hash of the source, and then its code. It runs none of that code.

    It raises if the compiler warns: a seat then compiles the file itself, and its author sees the warning.
    """
    with open(path, "rb") as file:
        data = file.read()
    with warnings.catch_warnings(action="error"):
        return source_hash(data) + marshal.dumps(compile_source(data, path))


def code_of(path: str, precompiled: bytes, edition: int) -> CodeType:
    """Never from a .pyc, which could be stale, or be other code than the entry's hash covers."""
    with open(path, "rb", buffering=0) as file:
        data = file.readall()
    if precompiled and precompiled.startswith(digest := source_hash(data)):
        code: CodeType = marshal.loads(precompiled[len(digest) :])
        return code
    return compile_source(data, path, edition)
