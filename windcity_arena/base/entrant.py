"""A named bot as it takes part in games."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

Kind = Literal["builtin", "installed", "file", "folder", "command"]


@dataclass(frozen=True)
class Entrant:
    name: str
    kind: Kind
    source: str
    """The module of a built-in or installed plugin; else the path of the file or folder."""
    bot: str = ""
    """Its name within the plugin."""
    options: dict[str, Any] = field(default_factory=dict)
    command: tuple[str, ...] = ()
    sha256: str | None = None
    version: str | None = None
    preload: tuple[str, ...] = ()
    """Libraries that it imports and that a launcher may load for it ahead of time."""
    build: tuple[tuple[str, ...], ...] = ()
    """The commands that make its program from its source, if it needs any."""
    toolchain: str | None = None
    """The compiler and version that build it here."""

    @property
    def has_files(self) -> bool:
        return self.kind not in ("builtin", "installed")

    @property
    def stored_name(self) -> str:
        """Where its files lie within an entry store, such as a results folder's."""
        assert self.sha256 is not None
        return f"{self.sha256[:16]}/{Path(self.source).name}"
