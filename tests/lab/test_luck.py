"""That the correction favours nobody. How much variance it removes is for the benchmark `luck`."""

import random
from statistics import fmean, stdev, variance

import pytest
from hypothesis import given
from hypothesis import strategies as st

from windcity_arena import Game, load_ruleset
from windcity_arena.builtin.valuation import draw_forecasts
from windcity_arena.game import Replay, accounts, board_for, encode_log, parse_log
from windcity_arena.game.chance import deal_lap
from windcity_arena.lab.luck import LIMIT, MOST_LUCK, LuckCorrection, bounded_luck, draws
from windcity_arena.ratings import SequentialTest


def log_of(game):
    return parse_log(encode_log(game, "abcde"[: game.players], {}), "a game")


def short_deck():
    """Four cards, so that laps turn over. The last leaves its holder no choice."""
    rules = load_ruleset("contest").as_dict()
    forced = {"id": 99, "actions": [{"do": "east", "steps": 1, "price": 0}]}
    return load_ruleset(rules | {"deck": [*rules["deck"][:3], forced], "max_turns": 10})


def test_the_mean_is_over_just_the_cards_that_could_come_and_knows_nothing_of_the_one_that_did():
    rules = short_deck()
    game = Game(3, "s", rules)
    game.play_out(random.Random(1))
    deck = [card for lap in range(3) for card in deal_lap("s", lap, board_for(rules, 3))]
    log = log_of(game)
    seen = list(draws(log, 0, 2, every_draw=True))
    assert len(seen) == game.turn > 5
    for turn, (card, leads) in enumerate(seen):
        assert card == deck[turn]
        assert [set(each) for each in leads] == [set(deck[turn : turn // 4 * 4 + 4])] * 4
    first = next(index for index in range(len(log.lines)) if log.event(index)["type"] == "draw")
    log.lines[first] = log.lines[first].replace(f'"card":{deck[0]}', f'"card":{deck[1]}')
    assert next(draws(log, 0, 2, every_draw=True)) == (deck[1], seen[0][1])


def test_a_turns_insurance_counts_only_if_the_mover_had_nothing_to_renew():
    """Rivals who see a renewal can guess the card, so what they insure then would bias the mean."""
    game, rng = Game(3, "insured", "contest"), random.Random(1)
    while decision := game.decision:
        if decision.kind in ("insure", "renew"):
            game.apply(decision.options[: game.view(decision.seat).money > 12 and rng.random() < 0.5])
        else:
            game.apply(rng.choice(decision.options))
    table, turns = Replay(game.ruleset, 3, game.first_stations), []
    for line in game.events[:-1]:
        if line["type"] == "draw":
            blind = draw_forecasts(table.view(0))["careful"]
            turns.append([{card: points[0] - points[1] for card, points in blind.items()}, set()])
        elif line["type"] == "renew" or (line["type"] == "insure" and line["cells"]):
            turns[-1][1].add(line["type"])
        table.record(line)
    differs = [
        leads[1] != blind
        for (_, leads), (blind, _) in zip(draws(log_of(game), 0, 1, every_draw=True), turns, strict=True)
    ]
    assert differs == [seen == {"insure"} for _, seen in turns]
    assert {"insure"} in [seen for _, seen in turns]
    assert {"renew", "insure"} in [seen for _, seen in turns]


def test_draws_are_left_out_only_by_what_was_known_before_them():
    game = Game(2, "s", "contest")
    game.play_out(random.Random(1))
    table, wanted = Replay(game.ruleset, 2, game.first_stations), []
    for line in game.events[:-1]:
        if line["type"] == "draw" and table.stone // 12 >= 3 and abs(table.scores[0] - table.scores[1]) < 50:
            wanted.append(line["card"])
        table.record(line)
    assert [card for card, _ in draws(log_of(game), 0, 1)] == wanted
    assert 0 < len(wanted) < game.turn


@given(st.lists(st.floats(-1, 1), min_size=1, max_size=25), st.floats(-MOST_LUCK, MOST_LUCK))
def test_a_draws_luck_has_mean_zero_and_keeps_the_total_within_bounds(leads, so_far):
    luck = bounded_luck(dict(enumerate(leads)), so_far).values()
    assert fmean(luck) == pytest.approx(0, abs=1e-12)
    assert all(abs(so_far + each) <= MOST_LUCK + 1e-12 for each in luck)


def deals(rng, truth):
    """Corrected differences, where the first luck explains much of the result and the others are noise."""
    correction = LuckCorrection()
    while True:
        luck = rng.choice([-0.6, 0.6])
        result = 1 if rng.random() < (1 + truth + luck) / 2 else -1
        yield correction.correct(result, (luck, *rng.choices([-MOST_LUCK, MOST_LUCK], k=3)))


def test_weights_that_are_learnt_on_the_way_add_no_bias_and_ignore_noise():
    rng = random.Random(1)
    early = [fmean(value for value, _ in zip(deals(rng, 0.3), range(5), strict=False)) for _ in range(4000)]
    assert abs(fmean(early) - 0.3) < 3 * stdev(early) / len(early) ** 0.5
    late = [value for value, _ in zip(deals(rng, 0.3), range(4000), strict=False)]
    assert variance(late) == pytest.approx(1 - 0.3**2 - 0.6**2, abs=0.05)


@pytest.mark.parametrize(("truth", "wrong"), [(0, "stronger"), (0.3, "not_stronger")])
def test_the_sequential_test_keeps_its_error_rates_on_corrected_values(truth, wrong):
    rng, verdicts = random.Random(truth), []
    for _ in range(400):
        test, values = SequentialTest(0.3, 0.1, 0.1, LIMIT), deals(rng, truth)
        while test.verdict == "undecided":
            test.add(next(values))
        verdicts.append(test.verdict)
    assert 0 < verdicts.count(wrong) / len(verdicts) <= 0.1


@pytest.mark.parametrize("players", [2, 3, 5])
def test_a_seats_accounts_add_up_to_its_score(players):
    rng, game = random.Random(players), Game(players, "s")
    while decision := game.decision:
        rich = game.view(decision.seat).money > 20
        game.apply(
            decision.options[:rich] if decision.kind in ("renew", "insure") else rng.choice(decision.options)
        )
    books = accounts(log_of(game))
    assert [book.total() for book in books] == game.scores
    assert (
        sum(book["insurance_sold"] for book in books) == -sum(book["insurance_bought"] for book in books) > 0
    )
    plans = [line["owed"] for line in game.events if line["type"] == "settle" and line["seat"] == 0]
    assert books[0]["plans"] == -sum(plans)
