from collections import Counter

from windcity_arena import Cell, load_ruleset
from windcity_arena.builtin.danger import danger_of
from windcity_arena.game import arrange


def test_the_danger_map_agrees_with_the_engines_paths():
    ruleset, cards = load_ruleset("classic"), Counter()
    for card in ruleset.deck:
        game = arrange(stone=(3, 8), card=card.id, players=5, ruleset="classic")
        view = game.view(0)
        orders = [order for plan in game.decision.options for order in view.orders(plan) if len(order) < 3]
        cards.update({cell for order in orders for cell in view.preview(order).path})
    for cell in (Cell(column, row) for column in range(12) for row in range(20)):
        assert danger_of(ruleset).threat(Cell(3, 8), cell) == cards[cell] / 25
