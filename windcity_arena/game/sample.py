"""Fills in what a seat cannot know, to make a game that it can play ahead in."""

from typing import Any

from windcity_arena.game.chance import Dice
from windcity_arena.game.events import MOVE, NO_CARD, PLAN
from windcity_arena.game.game import Game, resume
from windcity_arena.game.position import Position


def sample_game(seen: Position, rng: Any) -> Game:
    position = seen.copy()
    board = position.board
    dice = Dice(rng.random())
    size = len(board.cards)
    lap = max(position.turn - 1, 0) // size

    deck = position.shown_cards()
    unseen = [card for card in board.cards if card not in deck]
    if position.phase == PLAN and position.card == NO_CARD:
        # The rival is being asked, so its card offers a choice.
        row = position.stone // board.width
        held = [card for card in unseen if len(board.cards[card].plans(row)) > 1] or unseen
        deck.append(held[dice.below(len(held))])
        unseen.remove(deck[-1])
    while unseen:
        deck.append(unseen.pop(dice.below(len(unseen))))

    if PLAN <= position.phase <= MOVE and position.card == NO_CARD:
        card = deck[(position.turn - 1) % size]
        plans = board.cards[card].plans(position.stone // board.width)
        position.set_secrets(card, () if position.phase == PLAN else plans[dice.below(len(plans))])
    return resume(position, f"sample-{dice.state}", lap, tuple(deck))
