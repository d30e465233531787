"""Measures a deck under the trainer's self-play, which is `expert`'s way of playing but much faster.

    python training/measure_deck.py contest windcity_arena/builtin/expert/contest.npz 1000

It takes only decks for the printed board and prices. `windcity balance` takes any ruleset.
"""

import argparse
from pathlib import Path

import numpy as np
from selfplay import ENDS, MOST_SAMPLES, SelfPlay, new_samples
from train_expert import first_weights

from windcity_arena import load_ruleset
from windcity_arena.builtin.expert.decisions import GUESSES
from windcity_arena.lab.balance import share


def with_margin(values: list[float]) -> str:
    found = share(values)
    return f"{found.value:.3f} ± {(found.high - found.low) / 2:.3f}"


def measure(games: SelfPlay, weights: np.ndarray, count: int) -> list[str]:
    match, samples, players = games.match, new_samples(MOST_SAMPLES), games.match.players
    match.hedge[:], match.wary[:] = [0.5] * 5, [1] * 5
    facts, points, uninsured = [], [], []
    for seed in range(count):
        games.play(weights, seed, samples)
        facts.append(
            (ENDS[match.end] == "turn_limit", match.bankruptcies > 0, match.turns, match.turns_at_sea)
        )
        points.append(match.points[:players])
    for seed in range(count // 2):
        match.insures[:] = [seat != seed % players for seat in range(5)]
        games.play(weights, count + seed, samples)
        uninsured.append(match.points[seed % players])
    limit, bankruptcy, turns, at_sea = np.mean(facts, axis=0)
    seats = ", ".join(with_margin(list(seat)) for seat in zip(*points, strict=True))
    return [f"{limit:.1%}", f"{bankruptcy:.1%}", f"{turns:.0f} ({at_sea:.0f})", with_margin(uninsured), seats]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("ruleset")
    parser.add_argument("weights", type=Path)
    parser.add_argument(
        "games", type=int, help="for each table size; half as many more have an uninsured seat"
    )
    arguments = parser.parse_args()
    ruleset, weights = (
        load_ruleset(arguments.ruleset),
        first_weights(np.random.default_rng(0), arguments.weights),
    )
    print("| Seats | At the turn limit | With a bankruptcy | Turns (at sea) | Never insuring | Each seat |")
    for players in ruleset.table_sizes:
        row = measure(SelfPlay(ruleset, players, GUESSES), weights, arguments.games)
        print(f"| {players} |", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
