"""Who meets whom in the next batch. It follows from the journal alone, in whole numbers.

Each table is built around one player. They get their turn in this order:

1. every version that has yet to play;
2. every player that has waited too long;
3. the anchor, for one table in ten, since every rating is measured from it;
4. whoever is least known.

Rivals are near in rating, where a game tells most, but at one table in eight they are anyone. No player gets
more than its quota of tables, which is smaller for one that is slow.

From version 2 on, step 4 serves unsettled players first, and they also get the seats that are left over,
beyond their quotas.

`verify` pairs again, so any change needs a new entry in `VERSIONS`, under which the old ones pair as before.
"""

import heapq
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, field

from windcity_arena.game import digest
from windcity_arena.season.state import State
from windcity_arena.season.values import Version

_ANCHOR_EVERY = 10
_FAR_EVERY = 8
_NEAR_ELO = 60
_CANDIDATES = 8
# n games between equals give a 95% interval of 1361 / sqrt(n) Elo in width.
_WIDTH_SQUARED_OF_ONE_GAME = 1361**2
_RECENT_BATCHES = 32
_LEAST_USUAL_MILLISECONDS = 50  # the referee's own work makes no seat much cheaper than this
_LONGEST_WAIT = 20
_SPARE_MILLISECONDS_A_GAME = 1500
"""For each game of a batch, the time that may be spent beyond the quotas.

It is bounded because a new entry waits for the batch to end.
"""

SETTLED_WIDTH = 50
SETTLED_GAMES = 3000


@dataclass
class _Player:
    number: int
    rating: int
    known: int
    """How well its rating is known, in games between equals. Tables of this batch count."""
    quota: int
    waited: int
    is_new: bool
    milliseconds: int
    is_slow: bool
    """Whether its quota is smaller because it is slow."""
    tables: int = 0
    met: Counter[int] = field(default_factory=Counter)


class _Draws:
    """Random whole numbers that follow from the last revealed seed, which the organiser cannot choose."""

    def __init__(self, seed: str) -> None:
        self._seed, self._drawn = seed, 0

    def below(self, limit: int) -> int:
        self._drawn += 1
        return int.from_bytes(digest(self._seed, "pairing", self._drawn)[:8], "big") % limit


