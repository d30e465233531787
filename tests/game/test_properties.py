"""What holds in every game, under any ruleset."""

import copy
import itertools
import pickle
from random import Random

import numpy as np
import pytest

from windcity_arena import Game, IllegalMove
from windcity_arena.game.arranging import arrange


def state(game):
    views = [game.view(seat) for seat in range(game.players)]
    return game.decision, game.events, game.scores, [(view.money, dict(view.houses)) for view in views]


def finish(game, any_answer, seed=0):
    rng = Random(seed)
    while game.decision is not None:
        game.apply(any_answer(game, rng))
    return game.events


def test_every_house_stands_or_is_in_the_bank(new_game, moments):
    for game in moments(new_game(0)):
        view, setup = game.view(0), game.ruleset.setup(game.players)
        if game.turn:
            standing = sum(1 + house.duplex for house in view.houses.values())
            assert standing + view.bank == game.players * setup.strips * setup.houses_per_strip
            assert view.bank >= 0
            assert not any(house.owner in view.bankrupt for house in view.houses.values())


def test_the_log_accounts_for_all_money(new_game, moments):
    *_, game = moments(new_game(1))
    rules = game.ruleset
    money, duplexes = [rules.start_money] * game.players, []
    for event in game.events[:-1]:
        kind, seat = event["type"], event["seat"]
        if kind == "draw":
            mover = seat
        elif kind == "build":
            duplexes.append(event["cell"])
        elif kind in ("renew", "insure"):
            prices = rules.renewal if kind == "renew" else rules.insurance
            for cell in event["cells"]:
                price = (
                    prices.premium if cell in duplexes or cell[1] == rules.board.sea_rows else prices.plain
                )
                money[seat] -= price
                money[mover] += price * (kind == "insure")
        elif kind == "settle":
            money[seat] = 0 if event["bankrupt"] else money[seat] + event["earned"] - event["owed"]
        assert min(money) >= 0
    assert [game.view(seat).money for seat in range(game.players)] == money


def test_a_game_ends_even_if_every_seat_stalls(new_game):
    game = new_game(0)
    for _ in range(500 + 10 * game.ruleset.max_turns):
        if game.decision is None:
            break
        kind, seat, options = game.decision
        if kind == "plan":
            card = game.view(seat).card
            game.apply(
                min(options, key=lambda p: (any(card.action(n).do == "north" for n in p), card.price(p)))
            )
        else:
            game.apply([] if kind in ("renew", "insure") else options[-1])
    assert game.result is not None
    assert game.turn <= game.ruleset.max_turns
    for refused in (lambda: game.apply([]), lambda: game.forfeit("crash")):
        with pytest.raises(IllegalMove, match="over"):
            refused()


@pytest.mark.parametrize(
    "duplicate",
    [Game.copy, copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))],
    ids=["method", "copy", "deepcopy", "pickle"],
)
def test_a_copy_is_independent_and_has_the_same_future(new_game, moments, any_answer, duplicate):
    for n, game in enumerate(moments(new_game(2))):
        if n == 20 and game.decision and game.players > 2:
            spare = game.copy()
            spare.forfeit("timeout")
            assert finish(duplicate(spare), any_answer) == finish(spare, any_answer)
        if n % 41 == 7 or game.result:
            before, twin = state(game), duplicate(game)
            assert state(twin) == before
            future = finish(twin, any_answer, n)
            assert state(game) == before
            assert finish(game.copy(), any_answer, n) == future


def nested(depth):
    answer = []
    for _ in range(depth):
        answer = [answer]
    return answer


def odd_answers(options):
    first = options[0]
    return [
        *(
            0,
            -1,
            2.5,
            True,
            float("nan"),
            10**5000,
            "",
            "north",
            b"\x01",
            object(),
            len,
            ...,
            list,
            np.ndarray,
        ),
        *((99, 99), (-1, 0), [(99, 99)], [None], [[]], [{}], [[[1], [2]]], ("1", "2"), {"cell": first}, {99}),
        *((*first, *first), [first, (99, 99)], [first, 3], [10**5000], nested(5000), [np.zeros((2, 2))]),
        *(np.array(3), np.int64(1), np.full((2, 3), 99), itertools.repeat(first), itertools.count()),
    ]


