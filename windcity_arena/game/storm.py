"""Where the stone goes and what it does there."""

from windcity_arena.game.cards import CardTable
from windcity_arena.game.events import MOVE, Event
from windcity_arena.game.position import HOUSE, INSURED, STATION, Position


def blow(position: Position, card: CardTable, order: tuple[int, ...]) -> Event:
    """The `move` event of an order, with the money that it earns. The position is not changed."""
    board, squares = position.board, position.squares
    width = board.width
    column, row = position.stone % width, position.stone // width
    event = Event(MOVE, position.mover)
    path: list[int] = []
    left_the_sea = met_a_house = False
    for number in order:
        move = card.moves[number - 1]
        if row + move.north * move.steps < 0:
            continue  # an earlier slide has left no room for it
        steps = move.steps
        while row < board.rows:
            column, row = (column + move.east) % width, row + move.north
            cell = row * width + column
            path.append(cell)
            square = squares[cell]
            if cell >= board.beach:
                left_the_sea = True
            if square & HOUSE:
                met_a_house = True
                if not square & INSURED and cell not in event.lost:
                    event.lost = (*event.lost, cell)
            elif square & STATION and cell not in event.stations:
                event.stations = (*event.stations, cell)
            steps -= 1
            # Past its last step the stone slides, but in a row full of insured houses only once around.
            if steps <= 0 and (not square & INSURED or (move.east != 0 and steps == -width)):
                break
    event.cells = tuple(path)
    event.card = card.id
    event.order = order
    event.earned = len(event.stations) * board.station_value
    if left_the_sea and not met_a_house:
        event.earned += board.bonus
    return event