def pair(state: State) -> tuple[tuple[int, ...], ...]:
    """The tables of the next batch, each of which plays one deal. Empty if there are too few bots."""
    size = state.table_size()
    if size is None:
        return ()
    wanted = max(1, (state.settings.batch + size // 2) // size)
    players = _players(state, size, wanted)
    groups = VERSIONS[state.methods.matchmaking](state, players, size, wanted)
    seating = _Seating(players, size, _Draws(state.last_seed))

    patience = min(max(4, 4 * len(players) // (wanted * size)), _LONGEST_WAIT)
    overdue = [player for player in players if player.quota and player.waited >= patience]
    for player in [player for player in players if player.is_new]:
        if not player.tables:
            seating.add_table(player, must=True)
    for player in sorted(overdue, key=lambda player: -player.waited):
        if not player.tables and (len(seating.tables) < wanted or player.waited >= _LONGEST_WAIT):
            seating.add_table(player, must=True)

    anchor = next((player for player in players if player.number == state.anchor), None)  # it may sit out
    while (
        anchor and anchor.tables < min(wanted // _ANCHOR_EVERY, anchor.quota) and len(seating.tables) < wanted
    ):
        if not seating.add_table(anchor):
            break

    for group in groups:
        queue = sorted((player.known, index) for index, player in enumerate(group))
        while queue and len(seating.tables) < wanted:
            known, index = heapq.heappop(queue)
            player = group[index]
            if player.tables < player.quota and (known < player.known or seating.add_table(player)):
                heapq.heappush(queue, (player.known, index))
    if not seating.tables:
        seating.add_table(max(players, key=lambda player: player.waited), must=True)
    return tuple(seating.tables)


def _serve_everyone(state: State, players: list[_Player], size: int, tables: int) -> list[list[_Player]]:
    return [players]


def _serve_the_unsettled(state: State, players: list[_Player], size: int, tables: int) -> list[list[_Player]]:
    """Gives the spare seats to the unsettled players, by raising their quotas.

    Slow players get some only if all the unsettled ones are slow.
    """
    unsettled = [player for player in players if not _is_settled(state, player.number)]
    takers = [player for player in unsettled if not player.is_slow] or unsettled
    spare_seats = tables * size - sum(player.quota for player in unsettled)
    spare_time = state.settings.batch * _SPARE_MILLISECONDS_A_GAME
    queue = sorted((0, player.known, index) for index, player in enumerate(takers))
    while queue and spare_seats > 0 and spare_time > 0:
        time_given, known, index = queue[0]
        table_time = takers[index].milliseconds * size
        takers[index].quota += 1
        spare_seats, spare_time = spare_seats - 1, spare_time - table_time
        heapq.heapreplace(queue, (time_given + table_time, known, index))
    # Every interval includes the anchor's, so the anchor's quick games save a slow player some of its own.
    is_all_slow = all(player.is_slow for player in unsettled)
    anchor = [player for player in players if player.number == state.anchor and is_all_slow]
    return [unsettled or players, anchor]


VERSIONS = {1: _serve_everyone, 2: _serve_the_unsettled}
"""Each gives the groups of players that step 4 serves in turn, and may change their quotas."""


def is_settled(state: State) -> bool:
    """Whether more games would teach little."""
    return all(_is_settled(state, version.player) for version in state.playing())


def _is_settled(state: State, player: int) -> bool:
    """Games count too, because a bot that wins or loses every game never gets a narrow interval."""
    return state.games_of[player] >= SETTLED_GAMES or _width(state, player) <= SETTLED_WIDTH


def _width(state: State, player: int) -> int:
    rating = state.rating_of[player]
    return rating.high - rating.low


def _players(state: State, size: int, tables: int) -> list[_Player]:
    versions = state.playing()
    spent = _games_of_replaced_versions(state, versions)
    # The time that one player may use: twice an even share of a usual batch's, and at least a tenth of it.
    times = sorted(state.milliseconds_of[version.player] for version in versions)
    usual = max(times[(len(times) - 1) // 2], _LEAST_USUAL_MILLISECONDS) * tables * size * size
    allowance = max(2 * usual // len(versions), usual // 10)
    most_tables = max(tables // 4, -(-2 * tables * size // len(versions)))

    players = []
    for version in versions:
        number = version.player
        games, milliseconds = state.games_of[number], max(state.milliseconds_of[number], 1)
        waited = state.batches + 1 - state.last_batch_of[number]
        quota = min(allowance // (milliseconds * size), most_tables)
        is_slow = quota < most_tables
        # If even one table is over a player's allowance, it waits as many batches as that table costs.
        if not quota and (not games or waited >= min(milliseconds * size // allowance, _LONGEST_WAIT)):
            quota = 1
        # The floor keeps a bot that loses every game, and so stays uncertain, from taking every table.
        known = games // 2
        if games and number != state.anchor:
            known = max(known, _WIDTH_SQUARED_OF_ONE_GAME // max(_width(state, number), 1) ** 2)
        known += spent[version.team]
        rating = _guess(state, version)
        players.append(_Player(number, rating, known, quota, waited, not games, milliseconds, is_slow))
    return players


def _games_of_replaced_versions(state: State, versions: list[Version]) -> Counter[str]:
    """For each team, the recent games of its replaced versions, leaving out the version that had most.

    They count as its current version's. So one new version gets priority, but a stream of them does not.
    """
    current = {version.player for version in versions}
    by_player: Counter[int] = Counter()
    for batch in state.finished[-_RECENT_BATCHES:]:
        for player, games in zip(batch.players, batch.games_by_player, strict=True):
            if player not in current:
                by_player[player] += games
    spent: Counter[str] = Counter()
    for player, games in by_player.most_common():
        team = state.version_of[player].team
        spent[team] += games if team in spent else 0
    return spent


def _guess(state: State, version: Version) -> int:
    """Its rating; or if it has yet to play, that of its team's latest version that has."""
    candidates = (version, *reversed(state.teams[version.team].versions))
    played = next((each for each in candidates if state.games_of[each.player]), version)
    return state.rating_of[played.player].rating


class _Seating:
    def __init__(self, players: list[_Player], size: int, draws: _Draws) -> None:
        self.tables: list[tuple[int, ...]] = []
        self._players, self._size, self._draws = players, size, draws
        # Shuffled first, so that equal ratings do not always have the same neighbours.
        free = sorted((player for player in players if player.quota), key=lambda _: draws.below(2**32))
        self._free = sorted(free, key=lambda player: player.rating)

    def add_table(self, first: _Player, must: bool = False) -> bool:
        """Seats `first` with rivals. If it `must`, the quickest of those past their quota fill the table."""
        table, far = [first], self._draws.below(_FAR_EVERY) == 0
        while len(table) < self._size:
            rival = self._rival(table, far)
            if rival is None and not must:
                return False
            others = (player for player in self._players if all(player is not each for each in table))
            table.append(rival or min(others, key=lambda player: (player.tables, player.milliseconds)))
        for player in table:
            player.tables += 1
            player.known += self._size * 3 * (self._size - 1) // (self._size + 1)
            player.met.update(other.number for other in table)
            if player.tables == player.quota:
                self._free = [other for other in self._free if other is not player]
        self.tables.append(tuple(player.number for player in table))
        return True

    def _rival(self, table: list[_Player], far: bool) -> _Player | None:
        """Draws a target rating, and prefers a rival who is near it, little known and not yet met."""
        if not self._free:
            return None
        first = table[0]
        if far:
            middle = self._draws.below(len(self._free))
            target = self._free[middle].rating
        else:
            target = first.rating + self._draws.below(2 * _NEAR_ELO + 1) - _NEAR_ELO
            middle = bisect_left(self._free, target, key=lambda player: player.rating)
        reach = _CANDIDATES // 2 + len(table)
        seated = {player.number for player in table}
        near = [
            each for each in self._free[max(middle - reach, 0) : middle + reach] if each.number not in seated
        ]
        if not near:
            return None
        least = min(player.known for player in near)

        def cost(player: _Player) -> int:
            ahead = min((player.known - least) // 4, 150)
            owed = 200 if player.is_new and not player.tables else 0
            return abs(player.rating - target) + ahead + 15 * first.met[player.number] - owed

        return min(near, key=cost)
