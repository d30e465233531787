"""What can be counted from the public history, and stepping through a log."""

from random import Random

import pytest

from windcity_arena import Game, IllegalMove, load_ruleset
from windcity_arena.game.replay import Replay

SHORT_DECK = {**load_ruleset("classic").as_dict(), "max_turns": 20}
SHORT_DECK["deck"] = SHORT_DECK["deck"][:6]


def moments(players, seed):
    game, rng = Game(players, seed, SHORT_DECK), Random(seed)
    while decision := game.decision:
        yield game
        choice = rng.choice(decision.options)
        try:
            game.apply([choice] if decision.kind in ("insure", "renew") else choice)
        except IllegalMove:
            game.apply([])
    yield game


@pytest.mark.parametrize("players", [2, 5])
def test_every_seat_sees_the_money_that_each_has(players):
    for game in moments(players, 1):
        views = [game.view(seat) for seat in range(players)]
        assert {view.all_money for view in views} == {tuple(view.money for view in views)}
    assert len(set(views[0].all_money)) > 1


@pytest.mark.parametrize("players", [2, 4])
def test_the_cards_left_follow_from_the_seats_own_history(players):
    sizes = set()
    for game in moments(players, 2):
        for view in map(game.view, range(players)):
            seen, draws = set(), 0
            for line in view.history:
                if line["type"] == "draw":
                    seen, draws = seen if draws % 6 else set(), draws + 1
                seen.add(line.get("card"))
            seen.add(view.card and view.card.id)  # revealed, though its `move` line is still to come
            assert view.cards_left == tuple(card for card in game.ruleset.deck if card.id not in seen)
            sizes.add(len(view.cards_left))
    assert draws > 6
    assert sizes == set(range(7))


def test_a_replay_shows_what_the_game_showed():
    def facts(view):
        return view.history, dict(view.houses), view.all_money, view.card, view.stone, view.bank

    seen = {len(game.events): [facts(game.view(seat)) for seat in range(3)] for game in moments(3, 3)}
    *_, game = moments(3, 3)
    replay = Replay(game.ruleset, 3, game.first_stations)
    for count, line in enumerate([*game.events, {"type": "fault"}]):
        if count in seen:
            assert [facts(replay.view(seat)) for seat in range(3)] == seen.pop(count)
        if line["type"] == "move":
            assert sum(replay.legs(line)) == len(line["path"])
        replay.record(line)
    assert not seen
    assert replay.scores == game.scores
