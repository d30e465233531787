import gzip
import json

import pytest

from windcity_arena import Cell, Game, load_ruleset
from windcity_arena.builtin.valuation import value
from windcity_arena.game import encode_log, parse_log
from windcity_arena.lab.reviewing.judging import ExpertJudge, Proposal, experts_proposal
from windcity_arena.lab.reviewing.moments import moments


def played(seed, answer, ruleset="contest"):
    """A game in which seats give `answer(game)`, or if that is None, their last option or no house."""
    game = Game(2, seed, ruleset)
    while decision := game.decision:
        given = answer(game)
        if given == "crash":
            game.forfeit(given)
        else:
            game.apply(given or (() if decision.kind in ("renew", "insure") else decision.options[-1]))
    return encode_log(game, ["first", "second"], {})


def ruinous(turn):
    """A game in which the mover of this turn takes a plan that bankrupts it."""
    rules = load_ruleset("contest").as_dict()
    north = {"do": "north", "steps": 3, "price": 0}
    rules["deck"] = [{"id": 1, "actions": [north, {"do": "east", "steps": 1, "price": 99}]}]

    def answer(game):
        if game.decision.kind == "plan":
            return (2,) if game.turn == turn else (1,)
        return Cell(3, 0) if game.decision.kind == "start" else None

    return played("s", answer, rules)


THRIFTY = """
    def place(self, view, options):
        return options[-1]

    def plan(self, view, options):
        assert set(view.stations) <= set(self.stations(view))
        return (1,)

    def stations(self, view):
        return STATIONS
"""


def test_a_folder_is_summed_by_kind_and_an_authors_own_bot_can_judge(arena):
    (arena.folder / "games").mkdir()
    (arena.folder / "games/a.jsonl").write_bytes(log := ruinous(1))
    (arena.folder / "games/b.jsonl.gz").write_bytes(gzip.compress(log))
    arena.write("games/c.jsonl", "no log")
    arena.bot("thrifty", THRIFTY, f"STATIONS = {list(map(tuple, parse_log(log, '').header.stations))}")
    assert "--bot and one of: first, second" in arena("review", "games", status=2).stderr
    flags = "--bot", "first", "--judge", "thrifty", "--samples", 2, "--workers", 1
    done = arena("review", "games", *flags, "--json")
    found = json.loads(done.stdout)
    assert "c.jsonl" in done.stderr
    assert [found[key] for key in ("games", "judge", "ruleset", "table_size")] == [2, "thrifty", "contest", 2]
    assert [(kind["kind"], kind["questioned"]) for kind in found["kinds"] if kind["total"]] == [("plan", 2)]
    assert found["kinds"][0]["total"] == pytest.approx(2 * found["kinds"][0]["cost"])
    assert [(each["log"], each["better"]) for each in found["mistakes"]] == [
        ("games/a.jsonl", [1]),
        ("games/b.jsonl.gz", [1]),
    ]


def test_a_plan_that_bankrupts_is_the_costliest_decision_and_is_marked(arena):
    (arena.folder / "game.jsonl").write_bytes(ruinous(2))
    flags = "--top", 2, "--samples", 2, "--workers", 1
    found = json.loads(
        arena("review", "game.jsonl", "--seat", 1, "--json", "--html", "r.html", *flags).stdout
    )
    worst = found["mistakes"][0]
    assert [worst[key] for key in ("turn", "kind", "played", "better")] == [2, "plan", [2], [1]]
    assert worst["cost"] > 0.1
    assert "Better than east 1 [2]: north 3 [1]." in (arena.folder / "r.html").read_text()
    assert "0 is first, 1 is second" in arena("review", "game.jsonl", "--seat", 2, status=2).stderr


def test_a_judgement_does_not_depend_on_what_the_seat_could_not_know():
    rules = load_ruleset("contest").as_dict()
    rules["board"] |= {"stations_per_part": 0, "sea_rows": 1}
    logs = [parse_log(played(seed, lambda _: None, rules), seed) for seed in ("one", "other")]
    assert len({log.event(25)["card"] for log in logs}) == 2
    asked = [next(each for each in moments(log, 1) if each.decision.kind == "insure") for log in logs]
    assert [moment.view.turn for moment in asked] == [1, 1]
    assert experts_proposal(asked[0])[1:] == experts_proposal(asked[1])[1:]
    costs = [
        ExpertJudge().measure(None, (Proposal(moment, moment.decision.options[:1]), range(2)))
        for moment in asked
    ]
    assert costs[0] == costs[1] != (0, 0, 0)


def test_a_forfeit_costs_all_that_the_seat_could_expect():
    log = parse_log(played("s", lambda game: game.turn == 1 and game.decision.seat == 0 and "crash"), "s")
    *_, last = moments(log, 0)
    assert (last.fault, last.played) == ("crash", None)
    assert experts_proposal(last).gain == pytest.approx(value(last.view)[0], abs=0.15)
