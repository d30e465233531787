"""Where each seat's score came from and went in one game."""

from collections import Counter

from windcity_arena.game.logs.reader import Log
from windcity_arena.game.replay import Replay

ITEMS = {
    "start_money": "Money at the start",
    "houses_placed": "Houses placed",
    "bonuses": "Bonuses",
    "stations": "Stations",
    "insurance_sold": "Insurance sold",
    "duplexes": "Duplexes built",
    "plans": "Plans paid for",
    "insurance_bought": "Insurance bought",
    "renewals": "Renewals",
    "lost_to_rivals": "Houses lost to rivals",
    "lost_to_itself": "Houses lost to its own moves",
    "bankruptcy": "Bankruptcy",
}
"""Each item's key and title. A house counts at its value, so a seat's items add up to its score."""

_OWN_ITEM = {
    "place": "houses_placed",
    "build": "duplexes",
    "insure": "insurance_bought",
    "renew": "renewals",
    "move": "lost_to_itself",
    "settle": "bankruptcy",  # what is left of a settlement once its earnings and its plan are booked
}
_OTHERS_ITEM = {"insure": "insurance_sold", "move": "lost_to_rivals"}


def accounts(log: Log) -> list[Counter[str]]:
    """By seat, the sum of each of the `ITEMS`."""
    table = Replay(log.ruleset, len(log.header.bots), log.header.stations)
    before = table.scores
    books = [Counter(start_money=score) for score in before]
    stations = 0
    for line in map(log.event, range(len(log.lines))):
        table.record(line)
        kind = line["type"]
        if kind not in _OWN_ITEM:
            continue
        if kind == "move":
            stations = len(line["stations"]) * log.ruleset.station_value
        elif kind == "settle":
            earned, owed = line["earned"], line["owed"]
            books[line["seat"]].update(stations=stations, bonuses=earned - stations, plans=-owed)
            before[line["seat"]] += earned - owed
        after = table.scores
        for seat, book in enumerate(books):
            if change := after[seat] - before[seat]:
                book[(_OWN_ITEM if seat == line["seat"] else _OTHERS_ITEM)[kind]] += change
        before = after
    return books
