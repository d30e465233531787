"""Counts, in one game, each seat's chances to do a rival a favour, and how many it took.

There are two favours. A mover *spares* a rival if the move that pays best this turn would wreck one of that
rival's houses, and its own move passes through none of them. A seat *pays* a mover if it buys insurance.
"""

import random
from collections.abc import Iterator
from typing import Literal, NamedTuple

from windcity_arena.game import Cell, Log, steps

Favour = Literal["spared", "paid"]


class Chance(NamedTuple):
    favour: Favour
    giver: int
    receiver: int
    taken: bool


def chances(log: Log) -> Iterator[Chance]:
    """Seats that have forfeited are asked nothing, so the autopilot does no favours."""
    paths = [line["path"] for line in map(log.event, range(len(log.lines))) if line["type"] == "move"]
    rng = random.Random(0)
    for step in steps(log):
        game, seat = step.game, step.decision.seat
        if step.fault is None and step.decision.kind == "insure":
            yield Chance("paid", seat, game.view(seat).mover, bool(step.answer))
        elif step.fault is None and step.decision.kind == "plan":
            obvious = game.copy()
            obvious.play_out(rng, 1)
            scores = zip(game.scores, obvious.scores, strict=True)
            if victims := [each for each, (old, new) in enumerate(scores) if new < old and each != seat]:
                # The houses as they were before anyone insured: a blocked attack is still an attack.
                houses = game.view(seat).houses
                met = [houses.get(Cell(*cell)) for cell in paths[game.turn - 1]]
                attacked = {house.owner for house in met if house and not house.insured}
                yield from (Chance("spared", seat, victim, victim not in attacked) for victim in victims)
