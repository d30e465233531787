"""A table of bots that plays deal after deal, each in all its rotations, without a results folder."""

import json
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from windcity_arena.base import (
    MAX_NAME,
    PARTS,
    Entrant,
    FaultRecord,
    GameRecord,
    InputError,
    printable,
    shorten,
)
from windcity_arena.execution import Executor
from windcity_arena.referee import Job, Outcome, Terms
from windcity_arena.tournament import Fixture, deal_fixtures


@dataclass(frozen=True)
class PlayedGame:
    record: GameRecord
    seed: str
    log: bytes
    outcome: Outcome | None = None
    """None for a game that is read back from a folder."""

    def forfeit(self, bot: str) -> FaultRecord | None:
        """The details of this bot's forfeit, if it forfeited and they are known."""
        return self.outcome.seats[self.record.bots.index(bot)].forfeit if self.outcome else None


Deal = list[PlayedGame]
"""One game for each rotation, in order."""


def with_distinct_names(entrants: Sequence[Entrant]) -> list[Entrant]:
    """The second `greedy` at a table becomes `greedy 2`."""
    named: dict[str, Entrant] = {}
    for entrant in entrants:
        name, number = entrant.name, 1
        while name.casefold() in named:
            number += 1
            name = f"{entrant.name[: MAX_NAME - 2]} {number}"
        named[name.casefold()] = replace(entrant, name=name)
    return list(named.values())


def named_by_options(bot: Entrant, other: Entrant) -> Entrant:
    """If the two have one name, `bot`'s gains the options in which it differs: `search (rollouts=50)`."""
    own = [
        f"{key}={json.dumps(value, ensure_ascii=False)}"
        for key, value in bot.options.items()
        if (key, value) not in other.options.items()
    ]
    if bot.name.casefold() != other.name.casefold() or not own:
        return bot
    return replace(bot, name=f"{shorten(bot.name, 40)} ({shorten(printable(', '.join(own)), 50)})")


def fixtures_of(bots: Sequence[str], seed: str, deal: int, first_index: int = 0) -> Iterator[Fixture]:
    """The games of a deal, as a tournament of one round and one table schedules them."""
    return deal_fixtures(bots, seed, (1, 1, deal), first_index)


def play_deals(
    tables: Iterable[tuple[int, Sequence[Entrant]]], seed: str, terms: Terms, executor: Executor
) -> Generator[Deal, None, None]:
    """Plays each `(number of a deal, table)`. It yields them in that order, whichever finishes first.

    All tables have the same size, and the names at a table differ.
    """

    def jobs() -> Iterator[tuple[Fixture, Job]]:
        for index, (deal, table) in enumerate(tables):
            by_name = {bot.name: bot for bot in table}
            for fixture in fixtures_of(list(by_name), seed, deal, index * len(table)):
                seats = tuple(by_name[name] for name in fixture.bots)
                yield fixture, Job(seats, fixture.seed, terms.ruleset, terms.limits, fixture.labels)

    finished: dict[int, PlayedGame] = {}
    start = 0  # the index of the next deal's first game
    for fixture, outcome in executor.play(jobs()):
        record = fixture.record(outcome.result, (seat.fault for seat in outcome.seats), outcome.turns)
        finished[fixture.index], size = (
            PlayedGame(record, fixture.seed, outcome.log, outcome),
            len(record.bots),
        )
        while all(index in finished for index in range(start, start + size)):
            yield [finished.pop(index) for index in range(start, start + size)]
            start += size


def lead(deal: Deal, first: str, second: str | None = None) -> float:
    """The mean over a deal's games of the first bot's points, less the second's if there is one."""
    parts = 0
    for record in (game.record for game in deal):
        parts += record.parts(record.bots.index(first))
        parts -= 0 if second is None else record.parts(record.bots.index(second))
    return float(Fraction(parts, PARTS * len(deal)))


def refuse_bots_that_never_start(deal: Deal) -> None:
    """Nothing can be learnt from a bot that fails in start-up in every seat, as after a failed build."""
    for name in deal[0].record.bots:
        forfeits = [game.forfeit(name) for game in deal]
        if (first := forfeits[0]) and all(forfeit and forfeit.in_start_up for forfeit in forfeits):
            raise cannot_play(name, first.detail)


def cannot_play(name: str, why: str) -> InputError:
    return InputError(f"{name} cannot be loaded: {why.rstrip()}\nMend that first; `windcity check` helps.")
