import pytest

from windcity_arena.game import read_turns, recheck
from windcity_arena.report.site.style import game_styles
from windcity_arena.report.viewer.extras import Extras
from windcity_arena.report.viewer.storyboard import BANK, storyboard


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_payments_account_for_all_the_money(random_log, players):
    for seed in range(10):
        log = random_log(seed, list("abcde"[:players]))
        turns, money = list(read_turns(log)), [40] * players
        for turn in storyboard(log, turns, Extras())["turns"]:
            for half in (turn.offer, turn.storm):
                for _, payer, payee, amount in half.payments:
                    for seat, change in ((payer, -amount), (payee, amount)):
                        if seat != BANK:
                            money[seat] += change
                assert half.money == money
        assert half.scores == recheck(log).scores
        assert money == [
            40 + s.premiums_earned + 5 * s.stations + 3 * s.bonuses - s.plans - s.premiums_paid - s.renewals
            for s in game_styles(turns)
        ]


def test_a_seats_style_counts_what_the_log_shows(example_log):
    log = example_log("four-seats")
    styles, owners = game_styles(list(read_turns(log))), {}
    expected = [{"houses_lost": 0, "houses_destroyed": 0, "duplexes": 0, "bankruptcies": 0} for _ in styles]
    for line in map(log.event, range(len(log.lines) - 1)):
        mine = expected[line["seat"]]
        if line["type"] == "place":
            owners[tuple(line["cell"])] = line["seat"]
        for cell in line.get("lost", ()):
            expected[owners[tuple(cell)]]["houses_lost"] += 1
            mine["houses_destroyed"] += owners[tuple(cell)] != line["seat"]
        mine["duplexes"] += line["type"] == "build"
        mine["bankruptcies"] += line.get("bankrupt", False)
    assert [{name: getattr(style, name) for name in expected[0]} for style in styles] == expected
    assert [style.bankruptcies for style in styles] == [0, 0, 1, 0]
