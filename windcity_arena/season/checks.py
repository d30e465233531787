"""Whether a version that the season has accepted can still play. Nothing here writes to the season."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from windcity_arena.base import (
    ArenaError,
    CheckFailed,
    Entrant,
    Fault,
    InputError,
    Limits,
    printable,
    shorten,
)
from windcity_arena.building import EntryRunner
from windcity_arena.entries import Offer, check_bot, fault_cause, report_lines
from windcity_arena.execution import Machine, ProcessPool
from windcity_arena.referee import Isolation, Terms, command_spec, with_interpreter
from windcity_arena.season.events import Failure
from windcity_arena.season.final_config import final_config
from windcity_arena.season.methods import FORMATS
from windcity_arena.season.state import State
from windcity_arena.season.values import Version
from windcity_arena.tournament import is_intact, refuse_readable_place, table_sizes


class Check(NamedTuple):
    """The check of one version, as a worker process needs it."""

    folder: Path
    version: Version
    terms: tuple[Terms, ...]
    """The ladder's, and then the final's if that has a lower limit."""
    is_house: bool


class Finding(NamedTuple):
    failure: Failure | None = None
    why: str = ""
    """In one line, for the organiser."""
    report: str = ""
    """For the team, if its bot had a fault."""


def check_terms(folder: Path, state: State, isolation: Isolation) -> Terms:
    """An entry must play at every size of table that the ladder, while it is small, or the final may use."""
    settings = state.settings
    sizes = {*range(2, settings.table_size + 1), *table_sizes(final_config(folder, state))}
    seated = tuple(size for size in settings.rules().table_sizes if size in sizes)
    return Terms(
        settings.rules(),
        settings.game_limits(),
        isolation,
        settings.table_size,
        seated,
        settings.allow_builtin,
    )


def checks_of(folder: Path, state: State, isolation: Isolation, versions: Iterable[Version]) -> list[Check]:
    ladder = check_terms(folder, state, isolation)
    final = replace(ladder, limits=final_config(folder, state).limits)
    terms = (ladder, final) if has_lower_limit(final.limits, ladder.limits) else (ladder,)
    free = tuple(replace(each, allow_builtin=None) for each in terms)
    checks = []
    for version in versions:
        if state.teams[version.team].house:
            checks.append(Check(folder, version, free[:1], True))
        else:
            is_bound = FORMATS[version.format].has_allow_builtin
            checks.append(Check(folder, version, terms if is_bound else free, False))
    return checks


def has_lower_limit(new: Limits, old: Limits) -> bool:
    """Whether any limit is lower in `new` than in `old`. None is no limit."""
    pairs = zip(vars(new).values(), vars(old).values(), strict=True)
    return any(after is not None and (before is None or after < before) for after, before in pairs)


def conditions(terms: Sequence[Terms], environment: str) -> str:
    """The hash by which the journal knows what a check was made under."""
    parts = [
        (each.ruleset.json, each.limits, each.isolation, each.sizes, each.allow_builtin) for each in terms
    ]
    return sha256(repr((parts, environment)).encode()).hexdigest()


def environment_of(folder: Path, version: Version, machine: Machine) -> str:
    """What the version runs on here. It is empty while its copy is lost."""
    with suppress(CheckFailed, InputError):
        if os.path.exists((entrant := stored_entrant(folder, version)).source) or not entrant.has_files:
            return machine.fingerprint(entrant)
    return ""


def stored_entrant(folder: Path, version: Version) -> Entrant:
    stored = version.entrant
    return stored.as_entrant(folder.resolve() / stored.source if stored.has_files else None)


def has_copy(folder: Path, version: Version) -> bool:
    """Whether its files, and the text behind its seal, are as they entered."""
    try:
        entrant = stored_entrant(folder, version)
    except (CheckFailed, InputError):
        return False
    return not entrant.has_files or is_intact(Path(entrant.source), entrant.sha256)


def needs_program(folder: Path, version: Version, program: str) -> bool:
    try:
        entrant = stored_entrant(folder, version)
    except (CheckFailed, InputError):
        return False
    start = [with_interpreter(entrant.command, entrant.source)] if entrant.command else []
    return any(command[0] == program for command in (*start, *entrant.build))


def run_checks(checks: Sequence[Check], workers: int) -> Iterator[Finding]:
    """In new processes: the caller may be a web server, or may remember libraries that have since changed."""
    if checks and checks[0].terms[0].isolation == "sandbox":
        refuse_readable_place(checks[0].folder)
    with ProcessPool(workers) as pool:
        yield from pool.map(run_check, checks)


def run_check(check: Check) -> Finding:
    """Checks one version.

    A house bot never had to pass a check, so it fails only if it cannot finish any game.
    """
    if obstacle := find_obstacle(check):
        return obstacle
    entrant = stored_entrant(check.folder, check.version)
    failures: tuple[Failure, ...] = ("check", "final")
    for terms, failure in zip(check.terms, failures, strict=False):
        try:
            report = check_bot(Offer(entrant), terms, lenient=check.is_house)
        except ArenaError as error:
            return Finding("machine", str(error))
        if report.faults and (fault := report.bar if check.is_house else report.faults[0]):
            return _faulty(failure, entrant, fault_cause(fault), "\n".join(report_lines(report)))
    return Finding()


def find_obstacle(check: Check) -> Finding | None:
    """What keeps the version from even starting: a lost copy, a missing program or a failed build."""
    stored = check.version.entrant
    if not has_copy(check.folder, check.version):
        home = (check.folder / stored.source).parent
        return Finding("copy", f"Put {home} back as it was, with the SHA-256 {stored.sha256}.")
    entrant = stored_entrant(check.folder, check.version)
    try:
        with EntryRunner(check.terms[0].isolation) as runner:
            if entrant.command:
                command_spec(entrant.name, runner.program(entrant))
    except ArenaError as error:
        return Finding("machine", str(error))
    except Fault as fault:
        lines = fault.detail.splitlines()
        telling = next((line for line in lines if "error" in line.lower()), lines[0])
        return _faulty("check", entrant, f"it does not build: {telling}", fault.detail)
    return None


def _faulty(failure: Failure, entrant: Entrant, why: str, report: str) -> Finding:
    def tidy(text: str) -> str:
        return printable(text.replace(os.path.dirname(entrant.source) + os.sep, ""), keep="\n\t")

    return Finding(failure, f"The fault: {shorten(' '.join(tidy(why).split()), 300)}", tidy(report))
