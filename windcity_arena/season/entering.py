"""Checks a hand-in for a season, and enters it in the journal. No lock is held during the check."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

from windcity_arena.base import InputError
from windcity_arena.entries import CheckTerms, EntryStore, Verdict, enter
from windcity_arena.results import ENTRANTS, StoredEntrant
from windcity_arena.season import events
from windcity_arena.season.bookkeeper import machine_trouble, now
from windcity_arena.season.exposure import refuse_readable_place
from windcity_arena.season.final_config import final_config
from windcity_arena.season.office import Office
from windcity_arena.season.pending import checking
from windcity_arena.season.settings import refuse_holding_season
from windcity_arena.season.state import DROPPED, State, Version
from windcity_arena.tournament import table_sizes


def enter_version(
    office: Office, hand_in: Path, team: str, received: datetime | None, receipt: str | None
) -> Verdict:
    books, isolation = office.books, office.isolation()
    refuse_holding_season(hand_in, office.folder)
    if isolation == "sandbox":
        refuse_readable_place(office.folder)
    with machine_trouble(office.folder), checking(books):
        received, state = received or now(), books.state()
        if receipt is not None and receipt in state.receipts:
            return _entered_before(office.folder, state.version_of[state.receipts[receipt]])
        if receipt in state.dropped:
            return _refused(team, DROPPED)
        if problem := state.entry_problem(team, received):
            return _refused(team, problem)
        found, settings = state.find(team), state.settings
        verdict = enter(
            hand_in,
            found.name if found else team,
            EntryStore(office.folder / ENTRANTS),
            CheckTerms(
                settings.rules(), settings.game_limits(), isolation, _table_sizes(office.folder, state)
            ),
            known={version.sha256 for version in (found.versions if found else ()) if version.sha256},
        )
        if verdict.entrant is None:
            return verdict
        with books.writing() as state:
            found = state.find(verdict.team)
            entrant = replace(verdict.entrant, name=found.name if found else verdict.team)
            is_current = bool(found and found.current and found.current.sha256 == entrant.sha256)
            if receipt not in state.receipts and (receipt is not None or not is_current):
                event = events.Entered(
                    time=now(),
                    entrant=StoredEntrant.of(entrant),
                    received=received,
                    receipt=receipt,
                    milliseconds=round(1000 * verdict.seconds),
                )
                try:
                    state = books.record(event)
                except InputError as error:  # the team was struck, or the deadline moved, during the check
                    return _refused(entrant.name, str(error), verdict.sha256)
        report = verdict.report + _outcome(state, entrant.name, verdict.sha256)
        return replace(verdict, team=entrant.name, entrant=entrant, report=report)


def _table_sizes(folder: Path, state: State) -> tuple[int, ...]:
    """All that the ladder, while it is small, or the final may seat."""
    settings = state.settings
    sizes = {*range(2, settings.table_size + 1), *table_sizes(final_config(folder, settings, settings.final))}
    return tuple(size for size in settings.rules().table_sizes if size in sizes)


def _outcome(state: State, name: str, sha256: str | None) -> str:
    team = state.teams[name]
    version = next(version for version in team.versions if version.sha256 == sha256)
    if version != team.current:
        return f"This is version {version.number} of {name}. What the team did since then stands.\n"
    if games := state.games_of[version.player]:
        return f"This is version {version.number} of {name}. It keeps its rating from {games:,} games.\n"
    return f"This is version {version.number} of {name}. It plays from the next batch.\n"


def _entered_before(folder: Path, version: Version) -> Verdict:
    entrant = version.entrant.as_entrant(folder.resolve() / version.entrant.source)
    report = f"Accepted. SHA-256: {version.sha256}\nThis is version {version.number} of {version.team}.\n"
    return Verdict(version.team, True, "", report, version.sha256, entrant)


def _refused(team: str, why: str, sha256: str | None = None) -> Verdict:
    return Verdict(team, False, why, f"Refused: {why}\n", sha256, None)
