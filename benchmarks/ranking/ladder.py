"""A simulated ladder whose teams keep resubmitting: how soon a version's rating is known, and how truly.

100 teams start around 1550 ± 200. Every second batch the next of them resubmits. Half of those only change a
comment; the others gain 40 ± 80 Elo.
"""

from collections import defaultdict
from statistics import fmean

from benchmarks.made_up.season import SimulatedSeason
from windcity_arena.season import PROVISIONAL_WIDTH

BETWEEN_ENTRIES = 2


def simulate(seed, size, uniform, found):
    teams, warm_up, entries = size(100, 8), size(80, 4), size(100, 4)
    season = SimulatedSeason(seed, table_size=2)
    state, rng = season.state, season.random
    for team in range(teams):
        season.enter(f"team {team}", rng.gauss(1550, 200))
    for _ in range(warm_up):
        season.play(season.uniform_tables() if uniform else None, figures=() if uniform else None)

    waiting, turn = {}, 0
    while turn < entries or waiting:
        if (state.batches - warm_up) % BETWEEN_ENTRIES == 0:
            old = state.teams[f"team {turn % teams}"].current.player
            same = rng.random() < 0.5
            new = season.enter(f"team {turn % teams}", season.true[old] + (0 if same else rng.gauss(40, 80)))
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


def ladder(size):
    found = {"Matchmaking": defaultdict(list), "Uniform": defaultdict(list)}
    for pairing, seeds in (("Matchmaking", size(4, 1)), ("Uniform", size(1, 1))):
        for seed in range(seeds):
            simulate(seed, size, pairing == "Uniform", seen := found[pairing])
        yield {
            "Pairing": pairing,
            "Entries": len(seen["games"]),
            "Replaced before ±50 Elo": len(seen["cut short"]),
            "Games on the ladder until ±50": f"{fmean(seen['games']):,.0f}",
            "Covered": f"{fmean(seen['covered']):.1%}",
            "Covered on reaching ±50": f"{fmean(seen['covered when first known']):.1%}",
        }
    for stage in ("provisional", "known"):
        for key, title in (("low", "the lower end"), ("rating", "rating")):
            if gains := found["Matchmaking"][stage, key]:
                yield {
                    "A resubmitted copy that is": stage,
                    "Ranked by": title,
                    "Stands higher": f"{fmean(gain > 0 for gain in gains):.1%}",
                    "By 5 places or more": f"{fmean(gain >= 5 for gain in gains):.1%}",
                    "Mean gain in places": f"{fmean(gains):+.1f}",
                }


def settling(size):
    """The games until a ladder of quick teams is settled, and then until a slow team is too."""
    season = SimulatedSeason(1)
    for team in range(size(20, 2)):
        season.enter(f"team {team}", season.random.gauss(1550, 120))
    yield {
        "Until settled": "The quick teams",
        "Games": f"{season.settle():,}",
        "Batches": season.state.batches,
    }
    before, slow = season.state.batches, season.enter("slow", 1750, milliseconds=30_000)
    yield {
        "Until settled": "A slow team that joins them",
        "Games": f"{season.settle():,}",
        "Batches": season.state.batches - before,
        "Its own games": f"{season.state.games_of[slow]:,}",
    }
