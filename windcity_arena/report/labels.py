"""What stands beside a bot's name in a leaderboard, on the site and in the terminal."""

import json
from collections.abc import Mapping
from typing import Any

from windcity_arena.results import Results
from windcity_arena.tournament import format_of


def bot_labels(results: Results) -> dict[str, str]:
    """The bots that have a part of their own: `challenger`, `reference` or `disqualified`."""
    labels = dict.fromkeys(results.references, "reference")
    for terms in results.manifest.stages:
        labels |= {
            str(terms.settings[role]): role for role in format_of(terms).roles if role in terms.settings
        }
    return labels | dict.fromkeys(results.struck, "disqualified")


def option_words(options: Mapping[str, Any]) -> str:
    """`depth: 3, style: bold`"""
    return ", ".join(
        f"{key}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for key, value in options.items()
    )
