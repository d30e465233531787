import gzip
import json
import os
import re
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from windcity_arena.base import Note
from windcity_arena.cli import main
from windcity_arena.game import recheck, steps
from windcity_arena.report import write_notes
from windcity_arena.results import read_log

LOGS = Path(__file__).parents[1] / "data" / "logs"
FOUR, FORFEIT = LOGS / "four-seats.jsonl", LOGS / "three-seats-forfeit.jsonl"
GAME_HASH = "f57db596b8ca71d56bcd88a7c845bbaddeb993cc8d723e9ce371433b09fef51d"  # stored, so never changed


def replay(*arguments, status=0):
    done = CliRunner().invoke(main, ["replay", *map(str, arguments)], catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done.output


def squares(screen):
    """What is drawn in each (column, row)."""
    rows = re.findall(r"^ *(\d+)  (.{60})(?:outside|sea|strip.*)$", screen, re.MULTILINE)
    return {(x, int(y)): line[5 * x : 5 * x + 5].strip() for y, line in rows for x in range(12)}


@pytest.mark.parametrize("path", sorted(LOGS.glob("*.jsonl")), ids=lambda path: path.stem)
def test_the_board_money_and_scores_of_each_turn_are_the_engines(path):
    log = read_log(path)
    screens = re.split(r"^(?:Set-up:|Turn \d+ of)", replay(path), flags=re.MULTILINE)[1:]
    games = {step.game.turn - 1: step.game.copy() for step in steps(log) if step.decision.kind == "plan"}
    last = recheck(log)
    games[last.turn] = last
    assert len(screens) == last.turn + 1
    for turn, game in games.items():
        view, drawn = game.view(0), squares(screens[turn])
        expected = dict.fromkeys(view.stations, "*")
        for cell, house in view.houses.items():
            letters = "ABCDE"[house.owner] * (1 + house.duplex)
            expected[cell] = f"[{letters}]" if house.insured else letters
        assert {cell: piece for cell, text in drawn.items() if (piece := text.strip("~:.@^v<>x"))} == expected
        assert [cell for cell, text in drawn.items() if "@" in text] == [view.stone]
        accounts = re.findall(r"^[A-E] +\d +bot\d +\d+ +(\d+) +(\d+)", screens[turn], re.MULTILINE)
        assert accounts == [
            (str(game.view(seat).money), str(game.scores[seat])) for seat in range(game.players)
        ]


def test_one_turn_shows_its_card_its_sentence_and_a_path_that_wraps():
    screen = replay(FOUR, "--turn", 14)
    assert re.findall(r"^Turn.*", screen, re.MULTILINE) == ["Turn 14 of 36: bot1 (B) plans 1 3 4"]
    assert "Card 23: (1) north 2 $2  (2) south 3 $2" in screen
    assert "It destroys a house of bot1 (B) and a house of bot0 (A), and collects a station." in screen
    drawn = squares(screen)
    assert [drawn[11, row] for row in (10, 11, 12)] == ["^", "^", "x"]
    assert [drawn[column, 12] for column in (9, 10, 0, 1, 2, 3)] == [">", ">", ">", ">", "x", "@"]
    assert (drawn[0, 0], drawn[0, 4], drawn[0, 5]) == ("~", ":", ".")
    assert "Seed" not in screen
    assert "\x1b" not in screen


def test_a_seat_sees_no_rivals_name_or_money_until_the_result_and_never_its_forfeit():
    assert "bot0 (A) ran out of time and forfeits" in replay(FORFEIT, "--seat", 0)
    game, result = replay(FORFEIT, "--seat", 1).split("The storm blew out")
    assert not re.search(r"bot0|bot2|forfeit|autopilot|example-1|Turn \d+ of", game)
    assert "bot2 (C) wins with a score of" in result
    assert len(re.findall(r"^[AC] .* \? +\? *$", game, re.MULTILINE)) == 2 * 19
    assert len(re.findall(r"^B +1 +bot1 +\d+ +\d+ +\d+", game, re.MULTILINE)) == 19
    assert re.search(r"3 +0 +bot0 +107 *$", result, re.MULTILINE)
    assert not re.search("timeout|forfeited", result)


def test_a_lone_games_notes_are_shown_with_that_game_only(tmp_path):
    log, kept = Path(shutil.copy(FOUR, tmp_path / "game.jsonl")), tmp_path / "game.jsonl.notes.json"
    write_notes(log, read_log(log), [[], [Note(2, "plan", 60, "[red]a hunch", ((0, 5),))]])
    stored = json.loads(kept.read_text())
    note = {"turn": 2, "decision": "plan", "line": 60, "text": "[red]a hunch", "cells": [[0, 5]]}
    assert stored == {"format": 1, "game": GAME_HASH, "seats": [[], [note]]}
    kept.write_text(json.dumps(stored, indent=1), encoding="utf-8-sig", newline="\r\n")
    screen = replay(log, "--turn", 2)
    assert "bot1 (B) notes, at plan: [red]a hunch" in screen
    assert [cell for cell, text in squares(screen).items() if "!" in text] == [(0, 5)]
    assert "private" in replay(log, "--html", tmp_path / "game.html")
    assert "a hunch" in (tmp_path / "game.html").read_text("utf-8")
    shutil.copy(FORFEIT, log)
    assert "hunch" not in replay(log, "--turn", 2)
    write_notes(log, read_log(log), [[], [], []])
    assert not kept.exists()
    kept.write_text("{")
    assert "these notes are damaged" in replay(log, "--turn", 2)


def test_stepping_outside_a_terminal_prints_everything():
    assert replay(FORFEIT, "--step") == replay(FORFEIT)


def test_names_and_seeds_stay_text(tmp_path):
    header, rest = FORFEIT.read_text().split("\n", 1)
    header = json.loads(header) | {"bots": ["[red]x[/]", "\x1b[2J", ":smile:"]}
    (tmp_path / "odd.gz").write_bytes(gzip.compress(f"{json.dumps(header)}\n{rest}".encode()))
    screen = replay(tmp_path / "odd.gz", "--turn", 0)
    assert r"Set-up: [red]x[/] (A), \x1b[2J (B) and :smile: (C)" in screen
    assert "\x1b" not in screen


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--turn", 37], "the turns are 0 to 36"),
        (["--seat", 4], "the seats are 0 to 3"),
        (["--html", "x.html", "--seat", 0], "Leave out"),
    ],
)
def test_options_that_do_not_fit_are_bad_input(arguments, message):
    assert message in replay(FOUR, *arguments, status=2)


