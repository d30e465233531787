"""A view holds what its seat may know and no more; previews and samples agree with it."""

import json
import pickle
from collections import Counter
from random import Random

import numpy as np
import pytest

from windcity_arena import Game, IllegalMove, View
from windcity_arena.game.arranging import arrange
from windcity_arena.game.board import board_for
from windcity_arena.game.chance import deal_stations
from windcity_arena.game.game import events_since
from windcity_arena.game.view import Observer

HOUSES = [(0, 4, 0, "insured"), (1, 5, 1), (2, 5, 2)]


def some(moments, game, every):
    return (game for n, game in enumerate(moments(game)) if n % every == 0 or game.result)


def cards_drawn(game):
    return [event["card"] for event in game.events if event["type"] == "draw"]


def test_games_that_differ_only_in_secrets_give_a_rival_the_same_view(facts):
    games = [
        arrange(stone=(0, 3), houses=HOUSES, players=3, card=card, seed=seed, ruleset="classic")
        for card, seed in ((1, "one"), (24, "other"))
    ]
    for answers in (((1, 3), (2, 4, 5)), ([(0, 4)], [(0, 4)]), ([], []), ([(2, 5)], [(2, 5)])):
        for seat in (1, 2):
            one, other = (game.view(seat) for game in games)
            assert (one.card, one.plan) == (None, None)
            assert facts(one) == facts(other)
            assert pickle.dumps(one) == pickle.dumps(other)
            assert one.sample(Random(1)).events == other.sample(Random(1)).events
        assert games[0].view(0).card.id == 1
        for game, answer in zip(games, answers, strict=True):
            game.apply(answer)
    assert [(game.view(1).card.id, game.view(1).plan) for game in games] == [(1, (1, 3)), (24, (2, 4, 5))]


def test_history_is_the_log_without_rivals_secrets_or_forfeits(new_game, moments):
    game = new_game(0)
    game.forfeit("crash")
    for _ in some(moments, game, 9):
        assert game.seed.encode() not in pickle.dumps(game.view(1))
        assert list(game.view(1).history) == [
            {"type": event["type"], "seat": event["seat"]}
            if event["type"] in ("draw", "plan") and event["seat"] != 1
            else event
            for event in game.events
            if event["type"] not in ("fault", "result")
        ]


def test_a_view_does_not_change_as_the_game_goes_on(new_game, moments, facts):
    kept = [
        (game.view(seat), facts(game.view(seat))) for game in some(moments, new_game(1), 7) for seat in (0, 1)
    ]
    for unread, then in kept:
        assert facts(unread) == then
        assert facts(pickle.loads(pickle.dumps(unread))) == then


def test_changing_a_view_does_not_change_the_game(facts):
    game = arrange(stone=(0, 3), houses=HOUSES, players=3, card=1, ruleset="classic")
    view, before = game.view(0), facts(game.view(0))
    with pytest.raises(AttributeError):
        view.money = 99
    with pytest.raises(TypeError):
        view.houses[1, 5] = None
    with pytest.raises(AttributeError):
        view.card.actions[0].price = 0
    view.history[0]["card"] = 2
    view.sample(Random(0)).apply((1,))
    assert facts(game.view(0)) == before


def test_a_seat_rebuilds_its_view_from_the_events_that_it_is_sent(new_game, moments, facts):
    game = new_game(2)
    board = board_for(game.ruleset, game.players)
    observers = [Observer(board, deal_stations(game.seed, board)) for _ in range(game.players)]
    late = []
    for n, _ in enumerate(moments(game)):
        seat = game.decision.seat if game.decision else 0
        observer = observers[seat]
        sent = [event.seen_by(seat).packed() for event in events_since(game, len(observer.seen))]
        observer.seen += json.loads(json.dumps(sent))
        rebuilt, real = View(seat, 1.0, None, observer, len(observer.seen)), game.view(seat)
        if n % 10 == 0:
            late.append((rebuilt, real))
        elif n % 3 == 0:
            assert facts(rebuilt) == facts(real)
            assert rebuilt.sample(Random(n)).events == real.sample(Random(n)).events
    for rebuilt, real in late:
        assert facts(rebuilt) == facts(real)


