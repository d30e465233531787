"""What the final will be, in words for the teams."""

from pathlib import Path

from windcity_arena.base import MB, count
from windcity_arena.season.final_config import final_config
from windcity_arena.season.state import FINAL_GAMES_A_TEAM, State

_FORMATS = {
    "halving": "halving, in which the better half goes on after each round until one team is left",
    "knockout": "a knockout, in which the winner of each match goes on",
    "round-robin": "a round-robin, in which every team meets every other",
    "swiss": "a Swiss tournament, in which teams meet those with a like score",
    "gauntlet": "a gauntlet, in which one team meets all the others",
    "benchmark": "a benchmark, in which every team plays the same reference bots",
}
_LIMITS = {
    "move": "CPU time for a decision",
    "bank": "the bank",
    "startup": "CPU time for start-up",
    "idle": "sleep in a decision",
    "game_idle": "sleep in a game",
    "memory": "memory",
}


def describe_final(folder: Path, state: State) -> list[str]:
    """Sentences on its format and size, and on any limit that differs from the ladder's."""
    config, sentences = final_config(folder, state), []
    for number, stage in enumerate(config.stages, 1):
        subject = f"Stage {number}" if len(config.stages) > 1 else "It"
        sentences.append(
            f"{subject} is {_FORMATS.get(stage.format, f'played in the format {stage.format}')}."
        )
        size = stage.table_size or config.table_size or state.settings.table_size
        facts = [f"tables have {size} seats"]
        if stage.groups > 1:
            facts.append(f"it is played in {stage.groups} groups")
        if rounds := stage.settings.get("rounds"):
            facts.append(f"there are {rounds} rounds")
        if not state.settings.final:
            facts.append(f"there are {FINAL_GAMES_A_TEAM} games for each team that takes part")
        elif games := stage.settings.get("games"):
            facts.append(f"there are at most {games} games in all")
        if not stage.kind.sets_deals:
            facts.append(f"a match is {count(stage.deals or config.deals, 'deal')} from every seat")
        if stage.advance:
            facts.append(f"the first {stage.advance}{' of each group' * (stage.groups > 1)} go on")
        sentences.append(f"{_listed(facts).capitalize()}.")
    ladders = vars(state.settings.game_limits())
    limits = [
        f"{_LIMITS[name]} is {f'{value / MB:g} MB' if name == 'memory' else f'{value:g} s'}"
        for name, value in vars(config.limits).items()
        if value not in (ladders[name], None)
    ]
    if limits:
        sentences.append(f"In the final, {_listed(limits)}.")
    return sentences


def _listed(parts: list[str]) -> str:
    return f"{', '.join(parts[:-1])}, and {parts[-1]}" if len(parts) > 1 else parts[0]
