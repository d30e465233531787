"""How a bot plays: sums over its games."""

from dataclasses import dataclass, fields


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