def test_a_preview_equals_the_move(new_game, moments):
    checked = 0
    for seed in range(4):
        for game in moments(new_game(seed)):
            if game.decision is None or game.decision.kind != "order":
                continue
            view, known = game.view(game.decision.seat), len(game.events)
            assert view.orders(view.plan) == game.decision.options
            for order in game.decision.options:
                preview, twin = view.preview(order), game.copy()
                twin.apply(order)
                if twin.decision and twin.decision.kind == "build":
                    twin.apply(twin.decision.options[0])
                events = twin.events[known:]
                for field in ("path", "lost", "stations"):
                    assert [list(cell) for cell in getattr(preview, field)] == events[0][field]
                earned = next(event["earned"] for event in events if event["type"] == "settle")
                assert earned == preview.bonus + len(preview.stations) * game.ruleset.station_value
                checked += 1
    assert checked


def test_a_preview_needs_a_known_card_and_its_actions():
    game = arrange(stone=(0, 3), houses=HOUSES, players=3, card=1, ruleset="classic")
    assert game.view(0).preview((1, 5)) == (((0, 4), (0, 5)), (), (), 0)  # a slide; the buy moves nothing
    with pytest.raises(IllegalMove, match="does not know the card"):
        game.view(1).preview((1,))
    for order in ((1, 1), (0,), (6,), (1, 2, 3, 4), "12", 1):
        with pytest.raises(IllegalMove):
            game.view(0).preview(order)


def test_a_sample_agrees_with_the_view_and_with_all_that_follows_from_it(new_game, moments, facts):
    rng = Random(0)
    for game in some(moments, new_game(3), 3):
        seat = rng.randrange(game.players)
        sample = game.view(seat).sample(rng)
        assert facts(sample.view(seat)) == facts(game.view(seat))
        assert sample.scores == game.scores  # and so the rivals' money
        assert sample.result == game.result
        if game.decision:
            assert sample.decision[:2] == game.decision[:2]
            assert sample.decision == game.decision or game.decision.seat != seat
        assert sample.seed != game.seed


def test_a_sample_of_a_rival_who_is_planning_holds_a_card_with_a_choice(rulesets):
    game = arrange(stone=(0, 0), card=28, ruleset=rulesets["poor"])
    cards = {game.view(1).sample(Random(n)).events[0]["card"] for n in range(40)}
    assert cards == {21, 28}


def test_a_sample_deals_each_card_once_a_lap(new_game, moments):
    rng = Random(0)
    for game in some(moments, new_game(4), 19):
        *_, sample = moments(game.view(rng.randrange(game.players)).sample(rng))
        cards, size = cards_drawn(sample), len(game.ruleset.deck)
        assert cards[: max(game.turn - 1, 0)] == cards_drawn(game)[:-1]
        for first in range(0, len(cards), size):
            lap = cards[first : first + size]
            assert len(set(lap)) == len(lap)


@pytest.mark.parametrize("generator", [Random, np.random.default_rng])
def test_samples_spread_evenly_over_the_unseen_cards(moments, generator):
    game = next(g for g in moments(Game(4, "spread")) if g.turn > 5 and g.decision.kind == "insure")
    view, rng = game.view(game.decision.seat), generator(0)
    guesses = Counter(view.sample(rng).view(view.mover).card.id for _ in range(3000))
    assert set(guesses) == set(range(1, 26)) - set(cards_drawn(game)[:-1])
    assert all(0.7 < count * len(guesses) / 3000 < 1.3 for count in guesses.values())
    assert view.sample(generator(5)).events == view.sample(generator(5)).events