@pytest.mark.parametrize("name", ["classic", "crowded"])
def test_an_illegal_answer_of_any_type_is_refused_and_changes_nothing(rulesets, moments, name):
    met = set()
    for seed in range(20):
        for game in moments(Game(3, seed, rulesets[name])):
            if game.decision is None or game.decision.kind in met:
                continue
            kind, _, options = game.decision
            met.add(kind)
            before = state(game)
            shaped = [first for first in options[:1] if kind in ("renew", "insure")] or [None, [options[0]]]
            for answer in odd_answers(options) + shaped:
                with pytest.raises(IllegalMove):
                    game.apply(answer)
            assert state(game) == before
    assert met == {"start", "place", "plan", "renew", "insure", "order", "build"}


def test_only_the_listed_options_are_legal(new_game, moments):
    rng = Random(0)
    for game in moments(new_game(3)):
        if game.decision is None:
            break
        kind, _, options = game.decision
        if kind in ("plan", "order"):
            answer = tuple(rng.choices(range(7), k=rng.randint(0, 3)))
            legal = (tuple(sorted(answer)) if kind == "plan" else answer) in options
        else:
            answer = rng.choice([*game.view(0).houses, *game.view(0).stations, (0, 99)])
            legal = answer in options
        if not legal:
            with pytest.raises(IllegalMove):
                game.apply([answer] if kind in ("renew", "insure") else answer)


def test_an_option_may_be_spelt_in_other_ways(moments, any_answer):
    for game in moments(Game(3, "spelling")):
        if game.decision is None:
            break
        kind, answer = game.decision.kind, any_answer(game, Random(game.turn))
        spellings = [tuple(answer), list(answer), np.array(answer)]
        if kind == "plan":
            spellings += [answer[::-1], set(answer)]
        elif kind in ("renew", "insure"):
            spellings += [iter(answer), set(answer), [list(cell) for cell in answer], answer * 2 or None]
        logs = []
        for spelling in [answer, *spellings]:
            twin = game.copy()
            twin.apply(spelling)
            logs.append(repr(twin.events[-8:]))
        assert set(logs) == {logs[0]}


def test_a_seat_may_spend_all_that_it_has_but_no_more():
    game = arrange(
        stone=(0, 3), card=1, houses=[(0, 4, 1), (0, 5, 1), (0, 6, 1)], money=[40, 9], ruleset="classic"
    )
    game.apply((3, 4))
    before = state(game)
    with pytest.raises(IllegalMove, match="costs 12, but the seat has 9"):
        game.apply([(0, 4), (0, 5), (0, 6)])
    assert state(game) == before
    game.apply([(0, 4), (0, 5)])
    assert (game.view(0).money, game.view(1).money) == (49, 0)


def test_the_autopilot_takes_first_options_and_its_seat_comes_last(new_game, any_answer):
    for moment in (0, 9, 45, 70):
        game, rng = new_game(moment), Random(moment)
        for _ in range(moment):
            if game.decision is not None:
                game.apply(any_answer(game, rng))
        if game.decision is None:
            continue
        loser, by_hand, logged = game.decision.seat, game.copy(), len(game.events)
        game.forfeit("memory")
        while (decision := by_hand.decision) is not None:
            if decision.seat == loser:
                by_hand.apply([] if decision.kind in ("renew", "insure") else decision.options[0])
            else:
                assert game.decision == decision
                answer = any_answer(game, rng)
                game.apply(answer)
                by_hand.apply(answer)
        events = game.events
        assert events.pop(logged) == {"type": "fault", "seat": loser, "reason": "memory"}
        assert events[:-1] == by_hand.events[:-1]
        assert game.faults == ["memory" if seat == loser else None for seat in range(game.players)]
        assert game.result.scores == by_hand.result.scores
        fair = by_hand.result.places
        assert game.result.places == [
            game.players if seat == loser else place - (fair[loser] < place)
            for seat, place in enumerate(fair)
        ]


def test_seats_that_forfeit_are_level(new_game):
    game = new_game(0)
    while game.decision is not None:
        game.forfeit("crash")
    assert game.result.places == [1] * game.players
    assert [event["type"] for event in game.events].count("fault") == game.players


def test_a_forfeit_needs_a_known_reason():
    game = Game(2, "reason")
    with pytest.raises(IllegalMove, match="timeout, illegal, crash, memory"):
        game.forfeit("boredom")
    assert game.faults == [None, None]
