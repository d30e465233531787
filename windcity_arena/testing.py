"""For a bot's own tests: set up a position, and ask the bot what it does there.

game = position("plan", stone=(5, 3), card=2, houses=[(5, 6, 1)])
assert ask("bots/mine.py", game) == (2,)
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from windcity_arena.game import (
    KINDS,
    Game,
    IllegalMove,
    arrange,
    board_for,
    bot_seed,
    load_ruleset,
    opening,
    resume,
)
from windcity_arena.sdk import Bot, NotData, OwnModules, as_data, create, load_bot

__all__ = ["ask", "position"]

_TIME_LEFT = 11.0  # a move and the whole bank, by default
_NEEDS = {
    "plan": "a card that offers more than one plan",
    "renew": 'an insured house of its own, such as (2, 6, 0, "insured")',
    "insure": "an uninsured house of its own in the stone's reach",
    "order": "a plan with more than one order",
    "build": "a plan with a `buy`, a house in the `bank`, two uninsured houses of its own north of the "
    "stone, and the stone south of the last rows",
}


def position(
    kind: str,
    *,
    stone: Sequence[int] = (0, 0),
    houses: Iterable[Sequence[Any]] = (),
    stations: Iterable[Sequence[int]] = (),
    money: Sequence[int] | None = None,
    bank: int = 0,
    card: int | None = None,
    plan: Sequence[int] | None = None,
    players: int = 2,
    ruleset: Any = None,
    seed: str = "arranged",
) -> Game:
    """A game in which seat 0 has a decision of this `kind`. Raises `ValueError` if the rules ask none.

    A house is `(column, row, owner)`, followed by any of `"insured"` and `"duplex"`. `money` goes by seat.
    `card` (an id) and `plan` are the mover's; left out, they are the first that lead to the decision.
    """
    if kind not in KINDS:
        raise ValueError(f"the kinds of decision are {', '.join(KINDS)}, and not {kind!r}")
    ruleset, houses, stations = load_ruleset(ruleset), list(houses), list(stations)
    mover = players - 1 if kind == "insure" else 0
    for id_ in [each.id for each in ruleset.deck] if card is None else [card]:
        game = arrange(
            stone=stone,
            houses=houses,
            stations=stations,
            money=money,
            bank=bank,
            card=id_,
            mover=mover,
            players=players,
            ruleset=ruleset,
            seed=seed,
        )
        if kind in ("start", "place"):
            return _in_set_up(kind, game, stone, houses, stations)
        if found := _reach(kind, game, None if plan is None else tuple(sorted(plan))):
            return found
    planned = "" if plan is None else f", and {tuple(plan)} must be a legal plan of the card"
    raise ValueError(f"seat 0 has no `{kind}` here: that needs {_NEEDS[kind]}{planned}")


def _reach(kind: str, game: Game, plan: tuple[int, ...] | None) -> Game | None:
    """Plays on within the first turn. Insured houses are renewed, and no more are insured."""
    decision = game.decision
    if decision is None or game.turn > 1:
        return None
    if (decision.kind, decision.seat) == (kind, 0):
        return game
    answers: Sequence[Any] = decision.options
    if decision.kind == "plan" and plan is not None:
        answers = [plan]
    elif decision.kind in ("renew", "insure"):
        answers = [decision.options, ()] if decision.kind == "renew" else [()]
    for answer in answers:
        later = game.copy()
        try:
            later.apply(answer)
        except IllegalMove:
            continue
        if found := _reach(kind, later, plan):
            return found
    return None


def _in_set_up(
    kind: str, like: Game, stone: Sequence[int], houses: list[Sequence[Any]], stations: list[Sequence[int]]
) -> Game:
    """Seats place their `houses` in turn until seat 0 has none left. A rival that runs out takes any plot."""
    board = board_for(like.ruleset, like.players)
    game = resume(opening(board, tuple(board.numbers[tuple(cell)] for cell in stations)), like.seed, -1, ())
    waiting = {(column, row): owner for column, row, owner, *_ in houses}
    while kind == "place" and (decision := game.decision) and game.turn == 0:
        own = [cell for cell, owner in waiting.items() if owner == decision.seat]
        if decision.kind == "start":
            game.apply(tuple(stone))
        elif own:
            del waiting[own[0]]
            game.apply(own[0])
        elif decision.seat == 0:
            break
        else:
            game.apply(next(cell for cell in decision.options if cell not in waiting))
    if waiting or game.decision is None or game.decision.kind != kind:
        raise ValueError(
            f"seat 0 has no `{kind}` with these houses: seats place one each in turn, from seat 1"
        )
    return game


def ask(bot: Bot | type[Bot] | str | os.PathLike[str], game: Game, **options: Any) -> Any:
    """The bot's answer to the game's decision: an option, or for `renew` and `insure` a list of them.

    `bot` is an instance, a class, or the path of its file or folder; `options` go to its `__init__`.
    An illegal answer raises `IllegalMove`. The game is left as it is.
    """
    decision = game.decision
    if decision is None:
        raise ValueError("the game is over, so there is nothing to ask")
    kind, seed = decision.kind, bot_seed(game.seed, decision.seat)
    if isinstance(bot, Bot) and options:
        raise ValueError("this bot is made already; pass its class with the options")
    with _loaded(bot) as loaded:
        player = loaded if isinstance(loaded, Bot) else create(loaded, seed, options)
        given = getattr(player, kind)(game.view(decision.seat, _TIME_LEFT), list(decision.options))
        try:
            answer = as_data(kind, given)
            game.copy().apply(answer)
        except (IllegalMove, NotData) as error:
            listed = [tuple(option) for option in decision.options]
            raise IllegalMove(f"the answer to `{kind}` is illegal: {error}. The options: {listed}") from None
    if kind in ("renew", "insure"):
        return [cell for cell in decision.options if list(cell) in (answer or ())]
    return decision.options[decision.options.index(tuple(sorted(answer) if kind == "plan" else answer))]


@contextmanager
def _loaded(bot: Bot | type[Bot] | str | os.PathLike[str]) -> Iterator[Bot | type[Bot]]:
    """A bot's folder is the working folder, and its modules are importable, only while it is asked."""
    if isinstance(bot, Bot | type):
        yield bot
        return
    source = Path(bot).resolve()
    if not (source.is_file() or (source / "bot.py").is_file()):
        raise ValueError(f"{source} is no bot's file or folder; a path starts at the working folder")
    kind = "folder" if source.is_dir() else "file"
    with OwnModules(kind, str(source)).active():
        yield load_bot(kind, str(source), "")
