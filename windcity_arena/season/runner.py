"""Plays a season's batches and its final.

Each takes three steps: its start goes into the journal, it is played as a tournament that can resume, and its
result goes into the journal. Whoever finds a start with no result goes on from there, so the process can be
killed at any moment.

Players are checked again before they play if the machine or the terms have changed (`rechecks`). If that
happens in the middle of play, the game that shows it is dropped, and the runner goes on as after a kill.
"""

import math
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

from windcity_arena.base import (
    ArenaError,
    CheckFailed,
    FaultRecord,
    FolderBusy,
    InputError,
    count,
    quote,
    remove_abandoned,
)
from windcity_arena.entries import EntryStore
from windcity_arena.execution import default_workers
from windcity_arena.game import listing
from windcity_arena.report import publish, write_tables
from windcity_arena.results import ENTRANTS, Results
from windcity_arena.sandbox import forget_libraries
from windcity_arena.season import batches, events, final, matchmaking, seeds
from windcity_arena.season.deadline import utc_text
from windcity_arena.season.entering import checks_under_way, has_fresh_upload, queued_uploads
from windcity_arena.season.holding import final_folder, make_held_folder
from windcity_arena.season.journal import machine_trouble, now
from windcity_arena.season.layout import BACKUP_MARK, FINAL, QUEUE, batch_name
from windcity_arena.season.output import OutputKeeper
from windcity_arena.season.rating import struck_teams
from windcity_arena.season.rechecks import MachineChanged, Rechecks, refuse_unfit
from windcity_arena.season.state import State
from windcity_arena.season.values import RunningBatch, Version
from windcity_arena.season.voiding import is_played, void_batch, void_final
from windcity_arena.season.workers import Workers
from windcity_arena.tournament import RunPlan, Spectator, read_results

if TYPE_CHECKING:
    from windcity_arena.season.season import Season

FIRST_REST, LONGEST_REST = 60.0, 6 * 3600.0
"""Seconds between the batches of a settled ladder. The rest doubles each time."""
_LONGEST_YIELD_TO_CHECKS = 60.0
"""Seconds for which uploads that wait for their check can hold a batch back."""
_LONGEST_WAIT_FOR_EXTENSION = 300.0
_POLL = 0.5


class SeasonSpectator(Spectator):
    """Each batch is reported to it as a tournament. It is also told what happens between batches."""

    def batch_done(self, state: State) -> None:
        pass

    def waiting(self, why: str) -> None:
        """Called when the reason changes."""


