"""Starts children in the way that this system allows, for a game or for a task outside any game."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from windcity_arena.base import ArenaError, Entrant, Fault, Limits
from windcity_arena.game import Game
from windcity_arena.referee.isolation import forks
from windcity_arena.referee.processes.child import Child, ChildSpec
from windcity_arena.referee.processes.programs import python_spec
from windcity_arena.referee.processes.runtimes import within_limits
from windcity_arena.referee.processes.watch import Watch
from windcity_arena.sandbox import Capture
from windcity_arena.sdk import Greeting, encode_message

if TYPE_CHECKING:
    from windcity_arena.referee.processes.forked import Launchers

_KEPT_BYTECODE = 512  # files, of at most 128 KB each


class Processes:
    def __init__(self, confined: bool, echo: Callable[[int, str], None] | None) -> None:
        self._confined = confined
        self._echo = echo
        self._hidden = ""
        self._launchers: Launchers | None = None
        self._bytecode: dict[tuple[str, str | None], bytes] = {}

    def hide(self, folder: str) -> None:
        """Hides it from the children that are started from now on, as `Job.hidden` says."""
        if self._confined and folder != self._hidden:
            self.close()
            self._hidden = folder

    def describe(self, plugin: Entrant, limits: Limits) -> Any:
        with self._helper("describe", plugin, limits) as watch:
            listing = watch.reply().answer
            if isinstance(listing, dict) and listing.get("may_load_more"):
                watch.child.send(encode_message(()))
                with contextlib.suppress(Fault):  # a bot that cannot be made is still listed
                    if isinstance(libraries := watch.reply().answer, list):
                        listing["preload"] = libraries
            return listing

    def precompiled(self, entrant: Entrant, limits: Limits) -> bytes:
        """The bytecode of a Python bot's main file, so that no seat has to compile it; or nothing.

        A confined child compiles it and runs none of it. The referee only passes the bytes on.
        """
        if (
            entrant.command
            or not entrant.has_files
            or entrant.source.lower().endswith(".ipynb")
            or not forks()
        ):
            return b""
        key = entrant.source, entrant.sha256
        if key not in self._bytecode:
            if len(self._bytecode) == _KEPT_BYTECODE:
                del self._bytecode[next(iter(self._bytecode))]
            try:
                with self._helper("compile", entrant, limits) as watch:
                    self._bytecode[key] = bytes.fromhex(watch.reply().answer)
            except Fault:  # it is too large, or has an error that each seat will report
                self._bytecode[key] = b""
        return self._bytecode[key]

    @contextlib.contextmanager
    def _helper(self, task: str, plugin: Entrant, limits: Limits) -> Iterator[Watch]:
        """A child that has been given a task of `sdk.host` outside any game."""
        with self.start({-1: within_limits(python_spec(plugin), plugin, limits)}, None) as [child]:
            watch = Watch(child, limits, [])
            child.send(encode_message((task, *Greeting(plugin.kind, plugin.source, edition=plugin.edition))))
            yield watch

    @contextlib.contextmanager
    def start(self, specs: Mapping[int, ChildSpec], game: Game | None) -> Iterator[list[Child]]:
        """A child for each spec, which are given by seat. They are ended when the block is left."""
        children: list[Child] = []
        try:
            try:
                wanted = list(specs.values())
                printed = [
                    Capture(partial(self._echo, seat) if self._echo and game else None) for seat in specs
                ]
                if forks():
                    from windcity_arena.referee.processes.forked import Launchers

                    self._launchers = self._launchers or Launchers(self._confined, self._hidden)
                    self._launchers.start(wanted, printed, game, children)
                else:
                    from windcity_arena.referee.processes.fresh import FreshChild

                    for spec, capture in zip(wanted, printed, strict=True):
                        children.append(FreshChild(spec, capture))
            except OSError as error:
                raise ArenaError(f"A bot's process could not be started: {error}.") from error
            yield children
        except ArenaError:
            self.close()  # so that the next attempt has new launchers
            raise
        finally:
            for child in children:
                child.close()

    def close(self) -> None:
        if self._launchers:
            self._launchers.close()
            self._launchers = None
