"""A person at the keyboard, through a pipe and through a real terminal."""

import os
import re
import select
import signal
import subprocess
import termios
import time
from pathlib import Path
from random import Random

import psutil
import pytest

from windcity_arena import Game
from windcity_arena.cli.human.questions import NotAnAnswer, question_for
from windcity_arena.cli.human.screens import TallScreen, screen_for
from windcity_arena.game import recheck
from windcity_arena.results import read_log

ENTER = "\n" * 2000


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Terminal:
    def __init__(self, arena, *arguments):
        self._keys, theirs = os.openpty()
        name = os.ttyname(theirs)

        def take_terminal():
            os.close(os.open(name, os.O_RDWR))
            signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job inherits it ignored

        self.process = subprocess.Popen(
            arena.argv(*arguments),
            cwd=arena.folder,
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env=os.environ | {"TERM": "xterm", "COLUMNS": "100"},
            start_new_session=True,
            preexec_fn=take_terminal,
        )
        os.close(theirs)

    def press(self, keys, until="", raw=False):
        """Gives what is shown next, up to `until` or a little more."""
        if raw and keys:  # a key that came before the program listens would be thrown away
            wait_for(lambda: not termios.tcgetattr(self._keys)[3] & termios.ICANON)
        os.write(self._keys, keys.encode())
        shown = b""
        while until.encode() not in shown:
            assert select.select([self._keys], [], [], 60)[0], shown
            shown += os.read(self._keys, 2**16)
        return shown.decode(errors="replace")

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def status(self):
        return self.process.wait(60)

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._keys)


@pytest.fixture
def terminal():
    opened = []
    yield lambda *arguments: opened.append(Terminal(*arguments)) or opened[-1]
    for each in opened:
        each.close()


def logged(arena):
    return recheck(read_log(arena.folder / "game.jsonl"))


def play(arena, typed, *bots, seed="3", **keywords):
    bots = bots or ("human", "greedy")
    return arena("play", *bots, "--seed", seed, "--log", "game.jsonl", input=typed, **keywords)


def own(game, kind, field):
    return [event[field] for event in game.events if event["type"] == kind and event["seat"] == 0]


def test_enter_alone_plays_as_greedy_would_and_the_log_is_like_any_other(arena):
    play(arena, ENTER, "greedy", "greedy", "random")
    expected = logged(arena).events
    play(arena, ENTER, "Human", "human", "random")
    assert logged(arena).events == expected
    assert read_log(arena.folder / "game.jsonl").header.bots == ("human", "human", "random")


def test_typed_answers_are_played_after_any_slips(arena):
    slips = ["what", "12", "4,1", "9" * 5000, "\x1b[2J", "²", ",", "auto", "help", "board", "options"]
    houses = ["3", "0,0", "[3, 5] 4,4 5,4 6,6", "AUTO"]
    plan = ["2", "1 2 3 4", "1 1", "show 2 1", "all", "show 3 1", " 3,1 ", "1", "31"]
    insure = ["0,0", "all", "3,5 4,4 3,5"]
    typed = "\r\n".join([*slips, "4", *houses, *plan, *insure]) + "\r\n" + ENTER
    done = play(arena, typed, "human", "greedy", "--ruleset", "classic")
    game = logged(arena)
    assert game.faults == [None, None]
    assert own(game, "start", "cell") == [[4, 0]]
    assert own(game, "place", "cell")[:2] == [[3, 5], [4, 4]]
    assert (own(game, "plan", "actions")[0], own(game, "move", "order")[0]) == ([1, 3], [3, 1])
    assert own(game, "insure", "cells")[0] == [[4, 4], [3, 5]]
    assert "You cannot build on 5,4, so the rest of your list is dropped." in done.stdout
    assert done.stdout.count("Place house") == 2
    assert "'2' is not a legal plan" in done.stdout
    assert "If no insurance changes: to 6,2." in done.stdout
    assert "That costs 45, and you have 38." in done.stdout
    assert "\x1b" not in done.stdout