@pytest.mark.parametrize("html", [False, True])
def test_a_cut_log_is_bad_input_and_nothing_is_shown(tmp_path, html):
    (tmp_path / "cut.jsonl").write_text("".join(FOUR.read_text().splitlines(keepends=True)[:100]))
    output = replay(tmp_path / "cut.jsonl", *["--html", tmp_path / "game.html"] * html, status=2)
    assert output.startswith("Error: ")
    assert "line 101: the log is cut short" in output
    assert not (tmp_path / "game.html").exists()


def test_the_viewer_is_written_and_may_replace_an_earlier_one(tmp_path):
    from windcity_arena.report import viewer_html

    for log in (FOUR, FORFEIT):
        replay(log, "--html", tmp_path / "new" / "game.html")
        assert (tmp_path / "new" / "game.html").read_bytes() == viewer_html(read_log(log)).encode()


def test_the_viewer_is_never_written_over_a_log(tmp_path):
    log, other = shutil.copy(FOUR, tmp_path), shutil.copy(FORFEIT, tmp_path)
    os.symlink(log, tmp_path / "link.html")
    for target in (log, tmp_path / "link.html", other, tmp_path):
        assert " --html" in replay(log, "--html", target, status=2)
    assert (Path(log).read_bytes(), Path(other).read_bytes()) == (FOUR.read_bytes(), FORFEIT.read_bytes())


def test_the_viewer_is_not_written_over_its_own_log_however_that_is_named_and_saved(tmp_path):
    log = tmp_path / "game.html"
    log.write_text(FOUR.read_text(), encoding="utf-8-sig")
    assert "the log itself" in replay(log, "--html", log, status=2)
    assert log.read_text(encoding="utf-8-sig") == FOUR.read_text()
