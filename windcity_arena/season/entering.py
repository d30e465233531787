"""Checks a hand-in for a season, and enters it in the journal. No lock is held during the check."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from windcity_arena.base import ArenaError, FolderBusy, InputError
from windcity_arena.entries import EntryStore, Verdict, enter
from windcity_arena.execution import Machine
from windcity_arena.results import ENTRANTS, StoredEntrant, make_private
from windcity_arena.sandbox import forget_libraries
from windcity_arena.season import events
from windcity_arena.season.checks import check_terms, conditions
from windcity_arena.season.file_names import keep_file_name
from windcity_arena.season.journal import Journal, machine_trouble, now
from windcity_arena.season.layout import LOCKS, QUEUE
from windcity_arena.season.rechecks import Rechecks, last_finding, reason
from windcity_arena.season.settings import refuse_holding_season
from windcity_arena.season.state import DROPPED, State
from windcity_arena.season.values import Team, Version
from windcity_arena.tournament import refuse_readable_place

if TYPE_CHECKING:
    from windcity_arena.season.season import Season

_CHECK = "check-"
_FRESH_SECONDS = 20.0


def enter_version(
    season: "Season",
    hand_in: Path,
    team: str,
    received: datetime | None,
    receipt: str | None,
    order: events.Order | None,
) -> Verdict:
    journal, isolation = season.journal, season.isolation()
    refuse_holding_season(hand_in, season.folder)
    if isolation == "sandbox":
        refuse_readable_place(season.folder)
    with machine_trouble(season.folder), checking(journal):
        received, state = received or now(), journal.state()
        if receipt is not None and receipt in state.receipts:
            return _entered_before(season.folder, state.version_of[state.receipts[receipt]])
        if receipt in state.dropped:
            return _refused(team, DROPPED)
        if problem := state.entry_problem(team, received):
            return _refused(team, problem)
        team = state.present_name(team)
        found, terms = state.find(team), check_terms(season.folder, state, isolation)
        known = {version.sha256: version for version in (found.versions if found else ()) if version.sha256}
        order = order or _order_by_the_clock(state, found, received)
        make_private(season.folder / ENTRANTS)
        forget_libraries()  # a server's checker runs for weeks
        verdict = enter(
            hand_in,
            team,
            EntryStore(season.folder / ENTRANTS),
            terms,
            known=known,
        )
        if verdict.entrant is None:
            return verdict
        checked_under = None
        if verdict.sha256 not in known:
            checked_under = conditions([terms], Machine().fingerprint(verdict.entrant))
        elif refusal := _check_again(season, known[verdict.sha256]):
            return refusal
        with journal.writing() as state:
            found = state.find(verdict.team)
            entrant = replace(verdict.entrant, name=state.present_name(verdict.team))
            is_current = bool(found and found.current and found.current.sha256 == entrant.sha256)
            if receipt not in state.receipts and (receipt is not None or not is_current):
                event = events.Entered(
                    time=now(),
                    entrant=StoredEntrant.of(entrant),
                    received=received,
                    receipt=receipt,
                    milliseconds=round(1000 * verdict.seconds),
                    conditions=checked_under,
                    order=order,
                )
                try:
                    state = journal.record(event)
                except InputError as error:  # the team was struck, or the deadline moved, during the check
                    return _refused(entrant.name, str(error), verdict.sha256)
        if verdict.file_name:
            version = next(
                each for each in state.teams[entrant.name].versions if each.sha256 == entrant.sha256
            )
            keep_file_name(season.folder, version, verdict.file_name)
        report = verdict.report + _outcome(state, entrant.name, verdict.sha256)
        return replace(verdict, team=entrant.name, entrant=entrant, report=report)


def _order_by_the_clock(state: State, team: Team | None, received: datetime) -> events.Order:
    """For a caller that has only a time. A choice that seems to lie in the future was made before now."""
    is_overtaken = team is not None and received < team.chosen <= now()
    return (0, 0) if is_overtaken else (state.position.line + 1, 0)


def _check_again(season: "Season", version: Version) -> Verdict | None:
    """The refusal of bytes that passed before, if the machine or the terms have changed and they now fail."""
    state = Rechecks(season, 1, season.warn).run([version])
    if not state.sits_out(version):
        return None
    finding = last_finding(season.folder, state, version)
    if finding.failure == "machine":
        raise ArenaError(reason(finding))
    why = f"This is version {version.number} again. "
    if finding.failure == "copy":
        why += f"{events.SITTING_OUT['copy']} Change a comment, and enter it as a new version."
    else:
        why += reason(finding)
    refusal = _refused(version.team, why, version.sha256)
    return replace(refusal, report=f"{finding.report}\n\n{refusal.report}".lstrip())


def _outcome(state: State, name: str, sha256: str | None) -> str:
    team = state.teams[name]
    version = next(version for version in team.versions if version.sha256 == sha256)
    if version != team.current:
        return f"This is version {version.number} of {name}. What the team did since then stands.\n"
    if games := state.games_of[version.player]:
        return f"This is version {version.number} of {name}. It keeps its rating from {games:,} games.\n"
    when = "in the final" if state.is_closed(now()) else "from the next batch"
    return f"This is version {version.number} of {name}. It plays {when}.\n"


def _entered_before(folder: Path, version: Version) -> Verdict:
    entrant = version.entrant.as_entrant(folder.resolve() / version.entrant.source)
    report = f"Accepted. SHA-256: {version.sha256}\nThis is version {version.number} of {version.team}.\n"
    return Verdict(version.team, True, "", report, version.sha256, entrant)


def _refused(team: str, why: str, sha256: str | None = None) -> Verdict:
    return Verdict(team, False, why, f"Refused: {why}\n", sha256, None)


def queued_uploads(folder: Path) -> int:
    queue = folder / QUEUE
    return sum(name[0] != "." for name in os.listdir(queue)) if queue.is_dir() else 0


def has_fresh_upload(folder: Path) -> bool:
    """Older uploads do not count: one may be stuck in a long build, and must not hold the ladder up."""
    with suppress(FileNotFoundError), os.scandir(folder / QUEUE) as queue:
        return any(
            each.name[0] != "." and abs(time.time() - each.stat().st_mtime) < _FRESH_SECONDS for each in queue
        )
    return False


@contextmanager
def checking(journal: Journal) -> Iterator[None]:
    """Makes the final wait for this check. It holds a lock, which is released even if the process dies."""
    name = _CHECK + secrets.token_hex(8)
    with ExitStack() as held:
        held.callback(shutil.rmtree, journal.folder / LOCKS / name, ignore_errors=True)
        with journal.writing():
            held.enter_context(journal.lock(name))
        yield


def checks_under_way(journal: Journal) -> int:
    """Call it inside `journal.writing()`. It clears away the locks of checks that were killed."""
    busy = 0
    for path in list((journal.folder / LOCKS).glob(f"{_CHECK}*")):
        try:
            with journal.lock(path.name, wait=False):
                shutil.rmtree(path, ignore_errors=True)
        except FolderBusy:
            busy += 1
        except FileNotFoundError:  # that check has just ended
            pass
    return busy
