"""A team's games on a contest server: lists them, fetches their logs, and shows them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

import msgspec

from windcity_arena.base import InputError, count, printable, write_whole
from windcity_arena.cli.client import Server
from windcity_arena.cli.terminal.output import progress, say, shell, show_table
from windcity_arena.game import parse_log
from windcity_arena.report import SeatOutput, write_own_output

_A_REQUEST = 1000


class Game(msgspec.Struct, omit_defaults=True):
    """One game, as the API lists it. Each list has an item for each seat."""

    id: Annotated[str, msgspec.Meta(pattern=r"\A[a-z][a-z0-9-]{0,99}\Z")]  # it names a file
    seat: int
    bots: list[str]
    scores: list[int]
    places: list[int]
    faults: list[str | None]
    points: float
    versions: list[int] | None = None
    log: str | None = None
    """The path of its file, once it is fetched."""
    output: str | None = None
    """The path of the file with what the team's bot printed and why it forfeited, if there is any of that."""


class _Page(msgspec.Struct):
    games: list[Game]
    more: bool


class _OwnGame(msgspec.Struct):
    log: str
    output: dict[int, SeatOutput]


def list_games(server: Server, filters: Mapping[str, object], limit: int) -> tuple[list[Game], bool]:
    """The newest first, and whether there are more."""
    found: dict[str, Game] = {}  # by id, since a batch that ends meanwhile moves games to the next page
    offset, has_more = 0, True
    while has_more and len(found) < limit:
        query = {**filters, "offset": offset, "limit": min(limit - len(found), _A_REQUEST)}
        page = server.ask("api/games", _Page, params={k: v for k, v in query.items() if v is not None})
        found |= {game.id: game for game in page.games}
        offset, has_more = offset + len(page.games), page.more and bool(page.games)
    return list(found.values()), has_more


def prepare_folder(folder: Path | None) -> None:
    """Call it before the work, so that none is wasted."""
    if folder is not None:
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder}: this is a file. Give --out a folder.")
        folder.mkdir(parents=True, exist_ok=True)


def fetch_games(server: Server, games: Sequence[Game], folder: Path) -> None:
    """Writes each game's files, and puts their paths into it."""
    with progress("Games") as update:
        for done, game in enumerate(games, 1):
            own, path = server.ask(f"api/games/{game.id}", _OwnGame), folder / f"{game.id}.jsonl"
            write_own_output(path, parse_log(own.log.encode(), game.id), game.seat, own.output)
            write_whole(path, own.log.encode())
            game.log = str(path)
            output = own.output.get(game.seat, SeatOutput())
            if text := "\n\n".join(
                filter(None, [output.printed, output.fault and f"Forfeit: {output.fault}"])
            ):
                write_whole(path.with_suffix(".txt"), printable(text + "\n", keep="\n\t").encode())
                game.output = str(path.with_suffix(".txt"))
            update(done, len(games))


def show_games(games: Sequence[Game], most: int) -> None:
    def cells(game: Game) -> list[str]:
        others = [seat for seat in range(len(game.bots)) if seat != game.seat]
        scores = " to ".join(game.faults[seat] or str(game.scores[seat]) for seat in [game.seat, *others])
        rivals = ", ".join(dict.fromkeys(game.bots[seat] for seat in others))
        return [game.id, rivals, str(game.seat), str(game.places[game.seat]), scores]

    show_table(
        ["Game", "Against", "Seat", "Place", "Score"], map(cells, games[:most]), left=["Game", "Against"]
    )
    if len(games) > most:
        say(f"... and {len(games) - most:,} more, which --json lists")
    worst = min(games, key=lambda game: (not game.faults[game.seat], game.points))
    if worst.log:
        log = shell(worst.log)
        say(f"\nFetched {count(len(games), 'game')} into {Path(worst.log).parent}. For example:")
        say(f"  windcity replay {log}\n  windcity review {log}\n  windcity debug {log} --bot YOUR_BOT")
