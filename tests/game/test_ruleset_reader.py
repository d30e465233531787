"""A ruleset is either refused with its place, or safe to play."""

import codecs
import copy
import itertools
import re
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import windcity_arena.game
from windcity_arena import Game, InputError, load_ruleset
from windcity_arena.base import parse_yaml
from windcity_arena.game.ruleset_reader import read_ruleset, ruleset_from_json

CLASSIC = Path(windcity_arena.game.__file__).with_name("classic.yaml").read_text(encoding="utf-8")
SHORT = CLASSIC[: CLASSIC.index("  - id: 3")]
DATA = read_ruleset(parse_yaml(SHORT.encode(), "short.yaml")).as_dict()
fuzz = settings(derandomize=True, deadline=None, database=None, max_examples=200)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("start_money: 40", "start_mony: 40", "Did you mean 'start_money'"),
        ("bonus: 3", "bonus: -3", "from 0 to 1,000,000"),
        ("bonus: 3", "bonus: 2.5", "whole number"),
        ("bonus: 3", "bonus:", "`bonus` is missing"),
        ("bonus: 3", "Station Value: 3", "repeated"),
        ("max_turns: 200", "max_turns: 0", "from 1 to 5,000"),
        ("width: 12", "width: 65", "from 1 to 64"),
        ("stations_per_part: 1", "stations_per_part: 12", "fewer than `width`"),
        ("players: 3", "players: 2", "two setups for 2 players"),
        ("players: 3", "players: 6", "from 2 to 5"),
        ("houses_per_strip: 4", "houses_per_strip: 12", "do not fit in a strip"),
        ("houses_per_strip: 4", "houses_per_strip: 11", "can fill behind the beach"),
        ("houses_per_strip: 4", "houses_per_strip: 34", "at most 100 houses"),
        ("max_beach: 2", "max_beach: 3", "the beach can fill"),
        ("id: 2\n", "id: 1\n", "two cards with id 1"),
        ("- id: 2\n", "- {id: 99, actions: [{do: south, steps: 1, price: 0}]}\n  - id: 2\n", "no legal plan"),
        ("do: north, steps: 4", "do: nroth, steps: 4", "Did you mean 'north'"),
        ("do: north, steps: 4", "do: north", "`steps` is missing"),
        ("do: north, steps: 4", "do: north, steps: 0", "from 1 to 64"),
        ("do: north, steps: 4", "do: buy, steps: 4", "does not move"),
    ],
)
def test_a_refusal_names_the_file_and_the_line(tmp_path, old, new, complaint):
    path = tmp_path / "mine.yaml"
    path.write_text(CLASSIC.replace(old, new, 1))
    line = CLASSIC[: CLASSIC.index(old)].count("\n") + 1
    with pytest.raises(InputError, match=re.escape(f"{path}, line {line}: ") + ".*" + re.escape(complaint)):
        load_ruleset(path)


def test_a_file_as_people_save_it_gives_the_same_ruleset(tmp_path):
    text = CLASSIC.replace("start_money: 40", "Start Money: '40'  ").replace("do: north", "Do: NORTH")
    path = tmp_path / "saved.yaml"
    path.write_bytes(codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"))
    assert load_ruleset(path) == load_ruleset("classic")


def test_a_ruleset_survives_as_data_and_as_json(rulesets):
    for rules in rulesets.values():
        assert load_ruleset(rules.as_dict()) == rules == ruleset_from_json(rules.json)


def test_a_game_needs_a_setup_for_its_table():
    with pytest.raises(ValueError, match=r"for \[2, 3, 4, 5\] players, not 6"):
        Game(6)


def place_spitefully(game, rng):
    """Rivals crowd the beach, or the land behind it, while one seat leaves it until last."""
    victim, beach_first = rng.randrange(game.players), rng.choice([-1, 1])
    while game.decision is not None and game.decision.kind in ("start", "place"):
        _, seat, options = game.decision
        if seat == victim and rng.random() < 0.9:
            game.apply(options[0 if beach_first < 0 else -1])
        else:
            beach = game.ruleset.board.sea_rows
            first_strip = beach + game.ruleset.board.strip_rows
            game.apply(min(options, key=lambda c: (c.row >= first_strip, beach_first * (c.row > beach))))


def test_placement_never_reaches_a_dead_end_under_an_accepted_ruleset():
    rng, accepted = Random(0), 0
    shapes = itertools.product(range(2, 8), (1, 2, 3), (0, 1, 2), (2, 3, 4, 5), (1, 2, 3, 4, 5), (1, 2, 3))
    for width, rows, stations, players, houses, beach in shapes:
        board = {"width": width, "sea_rows": 1, "strip_rows": rows, "stations_per_part": stations}
        setup = {"players": players, "strips": 2, "houses_per_strip": houses, "max_beach": beach}
        try:
            rules = load_ruleset({**DATA, "board": board, "setups": [setup]})
        except InputError:
            continue
        accepted += 1
        for seed in range(4):
            game = Game(players, seed, rules)
            place_spitefully(game, rng)
            placed = [event for event in game.events if event["type"] == "place"]
            for seat in range(players):
                land_rows = [event["cell"][1] - 1 for event in placed if event["seat"] == seat]
                assert sorted(row // rows for row in land_rows) == [0] * houses + [1] * houses
                assert 1 <= land_rows.count(0) <= beach
    assert accepted > 500


def slots(data):
    for key in data if isinstance(data, dict) else range(len(data)):
        yield data, key
        if isinstance(data[key], dict | list):
            yield from slots(data[key])


def plays_to_the_end(rules):
    game = Game(rules.table_sizes[0], "fuzz", rules)
    while game.decision is not None:
        game.forfeit("crash")
    return game.result is not None


anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.binary(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text() | st.integers(), inner, max_size=3),
    max_leaves=4,
)


@fuzz
@given(st.lists(st.tuples(st.integers(0, 10_000), st.integers(0, 9) | anything), min_size=1, max_size=3))
def test_any_data_gives_a_playable_ruleset_or_an_input_error(changes):
    data = copy.deepcopy(DATA)
    for where, value in changes:
        places = list(slots(data))
        holder, key = places[where % len(places)]
        holder[key] = value
    try:
        rules = load_ruleset(data)
    except InputError:
        return
    assert plays_to_the_end(rules)


@fuzz
@given(st.integers(0, len(SHORT)), st.integers(0, 12), st.text("0123456789-:,{}[]&*!#'\" \n", max_size=4))
def test_any_edit_of_a_file_gives_a_playable_ruleset_or_an_input_error(start, cut, typed):
    try:
        rules = read_ruleset(parse_yaml((SHORT[:start] + typed + SHORT[start + cut :]).encode(), "mine.yaml"))
    except InputError as error:
        message = str(error)
    else:
        assert plays_to_the_end(rules)
        return
    assert message.startswith("mine.yaml, line ")


def test_the_example_in_the_rules_page_can_be_played():
    page = (Path(__file__).parents[2] / "docs/author/rules.md").read_text(encoding="utf-8")
    rules = read_ruleset(parse_yaml(page.split("```yaml")[1].split("```")[0].encode(), "rules.md"))
    assert rules.name == "pond"
    assert plays_to_the_end(rules)
