"""The C engine is held to the Python engine, decision for decision, under the sanitizers.

Python plays at random and writes a script of its answers, with the lines that engine_driver.c must print.
"""

import json
import subprocess
from collections import Counter
from pathlib import Path
from random import Random
from unittest.mock import Mock

import pytest

from windcity_arena import Game, IllegalMove, load_ruleset
from windcity_arena.base import Entrant, InputError
from windcity_arena.referee.processes.seats import CommandSeat
from windcity_arena.starters.languages import ENGINE
from windcity_arena.testing import position

pytestmark = pytest.mark.needs("cc", "c++")

KINDS = ["start", "place", "draw", "plan", "renew", "insure", "order", "build", "over"]
ENDS = [None, "north", "last_player", "turn_limit"]
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"]


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    program, source = (
        tmp_path_factory.mktemp("engine") / "driver",
        Path(__file__).with_name("engine_driver.c"),
    )
    sanitizers = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    subprocess.run(
        ["cc", "-std=c99", *WARNINGS, *sanitizers, f"-I{ENGINE.parent}", "-o", program, source], check=True
    )

    def run(lines):
        done = subprocess.run([program], input="\n".join(lines) + "\n", capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.splitlines()

    return run


def words(*numbers):
    return " ".join(map(str, numbers))


def greeting(ruleset, players):
    return json.dumps(
        {"options": {"ruleset": '"}', "players": [9]}, "players": players, "ruleset": ruleset.as_dict()}
    )


def message(game):
    """The line that the referee sends to a command bot for the game's decision."""
    sent = []
    watch = Mock(fault=None, time_left=1.0, **{"child.send": sent.append, "reply.return_value.note": None})
    CommandSeat(watch, Entrant("bot", "command", ""), game, game.decision.seat).ask(game, game.decision)
    return sent[-1].decode().strip()


class Script:
    def __init__(self):
        self.lines, self.expected, self.seen = [], [], Counter()

    def add_games(self, ruleset, players, count, rng):
        self.lines.append(f"R {greeting(ruleset, players)}")
        self.width = ruleset.board.width
        for _ in range(count):
            self.add_game(Game(players, rng.random(), ruleset), rng)

    def number(self, kind, option):
        return (
            int("".join(map(str, option)))
            if kind in ("plan", "order")
            else option[1] * self.width + option[0]
        )

    def add_game(self, game, rng):
        deck_line = len(self.lines)
        self.lines += ["", "s " + words(*(self.number("cell", cell) for cell in game.first_stations))]
        greed = rng.choice([0, 0.1, 0.5, 1])  # how much cover its seats buy
        while decision := game.decision:
            kind, seat, options = decision
            numbers = [self.number(kind, option) for option in options]
            self.expected.append(words(KINDS.index(kind), game.turn, seat, *game.scores, *numbers))
            self.seen[kind] += 1
            if rng.random() < (0.2 if kind == "build" else 0.01):
                self.add_view(game)
            if rng.random() < 0.002:
                game.forfeit("crash")
                self.lines.append("f ")
            elif kind in ("renew", "insure"):
                self.add_cover(game, [cell for cell in options if rng.random() < greed], numbers, rng)
            else:
                if (
                    wrong := rng.choice(numbers) + rng.choice([-10, -1, 1, self.width, 10**6])
                ) not in numbers:
                    self.lines.append(f"x {wrong}")
                choice = rng.randrange(len(options))
                game.apply(options[choice])
                self.lines.append(f"c {numbers[choice]}")
        end, scores, places = game.result
        self.expected.append(words(KINDS.index("over"), game.turn, *scores, ENDS.index(end), *places))
        self.seen.update([end, "games"])
        self.lines[deck_line] = "d " + words(
            *(line["card"] for line in game.events if line["type"] == "draw")
        )

    def add_cover(self, game, cells, numbers, rng):
        if (wrong := rng.choice(numbers) + rng.choice([-1, 1, -(10**6)])) not in numbers:
            self.lines.append(f"y {wrong}")
        cells += cells[:1]  # a cell that is named twice is paid for once
        try:
            game.apply(cells)
        except IllegalMove:
            self.seen["too dear"] += 1
            self.lines.append("y " + words(*(self.number("cell", cell) for cell in cells)))
            game.apply(cells := [])
        self.lines.append("i " + words(*(self.number("cell", cell) for cell in cells)))

    def add_view(self, game):
        kind, seat, _ = game.decision
        view = game.view(seat)
        squares = dict.fromkeys(view.stations, 64) | {
            cell: 8 + house.owner + 16 * house.duplex + 32 * house.insured
            for cell, house in view.houses.items()
        }
        table = [self.number("cell", view.stone) if view.stone else -1, view.bank, view.mover]
        for other, money in enumerate(view.all_money):
            table += [money, int(other in view.bankrupt)]
        reach = set(view.reach)
        for cell in sorted(squares.keys() | reach, key=lambda cell: cell[::-1]):
            table += [self.number("cell", cell), squares.get(cell, 0), int(cell in reach)]
        cards = view.cards_left if kind == "insure" else [view.card] if view.card else []
        self.expected += [
            words(*table),
            words(*table),
            self.expected[-1],
            words(*(c.id for c in cards), "guessed"),
        ]
        self.lines.append(f"V {message(game)}")
        self.seen[f"view at {kind}"] += 1
        # A view does not show a rival's card, who has forfeited, or who went bankrupt first.
        if kind != "insure" and not any(game.faults) and len(view.bankrupt) < 2:
            self.lines.append("g ")

    def check(self, driver):
        for number, (printed, expected) in enumerate(zip(driver(self.lines), self.expected, strict=True)):
            assert printed == expected, f"line {number} of the output"


def generated_ruleset(rng):
    """Narrow boards and free insurance make for long slides, and little money for bankruptcies."""

    def prices(most):
        return {"plain": rng.randint(0, most), "premium": rng.randint(0, most)}

    def action():
        do = rng.choice(["north", "north", "south", "east", "west", "buy"])
        steps = {"buy": 0, "north": rng.randint(1, 3), "south": rng.randint(1, 4)}.get(do, rng.randint(1, 14))
        return {"do": do, "steps": steps, "price": rng.randint(0, 4)}

    while True:
        players = rng.randint(2, 5)
        board = {"width": (2, 13), "sea_rows": (1, 4), "strip_rows": (1, 4), "stations_per_part": (0, 2)}
        setup = {"strips": (1, 3), "houses_per_strip": (1, 3), "max_beach": (1, 3)}
        data = {
            "name": "generated",
            "board": {key: rng.randint(*bounds) for key, bounds in board.items()},
            "setups": [{"players": players, **{key: rng.randint(*bounds) for key, bounds in setup.items()}}],
            "start_money": rng.choice([0, 8, 30, 1_000_000]),
            "station_value": rng.randint(0, 9),
            "bonus": rng.randint(0, 5),
            "no_buy_rows": rng.choice([0, 0, 1, 3, 1000]),
            "max_turns": rng.randint(1, 25),
            "insurance": prices(rng.choice([0, 6])),
            "renewal": prices(rng.choice([0, 4])),
            "house_value": prices(30),
            "deck": [
                {"id": id, "actions": [action() for _ in range(rng.randint(1, 8))]}
                for id in rng.sample(range(1000), rng.randint(1, 6))
            ],
        }
        try:
            return load_ruleset(data), players
        except InputError:
            continue


def test_it_plays_the_built_in_rulesets_as_python_does(driver):
    script, rng = Script(), Random(1)
    for name in ("standard", "classic", "contest"):
        for players in (2, 3, 4, 5):
            script.add_games(load_ruleset(name), players, 4, rng)
    script.check(driver)
    assert script.seen["games"] == 48


@pytest.mark.parametrize(("money", "insured"), [(40, "51 insured"), (12, "insured")])
def test_a_playout_insures_a_house_in_danger_if_it_can_spare_the_money(driver, money, insured):
    houses = [(3, 4, 0), (7, 11, 0), (2, 10, 1)]
    game = position("insure", stone=(0, 4), houses=houses, money=[money, 40], ruleset="contest")
    assert driver([f"R {greeting(game.ruleset, 2)}", f"P {message(game)}"]) == [insured]


@pytest.mark.slow
def test_it_plays_generated_rulesets_as_python_does(driver):
    script, rng = Script(), Random(2)
    for _ in range(250):
        script.add_games(*generated_ruleset(rng), 8, rng)
    script.check(driver)
    decisions = ["start", "place", "plan", "renew", "insure", "order", "build"]
    assert script.seen["games"] == 2000
    assert min(script.seen[key] for key in [*decisions, *ENDS[1:], "too dear"]) > 100, script.seen
    assert min(script.seen[f"view at {kind}"] for kind in decisions) > 10, script.seen


def test_it_has_room_for_the_largest_ruleset_that_the_arena_accepts(driver):
    actions = [{"do": do, "steps": 64, "price": 1} for do in ("north", "south", "east", "west")] * 2
    changes = {
        "board": {"width": 64, "sea_rows": 16, "strip_rows": 16, "stations_per_part": 8},
        "setups": [{"players": 2, "strips": 8, "houses_per_strip": 1, "max_beach": 1}],
        "deck": [{"id": 1_000_000, "actions": actions}]
        + [{"id": id, "actions": actions[id % 2 * 2 :][:1]} for id in range(199)],
    }
    crowded = {
        "board": {"width": 32, "sea_rows": 1, "strip_rows": 4, "stations_per_part": 0},
        "setups": [{"players": 5, "strips": 5, "houses_per_strip": 20, "max_beach": 6}],
        "house_value": {"plain": 1_000_000, "premium": 1_000_000},
    }
    script = Script()
    for ruleset, players in ((changes, 2), (crowded, 5)):
        script.add_games(load_ruleset(load_ruleset().as_dict() | ruleset), players, 1, Random(3))
    script.check(driver)


def test_damaged_messages_are_refused_or_harmless(driver):
    game, rng, messages = Game(3, "damage", "classic"), Random(4), {}
    while decision := game.decision:
        messages[decision.kind] = message(game)
        is_cover = decision.kind in ("renew", "insure")
        game.apply(
            decision.options[: game.view(decision.seat).money > 20]
            if is_cover
            else rng.choice(decision.options)
        )
    hello = greeting(game.ruleset, 3)
    refusals = driver([f"R {hello}", f"G {hello}", *(f"W {text}" for text in messages.values())])
    assert len(refusals) == 8
    assert all(50 <= int(count) < 200 for count in refusals), refusals


def test_it_compiles_cleanly_as_cpp():
    flags = ["-std=c++11", "-fsyntax-only", "-DWINDCITY_ENGINE_IMPLEMENTATION", *WARNINGS]
    subprocess.run(["c++", *flags, "-x", "c++", ENGINE], check=True)
