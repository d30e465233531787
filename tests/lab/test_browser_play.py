"""A person's game, as the page's script sees it. The page itself is tested with the server."""

import contextlib
import json
import random
import re
import subprocess
import threading
import urllib.error
import urllib.request

import pytest

from windcity_arena import Game, InputError, load_ruleset
from windcity_arena.entries import builtin_entrant
from windcity_arena.game import parse_log, recheck
from windcity_arena.game.chance import deal_lap
from windcity_arena.lab import Abandoned, LiveGame
from windcity_arena.referee import HUMAN, GameRunner, Job

RULES = load_ruleset()


@contextlib.contextmanager
def live(seed, seat=0, players=2, **keywords):
    entrants = tuple(HUMAN if each == seat else builtin_entrant("greedy") for each in range(players))
    game = LiveGame(Job(entrants, seed, RULES), seat, **keywords)

    def play():
        with contextlib.suppress(Abandoned), GameRunner("none") as runner:
            game.play(runner)

    thread = threading.Thread(target=play)
    thread.start()
    try:
        yield game
    finally:
        game.abandon()
        thread.join()


def state(game):
    return json.loads(game.state(wait=120))


@pytest.mark.parametrize(("seat", "players"), [(0, 2), (1, 2), (3, 4)])
def test_any_choices_give_a_legal_game_and_an_order_does_what_it_showed(seat, players):
    rng, foreseen = random.Random(seat), {}
    with live("a seed", seat, players) as game:
        while question := (shown := state(game))["question"]:
            assert "a seed" not in json.dumps(shown)
            assert bool(shown["card"]) == (question["kind"] in ("plan", "renew", "order", "build"))
            chosen = [rng.randrange(len(question["options"]))]
            option = question["options"][chosen[0]]
            if question["takes_many"] and option["price"] > question["money"]:
                chosen = []
            if question["kind"] == "order":
                foreseen[shown["turn"]] = option.get("path", [])
            game.answer(shown["number"], chosen)
    recheck(parse_log(game.outcome.log, "the game"))
    assert foreseen
    assert {turn: shown["turns"][turn - 1][4] for turn in foreseen} == foreseen
    assert shown["now"][4] == game.outcome.result.scores
    assert re.match(r"\{\d\}.* (wins|share the win)", shown["ending"][0])


def test_the_page_is_sent_the_same_whatever_card_the_rival_holds(monkeypatch):
    stations, sent = Game(2, "one").first_stations, []
    for seed in ("one", "two"):
        with monkeypatch.context() as patch:
            patch.setattr(
                "windcity_arena.game.game.deal_lap", lambda _, *more, seed=seed: deal_lap(seed, *more)
            )
            with live("one", seat=1) as game:
                while (shown := state(game))["question"]["kind"] != "insure":
                    game.answer(shown["number"], [0])
                sent.append((shown, game._game.view(0).card.id))
    assert len(shown["stations"]) == len(stations)
    assert sent[0][1] != sent[1][1]
    assert sent[0][0] == sent[1][0]


def test_a_repeated_or_wrong_answer_changes_nothing():
    with live("a seed") as game:
        state(game)
        for wrong in ([], [0, 1], [-1], [999]):
            with pytest.raises(InputError, match="not one of the options"):
                game.answer(0, wrong)
        game.answer(0, [3])
        after = state(game)
        game.answer(0, [3])
        assert state(game) == after
        while (shown := state(game))["question"]["kind"] != "insure":
            game.answer(shown["number"], shown["question"]["suggested"])
        with pytest.raises(InputError, match="Choose fewer"):
            game.answer(shown["number"], range(len(shown["question"]["options"])))


def test_a_game_that_is_left_ends_and_frees_the_lock():
    thinking = threading.Lock()
    with live("a seed", thinking=thinking, patience=0.01) as game:
        while "ending" not in (shown := state(game)):
            pass
    assert "left for too long" in shown["ending"][0]
    assert not thinking.locked()


def test_at_home_the_command_serves_only_its_secret_address_and_writes_the_log(arena, monkeypatch):
    monkeypatch.setenv("BROWSER", "true")
    bot = arena.bot("mine", "pass")
    command = arena.argv("play", bot, "human", "--browser", "--log", "game.jsonl")
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen(command, cwd=arena.folder, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line for line in process.stderr if line.startswith("Play at")).split()[-1]
            assert b"assets/play.js" in opener.open(address).read()
            with pytest.raises(urllib.error.HTTPError, match="404"):
                opener.open(address.rsplit("/", 2)[0] + "/state")
            answer = None
            while "ending" not in (shown := json.load(opener.open(f"{address}state", answer))):
                question = shown["question"]
                answer = question and json.dumps([shown["number"], question["suggested"]]).encode()
            assert process.wait(120) == 0
        finally:
            process.kill()
    assert parse_log((arena.folder / "game.jsonl").read_bytes(), "it").header.bots[1] == "human"
    assert "exactly one" in arena("play", "random", "random", "--browser", status=2).stderr
