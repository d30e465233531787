"""Challenges: unranked games of a team against a rival of its choice.

They read the season and write nothing to its journal. Their seeds follow from the challenge's own random id,
and not from the season's secret. Of the rival they keep only what a log of the ladder would show.
"""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

import msgspec

from windcity_arena.base import PARTS, Entrant, FaultRecord, InputError, parts_won, printable, quote, suggest
from windcity_arena.building import EntryRunner
from windcity_arena.entries import TrialEntry, inspection_runner, load_trial, own_line, same_name_key
from windcity_arena.game import digest
from windcity_arena.referee import Isolation, Job, SeatReport, Terms
from windcity_arena.report import Remark, SeatOutput
from windcity_arena.season.batches import playing_entrants
from windcity_arena.season.file_names import file_name
from windcity_arena.season.layout import BATCHES
from windcity_arena.season.state import State
from windcity_arena.season.values import Version

if TYPE_CHECKING:
    from windcity_arena.season.season import Season


class Problem(msgspec.Struct, frozen=True):
    """What went wrong, in words for the team."""

    text: str
    file: str | None = None
    line: int | None = None
    """With `file`, the place in the team's own source."""
    game: int | None = None


class ChallengeResult(msgspec.Struct, frozen=True):
    """One game of a challenge. Each list has an item for each seat."""

    seat: int
    """The challenger's seat."""
    bots: list[str]
    scores: list[int]
    places: list[int]
    faults: list[str | None]
    points: float
    """The challenger's points, from 0 to 1."""


class OwnGame(msgspec.Struct, frozen=True):
    """A game as one team may see it."""

    log: str
    output: dict[int, SeatOutput]
    """By seat, for the team's own seats only."""


@dataclass(frozen=True)
class ChallengeGame:
    challenge: str
    """The challenge's id."""
    number: int
    """From 1."""
    team: str
    own: int | TrialEntry
    """A player of the journal, or a trial entry."""
    rival: int


@dataclass(frozen=True)
class PlayedGame:
    result: ChallengeResult
    game: OwnGame
    fault: Problem | None
    """Why the challenger forfeited, if it did."""
    failed_to_start: bool


def challenge_problem(state: State, team: str) -> str | None:
    """Why this team cannot play challenges now. Neither a pause nor the close is a reason."""
    found = state.find(team)
    if not state.settings.challenges:
        return "The organiser has turned challenges off."
    if found and found.house:
        return f"{quote(found.name)} is a house bot. Ask the organiser for another name."
    if found and found.struck is not None:
        return f"{found.name} is struck from the season: {found.struck}"
    return None


def own_version(state: State, team: str, number: int | None) -> Version:
    """The team's version with this number, or else its current one."""
    found = state.find_entered(team)
    if found is None:
        raise InputError(f"{team} has no version yet. Enter a bot, or send one as a trial entry.")
    if number is None and found.current is None:
        raise InputError(f"{team} has withdrawn, so it has no current version. Name a version.")
    if number is not None and not 1 <= number <= len(found.versions):
        raise InputError(f"{team} has no version {number}. Its last is {len(found.versions)}.")
    return _able(
        state, found.current if number is None and found.current else found.versions[(number or 0) - 1]
    )


def rivals(state: State, team: str) -> dict[str, Version]:
    """All whom the team may challenge, by name: house bots, other teams' current versions, and its own."""
    own = state.find_entered(team)
    others = [version for version in state.field() if not own or version.team != own.name]
    others.sort(
        key=lambda version: (not state.teams[version.team].house, -state.rating_of[version.player].low)
    )
    versions = [*others, *(reversed(own.versions) if own else ())]
    return {rival_name(version, team): version for version in versions if not state.sits_out(version)}


def find_rival(state: State, team: str, typed: str) -> Version:
    """`typed` is a name in `rivals`, the team's own name for its current version, or short as in `v2`."""
    typed, choices = state.present_name(" ".join(typed.split())), rivals(state, team)
    by_key = {same_name_key(name): version for name, version in choices.items()}
    if found := by_key.get(same_name_key(typed)):
        return found
    if same_name_key(typed) == same_name_key(team):
        return own_version(state, team, None)
    if short := re.fullmatch(r"[vV]([0-9]{1,9})", typed):
        return own_version(state, team, int(short[1]))
    raise InputError(f"There is no rival {quote(typed)} on the ladder. {suggest(typed, list(choices))}")


def rival_name(rival: Version, team: str) -> str:
    """A team's own version needs a name that differs from the team's."""
    return f"{rival.team} v{rival.number}" if _is_own(rival, team) else rival.team


def _is_own(version: Version, team: str) -> bool:
    return same_name_key(version.team) == same_name_key(team)


def _able(state: State, version: Version) -> Version:
    if state.sits_out(version):
        raise InputError(
            f"Version {version.number} cannot run on this server now. Your team's page says why."
        )
    return version


