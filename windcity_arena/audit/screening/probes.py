"""Asks every bot the same decisions: those of one seat in each of a few of the contest's games."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from windcity_arena.audit.reproducing import event_of
from windcity_arena.base import Entrant, Fault, Limits
from windcity_arena.game import Log, Step, parse_log, steps
from windcity_arena.referee import GameRunner, Job, Seat, new_game

MOST_DECISIONS = 100  # of one game, so that a long stall does not outweigh the rest

Answer = str | None
"""None if the bot gave no legal answer."""


@dataclass(frozen=True)
class Probe:
    """A game without forfeits. It goes on as its log says, whatever the bot in `seat` answers."""

    log: bytes
    source: str
    seat: int

    @cached_property
    def kinds(self) -> list[str]:
        return [step.decision.kind for step in self.steps(parse_log(self.log, self.source))]

    def steps(self, log: Log) -> "islice[Step]":
        return islice((step for step in steps(log) if step.decision.seat == self.seat), MOST_DECISIONS)


def answers(runner: GameRunner, item: tuple[Entrant, Sequence[Probe], Limits]) -> list[Answer]:
    """A bot's answer to each decision. All bots get the same seeds, so copies make the same draws."""
    bot, probes, limits = item
    given: list[Answer] = []
    for probe in probes:
        log = parse_log(probe.log, probe.source)
        players, end = len(log.header.bots), len(given) + len(probe.kinds)
        job = Job((bot,) * players, log.header.seed, log.ruleset, limits)
        others = {seat: Seat() for seat in range(players) if seat != probe.seat}
        with runner.seats(job, new_game(job), taken=others) as seats, suppress(Fault):
            for step in probe.steps(log):
                given.append(_plain(step, seats[probe.seat].ask(step.game, step.decision)))
        given += [None] * (end - len(given))
    return given


def _plain(step: Step, answer: Any) -> Answer:
    try:
        return repr(event_of(step, answer))
    except Fault:
        return None
