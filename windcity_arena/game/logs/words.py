"""Tells a game in plain English, for the viewer and the terminal alike.

`names` go by seat. Nothing is said of a card or a plan before it is revealed.
"""

from collections.abc import Callable, Collection, Iterable, Sequence

from windcity_arena.base import Slot, printable
from windcity_arena.game.logs.turns import Cover, Forfeit, Leg, Move, Settlement, Turn
from windcity_arena.game.values import House, Result

FAULT_WORDS = {
    "timeout": "ran out of time",
    "illegal": "gave an illegal answer",
    "crash": "crashed",
    "memory": "used too much memory",
}
DECISION_WORDS = {
    "start": "place the stone",
    "place": "place a house",
    "plan": "plan",
    "renew": "renew its insurance",
    "insure": "insure",
    "order": "order its moves",
    "build": "build a duplex",
}
END_WORDS = {
    "north": "the stone left the board",
    "last_player": "all but one seat went bankrupt",
    "turn_limit": "the turn limit was reached",
}
_NOT_BUILT = {
    "empty_bank": "the bank has no house",
    "too_far_north": "the stone is too far north",
    "no_site": "it has no uninsured single house north of the stone",
}

TellForfeit = Callable[[Forfeit, Sequence[str]], str]
"""As `forfeit_words`. One that gives no text keeps a forfeit secret."""


def game_title(slot: Slot, round_title: str = "") -> str:
    return (
        f"{round_title or f'Round {slot.round}'}, table {slot.table}, deal {slot.deal}, game {slot.rotation}"
    )


def tie_break_words(tie_break: str) -> str:
    """From one of `PlayedRound.tie_breaks`. "The draw" alone could be read as "the tie"."""
    return f"decided by {'the lots drawn at the start' if tie_break == 'the draw' else tie_break}"


def forfeit_words(forfeit: Forfeit, names: Sequence[str]) -> str:
    return (
        f"Asked to {DECISION_WORDS[forfeit.decision]}, {names[forfeit.seat]} {FAULT_WORDS[forfeit.reason]} "
        "and forfeits; the autopilot takes over."
    )


def turn_words(turn: Turn, names: Sequence[str], tell: TellForfeit = forfeit_words) -> str:
    """All that has happened in a turn so far, in the order in which it happened."""
    return printable(_join([offer_words(turn, names, tell), storm_words(turn, names, tell)]))


def offer_words(turn: Turn, names: Sequence[str], tell: TellForfeit = forfeit_words) -> str:
    """The part of a turn before the card is revealed: who renewed and who insured."""
    early = ("start", "place", "plan", "renew")
    sentences = [tell(each, names) for each in turn.forfeits if each.decision in early]
    sentences += [_renewal(turn.renewal, names)] if turn.renewal else []
    insuring = {each.seat: tell(each, names) for each in turn.forfeits if each.decision == "insure"}
    declined = []
    for cover in turn.insurance:
        sentences.append(insuring.get(cover.seat, ""))
        if cover.houses:
            houses, payee = houses_words(cover.houses.values()), names[turn.mover]
            sentences.append(f"{names[cover.seat]} insures {houses}, paying {payee} {cover.paid}.")
        else:
            declined.append(names[cover.seat])
    if declined:
        sentences.append(f"{listing(declined)} {'declines' if len(declined) == 1 else 'decline'} insurance.")
    return _join(sentences)


def storm_words(turn: Turn, names: Sequence[str], tell: TellForfeit = forfeit_words) -> str:
    """The rest of a turn: the move, the duplex and the settlement."""
    if turn.move is None:
        return ""
    mover = names[turn.mover]
    forfeit_at = {each.decision: tell(each, names) for each in turn.forfeits}
    sentences = [forfeit_at.get("order", ""), _route(turn.move, mover), _effects(turn, turn.move, names)]
    sentences += _dropped(turn.move), forfeit_at.get("build", "")
    if turn.built:
        sentences.append(f"{mover} builds a duplex at [{turn.built.column}, {turn.built.row}].")
    elif turn.not_built:
        sentences.append(f"{mover} planned to buy, but builds nothing: {_NOT_BUILT[turn.not_built]}.")
    if turn.settlement:
        sentences.append(_settlement(turn.settlement, len(turn.move.stations), mover))
    return _join(sentences)


def ending_words(
    result: Result, names: Sequence[str], bankrupt_in: Sequence[int], forfeited: Collection[int]
) -> list[str]:
    """Who won and why, and then a sentence for each seat whose place does not follow from its score."""
    sentences = [_winners(result, names, bankrupt_in, forfeited)]
    for seat in sorted(range(len(names)), key=result.places.__getitem__):
        if seat in forfeited:
            sentences.append(
                f"{names[seat]} forfeited, so it ranks below every seat that played on. "
                f"Its score of {result.scores[seat]} is the autopilot's."
            )
        elif bankrupt_in[seat]:
            sentences.append(
                f"{names[seat]} went bankrupt in turn {bankrupt_in[seat]}, so whatever the scores "
                "it ranks below every seat that played on for longer."
            )
    return sentences


