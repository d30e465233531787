"""The bots that come with the arena."""

from windcity_arena import Bot, hookimpl
from windcity_arena.builtin.expert import Expert
from windcity_arena.builtin.greedy import Greedy
from windcity_arena.builtin.random_bot import RandomBot
from windcity_arena.builtin.search import Search

__all__ = ["Expert", "Greedy", "RandomBot", "Search", "windcity_bots"]


@hookimpl
def windcity_bots() -> dict[str, type[Bot]]:
    return {"random": RandomBot, "greedy": Greedy, "search": Search, "expert": Expert}
