"""The sentences are read back, as a reader would, and held to the log and the engine's views."""

import re
from collections import Counter

import pytest

from windcity_arena.game import (
    Result,
    ending_words,
    follow_turns,
    load_ruleset,
    read_turns,
    recheck,
    seat_ending_words,
    steps,
    turn_words,
)

BOTS = ["ann", "bob", "cy"]
HEADINGS = {"north": (0, 1), "south": (0, -1), "east": (1, 0), "west": (-1, 0)}
HOUSES = r"(?:a|\d+) (?:house|duplex)e?s?(?: and (?:a|\d+) duplex(?:es)?)?"


def crowded_rules():
    """A narrow board with a thin sea, cheap insurance and many moves south: slides and drops occur."""
    rules = load_ruleset(None).as_dict() | {"insurance": {"plain": 1, "premium": 1}, "start_money": 30}
    rules["board"] = {"width": 5, "sea_rows": 1, "strip_rows": 4, "stations_per_part": 1}
    rules["setups"] = [{"players": 3, "strips": 2, "houses_per_strip": 3, "max_beach": 1}]
    for card in rules["deck"][::2]:
        moves = ("north", 2), ("south", 1), ("south", 1), ("south", 2)
        card["actions"] = [{"do": way, "steps": steps, "price": 1} for way, steps in moves]
    return rules


def counted(phrase):
    """(houses, duplexes)"""
    found = {kind: 1 if n == "a" else int(n) for n, kind in re.findall(r"(a|\d+) (house|duplex)", phrase)}
    return found.get("house", 0), found.get("duplex", 0)


def told_path(told, stone, width):
    path = []
    route = re.search(r"sends the stone (.*?)\.", told)
    for way, made, slid in re.findall(
        r"(\w+) (\d+)(?: \((?:it slides (\d+))?.*?\))?", route[1] if route else ""
    ):
        for _ in range(int(made) + int(slid or 0)):
            stone = [(stone[0] + HEADINGS[way][0]) % width, stone[1] + HEADINGS[way][1]]
            path.append(stone)
    return path


def check_turn(told, lines, before, rules):
    """`before` is a view from the start of the turn."""
    by_type = {line["type"]: line for line in lines}
    move, settle, houses = by_type["move"], by_type["settle"], before.houses
    card = next(card for card in rules.deck if card.id == move["card"])

    def kinds(cells):
        duplexes = sum(houses[tuple(cell)].duplex for cell in cells)
        return len(cells) - duplexes, duplexes

    assert told_path(told, before.stone, rules.board.width) == move["path"]
    travelled = told.count(", then ") + ("sends the stone" in told)
    assert travelled + told.count("is dropped") == len(move["order"])
    outside = bool(move["path"]) and move["path"][-1][1] == before.rows
    assert ("leaves the board" in told) == outside
    assert outside or "the game is over" not in told

    losses = re.findall(rf"({HOUSES}) of (ann|bob|cy)\b", told)
    assert {BOTS.index(name): counted(phrase) for phrase, name in losses} == {
        owner: kinds([cell for cell in move["lost"] if houses[tuple(cell)].owner == owner])
        for owner in {houses[tuple(cell)].owner for cell in move["lost"]}
    }
    assert ("collects" in told) == bool(move["stations"])

    insured = [cell for cell, house in houses.items() if house.insured and house.owner == move["seat"]]
    lapsed = [cell for cell in insured if list(cell) not in by_type["renew"]["cells"]]
    assert counted("".join(re.findall(rf"insurance of ({HOUSES}) lapse", told))) == kinds(lapsed)
    assert [(name, counted(phrase)) for name, phrase in re.findall(rf"(\w+) insures ({HOUSES})", told)] == [
        (BOTS[line["seat"]], kinds(line["cells"]))
        for line in lines
        if line["type"] == "insure" and line["cells"]
    ]

    bought = any(card.action(number).do == "buy" for number in move["actions"])
    assert ("builds a duplex" in told) == ("build" in by_type)
    assert ("builds nothing" in told) == (bought and "build" not in by_type)
    if "no house" in told.partition("builds nothing")[2].partition(".")[0]:
        assert before.bank + len(move["lost"]) == 0
    if "too far north" in told:
        assert (move["path"] or [before.stone])[-1][1] >= before.rows - rules.no_buy_rows

    assert sum(map(int, re.findall(r"(\d+) for (?:the station|touching)", told))) == settle["earned"]
    assert f"{'owes' if settle['bankrupt'] else 'pays'} {settle['owed']} for its plan" in told
    assert ("bankrupt" in told) == settle["bankrupt"]


