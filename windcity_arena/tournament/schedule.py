"""Which games a tournament plays, and the one walk through them.

Running, resuming, reading, auditing and trying a config out differ only in where a game's outcome comes from.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from windcity_arena.base import GameRecord, InputError, Slot, quote
from windcity_arena.game import Result
from windcity_arena.results import MAX_GAMES, GameList, Manifest, Match, MatchGames, PlayedRound
from windcity_arena.tournament.formats.base import Round, SettingError
from windcity_arena.tournament.groups import (
    Group,
    advance,
    competitors_of,
    count_games,
    format_errors,
    make_groups,
)
from windcity_arena.tournament.methods import SCHEDULES, SCORINGS, Seeding, refuse_unknown

MAX_ROUNDS = 10_000
_NEWEST_SEEDING = SCHEDULES[max(SCHEDULES)]


@dataclass(frozen=True, slots=True)
class Fixture:
    """A game that the schedule calls for."""

    index: int
    """Its place among all the tournament's games, from 0."""
    slot: Slot
    bots: tuple[str, ...]
    """By seat."""
    seed: str

    def __reduce__(self) -> tuple[Any, ...]:
        return Fixture, (self.index, self.slot, self.bots, self.seed)  # pickles faster than the default

    @property
    def labels(self) -> dict[str, Any]:
        """The fields that name this game in its log's header."""
        slot = self.slot
        return {"id": slot.id, "round": slot.round, "table": slot.table, "deal": slot.deal}

    def record(self, result: Result, faults: Iterable[str | None], turns: int) -> GameRecord:
        scores, places = tuple(result.scores), tuple(result.places)
        return GameRecord(self.slot, self.bots, scores, places, tuple(faults), result.end, turns)


def deal_fixtures(
    bots: Sequence[str],
    seed: str,
    unit: tuple[int, int, int],
    first_index: int,
    same_deals: bool = False,
    seeding: Seeding = _NEWEST_SEEDING,
) -> Iterator[Fixture]:
    """The games of one deal, one for each rotation. `unit` is the round, the table and the deal."""
    round_, table, deal = unit
    deal_seed = seeding.game_seed(seed, round_, 0 if same_deals else table, deal)
    for rotation, seats in enumerate(seeding.rotations(len(bots), deal_seed)):
        seated = tuple([bots[place] for place in seats])
        yield Fixture(first_index + rotation, Slot(round_, table, deal, rotation + 1), seated, deal_seed)


Record = Callable[[GameRecord], None]
Outcomes = Callable[[Iterator[Fixture], Record], None]
"""Takes a round's fixtures and records each one's outcome, in any order. Leaving one out ends the walk."""


@dataclass
class GroupRound:
    """One group's part in a round."""

    group: Group
    number: int
    """The round's number within its stage."""
    tables: list[MatchGames]
    byes: tuple[str, ...]
    matches: list[Match] = field(default_factory=list)
    """Of the tables at which a game was played."""


