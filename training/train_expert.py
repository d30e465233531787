"""Trains `expert`'s value net by self-play. docs/author/rl.md walks through it.

    python training/train_expert.py standard --out standard.npz

The loop is TD(lambda) with a replay buffer: play a few games with the net in every seat, store each position
with the points that followed, and take some Adam steps on positions drawn from the buffer.
"""

import argparse
import math
import time
from pathlib import Path

import numpy as np
from selfplay import SelfPlay, library, new_samples

from windcity_arena import load_ruleset
from windcity_arena.builtin.expert.net import HEAD_SCALE, HIDDEN, SCALE, nearest_columns, shapes

BATCH = 1024
FRESH = 256  # new positions for each step, so that each is learned from about four times
BUFFER = 150_000
EXPLORE = 0.02
INSIGHT = 0.3  # a sparring partner plays up to this share of its turns as the net would
TABLES = (2, 3, 4, 5, 2, 4)  # in turn, these table sizes supply a step's new positions

# Each table gets extra updates that are shared along these axes. So what is learned about one input carries
# over to similar ones: to other kinds of house, other columns and other table sizes.
SHARED_AXES = {
    "near": [(0, 1), (3,)],
    "home": [(0,)],
    "station": [(1,)],
    "stage": [(1,), (0, 2)],
    "role": [(1,)],
    "head": [(0,)],
}


def tables(flat: np.ndarray, width: int) -> dict[str, np.ndarray]:
    """The net's tables, as views of the one array that the C code reads."""
    named = shapes(width)
    ends = np.cumsum([math.prod(shape) for shape in named.values()])
    return {
        name: part.reshape(named[name]) for name, part in zip(named, np.split(flat, ends[:-1]), strict=True)
    }


def random_weights(rng: np.random.Generator, width: int) -> np.ndarray:
    weights = np.zeros(sum(map(math.prod, shapes(width).values())), np.float32)
    net = tables(weights, width)
    net["near"][:] = rng.normal(0, 0.04, (2, 1, 14, 1, 2, HIDDEN))
    net["stage"][:] = rng.normal(0.2, 0.2, (5, HIDDEN))
    net["lead"][:] = rng.normal(0, 0.1, HIDDEN)
    net["head"][:] = rng.normal(0, 0.05, (2, HIDDEN))
    return weights


def stored_weights(path: Path, width: int) -> np.ndarray:
    """A saved net. If it is for another width, each column starts as the nearest that it has."""
    with np.load(path) as stored:
        net = {name: stored[name] / (HEAD_SCALE if name == "head" else SCALE) for name in shapes(width)}
    columns = nearest_columns(width, net["station"].shape[1])
    net["near"], net["station"] = net["near"][:, :, :, columns], net["station"][:, columns]
    return np.concatenate([table.ravel() for table in net.values()]).astype(np.float32)


def save(net: dict[str, np.ndarray], path: Path) -> None:
    """Rounds the weights to the integers that `expert` plays with."""
    scaled = {name: table * (HEAD_SCALE if name == "head" else SCALE) for name, table in net.items()}
    np.savez_compressed(path, **{name: np.rint(table).astype("<i2") for name, table in scaled.items()})


class Adam:
    """Kingma and Ba's optimiser, for one table or for its part that is constant along `axes`."""

    def __init__(self, table: np.ndarray, grad: np.ndarray, axes: tuple[int, ...], pace: float) -> None:
        self.table, self.grad, self.axes, self.pace = table, grad, axes, pace
        self.mean = np.zeros_like(grad.sum(axes, keepdims=True))
        self.square = self.mean.copy()

    def step(self, rate: float, count: int) -> None:
        grad = self.grad.sum(self.axes, keepdims=True) if self.axes else self.grad
        self.mean += 0.1 * (grad + 1e-12 - self.mean)  # 1e-12 keeps unused weights from slow subnormals
        self.square += 0.002 * (grad * grad + 1e-12 - self.square)
        rate *= self.pace * math.sqrt(1 - 0.998**count) / (1 - 0.9**count)
        self.table -= rate * self.mean / (np.sqrt(self.square) + 1e-3)


def casual_seats(players: int, arguments: argparse.Namespace, rng: np.random.Generator) -> list[bool]:
    """For each seat of the next game, whether a casual player takes it."""
    if rng.random() < arguments.sparring:
        favourite = int(rng.integers(players))
        return [seat != favourite for seat in range(5)]
    return [arguments.casual] * 5


def train(arguments: argparse.Namespace) -> None:
    rng = np.random.default_rng(arguments.seed)
    ruleset = load_ruleset(arguments.ruleset)
    width = ruleset.board.width
    games = {size: SelfPlay(ruleset, size, arguments.guesses, arguments.hedge) for size in TABLES}
    for game in games.values():
        game.match.explore, game.match.lambda_ = EXPLORE, arguments.trace
        game.match.insight = 0 if arguments.casual else INSIGHT
    weights = stored_weights(arguments.start, width) if arguments.start else random_weights(rng, width)
    grad = np.zeros_like(weights)
    optimisers = [
        Adam(table, tables(grad, width)[name], axes, 0.3 if axes or name == "head" else 1)
        for name, table in tables(weights, width).items()
        for axes in [(), *SHARED_AXES.get(name, [])]
    ]
    buffer, written, played, loss = new_samples(width, BUFFER), 0, 0, 0.0
    for step in range(1, arguments.steps + 1):
        while written < (step + 20) * FRESH:
            game = games[TABLES[step % len(TABLES)]]
            game.match.casual[:] = casual_seats(game.players, arguments, rng)
            samples = game.play(weights, int(rng.integers(2**63)))
            buffer[np.arange(written, written + len(samples)) % BUFFER] = samples
            written, played = written + len(samples), played + 1
        # Early on the net changes fast, and old positions are stale: draw from the newer half.
        picks = (written - 1 - rng.integers(min(written // 2, BUFFER), size=BATCH)) % BUFFER
        error = library(width).gradient(
            *(array.ctypes.data for array in (weights, grad, buffer, picks)), BATCH
        )
        loss += 0.02 * (error - loss)
        rate = arguments.rate * min(step / 100, 1.02 - step / arguments.steps)
        for optimiser in optimisers:
            optimiser.step(rate, step)
        if step % 500 == 0 or step == arguments.steps:
            save(tables(weights, width), arguments.out)
            print(
                f"step {step}: {played} games, error {loss**0.5:.4f}, {time.process_time():.0f} s", flush=True
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("ruleset", help="a built-in ruleset, or a file with another deck or width")
    parser.add_argument("--out", type=Path, required=True, help="the weights to write, as .npz")
    parser.add_argument("--start", type=Path, help="weights to go on from")
    parser.add_argument("--steps", type=int, default=3000)
    parser.add_argument("--rate", type=float, default=0.002, help="the first learning rate; it falls to 0")
    parser.add_argument("--trace", type=float, default=0.7, help="the lambda of TD(lambda)")
    parser.add_argument("--guesses", type=int, default=6, help="cards that a seat tries before it insures")
    parser.add_argument("--hedge", type=float, default=0, help="how far a mover expects rivals to insure")
    parser.add_argument("--sparring", type=float, default=0, help="the share of games against casual players")
    parser.add_argument("--casual", action="store_true", help="only watch casual players play each other")
    parser.add_argument("--seed", type=int, default=1)
    train(parser.parse_args())


if __name__ == "__main__":
    main()
