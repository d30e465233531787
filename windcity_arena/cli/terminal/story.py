"""A game's moves and result, for the terminal."""

from collections.abc import Iterable

from windcity_arena.base import count
from windcity_arena.cli.terminal.drawing import seat_names, tell
from windcity_arena.cli.terminal.output import say, say_terms, show_table
from windcity_arena.game import Cell, Log, Turn, ending_words, read_turns, seat_ending_words

_ENDINGS = {
    "north": "The storm blew out to the north",
    "last_player": "All but one went bankrupt",
    "turn_limit": "The turn limit was reached",
}


def last_move(turns: Iterable[Turn]) -> tuple[list[Cell], list[Cell]]:
    """The stone's latest route, from the cell that it left, and the houses lost on it."""
    moves = [turn.move for turn in turns if turn.move]
    return ([moves[-1].origin, *moves[-1].path], list(moves[-1].lost)) if moves else ([], [])


def show_ending(log: Log, seen_by: int | None = None) -> None:
    """How a game ended, who won and why. A seat is not told of its rivals' forfeits."""
    turns = list(read_turns(log))
    last, bots, result = turns[-1], log.header.bots, turns[-1].result
    assert result is not None
    forfeits = (forfeit for turn in turns for forfeit in turn.forfeits if seen_by in (None, forfeit.seat))
    reasons = {forfeit.seat: forfeit.reason for forfeit in forfeits}
    say(f"{_ENDINGS[result.end]} after {count(last.number, 'turn')}. Seed: {log.header.seed}")
    say_terms(log.ruleset.name, len(bots))
    rows = (
        [str(result.places[seat]), str(seat), bots[seat], str(result.scores[seat]), reasons.get(seat, "")]
        for seat in sorted(range(len(bots)), key=result.places.__getitem__)
    )
    show_table(["Place", "Seat", "Bot", "Score", "Forfeit"], rows, left=["Bot", "Forfeit"])
    names, bankrupt_in = seat_names(bots), last.after.bankrupt_in
    if seen_by is None:
        sentences = ending_words(result, names, bankrupt_in, reasons)
    else:
        sentences = seat_ending_words(result, names, bankrupt_in, seen_by, seen_by in reasons)
    for sentence in sentences:
        tell(sentence)
