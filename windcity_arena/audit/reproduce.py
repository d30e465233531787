"""Runs a folder's stored entrants again, and compares each decision with the log's."""

import os
import shutil
import sys
import tempfile
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from windcity_arena.audit.verify import check_copy, files_under
from windcity_arena.entries.catalogue import installed_plugins
from windcity_arena.entries.files import copy_entry
from windcity_arena.execution.executors import local_executor
from windcity_arena.game.feed import events_since, lines_so_far
from windcity_arena.game.values import IllegalMove
from windcity_arena.inputs.errors import CheckFailed, InputError, Warn
from windcity_arena.inputs.text import quote, shorten
from windcity_arena.records.entrant import Entrant
from windcity_arena.records.limits import MB, Limits
from windcity_arena.referee.game_runner import GameRunner
from windcity_arena.referee.isolation import Isolation
from windcity_arena.referee.job import Job
from windcity_arena.referee.play import illegal, new_game
from windcity_arena.referee.processes.programs import find_program
from windcity_arena.referee.processes.seats import ProcessSeat
from windcity_arena.referee.seat import Fault
from windcity_arena.results.layout import ENTRANTS, GAMES, MANIFEST, inside
from windcity_arena.results.logs import Log, read_log
from windcity_arena.results.manifest import Manifest, read_manifest
from windcity_arena.results.recheck import Step, recheck, steps

_BY_THE_MACHINE = ("timeout", "memory")


@dataclass
class Rerun:
    """How one game went the second time."""

    log: str
    difference: str | None = None
    confirmed: int = 0
    unconfirmed: list[str] = field(default_factory=list)
    overruns: list[str] = field(default_factory=list)
    """Limits that a bot passed here, though the log has no fault."""


def find_logs(path: Path) -> tuple[Path, list[str]]:
    """The results folder that `path` is or lies in, and the logs that it means, relative to that."""
    if not os.path.exists(path):
        raise InputError(f"{path}: there is no such file or folder. Give a results folder, or a log in one.")
    whole = Path(os.path.abspath(path))
    folder = next((above for above in (whole, *whole.parents) if (above / MANIFEST).is_file()), None)
    if folder is None:
        raise InputError(
            f"{path}: this is in no results folder, so its bots are not stored. "
            "For a game from `windcity play`, play it again with the log's seed."
        )
    name = whole.relative_to(folder).as_posix()
    if path.is_dir():
        name = GAMES if name == "." else name
        names = list(files_under(folder, name)) if (folder / name).is_dir() else []
    else:
        names = [name]
    if not names:
        raise InputError(f"{path}: it holds no game's log. Give a results folder in which games were played.")
    return (path if folder == whole else folder), names


