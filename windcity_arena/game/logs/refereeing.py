"""Referees a log again: the engine replays its choices, and every line must be what the engine writes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from windcity_arena.base import shorten
from windcity_arena.game.game import Game, lines_so_far
from windcity_arena.game.logs.reader import JSON_ERRORS, Log, LogError
from windcity_arena.game.logs.writer import encode_log
from windcity_arena.game.values import Decision, IllegalMove

_encoder = msgspec.json.Encoder()
_ANSWER_FIELDS = {"plan": "actions", "order": "order", "renew": "cells", "insure": "cells"}


class Step(NamedTuple):
    """A decision that a bot was asked. `game` stands just before it, until the next step is taken."""

    game: Game
    decision: Decision
    answer: Any
    fault: str | None
    line: int


def recheck(log: Log) -> Game:
    """The finished game, or a `LogError` that names the first wrong line."""
    game = _new_game(log)
    for _ in _replay(log, game):
        pass
    return game


class _Choice(msgspec.Struct, gc=False):
    """The fields of a log's line that can hold a bot's answer."""

    type: str
    cell: tuple[int, int] | None = None
    cells: tuple[tuple[int, int], ...] = ()
    actions: tuple[int, ...] = ()
    order: tuple[int, ...] = ()
    reason: str = ""


_choice_decoder = msgspec.json.Decoder(_Choice)


def replay_exactly(data: bytes, game: Game, bots: Sequence[str], labels: Mapping[str, Any]) -> bool:
    """Plays a log's answers in a new `game`, and says whether that game's log is these very bytes.

    This is the quick way through a log that is as the arena wrote it. For any other, use `recheck`, which
    allows for other spacing and line ends, and says what is wrong.
    """
    try:
        lines = _choice_decoder.decode_lines(data[data.index(b"\n") :])
        apply = game.apply
        while (kind := (line := lines[lines_so_far(game)]).type) != "result":
            if kind == "fault":
                game.forfeit(line.reason)
            else:
                apply(line.cell or line.order or line.actions or line.cells)
    except (IllegalMove, IndexError, *JSON_ERRORS):
        return False
    return game.result is not None and encode_log(game, bots, labels) == data


def steps(log: Log) -> Iterator[Step]:
    """Each decision that was asked, in order. Call `recheck` first: this fails only as it gets there."""
    return _replay(log, _new_game(log))


def _new_game(log: Log) -> Game:
    game = Game(len(log.header.bots), log.header.seed, log.ruleset)
    if log.header.stations != game.first_stations:
        raise LogError(
            log.source, 1, f"this seed puts the stations at {game.first_stations}, not as it says."
        )
    return game


def _replay(log: Log, game: Game) -> Iterator[Step]:
    while (decision := game.decision) is not None:
        index = lines_so_far(game)
        try:
            answer, fault = _choice(log, index, decision)
            yield Step(game, decision, answer, fault, log.numbers[index])
            if fault is None:
                game.apply(answer)
            else:
                game.forfeit(fault)
        except (IllegalMove, LogError, IndexError) as error:
            _compare(log, game.events)  # an earlier line may be the first that is wrong
            if isinstance(error, LogError):
                raise
            raise log.error(index, f"seat {decision.seat}'s {decision.kind} is illegal: {error}.") from None
    events = game.events
    _compare(log, events)
    if len(log.lines) > len(events):
        raise log.error(len(events), "the game is over, but the log goes on.")


def _choice(log: Log, index: int, decision: Decision) -> tuple[Any, str | None]:
    event = log.event(min(index, len(log.lines)))
    expected = "move" if decision.kind == "order" else decision.kind
    if event.get("type") not in (expected, "fault") or event.get("seat") != decision.seat:
        raise log.error(index, f"a `{expected}` line of seat {decision.seat} belongs here.")
    if event["type"] == "fault":
        return None, str(event.get("reason"))
    return event.get(_ANSWER_FIELDS.get(decision.kind, "cell")), None


def _compare(log: Log, events: list[dict[str, Any]]) -> None:
    if _encoder.encode_lines(events).decode().splitlines() == log.lines[: len(events)]:
        return
    for index, expected in enumerate(events):
        found = log.event(index, strict=True)
        for key, value in expected.items():
            # As JSON, so that `true` and `1.0` do not pass for 1.
            right, written = _json(value), _json(found[key]) if key in found else "missing"
            if right != written:
                raise log.error(index, f"`{key}` is {shorten(written, 200)}, but the rules give {right}.")


def _json(value: Any) -> str:
    try:
        return _encoder.encode(value).decode()
    except RecursionError:
        return "nested too deeply"
