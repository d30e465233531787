"""Checks versions again when the machine or the terms have changed, so that no team pays for the change.

The journal has a hash of the *conditions* of each version's last check: the terms, and all that it runs on.
A version whose conditions are now different is checked again before it plays. If it fails, it *sits out*: it
keeps its rating, gets no tables, and holds up the final. Its check is repeated until it passes, since the
cure may be one that the conditions do not show.
"""

import math
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from windcity_arena.base import FaultRecord, InputError, Warn, write_whole
from windcity_arena.execution import Machine
from windcity_arena.results import ENTRANTS, make_private
from windcity_arena.season import events
from windcity_arena.season.checks import (
    Check,
    Finding,
    checks_of,
    conditions,
    environment_of,
    find_obstacle,
    has_lower_limit,
    run_checks,
)
from windcity_arena.season.journal import machine_trouble, now
from windcity_arena.season.state import State
from windcity_arena.season.values import Version

if TYPE_CHECKING:
    from windcity_arena.season.season import Season

_LOOK_SECONDS = 5
"""How often `poll` looks at the machine while the journal stands still."""
_RETRY_SECONDS = 60


class MachineChanged(Exception):
    """A bot forfeited a game after the machine had changed under it, so that game must not count."""


class Rechecks:
    """Checks a season's versions when they are due.

    Its first `run` also retries those that sit out. Use it from one thread.
    """

    def __init__(self, season: "Season", workers: int, warn: Warn) -> None:
        self._season, self._journal, self._folder = season, season.journal, season.folder
        self._workers = workers
        self._warn = warn
        self.environments: dict[int, str] = {}
        """What each player ran on when `run` last saw it. All these dicts are by player."""
        self._checks: dict[int, Check] = {}
        self._passed: dict[int, str] = {}
        """The conditions that passed in this process.

        A process with another PATH may record others in the journal, and without this the two would check
        again in turn for ever.
        """
        self._retry_at: dict[int, float] = {}
        self._told: dict[int, str] = {}
        self._polled = "", -math.inf
        self.retry_soon()

    def retry_soon(self) -> None:
        """Makes the next `run` retry every failed version, since the organiser may have mended the cause."""
        state = self._journal.state()
        self._retry_at = {player: -math.inf for player, check in state.checks.items() if check.failure}

    def poll(self) -> None:
        """`run` for the field, but cheap enough to call all the time."""
        state, (head, since) = self._journal.state(), self._polled
        if state.final == "none" and (state.head != head or time.monotonic() - since > _LOOK_SECONDS):
            self._polled = self.run(state.field()).head, time.monotonic()

    def run(self, versions: Iterable[Version], thorough: bool = False) -> State:
        """Checks those that are due, and records what it finds.

        `thorough` also reads every copy and makes sure of every build.
        """
        with machine_trouble(self._folder), self._journal.lock("rechecks"):
            state, machine, due = self._journal.state(), Machine(), {}
            for check in _checks(self._season, state, versions):
                player = check.version.player
                self._checks[player] = check
                self.environments[player] = environment_of(self._folder, check.version, machine)
                present = conditions(check.terms, self.environments[player])
                if self._is_due(state, check, present, thorough):
                    due[player] = present
            started, findings = (
                time.monotonic(),
                run_checks([self._checks[each] for each in due], self._workers),
            )
            for (player, present), finding in zip(due.items(), findings, strict=True):
                self._record(self._checks[player].version, present, finding)
                # The longer it takes to fail, the later it is tried again, so that retries use little time.
                taken, started = time.monotonic() - started, time.monotonic()
                self._retry_at.pop(player, None)
                if finding.failure:
                    self._retry_at[player] = started + _RETRY_SECONDS + 20 * taken
            return self._journal.state()

    def _is_due(self, state: State, check: Check, present: str, thorough: bool) -> bool:
        player = check.version.player
        last = state.checks.get(player)
        if last and last.failure:
            retry_at = self._retry_at.setdefault(player, time.monotonic() + _RETRY_SECONDS)
            return last.conditions != present or retry_at <= time.monotonic()
        is_known = present in (last and last.conditions, self._passed.get(player))
        return not is_known or (thorough and find_obstacle(check) is not None)

    def _record(self, version: Version, present: str, finding: Finding) -> None:
        player, failure = version.player, finding.failure
        if failure:
            self._passed.pop(player, None)
            path = _finding_file(self._folder, version)
            make_private(path.parent.parent)
            make_private(path.parent)
            write_whole(path, msgspec.json.encode(finding), mode=0o600)
        else:
            self._passed[player] = present
        with self._journal.writing() as state:
            last = state.checks.get(player)
            if last is None or (last.conditions, last.failure) != (present, failure):
                event = events.Checked(time=now(), player=player, conditions=present, failure=failure)
                self._journal.record(event)
        if failure and self._told.get(player) != failure:
            self._warn(describe(version, finding))
        elif not failure and last and last.failure:
            self._warn(f"Version {version.number} of {version.team} passes its check, and can play again.")
        self._told[player] = failure or ""

    def vouch_for(self, player: int, fault: FaultRecord) -> None:
        """Raises `MachineChanged` if a change of the machine may have caused this forfeit.

        Call `run` for the player first.
        """
        if check := self._checks.get(player):
            is_same = environment_of(self._folder, check.version, Machine()) == self.environments[player]
            if not is_same or (
                fault.in_start_up and check.version.entrant.toolchain and find_obstacle(check)
            ):
                raise MachineChanged


