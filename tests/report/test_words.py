from windcity_arena.game.ruleset_reader import load_ruleset
from windcity_arena.report.words import turn_sentence

BOTS = ["ann", "bob", "cy"]
CLASSIC = load_ruleset(None)


def move(order, path, **more):
    """Card 2 has south 1, north 4, west 2, west 2 and buy."""
    line = {"type": "move", "seat": 0, "card": 2, "actions": order, "order": order, "path": path}
    return line | {"lost": [], "stations": []} | more


def test_a_whole_turn_is_told_in_order(example_log):
    log = example_log("three-seats-forfeit")
    lines = [log.event(index) for index in range(56, 65)]
    assert turn_sentence(lines, BOTS, log.ruleset) == (
        "ann ran out of time and forfeits; the autopilot takes over. ann lets its insurance lapse. "
        "cy insures a house. bob declines insurance. ann sends the stone west 6, then east 2. "
        "It destroys a house. ann builds a duplex at [0, 5]. ann pays 7."
    )


def test_the_card_and_the_plan_stay_secret_until_the_move():
    lines = [{"type": "draw", "seat": 0, "card": 2}, {"type": "plan", "seat": 0, "actions": [2]}]
    assert turn_sentence(lines, BOTS, CLASSIC) == ""


def test_owners_say_whose_houses_fell():
    path = [[3, 5], [3, 6], [3, 7], [3, 8]]
    line = move([2], path, lost=path[:3], stations=path[3:])
    assert turn_sentence([line], BOTS, CLASSIC, {(3, 5): 1, (3, 6): 2, (3, 7): 1}) == (
        "ann sends the stone north 4. It destroys 2 houses of bob and a house of cy, and collects a station."
    )


def test_slides_the_north_edge_and_standing_still_are_told():
    def told(line):
        return turn_sentence([line], BOTS, CLASSIC)

    assert told(move([1], [[0, 5], [0, 4]])).endswith("It slides off an insured house.")
    assert told(move([2], [[0, 11], [0, 12]])).endswith("It leaves the board.")
    assert told(move([], [])) == "ann leaves the stone where it is."


def test_a_bankruptcy_is_told_and_a_name_cannot_steer_the_terminal():
    line = {"type": "settle", "seat": 0, "earned": 3, "owed": 9, "bankrupt": True}
    told = turn_sentence([line], ["\x1b[2J", "bob"], CLASSIC)
    assert told == "\\x1b[2J earns 3 and cannot pay 9, so it is bankrupt."