def test_every_sentence_says_what_the_log_says(random_log):
    rare = ["slides", "south edge", "game is over", "planned)", "duplex of", "lapse", "stopped insuring"]
    rare += ["bank has no", "too far north", "no uninsured", "bankrupt", "where it is"]
    seen = Counter()
    for seed in range(80):
        log = random_log(seed, BOTS, crowded_rules() if seed % 4 else None)
        views = {step.game.turn: step.game.view(0) for step in steps(log) if step.decision.kind == "plan"}
        by_turn = [[]]
        for line in recheck(log).events:
            by_turn += [[]] * (line["type"] == "draw")
            by_turn[-1] = [*by_turn[-1], line]
        for turn in read_turns(log):
            if turn.number in views:
                told = turn_words(turn, BOTS)
                check_turn(told, by_turn[turn.number], views[turn.number], log.ruleset)
                seen.update(words for words in rare if words in told)
    assert [words for words in rare if not seen[words]] == []


def test_a_whole_turn_is_told_in_order(example_log):
    turn = list(read_turns(example_log("three-seats-forfeit")))[4]
    assert turn_words(turn, BOTS) == (
        "Asked to renew its insurance, ann ran out of time and forfeits; the autopilot takes over. "
        "ann lets the insurance of 2 houses "
        "lapse. cy insures a house, paying ann 3. bob declines insurance. ann sends the stone west 6, "
        "then east 2. It destroys a house of ann. ann had only just stopped insuring a house that fell. "
        "ann builds a duplex at [0, 5]. ann pays 7 for its plan."
    )
    assert turn_words(turn, ["\x1b[2J", "bob", "cy"]).startswith("Asked to renew its insurance, \\x1b[2J ran")


def test_the_card_and_the_plan_stay_secret_until_the_move(example_log):
    log = example_log("three-seats-forfeit")
    lines = recheck(log).events
    planned = lines[: [line["type"] for line in lines].index("plan") + 1]
    *_, turn = follow_turns(log.ruleset, 3, log.header.stations, planned)
    assert (turn.number, turn_words(turn, BOTS)) == (1, "")


@pytest.mark.parametrize(
    ("scores", "places", "bankrupt_in", "forfeited", "winner"),
    [
        ([90, 120, 70], [2, 1, 3], [0, 0, 0], [], "bob wins with a score of 120, ahead of ann with 90."),
        ([90, 90, 70], [1, 1, 3], [0, 0, 0], [], "ann and bob share the win with a score of 90, ahead of cy"),
        ([200, 5, 0], [3, 1, 2], [0, 0, 7], [0], "bob wins with a score of 5, as the only seat that neither"),
        ([200, 0, 0], [3, 1, 2], [0, 9, 7], [0], "bob wins, as the last to go bankrupt"),
        ([9, 8, 7], [1, 1, 1], [0, 0, 0], [0, 1, 2], "Nobody wins"),
    ],
)
def test_the_ending_names_the_winner_and_explains_the_rest(scores, places, bankrupt_in, forfeited, winner):
    first, *rest = ending_words(Result("north", scores, places), BOTS, bankrupt_in, forfeited)
    assert first.startswith(winner)
    for seat, name in enumerate(BOTS):
        told = "".join(sentence for sentence in rest if sentence.startswith(name))
        assert (f"Its score of {scores[seat]} is the autopilot's" in told) == (seat in forfeited)
        assert (f"went bankrupt in turn {bankrupt_in[seat]}" in told) == bool(bankrupt_in[seat])


@pytest.mark.parametrize(
    ("decision", "before", "after"),
    [
        ("renew", "", "lets the insurance"),
        ("insure", "", "insurance"),
        ("order", "insur", "sends the stone"),
        ("build", "sends the stone", "builds a duplex"),
    ],
)
def test_a_forfeit_is_told_at_its_decision_and_names_it(random_log, decision, before, after):
    turns = (turn for seed in range(50) for turn in read_turns(random_log(seed, fault_at=decision)))
    told = turn_words(next(turn for turn in turns if turn.forfeits and turn.insurance), BOTS)
    earlier, later = re.split(rf"Asked to {decision}[\w ]*, \w+ crashed and forfeits", told)
    assert before in earlier
    assert after in later


def test_a_seats_ending_tells_only_its_own_forfeit():
    result = Result("north", [200, 5, 0], [3, 1, 2])
    assert seat_ending_words(result, BOTS, [0, 0, 7], 1, False) == [
        "bob wins with a score of 5.",
        "cy went bankrupt in turn 7.",
    ]
    assert seat_ending_words(result, BOTS, [0, 0, 0], 0, True)[0].startswith("ann forfeited")
