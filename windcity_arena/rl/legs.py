"""What each order of the mover's card would do. Orders that start alike share that work. It is compiled."""

from windcity_arena.game import HOUSE, INSURED, OWNER, STATION, Board, Position


class Leg:
    """Where some moves leave the stone, and what they have done on the way."""

    def __init__(self, stone: int, lost: tuple[int, ...], stations: tuple[int, ...]) -> None:
        self.stone = stone
        self.lost = lost
        self.stations = stations
        self.own_loss = 0
        self.rival_loss = 0
        self.left_the_sea = False
        self.met_a_house = False

    def earned(self, board: Board) -> int:
        bonus = board.bonus if self.left_the_sea and not self.met_a_house else 0
        return len(self.stations) * board.station_value + bonus


class Legs:
    def __init__(self, position: Position) -> None:
        self._position = position
        self._moves = position.board.cards[position.card].moves
        self._start = Leg(position.stone, (), ())
        self._base = len(self._moves) + 1
        self._known: list[Leg | None] = [None] * (self._base * self._base)  # by the first two moves
        self._path: list[int] = []

    def after(self, order: tuple[int, ...]) -> Leg:
        leg, key = self._start, 0
        for number in order:
            key = key * self._base + number
            known = self._known[key] if key < len(self._known) else None
            leg = self._extend(leg, number) if known is None else known
            if known is None and key < len(self._known):
                self._known[key] = leg
        return leg

    def _extend(self, before: Leg, number: int) -> Leg:
        position, board, path = self._position, self._position.board, self._path
        first = len(path)  # one list serves all legs, since growing a new one for each is slow
        stone = board.move_stone(position.squares, before.stone, self._moves[number - 1], path)
        leg = Leg(stone, before.lost, before.stations)
        leg.own_loss, leg.rival_loss = before.own_loss, before.rival_loss
        leg.left_the_sea, leg.met_a_house = before.left_the_sea, before.met_a_house
        for step in range(first, len(path)):
            cell = path[step]
            square = position.squares[cell]
            if cell >= board.beach:
                leg.left_the_sea = True
            if square & HOUSE:
                leg.met_a_house = True
                if not square & INSURED and not _has(leg.lost, cell):
                    leg.lost += (cell,)
                    if square & OWNER == position.mover:
                        leg.own_loss += board.house_value[position.premium(cell)]
                    else:
                        leg.rival_loss += board.house_value[position.premium(cell)]
            elif square == STATION and not _has(leg.stations, cell):
                leg.stations += (cell,)
        return leg


def _has(cells: tuple[int, ...], cell: int) -> bool:
    for each in cells:  # noqa: SIM110 (compiled, this is faster than `in`)
        if each == cell:
            return True
    return False
