import pytest

from windcity_arena import Bot, Cell, load_ruleset
from windcity_arena.builtin import Greedy, RandomBot
from windcity_arena.builtin.danger import Danger


def lines(games, kind):
    return [event for game in games for event in game.events if event["type"] == kind]


def test_it_takes_nearly_every_point_from_random(share):
    assert share(Greedy, RandomBot, players=2, deals=15) >= 0.95


@pytest.mark.parametrize("method", ["place", "plan", "order"])
def test_it_beats_itself_with_one_skill_left_to_chance(share, method):
    clumsy = type("Clumsy", (Greedy,), {method: getattr(RandomBot, method)})
    assert share(Greedy, clumsy, players=2, deals=12, ruleset="classic") >= 0.7


def test_it_beats_itself_insuring_at_random(share):
    class Anxious(Greedy, RandomBot):
        insure = RandomBot.insure

    assert share(Greedy, Anxious, players=2, deals=15) >= 0.9


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_games_between_greedies_end_in_the_north_with_nobody_bankrupt(play, players):
    games = [play([Greedy] * players, f"table-{seed}") for seed in range(3)]
    assert {game.result.end for game in games} == {"north"}
    assert not any(line["bankrupt"] for line in lines(games, "settle"))
    assert lines(games, "build")


def test_it_insures_and_renews_more_as_the_price_falls(play):
    def covered(plain, premium):
        prices = {"plain": plain, "premium": premium}
        ruleset = {**load_ruleset("classic").as_dict(), "insurance": prices, "renewal": prices}
        games = [play([Greedy] * 4, f"price-{seed}", ruleset) for seed in range(3)]
        return [sum(len(line["cells"]) for line in lines(games, kind)) for kind in ("insure", "renew")]

    dear, fair, cheap = covered(10, 20), covered(3, 6), covered(1, 1)
    assert dear == [0, 0]
    assert 0 < fair[0] < cheap[0]
    assert fair[1] < cheap[1]


def test_it_builds_on_the_beach_only_when_it_must(play):
    choices = []

    class Watched(Greedy):
        def build(self, view, options):
            choice = super().build(view, options)
            choices.append((view.houses[choice].premium, all(view.houses[cell].premium for cell in options)))
            return choice

    for seed in range(5):
        play([Watched, Bot], f"build-{seed}")
        play([Watched, Watched], f"build-{seed}")
    assert choices
    assert all(on_the_beach == forced for on_the_beach, forced in choices)


def test_danger_is_the_share_of_cards_that_reach_a_cell():
    north, east = {"do": "north", "steps": 2, "price": 1}, {"do": "east", "steps": 3, "price": 1}
    deck = [{"id": 1, "actions": [north, east]}, {"id": 2, "actions": [north]}]
    danger, stone = Danger(load_ruleset({**load_ruleset("classic").as_dict(), "deck": deck})), Cell(11, 3)
    threats = {(11, 4): 1, (1, 3): 0.5, (2, 4): 0.5, (0, 5): 0.5, (0, 4): 0, (11, 2): 0, (11, 6): 0}
    assert {cell: danger.threat(stone, Cell(*cell)) for cell in threats} == threats
    assert [column for column in range(12) if not danger.sheltered(stone, Cell(column, 5))] == [2, 5, 8, 11]
