"""Everything that follows from a game's seed: the stations, the order of the cards and the bots' seeds."""

from hashlib import sha256

from windcity_arena.game.board import Board


def digest(*parts: object) -> bytes:
    """The hash `H` of docs/author/rules.md, as bytes, which sort like the big-endian integer."""
    return sha256("/".join([str(part) for part in parts]).encode()).digest()


def bot_seed(seed: str, seat: int) -> int:
    return int.from_bytes(digest(seed, "bot", seat), "big") % 2**53


def deal_stations(seed: str, board: Board) -> tuple[int, ...]:
    stations: list[int] = []
    for part in range(board.strips + 1):
        first = 0 if part == 0 else board.beach + (part - 1) * board.strip_size
        size = board.beach if part == 0 else board.strip_size
        for k in range(board.stations_per_part):
            hashed = sha256(f"{seed}/station/{part}/{k}".encode()).digest()
            cell = first + int.from_bytes(hashed, "big") % (size - k)
            for taken in stations:  # count only the cells that are still free
                if first <= taken <= cell:
                    cell += 1
            stations.append(cell)
            stations.sort()
    return tuple(stations)


def deal_lap(seed: str, lap: int, board: Board) -> tuple[int, ...]:
    """The ids of the cards in the order in which they come on this lap."""
    prefix = f"{seed}/deck/{lap}/".encode()
    by_digest = {sha256(prefix + card.label).digest(): card.id for card in board.cards.values()}
    return tuple([by_digest[key] for key in sorted(by_digest)])


class QuickRandom:
    """A small fast generator (Park and Miller's) for samples and playouts. No refereed game uses it."""

    def __init__(self, fraction: float) -> None:
        self.state = 1 + int(fraction * 2147483646) % 2147483646

    def below(self, limit: int) -> int:
        self.state = self.state * 48271 % 2147483647
        return self.state * limit >> 31
