"""The movement rule: where the stone goes, and what it does there."""

from windcity_arena.game.board import Board
from windcity_arena.game.cards import CardTable, Move
from windcity_arena.game.events import MOVE, Event
from windcity_arena.game.position import HOUSE, INSURED, STATION, Position


def move_stone(board: Board, squares: list[int], stone: int, move: Move, path: list[int]) -> int:
    """Makes one move, with its slide. Adds the cells entered to `path`, and gives the cell where it ends."""
    if stone < move.depth * board.width:
        return stone  # an earlier slide has left no room to the south, so the move is dropped
    ahead = board.neighbours[move.way]
    steps = move.steps
    while stone < board.outside:
        stone = ahead[stone]
        path.append(stone)
        steps -= 1
        # Past its last step the stone slides, but in a row full of insured houses only once around.
        if steps <= 0 and (not squares[stone] & INSURED or (move.east != 0 and steps == -board.width)):
            break
    return stone


def blow(position: Position, card: CardTable, order: tuple[int, ...]) -> Event:
    """The `move` event of an order, with the money that it earns. The position is not changed."""
    board, squares = position.board, position.squares
    event = Event(MOVE, position.mover)
    path: list[int] = []
    stone = position.stone
    for number in order:
        stone = move_stone(board, squares, stone, card.moves[number - 1], path)
    left_the_sea = met_a_house = False
    for cell in path:
        square = squares[cell]
        if cell >= board.beach:
            left_the_sea = True
        if square & HOUSE:
            met_a_house = True
            if not square & INSURED and cell not in event.lost:
                event.lost = (*event.lost, cell)
        elif square & STATION and cell not in event.stations:
            event.stations = (*event.stations, cell)
    event.cells = tuple(path)
    event.card = card.id
    event.order = order
    event.earned = len(event.stations) * board.station_value
    if left_the_sea and not met_a_house:
        event.earned += board.bonus
    return event
