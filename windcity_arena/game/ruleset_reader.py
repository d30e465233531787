"""Reads a ruleset, and refuses one under which a game could get stuck."""

import json
import os
from collections.abc import Mapping
from dataclasses import fields
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from windcity_arena.base import Node, defaults, fold, typed_path
from windcity_arena.game.ruleset import DIRECTIONS, Action, Card, Dimensions, Prices, Ruleset, Setup

MAX_MONEY = 1_000_000
MAX_HOUSES = 100
BUILT_IN = ("standard", "classic", "contest")


def load_ruleset(source: Ruleset | Mapping[str, Any] | str | os.PathLike[str] | None = None) -> Ruleset:
    """A ruleset by its name, from a YAML file, or from data of that shape. None gives `standard`."""
    if source is None:
        return built_in_ruleset(defaults.RULESET)
    if isinstance(source, Ruleset):
        return source
    if isinstance(source, Mapping):
        return read_ruleset(Node(source, "the ruleset"))
    if isinstance(source, str) and (name := _built_in_name(source, Path(source))):
        return built_in_ruleset(name)
    return _from_file(Path(source))


def ruleset_setting(node: Node, base: Path) -> Ruleset:
    """The value of a config's `ruleset` or of `--ruleset`: a name, a path from `base`, or the rules."""
    if node.is_mapping:
        return read_ruleset(node)
    path = typed_path(node.text(), base)
    if name := _built_in_name(node.text(), path):
        return built_in_ruleset(name)
    if os.path.isfile(path):
        return _from_file(path)
    raise node.error(
        f"there is no file {str(path)!r}. Give `standard`, `classic`, `contest`, or the path of a ruleset "
        f"file{'' if base == Path() else ', relative to the config'}."
    )


def _built_in_name(text: str, path: Path) -> str | None:
    """The user's own file of that name comes first, and `builtin:NAME` is always ours."""
    name = fold(text).removeprefix("builtin:")
    return name if name in BUILT_IN and (name != fold(text) or not os.path.isfile(path)) else None


@cache
def built_in_ruleset(name: str) -> Ruleset:
    """One of `BUILT_IN`, whatever files lie in the working folder."""
    return _from_file(Path(__file__).with_name(f"{name}.yaml"))


def _from_file(path: Path) -> Ruleset:
    from windcity_arena.base import read_yaml

    return read_ruleset(read_yaml(path))


@lru_cache(maxsize=8)
def ruleset_from_json(text: str) -> Ruleset:
    """The inverse of `Ruleset.json`, remembered because every log of a tournament has the same one."""
    return read_ruleset(Node(json.loads(text), "ruleset", strict=False))


def read_ruleset(node: Node) -> Ruleset:
    optional = ["name", "expert_net"]
    keys = node.fields([key for key in _keys(Ruleset) if key not in optional], optional)
    board = _dimensions(keys["board"])
    return Ruleset(
        name=keys["name"].text(100) if "name" in keys else "custom",
        board=board,
        setups=_setups(keys["setups"], board),
        start_money=keys["start_money"].integer(0, MAX_MONEY),
        station_value=keys["station_value"].integer(0, MAX_MONEY),
        bonus=keys["bonus"].integer(0, MAX_MONEY),
        no_buy_rows=keys["no_buy_rows"].integer(0, 1000),
        max_turns=keys["max_turns"].integer(1, 5000),
        insurance=_prices(keys["insurance"]),
        renewal=_prices(keys["renewal"]),
        house_value=_prices(keys["house_value"]),
        deck=_deck(keys["deck"]),
        expert_net=keys["expert_net"].word(list(BUILT_IN)) if "expert_net" in keys else None,
    )


def _keys(shape: type) -> list[str]:
    return [field.name for field in fields(shape)]


def _dimensions(node: Node) -> Dimensions:
    keys = node.fields(_keys(Dimensions))
    board = Dimensions(
        keys["width"].integer(1, 64),
        keys["sea_rows"].integer(1, 16),
        keys["strip_rows"].integer(1, 16),
        keys["stations_per_part"].integer(0, 64),
    )
    if board.stations_per_part >= board.width:
        raise keys["stations_per_part"].error(
            "stations could fill row 0 or the beach. Use fewer than `width`."
        )
    return board


def _prices(node: Node) -> Prices:
    keys = node.fields(_keys(Prices))
    return Prices(keys["plain"].integer(0, MAX_MONEY), keys["premium"].integer(0, MAX_MONEY))


def _setups(node: Node, board: Dimensions) -> tuple[Setup, ...]:
    setups: dict[int, Setup] = {}
    for item in node.items(1, 4):
        keys = item.fields(_keys(Setup))
        setup = Setup(
            keys["players"].integer(2, 5),
            keys["strips"].integer(1, 8),
            keys["houses_per_strip"].integer(1, MAX_HOUSES),
            keys["max_beach"].integer(1, MAX_HOUSES),
        )
        if setup.players in setups:
            raise item.error(f"there are two setups for {setup.players} players. Keep one.")
        if setup.strips * setup.houses_per_strip > MAX_HOUSES:
            raise item.error(f"a seat may have at most {MAX_HOUSES} houses. Lower `houses_per_strip`.")
        if dead_end := _dead_end(setup, board):
            raise item.error(f"with {setup.players} players, placement could reach a dead end: {dead_end}")
        setups[setup.players] = setup
    return tuple(setups.values())


def _dead_end(setup: Setup, board: Dimensions) -> str | None:
    """Supposes that the stations and every rival stand where they hinder one seat most."""
    rivals, houses, stations = setup.players - 1, setup.houses_per_strip, board.stations_per_part
    if setup.players * houses + stations > board.width * board.strip_rows:
        return "the houses do not fit in a strip. Lower `houses_per_strip` or enlarge the board."
    if rivals * min(setup.max_beach, houses) + stations >= board.width:
        return "the beach can fill before a seat has a house on it. Lower `max_beach` or raise `width`."
    needed_inland = houses - setup.max_beach
    inland = board.width * (board.strip_rows - 1)
    if needed_inland > 0 and rivals * (houses - 1) + stations + needed_inland > inland:
        return "the first strip can fill behind the beach. Lower `houses_per_strip` or enlarge the board."
    return None


def _deck(node: Node) -> tuple[Card, ...]:
    cards: dict[int, Card] = {}
    for item in node.items(1, 200):
        keys = item.fields(_keys(Card))
        card = Card(keys["id"].integer(0, 1_000_000), tuple(map(_action, keys["actions"].items(1, 8))))
        if card.id in cards:
            raise item.error(f"there are two cards with id {card.id}. Give each its own.")
        if all(action.do == "south" for action in card.actions):
            raise item.error(f"card {card.id} has no legal plan in row 0. Add an action that is not south.")
        cards[card.id] = card
    return tuple(cards.values())


def _action(node: Node) -> Action:
    keys = node.fields(["do", "price"], ["steps"])
    do, price = keys["do"].word([*DIRECTIONS, "buy"]), keys["price"].integer(0, MAX_MONEY)
    if do == "buy":
        if "steps" in keys and keys["steps"].integer(0, 64):
            raise keys["steps"].error("a `buy` does not move. Remove `steps`.")
        return Action(do, 0, price)
    if "steps" not in keys:
        raise node.error("`steps` is missing. Add it, with a value.")
    return Action(do, keys["steps"].integer(1, 64), price)
