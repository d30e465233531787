"""Audits a season. It runs no bot, and trusts nothing that it can recompute.

The journal is read twice. The first reading checks its chain and rules, and names the finished batches. The
second pairs and rates again, line by line, while a pool of workers referees the batches ahead of it.
"""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import closing, nullcontext, suppress
from pathlib import Path
from typing import Any

from windcity_arena.audit import Audit, check_copy, has_entrants
from windcity_arena.base import (
    CheckFailed,
    InputError,
    count,
    decode_utf8,
    locked,
    quote,
    read_bytes,
    refuse_repeated_keys,
)
from windcity_arena.execution import parallel_map
from windcity_arena.report import PublishedSite, SiteCheck
from windcity_arena.results import ENTRANTS, inside
from windcity_arena.season import events, matchmaking
from windcity_arena.season.audit_games import BatchAudit, audit_batch, audit_final, check_batch
from windcity_arena.season.chain import read_events
from windcity_arena.season.checks import has_copy
from windcity_arena.season.deadline import utc_text
from windcity_arena.season.journal import Journal, advance
from windcity_arena.season.layout import BATCHES, FINAL, JOURNAL, LEADERBOARD, LOCKS, batch_name
from windcity_arena.season.leaderboard import leaderboard
from windcity_arena.season.rating import Rater
from windcity_arena.season.site.build import SITE_MARK, site_files, unfinished_updates
from windcity_arena.season.state import State
from windcity_arena.tournament import Progress
from windcity_arena.version import __version__

_WORTH_A_POOL = 1_000
_MOST_BEGUN = 20
"""The audit builds the site again for at most this many updates that were cut short."""


def audit_season(
    folder: Path,
    commitments: Sequence[str] = (),
    progress: Progress | None = None,
    workers: int | None = None,
) -> Audit:
    """Audits the season as it stands at the start of the call, even if it is being played meanwhile."""
    audit = Audit()
    try:
        published = _Published(folder)
    except CheckFailed as error:
        return Audit(problems=[str(error)], unchecked=["all that follows from the journal"])
    state = published.state
    audit.checked.append(
        f"the journal's {count(state.position.line, 'line')} are one chain, up to the head {state.head}"
    )
    audit.checked.append("every entry came in time, and each batch's seed is the one fixed at the start")
    finished = (inside(folder, batch_name(number)) for number in range(1, state.batches + 1))
    pool = parallel_map(audit_batch, finished, workers if state.games >= _WORTH_A_POOL else 1)
    with closing(pool):
        heads = _replay(audit, folder, published, pool, progress)
    if audit.has_seen_enough:
        return audit
    _check_commitments(audit, folder, published, heads, commitments)
    _check_folders(audit, folder, published)
    _check_entrants(audit, folder, state)
    if published.final_finished and state.final == "finished":
        audit_final(audit, folder, state, published.final_finished, workers)
    audit.rulings += [
        f"{ruling.team} is {'struck' if ruling.struck else 'reinstated'} "
        f"({utc_text(ruling.time)}): {ruling.why}"
        for ruling in state.rulings
    ]
    audit.rulings += [
        f"the upload that {drop.team} made at {utc_text(drop.received)} was refused unchecked "
        f"({utc_text(drop.time)})"
        for drop in state.dropped.values()
    ]
    audit.notices += state.notices
    audit.unchecked += [
        "the times of entries, the speed of bots and any rulings: they are the organiser's word",
        "that the bots really chose these moves and made these faults: see `windcity reproduce`",
    ]
    return audit


class _Published:
    """A snapshot of the files that change during play. It reads them again if the journal grew meanwhile."""

    def __init__(self, folder: Path) -> None:
        journal = Journal(folder)
        lock = folder / LOCKS / "site"
        with locked(lock) if lock.is_dir() else nullcontext():
            self.site = PublishedSite(folder)
            self.begun_heads = unfinished_updates(folder)[-_MOST_BEGUN:]
        mark = SITE_MARK.search(self.site.front_page)
        self.site_release, self.site_head = mark.groups() if mark else ("", "")
        self.state = journal.state()
        for _ in range(20):
            before = self.state
            self.leaderboard = _text(folder, LEADERBOARD)
            self.batches = sorted(os.listdir(folder / BATCHES)) if (folder / BATCHES).is_dir() else []
            self.has_final = os.path.lexists(folder / FINAL)
            self.state = journal.state()
            if self.state is before:
                break
        self.final_finished: events.FinalFinished | None = None
        self.recorded: dict[str, int] = {}
        """The line that records each batch and the final, by the commitment in its manifest."""


