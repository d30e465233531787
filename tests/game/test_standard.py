"""The default ruleset keeps every fact that the rulebook prints."""

from dataclasses import astuple

import pytest

from windcity_arena import load_ruleset

STANDARD = load_ruleset("standard")


def moves(card, direction):
    return sorted(action.steps for action in card.actions if action.do == direction)


def test_the_prices_are_the_printed_ones():
    rules = STANDARD
    assert (rules.start_money, rules.station_value, rules.bonus) == (40, 5, 3)
    assert (rules.no_buy_rows, rules.board.stations_per_part) == (3, 1)
    prices = [(each.plain, each.premium) for each in (rules.insurance, rules.renewal, rules.house_value)]
    assert prices == [(3, 6), (2, 3), (10, 20)]


def test_the_set_ups_are_the_printed_ones():
    """Each is the seats, the strips, a seat's houses in each, and its most beach houses."""
    assert [*map(astuple, STANDARD.setups)] == [(2, 2, 6, 3), (3, 2, 6, 3), (4, 3, 4, 3), (5, 4, 3, 2)]


def test_card_2_is_the_printed_one():
    card = STANDARD.deck[1]
    assert card.id == 2
    assert [(action.do, action.steps, action.price) for action in card.actions] == [
        ("south", 1, 1),
        ("north", 4, 3),
        ("west", 2, 1),
        ("west", 2, 2),
        ("buy", 0, 4),
    ]


def test_there_are_25_different_cards_of_five_actions():
    assert [card.id for card in STANDARD.deck] == list(range(1, 26))
    assert {len(card.actions) for card in STANDARD.deck} == {5}
    unpriced = {tuple(sorted((each.do, each.steps) for each in card.actions)) for card in STANDARD.deck}
    assert len(unpriced) == 25


def test_east_and_west_are_always_even():
    distances = {steps for card in STANDARD.deck for way in ("east", "west") for steps in moves(card, way)}
    assert distances == {2, 4, 6}


def test_exactly_two_cards_go_8_east_and_both_by_2_and_6():
    eastward = [moves(card, "east") for card in STANDARD.deck]
    assert [steps for steps in eastward if sum(steps) == 8] == [[2, 6], [2, 6]]
    assert max(map(len, eastward)) == 2


@pytest.mark.parametrize(
    ("wanted", "lacking"),
    [
        ({"east": 4, "south": 1}, None),
        ({"east": 2, "north": 1}, None),
        ({"west": 6}, None),
        ({"north": 1}, "west"),
    ],
)
def test_some_card_can_play_each_worked_example(wanted, lacking):
    assert any(
        all(steps in moves(card, way) for way, steps in wanted.items()) and not moves(card, lacking)
        for card in STANDARD.deck
    )
