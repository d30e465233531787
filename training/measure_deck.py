"""Measures a deck under the trainer's self-play, which is `expert`'s way of playing but much faster.

    python training/measure_deck.py standard windcity_arena/builtin/expert/standard.npz 5000

It takes only rulesets that the trainer can play. `windcity balance` takes any.
"""

import argparse
from pathlib import Path

import numpy as np
from selfplay import TURN_LIMIT, SelfPlay
from train_expert import stored_weights

from windcity_arena import load_ruleset
from windcity_arena.builtin.expert.decisions import GUESSES

LUCK_WEIGHT = 0.8
"""This share of the cards' luck is taken from the points. Luck has mean 0, so only the interval changes."""


def with_margin(values: np.ndarray) -> str:
    return f"{values.mean():.3f} ± {1.96 * values.std(ddof=1) / len(values) ** 0.5:.3f}"


def measure(games: SelfPlay, weights: np.ndarray, count: int) -> list[str]:
    match, players = games.match, games.players

    def points(seed: int) -> np.ndarray:
        games.play(weights, seed)
        return np.array(match.points[:players]) - LUCK_WEIGHT * np.array(match.luck[:players])

    facts, by_seat, uninsured = [], [], []
    for seed in range(count):
        by_seat.append(points(seed))
        facts.append((match.end == TURN_LIMIT, match.bankruptcies > 0, match.turns, match.turns_at_sea))
    for seed in range(count):
        match.insures[:] = [seat != seed % players for seat in range(5)]
        uninsured.append(points(count + seed)[seed % players])
    limit, bankruptcy, turns, at_sea = np.mean(facts, axis=0)
    return [
        f"{limit:.1%}",
        f"{bankruptcy:.1%}",
        f"{turns:.0f} ({at_sea / turns:.0%})",
        with_margin(np.array(uninsured)),
        ", ".join(map(with_margin, np.array(by_seat).T)),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("ruleset")
    parser.add_argument("weights", type=Path)
    parser.add_argument("games", type=int, help="for each table size; as many more have an uninsured seat")
    arguments = parser.parse_args()
    ruleset = load_ruleset(arguments.ruleset)
    weights = stored_weights(arguments.weights, ruleset.board.width)
    print("| Seats | At the turn limit | With a bankruptcy | Turns (at sea) | Never insuring | Each seat |")
    for players in ruleset.table_sizes:
        row = measure(SelfPlay(ruleset, players, GUESSES, hedge=0.5), weights, arguments.games)
        print(f"| {players} |", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
