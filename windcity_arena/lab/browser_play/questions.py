"""Each kind of decision as the page puts it, from the seat's view alone. static/play.js reads this."""

from collections.abc import Sequence
from random import Random
from typing import Any

import msgspec

from windcity_arena.base import InputError
from windcity_arena.builtin.routes import Route, routes
from windcity_arena.game import Cell, Decision, House, View, houses_words, listing

_PROMPTS = {
    "start": "Where does the stone start?",
    "plan": "Which actions do you plan?",
    "renew": "Which houses stay insured?",
    "insure": "Which houses do you insure?",
    "order": "In which order do you move?",
    "build": "Which house becomes a duplex?",
}
_HELP = {
    "start": "Choose a cell at sea. The stone is the storm, and everyone steers it in turn.",
    "plan": "Choose up to three. Rivals may then pay you for insurance, and only after that do you move.",
    "renew": "You pay the bank. The others lose their cover before you move.",
    "insure": "Its card and plan are secret. The stone destroys every uninsured house on its path.",
    "order": "The insurance is settled, so this is what will happen.",
    "build": "A duplex is worth as much as a beach house.",
}


class Option(msgspec.Struct, omit_defaults=True):
    """Cells are numbered as on the viewer's board."""

    answer: Any
    label: str
    effect: str
    """What choosing it would do. `{2}` stands for seat 2."""
    price: int = 0
    cell: int | None = None
    actions: tuple[int, ...] = ()
    """The moves in their order, and then any `buy`."""
    path: list[int] = []
    lost: list[int] = []
    is_ruinous: bool = False


class Question(msgspec.Struct):
    kind: str
    prompt: str
    help: str
    options: list[Option]
    takes_many: bool
    suggested: list[int]
    """Indexes of `options`."""
    money: int

    def answer(self, chosen: Sequence[int]) -> Any:
        """The legal answer that these indexes of `options` stand for. Raises `InputError`."""
        is_offered = {*chosen} <= {*range(len(self.options))}
        if not is_offered or len({*chosen}) < len(chosen) or not (self.takes_many or len(chosen) == 1):
            raise InputError("That is not one of the options. Choose again.")
        options = [self.options[index] for index in chosen]
        if not self.takes_many:
            return options[0].answer
        if (cost := sum(option.price for option in options)) > self.money:
            raise InputError(f"That costs {cost}, and you have {self.money}. Choose fewer.")
        return [option.answer for option in options]


def question_for(view: View, decision: Decision, suggestion: Any) -> Question:
    kind, takes_many = decision.kind, decision.kind in ("insure", "renew")
    if kind in ("plan", "order"):
        found = routes(view, decision.options if view.plan is None else [view.plan], Random(0))
        found.sort(key=lambda route: (len(route.plan), route.plan))  # each plan's best order stays first
        options = [_route_option(view, kind, route) for route in found]
    else:
        options = [_cell_option(view, kind, cell) for cell in decision.options]
    answers = [option.answer for option in options]
    suggested = [answers.index(answer) for answer in (suggestion or () if takes_many else [suggestion])]
    return Question(kind, *_wording(view, kind), options, takes_many, suggested, view.money)


def _wording(view: View, kind: str) -> tuple[str, str]:
    if kind == "place":
        setup = view.ruleset.setup(view.players)
        placed = sum(house.owner == view.seat for house in view.houses.values())
        return (
            f"Place house {placed + 1} of {setup.strips * setup.houses_per_strip}",
            f"You get {setup.houses_per_strip} in each strip, with 1 to {setup.max_beach} on the beach.",
        )
    if kind == "renew" and view.card and view.plan:
        return _PROMPTS[kind], f"{_HELP[kind]} Your plan will cost {view.card.price(view.plan)}."
    payee = f"You pay {{{view.mover}}}. " if kind == "insure" else ""
    return _PROMPTS[kind], payee + _HELP[kind]


def _cell_option(view: View, kind: str, cell: Cell) -> Option:
    rules, price = view.ruleset, 0
    if kind == "start":
        effect = "The stone starts here."
    elif kind == "place":
        house = House(view.seat, duplex=False, insured=False, premium=cell.row == rules.board.sea_rows)
        effect = (
            f"A {'beach ' * house.premium}house, worth {rules.house_value.of(house)}. "
            f"Insuring it will cost {rules.insurance.of(house)}."
        )
    elif kind == "build":
        gain = rules.house_value.premium - rules.house_value.of(view.houses[cell])
        effect = f"Its value rises by {gain}." if gain else "Its value stays the same."
    else:
        house = view.houses[cell]
        price = (rules.insurance if kind == "insure" else rules.renewal).of(house)
        danger = "Some card can reach it" if cell in view.reach else "No card reaches it without a slide"
        effect = f"Worth {rules.house_value.of(house)}. {danger}."
    return Option(cell, f"[{cell.column}, {cell.row}]", effect, price, _number(view, cell))


def _route_option(view: View, kind: str, route: Route) -> Option:
    card, move = view.card, route.move
    assert card is not None
    actions = (*route.order, *(number for number in route.plan if number not in route.order))
    label = ", ".join(f"{action.do} {action.steps or ''}".strip() for action in map(card.action, actions))
    price, earned = card.price(route.plan), move.bonus + len(move.stations) * view.ruleset.station_value
    lost = [view.houses[cell] for cell in move.lost]
    losses = [
        f"{houses_words(house for house in lost if house.owner == owner)} of "
        + ("yours" if owner == view.seat else f"{{{owner}}}")
        for owner in sorted({house.owner for house in lost})
    ]
    effects = [f"Destroys {listing(losses)}."] if losses else []
    if earned:
        effects.append(f"Earns {earned}.")
    if len(route.order) < len(route.plan):
        effects.append("Builds a duplex, if it can.")
    if move.path and move.path[-1].row == view.rows:
        effects.append("Ends the game.")
    if (short := price - earned - view.money) > 0:
        effects.append(
            f"You would be {short} short, and bankrupt{' unless rivals insure' * (kind == 'plan')}."
        )
    return Option(
        route.plan if kind == "plan" else route.order,
        label,
        " ".join(effects) or "Only moves the stone.",
        price,
        actions=actions,
        path=[_number(view, cell) for cell in move.path],
        lost=[_number(view, cell) for cell in move.lost],
        is_ruinous=short > 0,
    )


def _number(view: View, cell: Cell) -> int:
    return cell.row * view.ruleset.board.width + cell.column