def reproduce(
    folder: Path, logs: list[str], isolation: Isolation, workers: int | None, warn: Warn
) -> Generator[Rerun, None, None]:
    """A `Rerun` for each log, in order."""
    import psutil

    manifest = read_manifest(folder)
    if manifest.isolation == "none":
        warn("The run had no isolation, so a bot that depends on hashing or on earlier games may differ.")
    # The limit is a stranger's number, and bots get twice as much here before they are ended.
    memory = min(manifest.config.limits.memory, psutil.virtual_memory().total // 4)
    if memory < manifest.config.limits.memory:
        warn(
            f"This machine allows bots {memory // MB:,} MB, which is less than the run did. So a memory "
            "fault here neither confirms nor contradicts a log."
        )
    limits = replace(manifest.config.limits, memory=memory)
    with (
        _Cast(folder, manifest, warn).ready() as cast,
        closing(local_executor(isolation, workers)) as executor,
    ):

        def items() -> Iterator[tuple[int, tuple[Path, tuple[Entrant, ...], Limits]]]:
            for index, name in enumerate(logs):
                log = read_log(path := inside(folder, name))
                if log.header.id != path.name.partition(".")[0]:
                    raise CheckFailed(
                        f"{path}, line 1: this is the log of another game, {quote(log.header.id)}."
                    )
                yield index, (path, tuple(cast.entrant(bot, log) for bot in log.header.bots), limits)

        finished: dict[int, Rerun] = {}
        next_index = 0
        for index, rerun in executor.map(rerun_game, items()):
            finished[index] = rerun
            while next_index in finished:
                yield finished.pop(next_index)
                next_index += 1


class _Cast:
    """The manifest's entrants, made safe to run: checked, and copied out of a folder that may be anyone's."""

    def __init__(self, folder: Path, manifest: Manifest, warn: Warn) -> None:
        self._folder = folder
        self._stored = {entrant.name: entrant for entrant in manifest.entrants}
        self._warn = warn
        self._entrants: dict[str, Entrant] = {}

    @contextmanager
    def ready(self) -> Iterator["_Cast"]:
        with tempfile.TemporaryDirectory(prefix="windcity-") as home:
            self._home = Path(home).resolve()
            yield self

    def entrant(self, name: str, log: Log) -> Entrant:
        if name not in self._stored:
            raise CheckFailed(f"{log.source}, line 1: {quote(name)} is no entrant in the manifest.")
        if name not in self._entrants:
            stored = self._stored[name]
            self._entrants[name] = self._copied(stored) if stored.has_files else self._installed(stored)
        return self._entrants[name]

    def _installed(self, stored: Entrant) -> Entrant:
        here = next((plugin for plugin in installed_plugins() if plugin.source == stored.source), None)
        if here is None:
            raise InputError(
                f"{stored.name} is {quote(stored.source)} {stored.version}. Install that package."
            )
        if here.version != stored.version:
            self._warn(
                f"{stored.name} played as version {stored.version}, but version {here.version} is installed."
            )
        return stored

    def _copied(self, stored: Entrant) -> Entrant:
        if not os.path.lexists(self._folder / ENTRANTS):
            raise InputError(
                f"{self._folder}: it came without {ENTRANTS}/. Ask for them, or use `windcity verify`."
            )
        source = check_copy(self._folder, stored.name, stored.source, stored.sha256)
        copy = self._home / str(len(self._entrants)) / source.name
        copy_entry(source, copy, executable=bool(stored.command))
        command = stored.command and (_trusted_program(stored, str(copy)), *stored.command[1:])
        return replace(stored, source=str(copy), command=command)


def _trusted_program(entrant: Entrant, folder: str) -> str:
    """The bot's own file or one on PATH. A bot may read its program, so a manifest cannot pick any file."""
    name = entrant.command[0]
    program = find_program(entrant.command, folder)
    if program and (Path(program).is_relative_to(folder) or program == sys.executable):
        return program
    if program and os.path.dirname(program) in os.get_exec_path() and os.access(program, os.X_OK):
        return program
    if found := shutil.which(os.path.basename(name)):
        return found
    raise InputError(f"{entrant.name} needs the program {quote(name)}. Put that on PATH.")


def rerun_game(runner: GameRunner, item: tuple[Path, tuple[Entrant, ...], Limits]) -> Rerun:
    path, entrants, limits = item
    log = read_log(path)
    recheck(log)
    recorded: list[deque[str | None]] = [deque() for _ in entrants]
    for step in steps(log):
        recorded[step.decision.seat].append(step.fault)

    def is_patient(seat: int) -> bool:
        """A bot gets all the time that it needs, but for a decision in which the log says that it ran out."""
        return not recorded[seat] or recorded[seat][0] not in _BY_THE_MACHINE

    job, rerun = Job(entrants, log.header.seed, log.ruleset, limits), Rerun(log.source)
    with runner.seats(job, new_game(job), patient=list(filter(is_patient, range(len(entrants))))) as seats:
        for step in steps(log):
            number = step.decision.seat
            seat = seats[number]
            assert isinstance(seat, ProcessSeat)
            who = f"{log.source}, line {step.line}: {entrants[number].name} (seat {number})"
            _compare(step, seat, f"{who}, `{step.decision.kind}` in turn {step.game.turn}", rerun)
            if rerun.difference:
                break
            recorded[number].popleft()
            seat.watch.patient = is_patient(number)
            if step.fault:
                seat.close()
            elif not recorded[number] and seat.watch.overrun:
                rerun.overruns.append(f"{log.source}: {entrants[number].name}: {seat.watch.overrun.detail}")
    return rerun


def _compare(step: Step, seat: ProcessSeat, where: str, rerun: Rerun) -> None:
    try:
        answer = seat.ask(step.game, step.decision)
        if step.fault is None and answer == step.answer:
            return
        again = _first_event(step, answer)
        reason, now = None, f"it answers {shorten(str(answer))}"
    except Fault as fault:
        again, reason, now = (
            None,
            fault.reason,
            f"it has the fault `{fault.reason}`: {shorten(fault.detail, 1000)}",
        )
    if step.fault is None:
        if again != _first_event(step, step.answer):
            rerun.difference = f"{where}: the log has {step.answer}, but now {now}"
    elif reason == step.fault:
        rerun.confirmed += 1
    else:
        rerun.unconfirmed.append(f"{where}: the log has the fault `{step.fault}`, but now {now}")
        if (
            step.fault not in _BY_THE_MACHINE
        ):  # these two do not depend on the machine, so they must come back
            rerun.difference = rerun.unconfirmed[-1]


def _first_event(step: Step, answer: Any) -> list[Any]:
    game = step.game.copy()
    known = lines_so_far(game) - sum(map(bool, game.faults))
    try:
        game.apply(answer)
    except IllegalMove as error:
        raise illegal(step.decision, answer, error) from None
    return events_since(game, known)[0].packed()
