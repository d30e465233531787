"""Keeps a contest's bots confined: they run in the sandbox unless the organiser says otherwise."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from windcity_arena.base import Entrant, InputError, Limits, Warn
from windcity_arena.building import EntryRunner
from windcity_arena.entries import namesakes, read_receipt
from windcity_arena.referee import Isolation, choose_isolation, sandbox_obstacle


class NoSandbox(InputError):
    """This machine has no sandbox, and the organiser has not allowed a bot to run without one."""


def allows_no_sandbox(asked: str | None) -> bool:
    """Whether this isolation, as an organiser typed it, lets a stranger's code run unconfined."""
    return asked in ("process", "none")


def refuse_unconfined_hand_in(bot: str, asked: str | None, chosen: Isolation) -> None:
    """An author's own bot needs no sandbox, but one that came through `submit` or `intake` does."""
    if chosen == "sandbox" or allows_no_sandbox(asked):
        return
    if any(map(read_receipt, [Path(bot), *namesakes(Path("bots"), bot)])):
        raise InputError(
            f"{bot} was handed in, and there is no sandbox here. If you trust it, pass --isolation process."
        )


def hand_in_isolation(asked: str | None, no_sandbox: bool) -> Isolation:
    """For checking hand-ins. Where there is a sandbox, only `no_sandbox` turns it off, and no config does."""
    obstacle = None if no_sandbox else sandbox_obstacle()
    if obstacle and not allows_no_sandbox(asked):
        raise InputError(f"There is no sandbox here: {obstacle}. If you trust this code, pass --no-sandbox.")
    return "process" if no_sandbox or obstacle else "sandbox"


def contest_isolation(
    asked: str | None, config: object, warn: Warn, bots: Iterable[Entrant] | None = None
) -> Isolation:
    """The isolation for a contest whose `config` (its name, for messages) asks for `asked`, or for nothing.

    Where there is no sandbox, `process` and `none` allow any bot, `auto` allows any that was not handed in,
    and asking for nothing allows only the built-in ones. Without `bots`, all count as handed in.
    """
    obstacle = None if allows_no_sandbox(asked) else sandbox_obstacle()
    if obstacle is None:
        return choose_isolation(asked or "sandbox", warn)

    def refusal(why: str) -> NoSandbox:
        return NoSandbox(
            f"There is no sandbox here: {obstacle}. {why} To let the bots run with all your rights, "
            f"write `isolation: process` in {config}."
        )

    if asked == "sandbox":
        raise refusal("Nothing was played.")
    if bots is None:
        raise refusal("Entries that are handed in need one.")
    others = [bot for bot in bots if bot.kind != "builtin"]
    for bot in others:
        if _was_handed_in(bot):
            raise refusal(f"{bot.name} was handed in, so it needs one.")
        if asked is None:
            raise refusal(f"{bot.name} is not a built-in bot, so it needs one.")
    return choose_isolation("auto" if others else "process", warn)


def _was_handed_in(bot: Entrant) -> bool:
    """An entry that was edited after it came, or a part of one, is still a stranger's code."""
    source = Path(bot.source)
    return bot.has_files and any(read_receipt(path) for path in (source, *source.parents[:-1]))


class GuardedRunner(EntryRunner):
    """For finding a config's bots. That imports their files, so `check` may refuse each entry first."""

    def __init__(self, isolation: Isolation, check: Callable[[Entrant], object]) -> None:
        super().__init__("process" if isolation == "none" else isolation)
        self._check = check
        self.refusal: NoSandbox | None = None
        """Kept here too, since a search through many entries passes over one that fails."""

    def describe(self, plugin: Entrant, limits: Limits) -> Any:
        try:
            if plugin.has_files:
                self._check(plugin)
        except NoSandbox as error:
            self.refusal = error
            raise
        return super().describe(plugin, limits)
