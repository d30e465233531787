from collections import Counter

from windcity_arena import Game, load_ruleset
from windcity_arena.builtin import RandomBot
from windcity_arena.sdk import create


def asked_to_insure(money):
    game = Game(2, "insure", {**load_ruleset("classic").as_dict(), "start_money": money})
    while game.decision.kind != "insure":
        game.apply(game.decision.options[0])
    return game


def test_every_option_is_as_likely_as_another():
    game, bot = Game(2, "uniform"), create(RandomBot, 1, {})
    options = game.decision.options
    picks = Counter(bot.start(game.view(0), options) for _ in range(500 * len(options)))
    assert set(picks) == set(options)
    assert 420 < min(picks.values()) <= max(picks.values()) < 580


def test_with_money_enough_it_insures_half_of_its_houses():
    game, bot = asked_to_insure(1000), create(RandomBot, 1, {})
    _, seat, options = game.decision
    picks = Counter(cell for _ in range(400) for cell in bot.insure(game.view(seat), options))
    assert set(picks) == set(options)
    assert 160 < min(picks.values()) <= max(picks.values()) < 240


def test_short_of_money_it_insures_any_house_but_no_more_than_it_can_pay_for():
    game, bot = asked_to_insure(7), create(RandomBot, 1, {})
    _, seat, options = game.decision
    view = game.view(seat)
    answers = [bot.insure(view, options) for _ in range(300)]
    assert max(sum(view.ruleset.insurance.of(view.houses[cell]) for cell in cells) for cells in answers) == 6
    assert {cell for cells in answers for cell in cells} == set(options)
