"""How a bot plays: sums over its games."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

from windcity_arena.game import Turn


@dataclass(slots=True)
class Style:
    games: int = 0
    plans: int = 0
    premiums_paid: int = 0
    renewals: int = 0
    premiums_earned: int = 0
    houses_lost: int = 0
    houses_destroyed: int = 0
    stations: int = 0
    bonuses: int = 0
    duplexes: int = 0
    bankruptcies: int = 0

    def add(self, other: "Style") -> None:
        for name in _NAMES:
            setattr(self, name, getattr(self, name) + getattr(other, name))

    def per_game(self, name: str) -> float:
        total: int = getattr(self, name)
        return total / (self.games or 1)


_NAMES = [field.name for field in fields(Style)]

TITLES = {
    "plans": "Spent on plans",
    "premiums_paid": "Premiums paid",
    "renewals": "Renewals paid",
    "premiums_earned": "Premiums earned",
    "houses_lost": "Houses lost",
    "houses_destroyed": "Rivals' houses destroyed",
    "stations": "Stations collected",
    "bonuses": "Bonuses earned",
    "duplexes": "Duplexes built",
    "bankruptcies": "Bankruptcies",
}


def game_styles(turns: Sequence[Turn]) -> list[Style]:
    """Each seat's part in one game."""
    styles = [Style(games=1) for _ in turns[0].after.money]
    for turn in turns:
        if turn.move is None or turn.settlement is None:
            continue
        mover = styles[turn.mover]
        mover.renewals += turn.renewal.paid if turn.renewal else 0
        for cover in turn.insurance:
            styles[cover.seat].premiums_paid += cover.paid
            mover.premiums_earned += cover.paid
        for house in turn.move.lost.values():
            styles[house.owner].houses_lost += 1
            mover.houses_destroyed += house.owner != turn.mover
        mover.plans += turn.settlement.paid
        mover.stations += len(turn.move.stations)
        mover.bonuses += turn.settlement.bonus > 0
        mover.duplexes += turn.built is not None
        mover.bankruptcies += turn.settlement.bankrupt
    return styles
