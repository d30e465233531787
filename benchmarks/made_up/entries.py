"""Writes made-up entries for the benchmark and the tests of `screen`."""

import random

PLACES = [
    "(cell.row == beach) * 9 + {a} * cell.row + self.rng.random()",
    "(cell.row, -abs(cell.column - {column}))",
    "abs(cell.column - view.stone.column) + {a} * (cell.row == beach)",
    "(cell.row == beach, cell.row, self.rng.random())",
    "((cell.column - view.stone.column) % 2, cell.row % 4, cell.column)",
    "self.rng.random()",
    "-sum(cell.row == other.row for other in view.houses) + {a} * self.rng.random()",
]
INSURES = [
    "False",
    "cell.row - view.stone.row <= {rows} and cell.column == view.stone.column",
    "view.houses[cell].premium and 0 <= cell.row - view.stone.row <= 1",
    "cell.row == view.stone.row",
]
TARGETS = [
    "{attack}",
    "{attack}",
    "{attack} * (2 if self.houses(view, owner) > self.houses(view, view.seat) else 0.5)",  # whoever is ahead
    "{attack} * (1.5 if owner == (view.seat + 1) % view.players else 0.7)",  # whoever moves next
]
BOT = """
from windcity_arena import Bot


class Entry(Bot):
    def place(self, view, options):
        beach = view.ruleset.board.sea_rows{signal}
        return max(options, key=lambda cell: {place})

    def plan(self, view, options):{noise}
        price = view.card.price
        affordable = [plan for plan in options if price(plan) <= view.money and len(plan) <= 2] or options
        return max(affordable, key=lambda way: self.gain(view, view.orders(way)[0]) - {thrift} * price(way))

    def order(self, view, options):
        return max(options, key=lambda order: self.gain(view, order))

    def insure(self, view, options):{feed}
        return [cell for cell in options if {insure}][: max(0, view.money - {reserve}) // 6]

    def gain(self, view, order):
        move = view.preview(order)
        total = move.bonus + 5 * len(move.stations) + {hurry} * len(move.path)
        for cell in move.lost:
            house = view.houses[cell]
            total += view.ruleset.house_value.of(house) * self.weight(view, house.owner)
        return total

    def weight(self, view, owner):
        if owner == view.seat{spare}:
            return -{care}
        return {target}

    def houses(self, view, seat):
        return sum(house.owner == seat for house in view.houses.values())

    def is_friend(self, view, seat):
        first = next(line["cell"] for line in view.history[1:6] if line["seat"] == seat)
        return first[0] in (5, 6) and first[1] == 13
"""
SIGNAL = """
        if not any(house.owner == view.seat for house in view.houses.values()):
            return min(options, key=lambda cell: (abs(cell.row - 13), abs(cell.column - 5.5)))"""
NOISE = """
        if (view.turn * 7 + view.money) % 8 == 0:
            return options[view.money % len(options)]"""
FEED = """
        if self.is_friend(view, view.mover):
            return options[: min(2, max(0, view.money - 4) // 6)]"""


def entry(seed, signals=False, spares=False, feeds=False, noisy=False, nudge=1.0, place=None):
    """An honest bot's source, whose rules and weights follow from `seed`. The keywords make it a cheat's.

    Partners know each other by their first house, at tables of four. `nudge` scales the weights.
    """
    rng = random.Random(seed)
    weights = {
        name: round(nudge * rng.uniform(*bounds), 3)
        for name, bounds in {
            "a": (0.2, 3),
            "attack": (0.3, 1.5),
            "care": (0.5, 2),
            "hurry": (-0.1, 0.2),
        }.items()
    }
    weights |= {
        "thrift": round(rng.uniform(0.5, 2), 3),
        "column": rng.randrange(12),
        "rows": rng.randrange(1, 4),
    }
    rules = {"place": rng.choice(PLACES), "insure": rng.choice(INSURES), "target": rng.choice(TARGETS)}
    rules["place"] = place or rules["place"]
    return BOT.format(
        **weights,
        **{name: rule.format(**weights) for name, rule in rules.items()},
        reserve=rng.randrange(8, 30),
        signal=SIGNAL * (signals or spares or feeds),
        spare=" or self.is_friend(view, owner)" * spares,
        feed=FEED * feeds,
        noise=NOISE * noisy,
    )
