"""The games that `balance` plays. Only built-in bots take part, so they run in the worker's own process."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from windcity_arena.base import PARTS, parts_won
from windcity_arena.builtin import windcity_bots
from windcity_arena.game import Game, Ruleset, View, bot_seed
from windcity_arena.sdk import create


class Seating(NamedTuple):
    """A game of `bot` in `seat` at a table of `rival`. `never` is `insures`, `builds` or empty."""

    ruleset: Ruleset
    players: int
    seed: str
    seat: int
    bot: str
    rival: str
    never: str = ""


class Played(NamedTuple):
    end: str
    turns: int
    turns_at_sea: int
    bankruptcy: bool
    policies: int
    duplexes: int
    points: list[float]


def play_seating(seating: Seating) -> Played:
    game, classes = Game(seating.players, seating.seed, seating.ruleset), windcity_bots()
    names = [seating.bot if seat == seating.seat else seating.rival for seat in range(seating.players)]
    bots = [create(classes[name], bot_seed(seating.seed, seat), {}) for seat, name in enumerate(names)]
    while decision := game.decision:
        kind, seat, options = decision
        view, never = game.view(seat), seating.never if seat == seating.seat else ""
        if never == "insures" and kind in ("insure", "renew"):
            game.apply(())
        elif never == "builds" and kind == "plan":
            game.apply(bots[seat].plan(view, _without_buying(view, options)))
        else:
            game.apply(getattr(bots[seat], kind)(view, options))
    return _summary(game)


def _without_buying(view: View, plans: Sequence[Any]) -> Sequence[Any]:
    card = view.card
    assert card is not None
    return [plan for plan in plans if all(card.action(number).do != "buy" for number in plan)] or plans


def _summary(game: Game) -> Played:
    result, lines = game.result, game.events
    assert result is not None
    row = at_sea = 0
    for line in lines:
        if line["type"] == "move":
            at_sea += row < game.ruleset.board.sea_rows
            row = line["path"][-1][1] if line["path"] else row
    return Played(
        end=result.end,
        turns=game.turn,
        turns_at_sea=at_sea,
        bankruptcy=any(line.get("bankrupt") for line in lines),
        policies=sum(len(line["cells"]) for line in lines if line["type"] == "insure"),
        duplexes=sum(line["type"] == "build" for line in lines),
        points=[parts_won(result.places, seat, None) / PARTS for seat in range(game.players)],
    )
