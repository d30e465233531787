"""Simulates a ladder whose teams keep resubmitting: how soon a version is known, and how honestly.

    python benchmarks/season_ladder.py [--seeds 8] [--table-size 2]

100 teams start around 1550 ± 200. Every second batch the next of them resubmits. Half of those only change a
comment; the others gain 40 ± 80 Elo.
"""

import argparse
import time
from collections import defaultdict
from statistics import fmean

from simulated_season import SimulatedSeason

from windcity_arena.season import PROVISIONAL_WIDTH

TEAMS = 100
WARM_UP = 80
BETWEEN_ENTRIES = 2


def simulate(seed, table_size, entries, uniform, found):
    season = SimulatedSeason(seed, table_size)
    state, rng = season.state, season.random
    for team in range(TEAMS):
        season.enter(f"team {team}", rng.gauss(1550, 200))
    for _ in range(WARM_UP):
        season.play(season.uniform_tables() if uniform else None, figures=() if uniform else None)

    waiting, turn = {}, 0
    while turn < entries or waiting:
        if (state.batches - WARM_UP) % BETWEEN_ENTRIES == 0:
            old = state.teams[f"team {turn % TEAMS}"].current.player
            same = rng.random() < 0.5
            new = season.enter(f"team {turn % TEAMS}", season.true[old] + (0 if same else rng.gauss(40, 80)))
            if old in waiting:  # replaced before it was known, so it would have taken longer still
                found["games"].append(state.games - waiting.pop(old)[0])
                found["cut short"].append(1)
            if turn < entries:
                waiting[new] = state.games, state.rating_of[old] if same else None
            turn += 1
        season.play(season.uniform_tables() if uniform else None)
        for player, (since, replaced) in list(waiting.items()):
            rating = state.rating_of[player]
            known = rating.high - rating.low <= PROVISIONAL_WIDTH
            if replaced:
                _compare_ranks(state, player, replaced, "known" if known else "provisional", found)
            if known:
                found["games"].append(state.games - since)
                found["covered when first known"].append(rating.low <= season.true[player] <= rating.high)
                del waiting[player]
        for version in state.field()[1:]:
            rating = state.rating_of[version.player]
            found["covered"].append(rating.low <= season.true[version.player] <= rating.high)


def _compare_ranks(state, player, replaced, stage, found):
    """The rank of a resubmitted copy, against the rank that the old version's figures would have now."""
    rivals = [state.rating_of[version.player] for version in state.field() if version.player != player]
    for key in ("low", "rating"):
        old, new = (
            sum(getattr(rival, key) > getattr(figures, key) for rival in rivals)
            for figures in (replaced, state.rating_of[player])
        )
        found[stage, key].append(old - new)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=8)
    parser.add_argument("--entries", type=int, default=100, help="that are followed, for each seed")
    parser.add_argument("--table-size", type=int, default=2)
    options = parser.parse_args()
    ladder, uniform = defaultdict(list), defaultdict(list)
    for seed in range(options.seeds):
        simulate(seed, options.table_size, options.entries, False, ladder)
    for seed in range(max(options.seeds // 4, 1)):
        simulate(seed, options.table_size, options.entries, True, uniform)

    print(f"Games on the ladder from an entry until ±50 Elo, at {options.table_size} seats:")
    for name, found in (("matchmaking", ladder), ("uniform", uniform)):
        print(
            f"  {name:12} {fmean(found['games']):8,.0f}   {len(found['games'])} entries, of which "
            f"{len(found['cut short'])} were replaced sooner; coverage {fmean(found['covered']):.1%}, "
            f"and {fmean(found['covered when first known']):.1%} on reaching ±50"
        )
    print(f"  ratio        {fmean(ladder['games']) / fmean(uniform['games']):8.3f}")
    print("A resubmitted copy stands higher than the version that it replaced:")
    for stage in ("provisional", "known"):
        for key, title in (("low", "by the lower end"), ("rating", "if ranked by rating")):
            gains = ladder[stage, key]
            print(
                f"  {stage:12} {title:20} {fmean(gain > 0 for gain in gains):6.1%}; by 5 places or more "
                f"{fmean(gain >= 5 for gain in gains):6.1%}; mean gain {fmean(gains):+5.1f} places"
            )
    print(f"{time.process_time():.0f} CPU seconds")


if __name__ == "__main__":
    main()
