"""What each answer to a decision is worth to the seat that gives it.

A plan and the insurance against it are chosen blind to each other, so each side reasons a step ahead:

1. A forecast: some unseen cards are tried, each with its best plan, and the rivals insure against those.
2. The mover takes the plan that does best on average with and without that insurance.
3. A rival insures against both kinds of plan: those of step 1 and those of step 2.

As the favourite, the mover also looks at what a casual rival would reply to its best plans.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from operator import add
from random import Random
from typing import Any, TypeVar

import numpy as np

from windcity_arena.builtin.expert.forecasts import after_reply
from windcity_arena.builtin.expert.net import EXPERTS, WIN, Company, Judge, Variations
from windcity_arena.builtin.expert.turn import Actions, Route, Turn, as_cover
from windcity_arena.game import DUPLEX, HOUSE, INSURE, INSURED, Position, View, position_of

GUESSES = 8  # unseen cards that are tried
CANDIDATES = 3  # houses that are tried as the next one to insure
MOST_COVERED = 6  # houses insured in one answer, which bounds the time under any ruleset
LOSSES = 2  # a rival that has lost this many houses without ever insuring is not expected to start
MOST_PLOTS = 256  # cells that are tried for a house, likewise
LOOKS = 3  # plans whose replies are looked at
LOOKING_TURNS = 80  # after so many it stops, which bounds the time of a long game
REPLIES = 12  # unseen cards that are tried for a reply
WHIM = WIN // 1000  # chance adds up to this to a plot, so that its set-ups vary

Item = TypeVar("Item")
Guesses = Counter[tuple[int, Actions]]  # how often each card and plan is expected


def option_values(
    view: View,
    kind: str,
    options: Sequence[Any],
    rng: Random,
    also: Iterable[Any] = (),
    company: Company = EXPERTS,
) -> dict[Any, float]:
    """The seat's expected points after each answer that was tried. `expert` gives the first of the best.

    The answers to `renew` and `insure` are ascending tuples of cells. Only promising ones are tried, and of
    over 256 plots only a sample; `also` names legal answers that must be among them.
    """
    position = position_of(view)
    board = position.board
    values: dict[Any, int]
    if kind == "plan":
        values = _plans(turn := Turn(position, company), rng)
        if company.favourite == view.seat and position.turn <= LOOKING_TURNS:
            values |= _look_ahead(view, turn, values, rng)
        return {plan: values[plan] / WIN for plan in options}
    if kind == "order":
        by_order = Turn(position, company).order_points((0, position.card, view.plan))
        orders = position.known_plan().orders(position.stone // board.width)
        return {order: points[view.seat] / WIN for order, points in zip(orders, by_order, strict=False)}
    cells = [board.numbers[cell] for cell in options]
    if kind in ("renew", "insure"):
        turn = Turn(position, company)
        guesses = _expected_plans(turn, view.seat, cells, rng)
        values = _covers(turn, view.seat, cells, guesses, 0)
        extra = [as_cover(board.numbers[tuple(cell)] for cell in answer) for answer in also]
        values.update(
            zip(extra, [points for points, _ in _prospects(turn, view.seat, guesses, extra)], strict=True)
        )
        return {
            board.named(tuple(cell for cell in cells if cover >> cell & 1)): points / WIN
            for cover, points in values.items()
        }
    if len(cells) > MOST_PLOTS:
        cells = sorted({*_some(cells, MOST_PLOTS, rng), *(board.numbers[tuple(cell)] for cell in also)})
    points = _cells(position, kind, cells, company)[view.seat]
    if kind == "place":
        points = [each + int(rng.random() * WHIM) for each in points]
    return {board.cells[cell]: each / WIN for cell, each in zip(cells, points, strict=True)}


def _cells(position: Position, kind: str, cells: list[int], company: Company) -> list[list[int]]:
    """By seat, its points after each answer to a `start`, `place` or `build`."""
    board, seat, count = position.board, position.asked, len(cells)
    money, changed = position.money.copy(), 0 if kind == "start" else count
    if kind == "build":
        judge = Turn(position, company).judge
        money[seat] += position.earned - position.known_plan().price
    else:
        unplaced = [board.strips * board.houses_per_strip - len(homes) for homes in position.homes]
        unplaced[seat] -= kind == "place"
        judge = Judge(position, np.array(position.squares), 0, 0, unplaced, company)
    variations = Variations(
        stones=np.array(cells) if kind == "start" else np.full(count, position.stone),
        money=np.tile(np.array(money), (count, 1)),
        bank=np.full(count, position.bank - (kind == "build")),
        changed=np.arange(changed),
        cell=np.array(cells)[:changed],
        square=np.full(changed, HOUSE + seat + (DUPLEX if kind == "build" else 0)),
    )
    points: list[list[int]] = judge.points(variations).T.tolist()
    return points


def _plans(turn: Turn, rng: Random) -> dict[Actions, int]:
    position, mover = turn.position, turn.mover
    renewed, money = 0, position.money[mover]
    for cell in position.houses_of(mover, INSURED):
        if turn.price(cell) <= money:
            renewed, money = renewed | 1 << cell, money - turn.price(cell)
    forecast = 0
    if asked := _asked(turn, _likely_to_insure(turn)):
        forecast = _forecast(turn, asked, _best_plans(turn, _unseen_cards(position, rng), 0))
    covers = list(dict.fromkeys((0, renewed, forecast)))
    points = dict(zip(covers, turn.plan_points([(cover, position.card) for cover in covers]), strict=True))
    values = {}
    for plan, lapsed in points[0].items():
        unopposed = max(lapsed, points[renewed][plan])
        values[plan] = (unopposed + points[forecast][plan]) // 2 if forecast else unopposed
    return values


def _look_ahead(view: View, turn: Turn, values: dict[Actions, int], rng: Random) -> dict[Actions, int]:
    """New values of the best plans. They keep their mean, so that they compare with those of the others."""
    position, best = turn.position, max(values.values())
    # Plans that would double the risk of losing are not tried, nor any once that risk is under 1 in 200.
    plans = [plan for plan in values if WIN - values[plan] < 2 * (WIN - best)]
    plans = sorted(plans, key=lambda plan: -values[plan])[:LOOKS]
    if len(plans) < 2 or WIN - best < WIN // 200:
        return {}
    routes = dict(zip(plans, turn.best_routes([(0, position.card, plan) for plan in plans]), strict=True))
    shown = set(position.shown_cards())
    cards = _some(
        [card for card in turn.board.cards if card not in shown] or list(turn.board.cards), REPLIES, rng
    )
    sample, surprises = view.sample(rng), {}
    for plan in plans:
        game = sample.copy()
        while game.turn == position.turn and (decision := game.decision):
            order = view.orders(plan)[routes[plan].order]
            answers = {"plan": plan, "order": order, "build": decision.options[-1]}
            game.apply(answers.get(decision.kind, ()))
        surprises[plan] = 0
        if game.turn == position.turn + 1 and game.decision and game.decision.kind == "plan":
            after = after_reply(Turn(position_of(game), turn.company), cards)
            surprises[plan] = after[view.seat] - routes[plan].points[view.seat]
    mean = sum(surprises.values()) // len(plans)
    return {plan: values[plan] + 2 * (surprise - mean) // 3 for plan, surprise in surprises.items()}


def _expected_plans(turn: Turn, seat: int, cells: list[int], rng: Random) -> Guesses:
    position = turn.position
    if seat == turn.mover:
        return Counter([(position.card, position.known_plan().actions)])
    cards = _unseen_cards(position, rng)
    guesses = _best_plans(turn, cards, 0)
    # The mover's forecast, as far as this seat goes. Those before it have shown their insurance already.
    forecast = _forecast(turn, {seat: cells}, guesses)
    return guesses + _best_plans(turn, cards, forecast) if forecast else guesses


def _unseen_cards(position: Position, rng: Random) -> list[int]:
    """Cards that, for all a rival knows, the mover holds."""
    shown = set(position.shown_cards()) - {position.card}
    return _some([card for card in position.board.cards if card not in shown], GUESSES, rng)


def _some(items: list[Item], count: int, rng: Random) -> list[Item]:
    # Of a generator's methods, Python promises only of `random` that it gives the same in every version.
    left = items.copy()
    return [left.pop(int(rng.random() * len(left))) for _ in range(min(count, len(items)))]


def _best_plans(turn: Turn, cards: list[int], forecast: int) -> Guesses:
    """For each card, the plan that is best for the mover on average with and without this insurance."""
    unopposed = turn.plan_points([(0, card) for card in cards])
    opposed = turn.plan_points([(forecast, card) for card in cards]) if forecast else unopposed

    def best(one: dict[Actions, int], other: dict[Actions, int]) -> Actions:
        sums = [*map(add, one.values(), other.values())]
        return list(one)[sums.index(max(sums))]

    return Counter(zip(cards, map(best, unopposed, opposed), strict=True))


def _likely_to_insure(turn: Turn) -> list[int]:
    """The rivals, but for those that have lost some houses and have still never insured one."""
    position, houses = turn.position, turn.board.strips * turn.board.houses_per_strip
    buyers = {event.seat for event in position.events() if event.kind == INSURE and event.cells}
    return [seat for seat in turn.rivals if seat in buyers or houses - len(position.homes[seat]) < LOSSES]


def _asked(turn: Turn, seats: list[int]) -> dict[int, list[int]]:
    """Those of the seats that the rules will offer insurance, with their uninsured houses."""
    reach = turn.board.reach(turn.position.stone)
    houses = {seat: list(turn.position.houses_of(seat, 0)) for seat in seats}
    return {seat: cells for seat, cells in houses.items() if any(reach[cell] for cell in cells)}


def _forecast(turn: Turn, asked: dict[int, list[int]], guesses: Guesses) -> int:
    """The houses that these seats would insure, one after the other."""
    cover = 0
    for seat, cells in asked.items():
        values = _covers(turn, seat, cells, guesses, cover)
        cover = max(values, key=values.__getitem__)
    return cover


def _covers(turn: Turn, seat: int, cells: list[int], guesses: Guesses, cover: int) -> dict[int, int]:
    """Adds the best of the seat's `cells` to `cover`, again and again, and gives the value of all it tried.

    It goes one house past a loss, since a mover who finds one house insured turns to the next.
    """
    [(most, routes)] = _prospects(turn, seat, guesses, [cover])
    values, money, misses = {cover: most}, turn.position.money[seat], 0
    for _ in range(MOST_COVERED):
        risks = {}
        for cell, hits in zip(cells, turn.meets(routes, guesses.values(), cells), strict=True):
            if (hits or seat == turn.mover) and not cover >> cell & 1 and turn.price(cell) <= money:
                risks[cell] = (hits + (seat == turn.mover)) * (1 + turn.position.premium(cell))
        picks = sorted(risks, key=lambda cell: -risks[cell])[:CANDIDATES]
        if not picks:
            break
        tried = dict(
            zip(picks, _prospects(turn, seat, guesses, [cover | 1 << cell for cell in picks]), strict=True)
        )
        values.update({cover | 1 << cell: points for cell, (points, _) in tried.items()})
        pick = max(picks, key=lambda cell: values[cover | 1 << cell])
        cover, money, (points, routes) = cover | 1 << pick, money - turn.price(pick), tried[pick]
        most, misses = max(most, points), 0 if points > most else misses + 1
        if misses == 2:
            break
    return values


def _prospects(turn: Turn, seat: int, guesses: Guesses, covers: list[int]) -> list[tuple[int, list[Route]]]:
    """For each cover, the seat's mean points over the guesses, and the order that the mover picks in each."""
    answers = iter(turn.best_routes([(cover, card, plan) for cover in covers for card, plan in guesses]))
    prospects = []
    for _ in covers:
        routes = [next(answers) for _ in guesses]
        total = sum(route.points[seat] * count for route, count in zip(routes, guesses.values(), strict=True))
        prospects.append((total // guesses.total(), routes))
    return prospects
