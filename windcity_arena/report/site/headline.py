"""How sure a tournament's first place is."""

from collections.abc import Collection

from windcity_arena.results import Results, lead

_BORDER = 0.001


def contenders(results: Results, published: Collection[str] | None = None) -> list[str]:
    """The bots that the leader is not clearly stronger than, wherever they rank.

    Where another machine's rounding could tip a comparison, a `published` list is believed.
    """
    leader, *others = (row["bot"] for row in results.standings)
    leads = {bot: lead(results.ratings, leader, bot) for bot in others}
    return [
        bot
        for bot, gap in leads.items()
        if (bot in published if published is not None and abs(gap - 1) < _BORDER else gap <= 1)
    ]