def _text(folder: Path, name: str) -> str | None:
    path = inside(folder, name)
    try:
        return decode_utf8(read_bytes(path, 32 * 2**20), str(path)) if path.exists() else None
    except InputError as error:
        raise CheckFailed(str(error)) from None


def _replay(
    audit: Audit,
    folder: Path,
    published: _Published,
    batches: Iterator[BatchAudit],
    progress: Progress | None,
) -> dict[str, int]:
    """Checks the pairings, games and ratings line by line. Returns each line's number, by its hash."""
    path, last, rater = folder / JOURNAL, published.state, Rater()
    state: State | None = None
    heads, boards, site_state, begun = {}, [], None, [last]
    pairings, games, ratings = Audit(), Audit(), Audit()
    for event, position in read_events(path):
        where = f"{path}, line {position.line}"
        running = state.running if state else None
        if isinstance(event, events.BatchStarted) and state and event.tables != matchmaking.pair(state):
            pairings.problems.append(f"{where}: these are not the tables that matchmaking gives.")
        state = advance(state, event, position, path)
        heads[position.head] = position.line
        if isinstance(event, events.BatchFinished) and running:
            with games.checking():
                check_batch(folder, state, running, event, next(batches))
            rater.add_batch(event.number, running.tables, event.places)
            if progress:
                progress(state.games, last.games)
        if isinstance(event, events.BatchFinished | events.Ruled) and not ratings.problems:
            for player, right in list(rater.wrong_figures(state))[:1]:
                version = state.version_of[player]
                ratings.problems.append(
                    f"{where}: version {version.number} of {version.team} has the rating and interval "
                    f"{tuple(state.rating_of[player])}, but the games give {tuple(right)}."
                )
        if isinstance(event, events.FinalFinished):
            published.final_finished = event
        if isinstance(event, events.BatchFinished | events.FinalFinished):
            published.recorded[event.commitment] = position.line
        if position.line >= last.position.line - 1:
            boards.append(leaderboard(state))
        if published.site_head == position.head:
            site_state = state.copy()
        if position.head in published.begun_heads:
            begun.append(state.copy())
        if position == last.position or pairings.has_seen_enough or games.has_seen_enough:
            break
    for part, claim in (
        (pairings, f"the tables of {count(last.batches, 'batch', 'batches')} follow from the journal"),
        (games, f"the {count(last.games, 'game')} are those of the journal, and every move is legal"),
        (ratings, "the ratings after each batch follow from the games"),
    ):
        with audit.checking("" if games.has_seen_enough or pairings.has_seen_enough else claim):
            audit.problems += part.problems
    if not audit.has_seen_enough:
        with audit.checking(f"{LEADERBOARD} follows from the journal"):
            _check_leaderboard(audit, folder / LEADERBOARD, published.leaderboard, boards)
        if not games.problems:  # the site is made from the games
            audit.add_site(_check_site(folder, published, site_state, begun))
    return heads


def _check_site(folder: Path, published: _Published, shown: State | None, begun: list[State]) -> SiteCheck:
    """`shown` is the state at the line that the site says it was made from, if the journal has that line.

    `begun` are the states for which an update may have been cut short.
    """
    site, last = published.site, published.state
    if site.is_empty:
        return SiteCheck()
    if published.begun_heads and not site.front_page:
        return site.not_checked("its first update was cut short")
    if shown is None:
        return site.wrong("index.html", "it was not made from this journal")
    if published.site_release != __version__:
        return site.not_checked(f"version {quote(published.site_release)} made it")
    if shown.final == "finished" and shown.rulings != last.rulings:
        return site.not_checked("it shows the final as it stood before a ruling")
    claim = f"the site's pages and replays follow from the journal's line {shown.position.line:,}"
    newer = (file for state in begun for file in site_files(folder, state))
    return site.compare(site_files(folder, shown), claim, newer=newer)