def test_every_option_can_be_typed_and_its_preview_comes_true(capsys):
    game, rng, kinds, previews = Game(3, "views"), Random(4), set(), 0
    while decision := game.decision:
        view = game.view(decision.seat)
        question = question_for(view, decision)
        kinds.add(decision.kind)
        if decision.kind in ("insure", "renew"):
            answer = list(decision.options[:1]) if view.money > 25 else []
            assert question.read(question.typed(answer)) == answer
        else:
            assert (
                tuple(question.read(question.typed(option)) for option in decision.options)
                == decision.options
            )
            answer = rng.choice(decision.options)
        with pytest.raises(NotAnAnswer):
            question.read("99 99")
        TallScreen(question, "", [], ([], [])).show_options()
        shown = capsys.readouterr().out
        if decision.kind == "plan":
            plans = re.findall(r"^(\d(?: \d)*)  +(\d+) ", shown, re.MULTILINE)
            assert plans == [(question.typed(plan), str(view.card.price(plan))) for plan in decision.options]
        game.apply(answer)
        if decision.kind == "order":
            move = [event for event in game.events if event["type"] == "move"][-1]
            line = re.search(rf"\d  {question.typed(answer)}  +(.*)", shown)[1]
            cells = ([] if "ENDS" in line else move["path"][-1:]) + move["lost"]
            assert re.findall(r"\d+,\d+", line) == [f"{column},{row}" for column, row in cells]
            previews += 1
    assert len(kinds) == 7
    assert previews > 5


@pytest.mark.parametrize("players", [2, 5])
@pytest.mark.parametrize("ruleset", ["standard", "classic"])
def test_every_question_fits_80_by_24_and_more_reaches_every_option(capsys, monkeypatch, ruleset, players):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("LINES", "24")
    monkeypatch.setenv("TERM", "dumb")  # so that no colour codes are counted
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    game, rng, paged = Game(players, "small", ruleset), Random(1), 0
    panel = 3 * game.ruleset.board.width + 5  # the column in which the question starts

    def frame(show, *arguments):
        show(*arguments)
        lines = capsys.readouterr().out.splitlines()
        assert len(lines) <= 23  # the prompt takes the last line
        assert max(map(len, lines)) < 80
        assert [int(line[:2]) for line in lines[: view.rows + 1]] == list(range(view.rows, -1, -1))
        return lines

    while (decision := game.decision) and game.turn < 8:
        view = game.view(decision.seat)
        question = question_for(view, decision)
        screen = screen_for(
            question, "Turn 10. You are human (A), with 40 money. Houses in the bank: 0.", [], ([], [])
        )
        lines = frame(screen.show)
        if decision.kind == "plan":
            for _ in decision.options:
                if "`more`" not in "".join(lines) or re.search(r"-(\d+) of \1\.", "".join(lines)):
                    break
                lines += frame(screen.show_more)
                paged += 1
            matches = [re.match(r"([\d ]{6})\$", line[panel:]) for line in lines]
            listed = [match[1].split() for match in matches if match]
            assert sorted(tuple(sorted(map(int, plan))) for plan in listed) == sorted(decision.options)
            question.read(f"show {' '.join(listed[0])}")
            assert "If no insurance" in "".join(frame(screen.show_request))
            assert "is no answer" in "".join(frame(screen.show_slip, "That is no answer."))
        game.apply(
            list(decision.options[:1])
            if decision.kind in ("insure", "renew")
            else rng.choice(decision.options)
        )
    assert paged > 0


@pytest.mark.slow
def test_a_person_is_told_each_turn_once_and_no_secret_before_the_end(arena):
    arena.bot(
        "talker",
        """
        def plan(self, view, options):
            print("my card is", view.card.id)
            return options[0] if view.turn < 4 else None
        """,
    )
    done = play(arena, ENTER, "human", "talker", seed="kept-secret")
    game = logged(arena)
    during, result = re.split(r" after \d+ turns\. ", done.stdout)
    assert game.faults == [None, "illegal"]
    assert game.seed in result
    assert not re.search(f"{game.seed}|my card|forfeit", during)
    assert "talker (seat 1) printed:\nmy card is" in done.stderr
    assert {int(card) for card in re.findall(r"Card (\d+)", during)} <= set(own(game, "draw", "card"))
    told = re.findall(r"^Turn (\d+): .*(?:sends|leaves) the stone", during, re.MULTILINE)
    assert told == [str(turn) for turn in range(1, game.turn + 1)]


