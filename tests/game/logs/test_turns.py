"""The iterator over a log's turns, on which both replays and their words rest."""

from dataclasses import replace

import pytest

from windcity_arena.game import LogError, follow_turns, read_turns, recheck, steps


def test_each_leg_of_a_path_goes_the_way_of_its_move(random_log):
    headings = {"north": (0, 1), "south": (0, -1), "east": (1, 0), "west": (-1, 0)}
    slides = 0
    for seed in range(30):
        log = random_log(seed)
        paths = [line["path"] for line in recheck(log).events if line["type"] == "move"]
        for turn, path in zip(list(read_turns(log))[1:], paths, strict=True):
            assert [list(cell) for cell in turn.move.path] == path
            stone = turn.move.origin
            for leg in turn.move.legs:
                slides += leg.slid
                for cell in leg.cells:
                    east, north = headings[leg.action.do]
                    assert cell == ((stone[0] + east) % log.ruleset.board.width, stone[1] + north)
                    stone = cell
    assert slides > 0


@pytest.mark.parametrize("kind", ["start", "place", "plan", "renew", "insure", "order", "build"])
def test_a_fault_at_any_decision_is_kept(random_log, kind):
    logs = (random_log(seed, fault_at=kind) for seed in range(50))
    log = next(log for log in logs if any(recheck(log).faults))
    [(turn, forfeit)] = [(turn, forfeit) for turn in read_turns(log) for forfeit in turn.forfeits]
    before = next(index for index, line in enumerate(log.lines) if '"fault"' in line)
    assert turn.number == sum('"draw"' in line for line in log.lines[:before])
    assert forfeit == (recheck(log).faults.index("crash"), "crash", kind)


def test_a_seats_history_can_be_followed_up_to_any_decision(example_log):
    log = example_log("three-seats-forfeit")
    whole = list(read_turns(log))
    for step in steps(log):
        view = step.game.view(step.decision.seat)
        *past, now = follow_turns(log.ruleset, 3, log.header.stations, view.history)
        assert [turn.move for turn in past] == [turn.move for turn in whole[: view.turn]]
        assert (now.after.scores, now.after.view.houses) == (step.game.scores, view.houses)
        assert (now.move is not None, now.settlement) == (step.decision.kind == "build", None)


def test_a_damaged_log_is_named_with_its_line(example_log):
    log = example_log("four-seats")
    with pytest.raises(LogError, match=r"four-seats\.jsonl, line 62"):
        list(read_turns(replace(log, lines=[*log.lines[:60], "{}", *log.lines[61:]])))
