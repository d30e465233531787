from dataclasses import replace

import pytest

from windcity_arena.game.ruleset_reader import load_ruleset
from windcity_arena.report.viewer.storyboard import BANK, Storyboard
from windcity_arena.results.logs import LogError
from windcity_arena.results.recheck import recheck


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_payments_account_for_all_the_money(random_log, players):
    for seed in range(10):
        log = random_log(seed, list("abcde"[:players]))
        story, money = Storyboard(log), [40] * players
        for turn in story.script["turns"]:
            for beat in (turn.offer, turn.storm):
                for _, payer, payee, amount in beat.payments:
                    for seat, change in ((payer, -amount), (payee, amount)):
                        if seat != BANK:
                            money[seat] += change
                assert beat.money == money
        assert beat.scores == recheck(log).scores
        assert money == [
            40 + s.premiums_earned + 5 * s.stations + 3 * s.bonuses - s.plans - s.premiums_paid - s.renewals
            for s in story.styles
        ]


def test_a_seats_style_counts_what_the_log_shows(example_log):
    log = example_log("four-seats")
    styles, owners = Storyboard(log).styles, {}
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


def test_each_leg_of_a_path_goes_the_way_of_its_move(random_log):
    cards = {card.id: card for card in load_ruleset(None).deck}
    headings = {"north": (0, 1), "south": (0, -1), "east": (1, 0), "west": (11, 0)}
    slides = 0
    for seed in range(30):
        script = Storyboard(random_log(seed)).script
        stone = script["stone"]
        for turn in script["turns"]:
            path = iter(turn.path)
            for number, length in zip(turn.order, turn.legs, strict=True):
                action = cards[turn.card].action(number)
                slides += length > action.steps
                for cell in [next(path) for _ in range(length)]:
                    assert ((cell - stone) % 12, cell // 12 - stone // 12) == headings[action.do]
                    stone = cell
            assert list(path) == []
    assert slides > 0


@pytest.mark.parametrize("kind", ["start", "place", "plan", "renew", "insure", "order", "build"])
def test_a_fault_at_any_decision_is_kept(random_log, kind):
    logs = (random_log(seed, fault_at=kind) for seed in range(50))
    log = next(log for log in logs if any(recheck(log).faults))
    [(turn, seat, words)] = Storyboard(log).script["faults"]
    before = next(index for index, line in enumerate(log.lines) if '"fault"' in line)
    assert turn == sum('"draw"' in line for line in log.lines[:before])
    assert recheck(log).faults[seat] == "crash"
    assert words.startswith(f"{{{seat}}} crashed")


def test_a_damaged_log_is_named_with_its_line(example_log):
    log = example_log("four-seats")
    with pytest.raises(LogError, match=r"four-seats\.jsonl, line 62"):
        Storyboard(replace(log, lines=[*log.lines[:60], "{}", *log.lines[61:]]))
