"""Fills in what a seat cannot know, to make a game that it can play ahead in."""

from typing import Any

from windcity_arena.game.chance import QuickRandom
from windcity_arena.game.events import MOVE, NO_CARD, PLAN
from windcity_arena.game.position import Position


def fill_in(seen: Position, rng: Any) -> tuple[Position, str, int, tuple[int, ...]]:
    """A position with the mover's secrets guessed, a seed for later laps, this lap's number and its cards."""
    position = seen.copy()
    board = position.board
    random = QuickRandom(rng.random())
    size = len(board.cards)
    lap = max(position.turn - 1, 0) // size

    deck = position.shown_cards()
    unseen = [card for card in board.cards if card not in deck]
    if position.phase == PLAN and position.card == NO_CARD:
        # The rival is being asked, so its card offers a choice.
        row = position.stone // board.width
        held = [card for card in unseen if len(board.cards[card].plans(row)) > 1] or unseen
        deck.append(held[random.below(len(held))])
        unseen.remove(deck[-1])
    while unseen:
        deck.append(unseen.pop(random.below(len(unseen))))

    if PLAN <= position.phase <= MOVE and position.card == NO_CARD:
        card = deck[(position.turn - 1) % size]
        plans = board.cards[card].plans(position.stone // board.width)
        position.set_secrets(card, () if position.phase == PLAN else plans[random.below(len(plans))])
    return position, f"sample-{random.state}", lap, tuple(deck)
