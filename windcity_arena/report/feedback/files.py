"""The files of one team's feedback. Only the team's own seats are ever looked up in `output/`."""

import heapq
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import msgspec

from windcity_arena.game import read_turns
from windcity_arena.report.feedback.teams import Feedback, TeamGame
from windcity_arena.report.forfeits import ListedForfeit, public_cause
from windcity_arena.report.private import read_private
from windcity_arena.report.templating import assets, render, rule_figures
from windcity_arena.report.viewer.extras import Extras
from windcity_arena.report.viewer.page import game_script
from windcity_arena.results import csv_rows, log_name, output_name, read_details, read_output_file
from windcity_arena.version import __version__

SUMMARY = "feedback.json"
MAX_REPLAYS = 1_000
"""The most replays that a team gets. Its forfeits are chosen first, and then its latest games."""


class TeamFiles:
    def __init__(self, team: Feedback) -> None:
        self._team = team
        self._forfeits: list[tuple[ListedForfeit, str]] = []
        """Each with its traceback."""
        self._outputs: dict[str, list[str]] = {}
        """By game, the addresses of what the team printed."""

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        team = self._team
        chosen = heapq.nlargest(
            MAX_REPLAYS, enumerate(team.games()), lambda each: (each[1].forfeited, each[0])
        )
        shown = [game for _, game in sorted(chosen, key=lambda each: each[0])]
        for game in shown:
            yield from self._game(game)
        replayed = {game.id for game in shown}
        for game in team.games():
            if game.id not in replayed:
                yield from self._output(game)
        for name, data in assets().items():
            yield f"assets/{name}", data
        yield (
            "games.csv",
            b"".join(csv_rows(_row(game, seat) for game in team.games() for seat in game.seats)),
        )
        yield from self._pages(shown)
        yield SUMMARY, msgspec.json.format(msgspec.json.encode(self._summary()), indent=1) + b"\n"

    def _game(self, game: TeamGame) -> Iterator[tuple[str, bytes]]:
        source, slot = game.source, game.record.slot
        log = source.store.read(slot)
        turns, private = list(read_turns(log)), read_private(source.store.folder, slot, game.seats)
        extras = Extras(
            title=game.title, listing="index.html#games", show_seed=source.finished, private=private
        )
        yield f"replays/{game.id}.js", game_script(log, extras, turns)
        if source.finished:  # a log holds its seed
            yield _within(game, log_name(slot, False)), source.store.data(slot)
        yield from self._output(game)
        for turn in turns:
            for seat, reason, decision in turn.forfeits:
                if seat in game.seats:
                    fault = read_details(source.store.folder, slot, seat).fault
                    cause = public_cause(fault, source.limits) if fault else ""
                    address = f"replay.html#game={game.id}"
                    listed = ListedForfeit(game.title, address, seat, turn.number, decision, reason, cause)
                    # The first release kept a fault only as the end of the seat's text.
                    text = private[seat].printed if seat in private else ""
                    self._forfeits.append((listed, fault.detail if fault else text))

    def _output(self, game: TeamGame) -> Iterator[tuple[str, bytes]]:
        """Laid out as in a results folder, so that `windcity replay` finds the notes beside a log."""
        for seat in game.seats:
            for suffix in (".txt", ".json"):
                name = output_name(game.record.slot, seat, suffix)
                if data := read_output_file(game.source.store.folder, name):
                    yield _within(game, name), data
                    if suffix == ".txt":
                        self._outputs.setdefault(game.id, []).append(_within(game, name))

    def _pages(self, shown: list[TeamGame]) -> Iterator[tuple[str, bytes]]:
        team = self._team
        nav = [("Games", "index.html#games"), ("Rules", "rules.html")] if shown else []
        shared = {"root": "", "site": SimpleNamespace(name=team.contest, version=__version__, nav=nav)}
        page = render(
            "feedback.html",
            **shared,
            team=team,
            games=shown,
            game_count=sum(table.played for _, table in team.tables),
            forfeits=self._forfeits,
            forfeit_count=sum(bool(game.record.faults[seat]) for game in team.games() for seat in game.seats),
            outputs=self._outputs,
        )
        yield "index.html", page.encode()
        if shown:
            figures = rule_figures(shown[-1].source.store.read(shown[-1].record.slot).ruleset)
            yield "rules.html", render("rules.html", **shared, figures=figures).encode()
            yield "replay.html", render("replay.html", **shared).encode()

    def _summary(self) -> dict[str, Any]:
        team = self._team
        faults = [
            {"game": each.replay.rpartition("=")[2], "seat": each.seat, "turn": each.turn}
            | {"decision": each.decision, "reason": each.reason, "detail": detail}
            for each, detail in self._forfeits
        ]
        head = {"format": 1, "bot": team.name, "rank": team.rank, "standing": team.standing}
        head |= {"grade": team.grade, "remarks": team.remarks, "report": team.report}
        return head | {"figures": team.figures, "times": team.times, "faults": faults}


def _within(game: TeamGame, name: str) -> str:
    return f"parts/{game.source.part}/{name}" if game.source.part else name


def _row(game: TeamGame, seat: int) -> dict[str, Any]:
    record = game.record
    return {
        "game": game.id,
        "seat": seat,
        "score": record.scores[seat],
        "place": record.places[seat],
        "points": round(record.points(seat), 6),
        "fault": record.faults[seat],
        "end": record.end,
        "turns": record.turns,
        "rivals": ", ".join(record.bots[:seat] + record.bots[seat + 1 :]),
    }