def _check_leaderboard(audit: Audit, path: Path, text: str | None, boards: list[dict[str, Any]]) -> None:
    """`boards` are those of the last two lines: a crash can come between a line and this file."""
    if text is None:
        raise CheckFailed(f"{path}: it is missing. `windcity leaderboard` writes it again.")
    stored = None
    with suppress(ValueError, RecursionError):
        refuse_repeated_keys(text)
        stored = json.loads(text)
    if stored == boards[-1]:
        return
    if stored == boards[0]:
        audit.unchecked.append(f"the journal's last line in {LEADERBOARD}, which was written before it")
        return
    if not isinstance(stored, dict) or not isinstance(rows := stored.get("standings"), list):
        raise CheckFailed(f"{path}: this is not a leaderboard.")
    if stored.get("head") != boards[-1]["head"]:
        raise CheckFailed(
            f"{path}: it was not made from the end of this journal, so one of them is not whole."
        )
    for number, (row, expected) in enumerate(zip(rows, boards[-1]["standings"], strict=False), 1):
        for key, value in expected.items():
            if (found := row.get(key) if isinstance(row, dict) else None) != value:
                raise CheckFailed(
                    f"{path}: row {number} has `{key}` {quote(found)}, but the journal gives {quote(value)}."
                )
    raise CheckFailed(f"{path}: it has other rows or totals than the journal gives.")


def _check_commitments(
    audit: Audit, folder: Path, published: _Published, heads: dict[str, int], commitments: Sequence[str]
) -> None:
    state, recorded = published.state, published.recorded
    for commitment in commitments:
        relation = "the hash of" if commitment in heads else "recorded in"
        line = heads.get(commitment) or recorded.get(commitment, 0)
        with audit.checking(f"the published commitment {commitment} is {relation} line {line:,}"):
            if not line:
                raise CheckFailed(
                    f"{folder / JOURNAL}: no line has the published commitment {commitment}. "
                    "So the journal was rewritten or cut short, or it is another season's."
                )
    if state.head not in commitments:
        since = max((heads.get(commitment, 0) for commitment in commitments), default=0)
        lines = f"the lines after {since:,} are" if since else "the journal is"
        audit.unchecked.append(f"that {lines} as first published: pass a head that you kept as --commitment")


def _check_folders(audit: Audit, folder: Path, published: _Published) -> None:
    state = published.state
    known = {batch_name(number) for number in range(1, state.batches + 1 + bool(state.running))}
    extra = [name for name in published.batches if name[0] != "." and f"{BATCHES}/{name}" not in known]
    for name in [name for name in extra if (folder / BATCHES / name).is_dir()][:5]:
        audit.problems.append(f"{folder / BATCHES / name}: the journal has no such batch.")
    if published.has_final and state.final == "none":
        audit.problems.append(f"{folder / FINAL}: the journal has no final.")
    if state.running:
        audit.unchecked.append(f"the games of batch {state.running.number:,}, which is unfinished")
    if state.final == "running":
        audit.unchecked.append("the games of the final, which is unfinished")
        audit.left_out.append("the unfinished final")
    if state.final == "held":
        audit.unchecked.append("the games of the final, which the organiser has yet to reveal")
        audit.left_out.append("the held final")


def _check_entrants(audit: Audit, folder: Path, state: State) -> None:
    stored = {(*each.entrant.paths, each.sha256): each for each in state.version_of if each.entrant.has_files}
    reported = (each for each in state.version_of if state.failure(each) == "copy")
    lost = {each.entrant.source for each in reported if not has_copy(folder, each)}
    if lost and has_entrants(folder):
        stored = {key: each for key, each in stored.items() if each.entrant.source not in lost}
        audit.left_out.append("the lost entries")
        audit.unchecked.append(
            f"the files of {count(len(lost), 'entry', 'entries')}, which the journal reports as lost"
        )
    if stored and not has_entrants(folder):
        audit.left_out.append("the entries' files")
        audit.unchecked.append(
            f"the entries' files and their hashes: {ENTRANTS}/ is not in the folder, or is private"
        )
    elif stored:
        with audit.checking(
            f"the files of {count(len(stored), 'entry', 'entries')} have the journal's hashes"
        ):
            for version in stored.values():
                with audit.checking():
                    if not audit.has_seen_enough:
                        name, entrant = f"version {version.number} of {version.team}", version.entrant
                        copy = check_copy(folder, name, entrant.source, entrant.sha256)
                        entrant.as_entrant(copy)  # which checks its seal
