"""Checks a ruling that the organiser wants to make."""

from collections.abc import Sequence
from datetime import UTC, datetime

from windcity_arena.base import InputError, Node, composed, quote, suggest
from windcity_arena.results import MAX_REASON, Manifest, Ruling, struck_by
from windcity_arena.tournament.groups import competitors_of, references_of


def new_ruling(manifest: Manifest, earlier: Sequence[Ruling], typed: str, why: str, undo: bool) -> Ruling:
    bots, struck = competitors_of(manifest), struck_by(earlier)
    bot = next((name for name in bots if name.casefold() == composed(typed.strip()).casefold()), None)
    if bot is None:
        raise InputError(
            f"No bot called {quote(typed)} competed in {manifest.config.name}. {suggest(typed, bots)}"
        )
    reason = " ".join(Node(why, "--why").text(MAX_REASON).split())
    if not reason:
        raise InputError("--why: the reason is empty. Say why, since it is published with the ruling.")
    if undo and bot not in struck:
        raise InputError(f"{bot} is not struck, so there is nothing to undo.")
    if not undo and bot in struck:
        raise InputError(
            f"{bot} is struck already ({quote(struck[bot])}). To give another reason, use "
            "--undo first. If the leaderboard still has it, run `windcity report`."
        )
    if not undo and len(struck) + 1 == len(bots) and not references_of(manifest):
        raise InputError(f"{bot} is the last bot left, and a leaderboard needs one.")
    now = datetime.now(UTC).isoformat(timespec="seconds")
    return Ruling(action="undo" if undo else "strike", bot=bot, why=reason, time=now)