@pytest.mark.parametrize("typed", ["", "\n\n\n", "\nQuit\n" + ENTER], ids=["nothing", "too little", "quit"])
def test_leaving_early_writes_no_log(arena, typed):
    done = play(arena, typed, seed="kept-secret", status=130)
    assert "before the game's end" in done.stderr
    assert "kept-secret" not in done.text
    assert not (arena.folder / "game.jsonl").exists()


def test_people_hand_over_a_cleared_screen_and_ctrl_c_leaves(arena, terminal):
    screen = terminal(arena, "play", "human", "human", "--seed", 3)
    screen.press("", until="start [")
    screen.press("\nauto\nauto\n", until="plan [")
    between = screen.press("1\n", until="press Enter. ")
    assert "\x1b[2J" in between
    assert "Pass the keyboard to human (B)" in between
    assert "money" not in between
    after = screen.press("\n", until="insure [")
    assert "You are human (B), with 40 money" in after
    assert "Card" not in after
    screen.press("\x03", until="Interrupted.")
    assert screen.status() == 130


def test_a_person_steps_through_a_replay_with_keys(arena, terminal):
    log = Path(__file__).parents[1] / "data/logs/three-seats-forfeit.jsonl"
    screen = terminal(arena, "replay", log, "--step", "--turn", 8)
    for key, heading in [
        ("", "Turn 8 of"),
        (" ", "Turn 9 of"),
        ("b", "Turn 8 of"),
        ("g", "Set-up"),
        ("G", "Seed"),
    ]:
        assert heading in screen.press(key, until="q: quit", raw=True)
    screen.press("q", raw=True)
    assert screen.status() == 0


def test_a_bot_is_not_charged_while_the_person_thinks(arena, terminal):
    # It uses 0.6 s while the person thinks and 0.6 s at its next decision, of 1 s.
    arena.bot(
        "busy",
        """
        thread = None

        def place(self, view, options):
            if self.thread is None:
                self.thread = threading.Thread(target=lambda: (time.sleep(0.5), burn()))
                self.thread.start()
            elif self.thread:
                self.thread = burn() or False
            return options[0]
        """,
        top="""
        import threading, time

        def burn():
            while time.thread_time() < 0.6:
                pass
        """,
    )
    config = arena.config(["greedy", "random"], limits={"move": 1, "bank": 0, "idle": 0.3})
    screen = terminal(arena, "play", "human", "busy", "--config", config, "--seed", 3, "--log", "game.jsonl")
    screen.press("\n", until="place [")
    [bot] = [child for child in screen.descendants() if child.num_threads() > 1]
    wait_for(lambda: bot.num_threads() == 1)
    screen.press(ENTER, until="Watch it")
    assert logged(arena).faults == [None, None]


@pytest.mark.parametrize(
    ("work", "fault"), [("while True: pass", "timeout"), ("self.hoard = b'x' * 200_000_000", "memory")]
)
def test_a_runaway_thread_is_ended_while_the_person_thinks(arena, terminal, work, fault):
    arena.bot(
        "busy",
        f"""
        def place(self, view, options):
            threading.Thread(target=self.work).start()
            return options[0]

        def work(self):
            time.sleep(0.5)
            {work}
        """,
        top="import threading, time",
    )
    move = 0.2 if fault == "timeout" else 20
    config = arena.config(["greedy", "random"], limits={"move": move, "bank": 0, "memory": 100})
    screen = terminal(arena, "play", "human", "busy", "--config", config, "--seed", 3, "--log", "game.jsonl")
    screen.press("\n", until="place [")
    wait_for(lambda: len(screen.descendants()) == 2)  # the launcher and its spare child
    screen.press(ENTER, until="Watch it")
    assert logged(arena).faults == [None, fault]
