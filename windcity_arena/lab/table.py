"""A table of bots that plays deal after deal, each in all its rotations."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from windcity_arena.base import MAX_NAME, PARTS, Entrant, FaultRecord, GameRecord, InputError, Slot
from windcity_arena.execution import Executor
from windcity_arena.referee import Job, Outcome, Terms
from windcity_arena.tournament import Fixture, game_seed, rotations


@dataclass(frozen=True)
class PlayedGame:
    record: GameRecord
    seed: str
    log: bytes
    forfeits: tuple[FaultRecord | None, ...]
    """By seat. All are None for a game that is read back from a folder; its record still has the faults."""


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


def play_deals(
    tables: Iterable[tuple[int, Sequence[Entrant]]], seed: str, terms: Terms, executor: Executor
) -> Generator[Deal, None, None]:
    """Plays each `(number of a deal, table)`, and yields them in order, whichever finishes first.

    The games are those of the first table of a tournament with this seed. Names must differ at a table.
    """

    def jobs() -> Iterator[tuple[Fixture, Job]]:
        # Here a fixture's index is that of its deal.
        for index, (deal, table) in enumerate(tables):
            dealt = game_seed(seed, 1, 1, deal)
            for rotation, seats in enumerate(rotations(len(table), dealt), 1):
                bots = tuple(table[each] for each in seats)
                fixture = Fixture(index, Slot(1, 1, deal, rotation), tuple(bot.name for bot in bots), dealt)
                yield fixture, Job(bots, dealt, terms.ruleset, terms.limits, fixture.labels)

    unfinished: dict[int, Deal] = {}
    wanted = 0
    for fixture, outcome in executor.play(jobs()):
        unfinished.setdefault(fixture.index, []).append(_played(fixture, outcome))
        while (games := unfinished.get(wanted)) and len(games) == len(games[0].record.bots):
            yield sorted(unfinished.pop(wanted), key=lambda game: game.record.slot.rotation)
            wanted += 1


def _played(fixture: Fixture, outcome: Outcome) -> PlayedGame:
    result, faults = outcome.result, tuple(seat.fault for seat in outcome.seats)
    record = GameRecord(
        fixture.slot,
        fixture.bots,
        tuple(result.scores),
        tuple(result.places),
        faults,
        result.end,
        outcome.turns,
    )
    return PlayedGame(record, fixture.seed, outcome.log, tuple(seat.forfeit for seat in outcome.seats))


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
        forfeits = [game.forfeits[game.record.bots.index(name)] for game in deal]
        if (first := forfeits[0]) and all(forfeit and forfeit.in_start_up for forfeit in forfeits):
            raise cannot_play(name, first.detail)


def cannot_play(name: str, why: str) -> InputError:
    return InputError(f"{name} cannot be loaded: {why.rstrip()}\nMend that first; `windcity check` helps.")
