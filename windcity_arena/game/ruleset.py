"""All the numbers of the game, with the same structure as a ruleset file."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cached_property, lru_cache
from typing import Any

DIRECTIONS = {"north": (0, 1), "south": (0, -1), "east": (1, 0), "west": (-1, 0)}


@dataclass(frozen=True)
class Action:
    """`do` is a direction or `buy`, which has 0 `steps`."""

    do: str
    steps: int
    price: int


@dataclass(frozen=True)
class Card:
    """Action number `n` is `actions[n - 1]`."""

    id: int
    actions: tuple[Action, ...]

    def action(self, number: int) -> Action:
        if not 1 <= number <= len(self.actions):
            raise ValueError(f"card {self.id} has actions 1 to {len(self.actions)}, not {number}")
        return self.actions[number - 1]

    def price(self, plan: Iterable[int]) -> int:
        return sum(self.action(number).price for number in plan)


@dataclass(frozen=True)
class Dimensions:
    width: int
    sea_rows: int
    strip_rows: int
    stations_per_part: int


@dataclass(frozen=True)
class Setup:
    players: int
    strips: int
    houses_per_strip: int
    max_beach: int


@dataclass(frozen=True)
class Prices:
    plain: int
    premium: int

    def of(self, house: Any) -> int:
        """The price for a `House`."""
        return self.premium if house.premium else self.plain


@dataclass(frozen=True)
class Ruleset:
    name: str
    board: Dimensions
    setups: tuple[Setup, ...]
    start_money: int
    station_value: int
    bonus: int
    no_buy_rows: int
    max_turns: int
    insurance: Prices
    renewal: Prices
    house_value: Prices
    deck: tuple[Card, ...]
    expert_net: str | None = None
    """The built-in ruleset whose net `expert` plays by. It is no rule of the game."""

    @property
    def table_sizes(self) -> tuple[int, ...]:
        return tuple(sorted(setup.players for setup in self.setups))

    def setup(self, players: int) -> Setup:
        for setup in self.setups:
            if setup.players == players:
                return setup
        raise ValueError(
            f"the ruleset {self.name!r} is for {list(self.table_sizes)} players, not {players!r}"
        )

    def rows(self, players: int) -> int:
        """The number of rows in use, which is also the first row outside."""
        return self.board.sea_rows + self.setup(players).strips * self.board.strip_rows

    def as_dict(self) -> dict[str, Any]:
        data = asdict(self)
        data["setups"], data["deck"] = list(data["setups"]), list(data["deck"])
        if self.expert_net is None:
            del data["expert_net"]  # stored logs and commitments hash their ruleset without this key
        for card in data["deck"]:
            card["actions"] = list(card["actions"])
            for action in card["actions"]:
                if action["do"] == "buy":
                    del action["steps"]
        return data

    @cached_property
    def json(self) -> str:
        """As a log's header holds it."""
        return json.dumps(self.as_dict(), separators=(",", ":"), ensure_ascii=False)

    def __reduce__(self) -> tuple[Any, ...]:
        return restore_ruleset, (self.json,)

    def __hash__(self) -> int:
        # Every new game looks up its tables by ruleset, and a string remembers its hash.
        return hash(self.json)


@lru_cache(maxsize=8)
def restore_ruleset(text: str) -> Ruleset:
    """The inverse of `Ruleset.json`, for pickles. Unlike `ruleset_reader`, it checks nothing."""
    data = json.loads(text)
    data["board"] = Dimensions(**data["board"])
    data["setups"] = tuple(Setup(**setup) for setup in data["setups"])
    for key in ("insurance", "renewal", "house_value"):
        data[key] = Prices(**data[key])
    data["deck"] = tuple(
        Card(card["id"], tuple(Action(**{"steps": 0, **action}) for action in card["actions"]))
        for card in data["deck"]
    )
    return Ruleset(**data)