class Schedule:
    def __init__(self, manifest: Manifest, seed: str) -> None:
        refuse_unknown(manifest.methods)
        self.manifest = manifest
        self.scoring = SCORINGS[manifest.methods.scoring]
        self._seeding = SCHEDULES[manifest.methods.schedule]
        self._seed = seed
        try:
            self.total = count_games(manifest)
        except SettingError as error:
            raise InputError(f"The manifest's setting {quote(error.key)} is not valid: {error}") from None
        if self.total > MAX_GAMES:
            raise InputError(f"The manifest describes more than the limit of {MAX_GAMES:,} games.")
        self.stages: list[list[Group]] = []
        self.draws: list[tuple[str, ...]] = []
        self.rounds: list[PlayedRound] = []
        self.parts: list[GroupRound] = []
        self._games = 0

    def walk(self, outcomes: Outcomes) -> bool:
        """Goes through the rounds, once. Says whether it reached the end."""
        bots: Iterable[str] = self._seeding.draw(competitors_of(self.manifest), self._seed)
        for stage in range(len(self.manifest.stages)):
            if self.stages:
                bots = advance(self.stages[-1])
            self.draws.append(tuple(bots))
            self.stages.append(make_groups(self.manifest, stage, self.draws[-1]))
            number = 1
            while parts := self._pair(number):
                tables = [table for part in parts for table in part.tables]
                outcomes(self._fixtures(tables), partial(_record, tables))
                is_whole = all(table.played == table.planned for table in tables)
                self._close(parts, is_whole)
                if not is_whole:
                    return False
                number += 1
        return True

    def games(self) -> GameList:
        return GameList(table for part in self.parts for table in part.tables)

    def _pair(self, number: int) -> list[GroupRound]:
        parts: list[GroupRound] = []
        for group in self.stages[-1]:
            with format_errors(group.terms.format):
                paired = None if group.is_over else group.format.pair(number, group.tallies)
                if paired is None:
                    group.is_over = True
                else:
                    tables = self._seat(group, paired, sum(len(part.tables) for part in parts))
                    parts.append(GroupRound(group, number, tables, tuple(paired.byes)))
        return parts

    def _seat(self, group: Group, paired: Round, before: int) -> list[MatchGames]:
        """A format's tables, checked. They are numbered on from those `before` them in the round."""
        round_, deals = len(self.rounds) + 1, paired.deals or group.terms.deals
        tables = []
        for number, bots in enumerate(map(tuple, paired.tables), before + 1):
            different = len(set(bots))
            is_table = 2 <= different <= len(bots) <= 5 and (
                different == len(bots) or group.format.repeats_bots
            )
            if not is_table or not all(map(group.tallies.get, bots)):
                raise ValueError(f"{quote(bots)} is not a table of 2 to 5 different entrants")
            tables.append(MatchGames(round_, number, bots, deals))
        if not tables or not all(map(group.tallies.get, paired.byes)) or round_ > MAX_ROUNDS:
            raise ValueError(
                f"round {round_} has no table, a bye for an unknown bot, or is over {MAX_ROUNDS:,}"
            )
        return tables

    def _fixtures(self, tables: list[MatchGames]) -> Iterator[Fixture]:
        shared, index = self.manifest.config.same_deals, self._games
        for table in tables:
            for deal in range(1, table.deals + 1):
                unit = table.round, table.table, deal
                yield from deal_fixtures(table.bots, self._seed, unit, index, shared, self._seeding)
                index += len(table.bots)

    def _close(self, parts: list[GroupRound], is_whole: bool) -> None:
        """Adds a round to its groups' tallies, and notes who went through it."""
        through: list[str] = []
        sat_out: list[str] = []
        tie_breaks: dict[int, str] = {}
        for part in parts:
            group = part.group
            self._games += sum(table.planned for table in part.tables)
            for table in part.tables:
                if table.played:
                    part.matches.append(match := Match.of(table.bots, map(self.scoring.counted, table)))
                    group.tallies.add(
                        match if match.round == part.number else replace(match, round=part.number)
                    )
            for bot in part.byes:
                group.tallies.add_bye(bot, part.number)
            with format_errors(group.terms.format):
                if is_whole and (still_in := group.format.still_in(group.tallies)):
                    through += still_in
                    sat_out += [bot for bot in still_in if group.tallies[bot].last_round < part.number]
                    tie_breaks |= {m.table: why for m in part.matches if (why := group.format.tie_break(m))}
        self.parts += parts
        with format_errors(group.terms.format):
            name = group.format.round_name(part.number) if len(self.stages[-1]) == 1 else ""
        self.rounds.append(
            PlayedRound(
                number=len(self.rounds) + 1,
                matches=[match for part in parts for match in part.matches],
                byes=tuple(bot for part in parts for bot in part.byes),
                stage=len(self.stages) - 1,
                through=tuple(through) or None,
                sat_out=tuple(sat_out),
                tie_breaks=tie_breaks,
                name=name,
            )
        )


def _record(tables: list[MatchGames], game: GameRecord) -> None:
    tables[game.slot.table - 1].record(game)


def drawn_game(fixture: Fixture) -> GameRecord:
    """A made-up outcome, for walking a schedule without playing it."""
    ones = (1,) * len(fixture.bots)
    return GameRecord(fixture.slot, fixture.bots, ones, ones, (None,) * len(ones), "north", 1)