def _checks(season: "Season", state: State, versions: Iterable[Version]) -> list[Check]:
    """Built-in bots need no check."""
    versions = [version for version in versions if version.entrant.kind != "builtin"]
    if not versions:
        return []
    has_teams = any(not state.teams[version.team].house for version in versions)
    house = None if has_teams else [version.entrant.as_entrant() for version in versions]
    return checks_of(season.folder, state, season.isolation(state.settings, house), versions)


def find_unfit(season: "Season", state: State, versions: Iterable[Version], workers: int) -> dict[str, str]:
    """The teams whose versions cannot play under the settings of `state`, with why. It records nothing."""
    machine, due = Machine(), []
    for check in _checks(season, state, versions):
        last = state.checks.get(check.version.player)
        present = conditions(check.terms, environment_of(season.folder, check.version, machine))
        if last is None or (last.conditions, last.failure) != (present, None) or find_obstacle(check):
            due.append(check)
    findings = zip(due, run_checks(due, workers), strict=True)
    return {check.version.team: reason(finding) for check, finding in findings if finding.failure}


def put_out_by(season: "Season", settings: events.Settings, workers: int) -> dict[str, str]:
    """See `Season.put_out_by`."""
    state = season.state()
    changed = state.copy()
    changed.settings = settings
    versions = [version for version in state.playing() if not state.teams[version.team].house]
    pairs = zip(_checks(season, state, versions), _checks(season, changed, versions), strict=True)
    due = [after for before, after in pairs if _is_stricter(after, before)]
    findings = zip(due, run_checks(due, workers), strict=True)
    return {
        check.version.team: reason(finding)
        for check, finding in findings
        if finding.failure not in (None, state.failure(check.version))
    }


def _is_stricter(after: Check, before: Check) -> bool:
    new, old = after.terms[0], before.terms[0]
    return (
        (new.ruleset.json, new.isolation) != (old.ruleset.json, old.isolation)
        or bool({*new.sizes} - {*old.sizes})
        or bool({*(old.allow_builtin or ())} - {*(new.allow_builtin or ())})
        or has_lower_limit(new.limits, old.limits)
        or has_lower_limit(after.terms[-1].limits, before.terms[-1].limits)
    )


def refuse_unfit(folder: Path, state: State, finalists: Iterable[Version]) -> None:
    """Raises `InputError` if a finalist cannot play, and the organiser has not ruled on it."""
    unfit = [each for each in finalists if state.failure(each) and state.teams[each.team].struck is None]
    if unfit:
        cure = "Mend that, or withdraw or strike the team. Then start the final again."
        if state.final == "running":
            cure = "Mend that, and it goes on. Or strike the team, and it starts again with the others."
        causes = [f"{each.team}: {reason(last_finding(folder, state, each))}" for each in unfit]
        raise InputError("\n".join(["The final waits, since not every team can play.", *causes, cure]))


def last_finding(folder: Path, state: State, version: Version) -> Finding:
    """The public journal has only the kind of failure. The details are kept beside the entries."""
    failure = state.failure(version)
    with suppress(OSError, msgspec.DecodeError):
        finding = msgspec.json.decode(_finding_file(folder, version).read_bytes(), type=Finding)
        if finding.failure == failure:
            return finding
    return Finding(failure)


def reason(finding: Finding) -> str:
    assert finding.failure
    return f"{events.SITTING_OUT[finding.failure]} {finding.why}".strip()


def describe(version: Version, finding: Finding) -> str:
    """For the organiser."""
    outcome = "cannot play the final" if finding.failure == "final" else "sits out"
    return f"Version {version.number} of {version.team} {outcome}. {reason(finding)}"


def _finding_file(folder: Path, version: Version) -> Path:
    return folder / ENTRANTS / "checks" / f"{version.player}.json"
