"""Two games that differ only in what a seat may not know send that seat the same bytes."""

import random
import textwrap
from types import SimpleNamespace

import pytest

from windcity_arena import Game
from windcity_arena.base import Entrant
from windcity_arena.game import events_since, parse_log, resume, steps
from windcity_arena.referee.job import Usage
from windcity_arena.referee.play import GameRunner
from windcity_arena.referee.processes.replies import BotReply
from windcity_arena.referee.processes.seats import CommandSeat, PythonSeat


def bytes_sent(kind, game, seat):
    """All that a real seat object writes to its child when it joins `game` and is asked its decision."""
    sent = []
    watch = SimpleNamespace(
        child=SimpleNamespace(send=sent.append),
        usage=Usage(),
        fault=None,
        time_left=11.0,
        reply=lambda: BotReply([]),
    )
    kind(watch, Entrant("me", "file", "/me.py"), game, seat).ask(game, game.decision)
    return b"".join(sent)


def answer(decision, rng):
    return [] if decision.kind in ("renew", "insure") else rng.choice(decision.options[:5])


def with_other_secrets(game, rng):
    """The same game, but the rest of the deck differs, and so do the card and plan if a rival holds them."""
    position, seat = game._position.copy(), game.decision.seat
    drawn = position.turn and (position.turn - 1) % 25 + 1
    known = drawn - (seat != position.mover and drawn > 0)
    rest = list(game._deck[known:])
    rng.shuffle(rest)
    deck = (*game._deck[:known], *rest)
    if known < drawn:
        plans = position.board.cards[deck[known]].plans(position.stone // 12)
        position.set_secrets(deck[known], rng.choice(plans))
    return resume(position, game.seed, game._lap, deck)


@pytest.mark.parametrize("kind", [PythonSeat, CommandSeat])
@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_a_rivals_card_and_plan_and_the_deck_change_no_byte(kind, players):
    rng, differed = random.Random(players), 0
    for number in range(3):
        game = Game(players, f"hidden-{number}")
        while (decision := game.decision) and game.turn < 30:
            twin = with_other_secrets(game, rng)
            assert twin.decision == decision
            assert bytes_sent(kind, twin, decision.seat) == bytes_sent(kind, game, decision.seat)
            differed += twin.events != game.events
            game.apply(answer(decision, rng))
    assert differed > 10


@pytest.mark.parametrize("kind", [PythonSeat, CommandSeat])
def test_the_mover_is_sent_its_own_card(kind):
    game, rng = Game(2, "own"), random.Random(0)
    while game.decision.kind != "plan":
        game.apply(answer(game.decision, rng))
    position = game._position.copy()
    position.set_secrets(game._deck[1], ())
    twin = resume(position, game.seed, 0, game._deck)
    assert events_since(twin, 0)[-1].card != events_since(game, 0)[-1].card
    assert bytes_sent(kind, twin, 0) != bytes_sent(kind, game, 0)


def test_neither_the_seed_nor_a_rival_is_anywhere_in_a_bots_memory(arena, make_job):
    # Without the sandbox, so that the bot may read all of its own memory. The needles are built backwards.
    body = """
        def __init__(self, word):
            self.word = word

        def plan(self, view, options):
            if view.turn == 1:
                found = set()
                with open("/proc/self/maps") as maps, open("/proc/self/mem", "rb", 0) as memory:
                    for line in list(maps):
                        start, end = (int(address, 16) for address in line.split()[0].split("-"))
                        if line.split()[1].startswith("rw"):
                            memory.seek(start)
                            data = memory.read(end - start)[::-1]
                            found |= {word for word in NEEDLES if word in data}
                            ctypes.memset(ctypes.c_char_p(data), 0, len(data))
                print(found)
            return options[0]
    """
    rival = Entrant("wly-rival", "file", str(arena.bot("wly-rival", "pass")))
    bot = arena.bot(
        "digger", body, """import ctypes\nNEEDLES = b"dees-terces", b"lavir-ylw", b"noitpo-nwo\""""
    )
    job = make_job(bot, seed="secret-seed", rival=rival, options={"word": "own-option"})
    with GameRunner("process") as runner:
        assert [runner.play(job).seats[0].printed for _ in range(2)] == ["{b'noitpo-nwo'}\n"] * 2


def test_a_view_in_a_bots_process_is_the_engines(runner, arena, make_job):
    show = """
        import hashlib

        def show(v):
            fields = v.turn, v.mover, v.money, v.card, v.plan, v.stone, v.stations, v.bank
            fields += v.houses, v.history
            return hashlib.sha256(repr(fields).encode()).hexdigest()
    """
    body = """
        def insure(self, view, options):
            print(show(view))
            chosen = options[:view.money > 20]
            options.clear()
            view.history[-1].clear()
            return chosen
    """
    outcome = runner.play(make_job(arena.bot("looker", body, show)))
    scope = {}
    exec(textwrap.dedent(show), scope)
    asked = (step for step in steps(parse_log(outcome.log, "log")) if step.decision[:2] == ("insure", 0))
    expected = [scope["show"](step.game.view(0)) for step in asked]
    assert len(expected) > 1
    assert outcome.seats[0].printed.split() == expected