class Runner:
    """Keeps its workers between batches. While it is open as a context, no other can play the ladder."""

    def __init__(
        self, season: "Season", workers: int | None, cluster: str | None, spectator: Spectator | None
    ) -> None:
        self._season, self._journal, self._folder = season, season.journal, season.folder
        self._spectator = spectator or _Warning(season)
        self._exits = ExitStack()
        self._workers = Workers(workers or default_workers(), cluster, self._spectator)
        self._output = OutputKeeper(season.folder)
        self._rechecks = Rechecks(season, self._workers.count, self._spectator.warn)
        self._environments: dict[int, str] = {}
        """What the workers' players ran on when they were last checked."""
        self._rest = FIRST_REST
        self._yielding_since: float | None = None
        self._site_head = self._why = ""

    def __enter__(self) -> Self:
        with self._journal.writing():  # upgrades an old season, and refuses a published copy
            pass
        self._season.apply_settings_or_warn()
        try:
            with machine_trouble(self._folder):
                remove_abandoned()
                EntryStore(self._folder / ENTRANTS).tidy()
                self._exits.enter_context(self._journal.lock("ladder", wait=False))
        except FolderBusy:
            raise InputError(
                f"{self._folder}: another process is playing this season. Stop that one first."
            ) from None
        return self

    def __exit__(self, *_: object) -> None:
        with self._exits:
            self.close()

    def close(self) -> None:
        """Ends the workers. They start again when they are needed."""
        self._workers.close()

    def play(self, most: int | None = None) -> int:
        """Plays until the close, or `most` batches without resting. Gives how many it played."""
        played = 0
        while played != most:
            wait = self.step(may_rest=most is None)
            played += not wait
            if wait and self._journal.state().is_closed(now()):
                break
            if wait == math.inf and most is not None:
                raise InputError(self._why)
            time.sleep(min(wait, _POLL))
        return played

    def step(self, may_rest: bool = True) -> float:
        """Plays a batch if one is due, and gives 0. Otherwise gives the seconds until one could be."""
        with machine_trouble(self._folder):
            self._season.apply_settings_or_warn()
            self._rechecks.poll()
            state = self._close_if_due()
            wait = 0.0 if state.running else self._wait(state, may_rest)
            if not wait:
                with self._journal.lock("playing"):
                    wait = 0.0 if self._play_batch() else _POLL
            self._update_site()
        return wait

    def _close_if_due(self) -> State:
        state = self._journal.state()
        if state.closed is None and state.is_closed(now()):
            with self._journal.writing() as state:
                if state.closed is None and state.is_closed(now()):
                    state = self._journal.record(events.Closed(time=now()))
        return state

    def _wait(self, state: State, may_rest: bool) -> float:
        if state.closed:
            return self._waiting(f"The season closed at {utc_text(state.closed)}.", math.inf)
        if state.paused:
            return self._waiting("The season is paused. `windcity season resume` lets it go on.", math.inf)
        if may_rest and state.last_entry is None:  # the first game would fix the ruleset
            return self._waiting("The ladder starts with the first entry.", math.inf)
        if state.table_size() is None:
            return self._waiting("There are too few bots for a table. Enter one.", math.inf)
        if not has_fresh_upload(self._folder):
            self._yielding_since = None
        else:
            self._yielding_since = self._yielding_since or time.monotonic()
            if time.monotonic() - self._yielding_since < _LONGEST_YIELD_TO_CHECKS:
                return self._waiting("Uploads are checked first.", _POLL)
        if not matchmaking.is_settled(state):
            self._rest = FIRST_REST
        elif may_rest and state.finished:
            # A clock that was put back must not make the rest longer.
            rested = abs((now() - state.finished[-1].finished).total_seconds())
            if rested < self._rest:
                return self._waiting(
                    "All ratings are settled, so batches are rare until an entry comes.", self._rest - rested
                )
            self._rest = min(2 * self._rest, LONGEST_REST)
        self._yielding_since = None
        return 0.0

    def _waiting(self, why: str, seconds: float) -> float:
        if why != self._why and isinstance(self._spectator, SeasonSpectator):
            self._spectator.waiting(why)
        self._why = why
        return seconds

    def _update_site(self) -> None:
        if (head := self._journal.state().head) != self._site_head:
            self._season.update_site()
            self._site_head = head

    def _play_batch(self) -> bool:
        """Gives False if no batch was played, because the season or the machine changed a moment ago."""
        state = self._renew_seeds()
        if state.running:
            return self._resume_batch(state, state.running)
        if state.paused or state.is_closed(now()) or self._recheck(state.field()).head != state.head:
            return False
        if not (tables := matchmaking.pair(state)):
            return False
        # Check that the batch can be played before recording it, so that it need not be voided. The journal
        # is not locked during the check, since a cluster may be slow to answer.
        batch = RunningBatch(state.batches + 1, tables, state.settings)
        with self._unless_the_machine_changed(state.versions(batches.players_of(batch))):
            plan = self._plan_batch(state, batch)
            self._workers.check(plan, self._folder / batch_name(batch.number))
            with self._journal.writing() as latest:
                if latest.head != state.head or latest.is_closed(now()):
                    return False
                started = events.BatchStarted(time=now(), number=batch.number, tables=tables)
                state = self._journal.record(started)
            self._finish_batch(state, batch, plan)
            return True
        return False

    def _resume_batch(self, state: State, batch: RunningBatch) -> bool:
        """Finishes a batch that was cut short, or voids it if one of its players now sits out."""
        players, unplayed = state.versions(batches.players_of(batch)), []
        if not is_played(self._folder / batch_name(batch.number)):
            state, unplayed = self._recheck(players), players
        if out := [version.team for version in unplayed if state.sits_out(version)]:
            void_batch(self._journal, why := f"{listing(out)} could no longer play")
            self._spectator.warn(f"Batch {batch.number:,} is voided, since {why}. None of its games count.")
            return False
        try:
            with self._unless_the_machine_changed(unplayed):
                self._finish_batch(state, batch, self._plan_batch(state, batch))
                return True
        except (ArenaError, CheckFailed, InputError) as error:
            error.args = (
                f"{error} If batch {batch.number:,} cannot be mended, `windcity season void` ends it.",
            )
            raise
        return False

    def _recheck(self, versions: list[Version], thorough: bool = False) -> State:
        state, present = self._rechecks.run(versions, thorough), self._rechecks.environments
        is_changed = any(present[player] != before for player, before in self._environments.items())
        if is_changed or not {*present.values()} <= {*self._environments.values()}:
            self._workers.close()  # the workers still have the old libraries and builds
            forget_libraries()
        self._environments = dict(present)
        return state

    @contextmanager
    def _unless_the_machine_changed(self, players: list[Version]) -> Iterator[None]:
        """Suppresses an error if a new check shows that the machine has changed.

        The caller then starts over.
        """
        before = self._environments
        try:
            yield
        except MachineChanged:
            self._recheck(players, thorough=True)
        except (ArenaError, CheckFailed, InputError):
            state = self._recheck(players, thorough=True)
            if before == self._environments and not any(map(state.sits_out, players)):
                raise

    def _run(
        self, plan: RunPlan, folder: Path, players: list[Version], publish: Callable[[Results], None]
    ) -> Results:
        # By the plan's names, since a team may have been renamed after its batch began.
        numbers = {bot.name: version.player for bot, version in zip(plan.entrants, players, strict=False)}

        def vouch(bot: str, fault: FaultRecord) -> None:
            if bot in numbers:  # a benchmark's reference is no player
                self._rechecks.vouch_for(numbers[bot], fault)

        return self._workers.run(plan, folder, publish, vouch)

    def _renew_seeds(self) -> State:
        """Starts a new chain of seeds if the season was restored from a backup, or has just been upgraded.

        A batch whose games have begun in this folder keeps its seed, and the new chain starts after it.
        """
        mark = self._folder / BACKUP_MARK
        with self._journal.writing() as state:
            has_begun = state.running and (self._folder / batch_name(state.running.number)).exists()
            if (state.needs_seeds or mark.exists()) and not has_begun and state.final == "none":
                salt = secrets.token_hex(32)
                start = seeds.batch_seed(self._journal.secret(), state.batches, salt)
                why: Literal["backup", "upgrade"] = "backup" if mark.exists() else "upgrade"
                state = self._journal.record(events.Reseeded(time=now(), why=why, salt=salt, seeds=start))
                mark.unlink(missing_ok=True)
            return state

    def _plan_batch(self, state: State, batch: RunningBatch) -> RunPlan:
        seed = seeds.batch_seed(self._journal.secret(), batch.number, state.salt)
        players = batches.players_of(batch)
        has_teams = any(not state.teams[state.version_of[player].team].house for player in players)
        house = None if has_teams else batches.playing_entrants(self._folder, state, players)
        isolation = self._season.isolation(batch.settings, house)
        return batches.plan_batch(self._folder, state, batch, seed, isolation, self._spectator.warn)

    def _finish_batch(self, state: State, batch: RunningBatch, plan: RunPlan) -> None:
        assert plan.seed
        self._why, seed = "", plan.seed
        players = state.versions(batches.players_of(batch))
        results = self._run(plan, self._folder / batch_name(batch.number), players, write_tables)
        self._output.add(results, state, batch)
        places, logs = batches.places_of(results), batches.logs_hash(results)
        milliseconds = batches.milliseconds_of(results, state, batch)
        with self._journal.writing() as state:
            rater = self._journal.rater()
            rater.add_batch(batch.number, batch.tables, places)
            event = events.BatchFinished(
                time=now(),
                number=batch.number,
                seed=seed,
                commitment=results.manifest.commitment,
                logs=logs,
                places=places,
                milliseconds=milliseconds,
                figures=rater.new_figures(state, struck_teams(state)),
            )
            try:
                state = self._journal.record(event)
            except BaseException:
                self._journal.forget_ratings()  # they now hold a batch that the journal lacks
                raise
        if isinstance(self._spectator, SeasonSpectator):
            self._spectator.batch_done(state)

    def final(self, beacon: str | None = None, wait: bool = True, hold: bool = False) -> Results:
        """Plays the final, or goes on with it. Without `wait`, unchecked entries are an `InputError`."""
        warn = self._spectator.warn
        self._rechecks.retry_soon()
        with machine_trouble(self._folder):
            if self._journal.state().final == "none":
                self._season.apply_settings()
            self._refuse_open(self._close_if_due())
            reporters = final.final_reporters(self._journal.state(), self._workers.count)
            with self._journal.lock("playing"):
                state = self._start_final(beacon, wait, hold)
                assert state.final_started
                if beacon not in (None, state.final_started.beacon):
                    raise InputError(
                        f"The final has started, with the beacon {quote(state.final_started.beacon)}. "
                        "Leave out --beacon."
                    )
                if hold and not state.final_started.held:
                    raise InputError("The final has started without being held. Leave out --hold.")
                while state.final == "running" and (started := state.final_started):
                    results = self._play_final(state, started, lambda done: publish(done, reporters, warn))
                    state = self._start_final(started.beacon, wait, started.held)  # if it was voided
                    if results and not struck_teams(state) & set(results.manifest.bots):
                        self._update_site()
                        return results
                final.follow_rulings(self._journal, warn)
            self._update_site()
            return read_results(
                final_folder(self._folder, self._journal.state()), workers=self._workers.count
            )

    def _play_final(
        self, state: State, started: events.FinalStarted, publish: Callable[[Results], None]
    ) -> Results | None:
        """None if the machine changed meanwhile, or the final had to be voided."""
        home, warn = final_folder(self._folder, state), self._spectator.warn
        finalists, unplayed = state.versions(started.players), []
        if not is_played(home):
            state, unplayed = self._recheck(finalists), finalists
        refuse_unfit(self._folder, state, unplayed)
        if struck := [version.team for version in unplayed if state.failure(version)]:
            void_final(self._journal, why := f"{listing(struck)} could no longer play, and was struck")
            warn(f"The unfinished final is voided, since {why}. It starts again with the other teams.")
            return None
        self._update_site()
        if state.is_final_held:
            make_held_folder(self._folder)
        with self._unless_the_machine_changed(unplayed):
            plan = final.plan_final(
                self._journal, state, started, self._season.isolation(state.settings), warn
            )
            results = self._run(plan, home, finalists, publish)
            commitment, logs = results.manifest.commitment, batches.logs_hash(results)
            with self._journal.writing():
                self._journal.record(events.FinalFinished(time=now(), commitment=commitment, logs=logs))
            return results
        return None

    def _refuse_open(self, state: State) -> None:
        if not state.closed:
            until = f" until {utc_text(state.deadline)}" if state.deadline else ""
            raise InputError(f"The season is open{until}. To end it now, use `windcity season close`.")

    def _start_final(self, beacon: str | None, wait: bool, hold: bool) -> State:
        while self._journal.state().running and (state := self._renew_seeds()).running:
            self._resume_batch(state, state.running)
        checked_head = ""
        while True:
            with self._journal.writing() as state:
                if state.final != "none":
                    return state
                self._refuse_open(state)
                queued, checking = queued_uploads(self._folder), checks_under_way(self._journal)
                extension = state.extension_after(now())
                if not extension and not queued and not checking and state.head == checked_head:
                    return self._journal.record(final.final_event(self._folder, state, beacon, hold))
            if extension:
                self._wait_for_extension(*extension, wait)
                continue
            if not queued and not checking:
                # A final that cannot be played must be refused while the settings and the field can change.
                event = final.final_event(self._folder, state, beacon)
                finalists = state.versions(event.players)
                latest = self._recheck(finalists, thorough=True)
                refuse_unfit(self._folder, latest, finalists)
                if latest.head != state.head:
                    continue
                plan = final.plan_final(self._journal, state, event, self._season.isolation(), lambda _: None)
                self._workers.check(plan, self._folder / FINAL)
                checked_head = state.head
                continue
            why = "The final waits for the check of an entry that came in time."
            if queued:
                why = (
                    f"The final waits for {count(queued, 'upload')} in {self._folder / QUEUE}, "
                    "which `windcity serve` checks."
                )
            if not wait:
                raise InputError(why)
            time.sleep(self._waiting(why, _POLL))

    def _wait_for_extension(self, until: datetime, team: str, wait: bool) -> None:
        why = f"The final waits for the extension of {team}, which ends at {utc_text(until)}."
        if not wait or (until - now()).total_seconds() > _LONGEST_WAIT_FOR_EXTENSION:
            cure = "Start it then, or end the extension with `windcity season extend DIR TEAM --undo`."
            raise InputError(f"{why} {cure}")
        time.sleep(self._waiting(why, _POLL))


class _Warning(Spectator):
    def __init__(self, season: "Season") -> None:
        self._season = season

    def warn(self, message: str) -> None:
        self._season.warn(message)