def seat_ending_words(
    result: Result, names: Sequence[str], bankrupt_in: Sequence[int], seat: int, has_forfeited: bool
) -> list[str]:
    """The ending as one seat may know it. It gives no reasons, since one could be a rival's forfeit."""
    winners = [names[each] for each, place in enumerate(result.places) if place == 1]
    if has_forfeited:
        first = f"{names[seat]} forfeited, so it gets no points. Its score is the autopilot's."
    else:
        score = result.scores[result.places.index(1)]
        first = (
            f"{listing(winners)} {'wins' if len(winners) == 1 else 'share the win'} with a score of {score}."
        )
    ruined = (f"{names[each]} went bankrupt in turn {turn}." for each, turn in enumerate(bankrupt_in) if turn)
    return [first, *ruined]


def listing(items: Sequence[str]) -> str:
    """`a`, `a and b`, `a, b and c`, `a and b, and c`."""
    if len(items) == 1:
        return items[0]
    return f"{', '.join(items[:-1])}{',' if ' and ' in items[-2] else ''} and {items[-1]}"


def houses_words(houses: Iterable[House]) -> str:
    """`a house`, `2 duplexes`, `3 houses and a duplex`."""
    kinds = [house.duplex for house in houses]
    parts = _some(kinds.count(False), "house", "houses"), _some(kinds.count(True), "duplex", "duplexes")
    return " and ".join(filter(None, parts))


def _some(number: int, one: str, many: str) -> str:
    return "" if number == 0 else f"a {one}" if number == 1 else f"{number} {many}"


def _join(sentences: Iterable[str]) -> str:
    return " ".join(filter(None, sentences))


def _renewal(cover: Cover, names: Sequence[str]) -> str:
    deeds = []
    if cover.houses:
        deeds.append(f"pays {cover.paid} to keep {houses_words(cover.houses.values())} insured")
    if cover.lapsed:
        deeds.append(f"lets the insurance of {houses_words(cover.lapsed.values())} lapse")
    return f"{names[cover.seat]} {', and '.join(deeds)}."


def _route(move: Move, mover: str) -> str:
    travelled = [_leg(leg) for leg in move.legs if leg.cells]
    if not travelled:
        return f"{mover} leaves the stone where it is."
    return f"{mover} sends the stone {', then '.join(travelled)}."


def _leg(leg: Leg) -> str:
    direction, steps = leg.action.do, leg.action.steps
    if leg.slid:
        houses = "an insured house" if leg.slid == 1 else "insured houses"
        return f"{direction} {steps} (it slides {leg.slid} further, off {houses})"
    if len(leg.cells) < steps:
        return f"{direction} {len(leg.cells)} (of the {steps} planned)"
    return f"{direction} {steps}"


def _effects(turn: Turn, move: Move, names: Sequence[str]) -> str:
    deeds = []
    if move.lost:
        owners = dict.fromkeys(house.owner for house in move.lost.values())
        losses = [
            f"{houses_words(house for house in move.lost.values() if house.owner == owner)} of {names[owner]}"
            for owner in owners
        ]
        deeds.append(f"destroys {listing(losses)}")
    if move.stations:
        deeds.append(f"collects {_some(len(move.stations), 'station', 'stations')}")
    if move.left_board:
        deeds.append("leaves the board")
    sentence = f"It {listing(deeds)}." if deeds else ""
    lapsed = turn.renewal.lapsed if turn.renewal else {}
    if exposed := [house for cell, house in move.lost.items() if cell in lapsed]:
        sentence += f" {names[turn.mover]} had only just stopped insuring {houses_words(exposed)} that fell."
    return sentence


def _dropped(move: Move) -> str:
    sentences, outside = [], False
    for index, leg in enumerate(move.legs):
        if not leg.cells:
            why = "the game is over" if outside else "after the slide it would cross the south edge"
            sentences.append(f"The move {leg.action.do} {leg.action.steps} is dropped: {why}.")
        outside = move.left_board and not any(later.cells for later in move.legs[index + 1 :])
    return _join(sentences)


def _settlement(settlement: Settlement, stations: int, mover: str) -> str:
    earnings = []
    if settlement.for_stations:
        earnings.append(f"{settlement.for_stations} for the station{'s' * (stations > 1)}")
    if settlement.bonus:
        earnings.append(f"a bonus of {settlement.bonus} for touching no house")
    earns = f"earns {' and '.join(earnings)}, and " if earnings else ""
    if not settlement.bankrupt:
        return f"{mover} {earns}pays {settlement.owed} for its plan."
    seized = f" and loses {houses_words(settlement.seized.values())} to the bank" if settlement.seized else ""
    return (
        f"{mover} {earns}owes {settlement.owed} for its plan but has only {settlement.paid}, "
        f"so it is bankrupt{seized}."
    )


def _winners(
    result: Result, names: Sequence[str], bankrupt_in: Sequence[int], forfeited: Collection[int]
) -> str:
    seats = range(len(names))
    winners = [seat for seat in seats if result.places[seat] == 1 and seat not in forfeited]
    if not winners:
        return "Nobody wins: every seat forfeited."
    first = winners[0]
    who = f"{listing([names[seat] for seat in winners])} {'wins' if len(winners) == 1 else 'share the win'}"
    if bankrupt_in[first]:
        return f"{who}, as the last to go bankrupt of the seats that did not forfeit."
    score = result.scores[first]
    rivals = [seat for seat in seats if seat not in (*winners, *forfeited) and not bankrupt_in[seat]]
    if rivals:
        second = max(rivals, key=result.scores.__getitem__)
        return f"{who} with a score of {score}, ahead of {names[second]} with {result.scores[second]}."
    if len(winners) > 1:
        return f"{who} with a score of {score}."
    return f"{who} with a score of {score}, as the only seat that neither forfeited nor went bankrupt."
