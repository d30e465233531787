"""Whatever a child sends is an answer or its own fault."""

import json
import random

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from windcity_arena import Game, IllegalMove
from windcity_arena.base import Fault
from windcity_arena.referee.processes.replies import parse_reply

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.integers(0, 9) | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
)
MESSAGES = st.dictionaries(st.sampled_from(["answer", "ready", "fault", "detail"]), JSON | st.just("crash"))


@pytest.fixture(scope="module")
def a_game_at_each_kind():
    games, rng = {}, random.Random(1)
    while len(games) < 7:
        game = Game(3, str(rng.random()))
        while decision := game.decision:
            games[decision.kind] = game.copy()
            subset = decision.kind in ("renew", "insure")
            game.apply(
                decision.options[: game.view(decision.seat).money > 9]
                if subset
                else rng.choice(decision.options)
            )
    return games


@given(line=st.binary() | MESSAGES.map(lambda message: json.dumps(message).encode()))
@example(line=b'{"answer":' + b"[" * 100_000 + b"]" * 100_000 + b"}")
@example(line=b'{"answer":' + b"[" * 900 + b"]" * 900 + b"}")
@example(line=b'{"answer":[' + b"9" * 9000 + b"]}")
@example(line=b'{"answer":"\xff"}')
@example(line=b'{"fault":"timeout"}')
def test_any_line_is_an_answer_or_a_fault(a_game_at_each_kind, line):
    try:
        answer, reason = parse_reply(line).answer, None
    except Fault as fault:
        answer, reason = None, fault.reason
    assert reason in (None, "illegal", "crash", "memory")
    for before in a_game_at_each_kind.values():
        game = before.copy()
        try:
            game.apply(answer)
        except IllegalMove:
            assert game.decision == before.decision
        else:
            assert len(game.events) > len(before.events)


@pytest.mark.parametrize("answer", [b"[[[[[[[1]]]]]]]", b"[[1],[[2],[[3],[[4],[[5],[[6],[[7]]]]]]]]"])
def test_a_deep_answer_is_refused_however_it_is_nested(answer):
    with pytest.raises(Fault, match="deeper"):
        parse_reply(b'{"answer":%b}' % answer)
