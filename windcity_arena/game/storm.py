"""What an order does: where the stone goes, what it destroys and what the mover earns."""

from windcity_arena.game.cards import CardTable
from windcity_arena.game.events import MOVE, Event
from windcity_arena.game.position import HOUSE, INSURED, STATION, Position


def blow(position: Position, card: CardTable, order: tuple[int, ...]) -> Event:
    """The `move` event of an order, with the money that it earns. The position is not changed."""
    board, squares = position.board, position.squares
    event = Event(MOVE, position.mover)
    path: list[int] = []
    stone = position.stone
    for number in order:
        stone = board.move_stone(squares, stone, card.moves[number - 1], path)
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
