"""Plays a few games among a plan's entrants, to learn what the whole tournament will cost."""

import random
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from statistics import fmean, median

from windcity_arena.base import GameRecord, parts_won
from windcity_arena.execution import local_executor
from windcity_arena.referee import GameRunner, Job, Outcome
from windcity_arena.tournament.groups import competitors_of, count_games, references_of
from windcity_arena.tournament.plan import RunPlan, with_one_deal
from windcity_arena.tournament.schedule import Fixture, Record, Schedule
from windcity_arena.tournament.secret import fresh_secret

_GAMES = 40
_MOST_GAMES = 400
_SECONDS = 20
"""After this long the sample stops, once every bot has played. After six times as long it stops anyway."""
_LONGEST_WALK = 200_000


@dataclass
class Sample:
    """What the sampled games cost. A bot's lists have one item for each seat that it played."""

    logs: list[bytes] = field(default_factory=list)
    overheads: list[float] = field(default_factory=list)
    """For each game, the seconds that were not spent in its bots."""
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    output: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    """Bytes."""
    points: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    start_up: float = 0.0
    """The seconds that the workers took to get going."""

    @property
    def overhead(self) -> float:
        """The median leaves out a worker's first game, which starts its launchers and builds."""
        return median(self.overheads)

    def add(self, job: Job, outcome: Outcome, seconds: float) -> None:
        for seat, (bot, report) in enumerate(zip(job.entrants, outcome.seats, strict=True)):
            own = report.usage.startup + report.usage.cpu + report.usage.idle
            self.seconds[bot.name].append(own)
            notes = sum(len(note.text) + 80 for note in report.notes)
            self.output[bot.name].append(len(report.printed) + 2 * len(report.detail) + notes)
            self.points[bot.name].append(parts_won(outcome.result.places, seat, report.fault))
            seconds -= own
        self.overheads.append(max(seconds, 0.0))
        self.logs.append(outcome.log)


def mean_by_bot(values: Mapping[str, list[float]], bots: tuple[str, ...]) -> dict[str, float]:
    """A bot that the sample did not reach gets the mean of the others."""
    means = {bot: fmean(own) for bot, own in values.items()}
    return dict.fromkeys(bots, fmean(means.values())) | means


def _timed_game(runner: GameRunner, job: Job) -> tuple[Outcome, float]:
    start = time.monotonic()
    return runner.play(job), time.monotonic() - start


def take_sample(plan: RunPlan, workers: int) -> Sample:
    """Its deals are fresh, so it gives away none of the tournament's."""
    sample, start, bots = Sample(), time.monotonic(), len(plan.entrants)
    size = plan.draft.stages[0].table_size
    wanted = min(max(_GAMES, 2 * bots // size), _MOST_GAMES)
    with closing(local_executor(plan.draft.isolation, workers)) as executor:
        jobs = ((job, job) for job in islice(_jobs(plan), wanted))
        for job, (outcome, seconds) in executor.map(_timed_game, jobs):
            sample.add(job, outcome, seconds)
            elapsed = time.monotonic() - start
            if len(sample.logs) == 1:
                sample.start_up = elapsed - seconds + min(sample.overheads[0], 1.0)
            if elapsed > _SECONDS * (1 if len(sample.seconds) == bots else 6):
                break
    return sample


def _jobs(plan: RunPlan) -> Iterator[Job]:
    """Goes through the field again and again, in a new order each time."""
    entrants, draft = {entrant.name: entrant for entrant in plan.entrants}, plan.draft
    bots, references, size = list(competitors_of(draft)), references_of(draft), draft.stages[0].table_size
    ruleset, rng = draft.ruleset(), random.Random(0)
    while True:
        rng.shuffle(bots)
        if references:
            tables = [[bot, *[reference] * (size - 1)] for bot in bots for reference in references]
        else:
            tables = [(bots + bots)[first : first + size] for first in range(0, len(bots), size)]
        for table in tables:
            yield Job(tuple(entrants[bot] for bot in table), fresh_secret(), ruleset, draft.limits())


def expected_seats(plan: RunPlan, strengths: Mapping[str, float]) -> dict[str, float]:
    """How many games each bot will sit in, if the stronger always wins. Slow bots are often strong ones."""
    draft, short = plan.draft, with_one_deal(plan.draft)
    games = count_games(draft)
    if count_games(short) > _LONGEST_WALK:
        return dict.fromkeys(draft.bots, games * draft.stages[0].table_size / len(draft.bots))
    schedule = Schedule(short, "")
    seats: Counter[str] = Counter()

    def made_up(fixtures: Iterator[Fixture], record: Record) -> None:
        deals = draft.stages[len(schedule.stages) - 1].deals
        for fixture in fixtures:
            own = [strengths[bot] for bot in fixture.bots]
            places = tuple(1 + sum(other > each for other in own) for each in own)
            record(
                GameRecord(
                    fixture.slot, fixture.bots, (0,) * len(own), places, (None,) * len(own), "north", 1
                )
            )
            for bot in fixture.bots:
                seats[bot] += deals

    schedule.walk(made_up)
    return dict(seats)
