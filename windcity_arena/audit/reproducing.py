"""Runs a folder's stored entrants again, and compares each decision with the log's."""

import os
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from windcity_arena.audit.stored_bots import StoredBots, safe_limits
from windcity_arena.base import CheckFailed, Entrant, Fault, InputError, Limits, Slot, Warn, quote, shorten
from windcity_arena.execution import current_versions, differences, local_executor
from windcity_arena.game import IllegalMove, Step, events_since, lines_so_far, parse_log, recheck, steps
from windcity_arena.referee import GameRunner, Isolation, Job, ProcessSeat, illegal, new_game
from windcity_arena.results import MANIFEST, SUFFIX, is_log, open_store, read_log, read_manifest, read_pack

_MACHINE_DEPENDENT = ("timeout", "memory")
"""Faults that may not come back on another machine. Any other fault must."""


@dataclass
class Rerun:
    """How one game went the second time."""

    log: str
    difference: str | None = None
    confirmed: int = 0
    unconfirmed: list[str] = field(default_factory=list)
    overruns: list[str] = field(default_factory=list)
    """Limits that a bot passed here, though the log has no fault."""


def find_games(path: Path) -> tuple[Path, list[Slot]]:
    """The results folder that `path` is or lies in, and the games that it means."""
    if not os.path.exists(path) and not is_log(path):
        raise InputError(f"{path}: there is no such file or folder. Give a results folder, or a log in one.")
    whole = Path(os.path.abspath(path))
    folder = next((above for above in (whole, *whole.parents) if (above / MANIFEST).is_file()), None)
    if folder is None:
        raise InputError(
            f"{path}: this is in no results folder, so its bots are not stored. "
            "For a game from `windcity play`, play it again with the log's seed."
        )
    if path.is_dir():
        store = open_store(folder, read_manifest(folder).config)
        slots = [slot for slot in store.slots() if whole == folder or store.path(slot).is_relative_to(whole)]
    elif path.name.endswith(SUFFIX):
        slots = [slot for slot, _ in read_pack(path)]
    else:
        log, slot = read_log(path), Slot.parse(path.name.partition(".")[0])
        stored = open_store(folder, read_manifest(folder).config).read(slot) if slot else None
        if slot is None or stored is None or (stored.header, stored.lines) != (log.header, log.lines):
            raise CheckFailed(f"{path}, line 1: this is the log of another game, {quote(log.header.id)}.")
        slots = [slot]
    if not slots:
        raise InputError(f"{path}: it holds no game's log. Give a results folder in which games were played.")
    return (path if folder == whole else folder), slots


def reproduce(
    folder: Path, slots: Sequence[Slot], isolation: Isolation, workers: int | None, warn: Warn
) -> Generator[Rerun, None, None]:
    """A `Rerun` for each log, in order."""
    manifest = read_manifest(folder)
    if manifest.isolation == "none":
        warn("The run had no isolation, so a bot that depends on hashing or on earlier games may differ.")
    for difference in differences(manifest.environment, current_versions(manifest.environment)):
        warn(f"This machine differs from the run's, so a bot may play otherwise: {difference}.")
    limits = safe_limits(manifest, warn)
    with (
        StoredBots(folder, manifest, warn).ready() as bots,
        closing(local_executor(isolation, workers)) as executor,
    ):

        def items() -> Iterator[tuple[int, tuple[bytes, str, tuple[Entrant, ...], Limits]]]:
            store = open_store(folder, manifest.config)
            for index, slot in enumerate(slots):
                log = parse_log(data := store.data(slot), str(store.path(slot)))
                if log.header.id != slot.id:
                    raise CheckFailed(
                        f"{log.source}, line 1: this is the log of another game, {quote(log.header.id)}."
                    )
                yield (
                    index,
                    (
                        data,
                        log.source,
                        tuple(bots.entrant(bot, log.source) for bot in log.header.bots),
                        limits,
                    ),
                )

        finished: dict[int, Rerun] = {}
        next_index = 0
        for index, rerun in executor.map(rerun_game, items()):
            finished[index] = rerun
            while next_index in finished:
                yield finished.pop(next_index)
                next_index += 1


def rerun_game(runner: GameRunner, item: tuple[bytes, str, tuple[Entrant, ...], Limits]) -> Rerun:
    data, source, entrants, limits = item
    log = parse_log(data, source)
    recheck(log)
    recorded: list[deque[str | None]] = [deque() for _ in entrants]
    for step in steps(log):
        recorded[step.decision.seat].append(step.fault)

    def is_patient(seat: int) -> bool:
        """Limits are relaxed, except for a decision in which the log says that the bot passed one."""
        return not recorded[seat] or recorded[seat][0] not in _MACHINE_DEPENDENT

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
        again = event_of(step, answer)
        reason, now = None, f"it answers {shorten(str(answer))}"
    except Fault as fault:
        again, reason, now = (
            None,
            fault.reason,
            f"it has the fault `{fault.reason}`: {shorten(str(fault), 1000)}",
        )
    if step.fault is None:
        if again != event_of(step, step.answer):
            rerun.difference = f"{where}: the log has {step.answer}, but now {now}"
    elif reason == step.fault:
        rerun.confirmed += 1
    else:
        rerun.unconfirmed.append(f"{where}: the log has the fault `{step.fault}`, but now {now}")
        if step.fault not in _MACHINE_DEPENDENT:
            rerun.difference = rerun.unconfirmed[-1]


def event_of(step: Step, answer: Any) -> list[Any]:
    """The event that an answer makes. It is the same for all the ways of writing that answer."""
    game = step.game.copy()
    known = lines_so_far(game) - sum(map(bool, game.faults))
    try:
        game.apply(answer)
    except IllegalMove as error:
        raise illegal(step.decision, answer, error) from None
    return events_since(game, known)[0].packed()