class ChallengePlayer:
    """Plays challenges' games one at a time, under the ladder's terms. Use it as a context.

    As on the ladder, the folder of the batches looks empty to the bots.
    """

    def __init__(self, season: "Season") -> None:
        self._season = season
        self._hidden = str(season.folder.resolve() / BATCHES)
        self._runners: dict[Isolation, EntryRunner] = {}

    def load(self, trial: tuple[str, Path, Path]) -> TrialEntry:
        """Takes the team, its hand-in and a new folder for that. Raises `InputError` if it holds no bot."""
        team, hand_in, home = trial
        terms = self._season.check_terms()
        return load_trial(hand_in, team, home, terms, self._runner(terms))

    def play(self, game: ChallengeGame) -> PlayedGame:
        """Each deal is played from every seat. The rival takes all the other seats."""
        state, terms = self._season.state(), self._season.check_terms()
        team = state.present_name(game.team)
        deal, seat = divmod(game.number - 1, terms.table_size)
        own, own_file = self._entrant(state, game.own)
        rival, rival_file = self._entrant(state, game.rival)
        entrants = [replace(rival, name=rival_name(state.version_of[game.rival], team))] * terms.table_size
        entrants[seat] = replace(own, name=team)
        seed, labels = (
            digest(game.challenge, "deal", deal).hex()[:32],
            {"id": game_id(game.challenge, game.number)},
        )
        job = Job(tuple(entrants), seed, terms.ruleset, terms.limits, labels, self._hidden)
        outcome = self._runner(terms).play(job)

        output = {seat: _output(outcome.seats[seat], own, own_file)}
        if _is_own(state.version_of[game.rival], team):
            others = (other for other in range(terms.table_size) if other != seat)
            output |= {other: _output(outcome.seats[other], rival, rival_file) for other in others}
        faults, (_, scores, places) = [report.fault for report in outcome.seats], outcome.result
        points = parts_won(places, seat, faults[seat]) / PARTS
        result = ChallengeResult(seat, [each.name for each in entrants], scores, places, faults, points)
        fault = None
        if forfeit := outcome.seats[seat].forfeit:
            fault = _problem(forfeit, own, own_file, game.number)
        failed_to_start = bool(forfeit and forfeit.in_start_up)
        return PlayedGame(result, OwnGame(outcome.log.decode(), output), fault, failed_to_start)

    def discard(self, trial: TrialEntry) -> None:
        """Removes a trial entry's build from the cache, which would otherwise grow with every try."""
        if all(version.sha256 != trial.entrant.sha256 for version in self._season.state().version_of):
            self._runner(self._season.check_terms()).discard_build(trial.entrant)

    def _entrant(self, state: State, bot: int | TrialEntry) -> tuple[Entrant, str]:
        """The bot, and what its team calls its file."""
        if isinstance(bot, TrialEntry):
            return bot.entrant, bot.file_name
        folder = self._season.folder
        return playing_entrants(folder, state, [bot])[0], file_name(folder, state.version_of[bot])

    def _runner(self, terms: Terms) -> EntryRunner:
        if terms.isolation not in self._runners:
            os.makedirs(self._hidden, exist_ok=True)  # only a folder that is there can be hidden
            self._runners[terms.isolation] = inspection_runner(terms.isolation)
            self._runners[terms.isolation].hide(self._hidden)
        return self._runners[terms.isolation]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for runner in self._runners.values():
            runner.close()


def game_id(challenge: str, number: int) -> str:
    return f"c{challenge}-{number}"


def _problem(forfeit: FaultRecord, entrant: Entrant, own_file: str, game: int) -> Problem:
    text = _own_paths(forfeit.detail if forfeit.in_start_up else str(forfeit), entrant, own_file).rstrip()
    text = text[:1].upper() + text[1:]
    if place := own_line(entrant, forfeit.detail, "__init__" if forfeit.in_start_up else forfeit.decision):
        return Problem(text, _own_paths(place[0], entrant, own_file), place[1], game)
    # Compilers and runtimes write FILE:LINE, and the first is the one that matters.
    if own_file and (named := re.search(rf"{re.escape(own_file)}:([0-9]{{1,9}})", text)):
        return Problem(text, own_file, int(named[1]), game)
    return Problem(text, game=game)


def _output(report: SeatReport, entrant: Entrant, own_file: str) -> SeatOutput:
    printed, fault = (
        _own_paths(text, entrant, own_file).strip("\n") for text in (report.printed, report.detail)
    )
    return SeatOutput(printed, fault, msgspec.convert(report.notes, list[Remark], from_attributes=True))


def _own_paths(text: str, entrant: Entrant, own_file: str) -> str:
    """Rewrites paths to start at the entry, so that a team sees its own names and not this machine's."""
    stored = os.path.basename(entrant.source)
    text = text.replace(entrant.source + os.sep, "").replace(entrant.source, own_file or stored)
    return printable(text.replace(f"{stored}:", f"{own_file or stored}:"), keep="\n\t")
