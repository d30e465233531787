"""Writes a season's `report/`. Its size and the work of an update depend on the teams, not on the games."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from windcity_arena.base import CheckFailed, InputError, Slot, write_whole
from windcity_arena.report import (
    Extras,
    bot_index,
    game_script,
    read_published,
    replace_folder,
    slug,
)
from windcity_arena.results import REPORT, GameStore, inside, open_store, read_manifest
from windcity_arena.season.games import SeasonGame, games_of
from windcity_arena.season.layout import FINAL, batch_name, write_if_changed
from windcity_arena.season.news import latest_news
from windcity_arena.season.site import assets, environment
from windcity_arena.season.site.views import LadderView, final_standings, team_view
from windcity_arena.season.state import State
from windcity_arena.version import __version__

SITE_MARK = re.compile(r'<meta name="journal" content="(\S+) ([0-9a-f]{64})">')
"""In the front page: the release that made the site, and the journal's head at that time."""
_BEGUN = ".begun"
"""In the site, while updates are unfinished: the journal's head for each, one a line."""
MAX_PAGE_BYTES = 32 * 2**20
_RECENT_BATCHES, _RECENT_GAMES = 20, 10_000
_GAMES_ON_THE_FRONT, _GAMES_OF_A_TEAM, _REPLAYS_OF_A_TEAM = 10, 10, 1
_TEAMS_WITHOUT_SEARCH = 20
_FINAL_PAGES = {"final": "index.html", "show": "show.html"}
_NAV = [("Ladder", "index.html#ladder"), ("Games", "index.html#games"), ("Audit", "index.html#audit")]


def site_files(folder: Path, state: State) -> Iterator[tuple[str, bytes]]:
    """The whole site: each file's address and contents."""
    site = _Site(folder, state)
    yield from site.replays()
    yield from site.pages()


def rebuild_site(folder: Path, state: State) -> None:
    replace_folder(folder / REPORT, site_files(folder, state))


def update_site(folder: Path, state: State) -> None:
    """Makes only the replays that are new, and writes only the pages that have changed. Hold the site's lock.

    Whatever a page links to is written before it and removed after it, so the site is whole at all times.
    """
    site = _Site(folder, state)
    home = inside(folder, f"{REPORT}/replays")
    home.mkdir(parents=True, exist_ok=True)
    heads = dict.fromkeys([*unfinished_updates(folder), state.head])
    write_whole(folder / REPORT / _BEGUN, "\n".join(heads).encode())
    for torn in list((folder / REPORT).rglob(".*.partial")):
        torn.unlink()
    present = {f"replays/{name}" for name in os.listdir(home)}
    front = read_published(folder / REPORT, "index.html", MAX_PAGE_BYTES) or b""
    mark = SITE_MARK.search(front.decode(errors="replace"))
    for address, data in site.replays(but=present if mark and mark[1] == __version__ else ()):
        write_whole(folder / REPORT / address, data)
    for address, data in site.pages():
        write_if_changed(inside(folder, f"{REPORT}/{address}"), data)
    for address in present - site.replay_addresses():
        (folder / REPORT / address).unlink()
    (folder / REPORT / _BEGUN).unlink()


def unfinished_updates(folder: Path) -> list[str]:
    """The heads for which updates were cut short. Some of the site's files may be from each of them."""
    return (read_published(folder / REPORT, _BEGUN, MAX_PAGE_BYTES) or b"").decode(errors="replace").split()


def _replay_address(key: str) -> str:
    return f"replays/{key}.js"


def _addresses(state: State) -> dict[str, str]:
    """A team's page keeps its address when the team is renamed, since replays link to it."""
    first = {name: state.name_in(0, team.versions[0].player) for name, team in state.teams.items()}
    return {name: f"teams/{slug(number, first[name])}.html" for number, name in enumerate(first, 1)}


class _Site:
    def __init__(self, folder: Path, state: State) -> None:
        self._folder, self._state = folder, state
        self._addresses = _addresses(state)
        self._stores: dict[int | str, GameStore] = {}
        self._front: list[SeasonGame] = []
        self._by_team: dict[str, list[SeasonGame]] = defaultdict(list)
        for game in self._recent_games():
            # The front page shows one game of a deal, for variety.
            if len(self._front) < _GAMES_ON_THE_FRONT and game.id.endswith("-g1"):
                self._front.append(game)
            for bot in game.bots:
                if len(self._by_team[bot]) < _GAMES_OF_A_TEAM:
                    self._by_team[bot].append(game)
        chosen = (game for games in self._by_team.values() for game in games[:_REPLAYS_OF_A_TEAM])
        self._replayed = {game.key: game for game in (*self._front, *chosen)}

    def _recent_games(self) -> Iterator[SeasonGame]:
        seen = 0
        for batch in reversed(self._state.finished[-_RECENT_BATCHES:]):
            if seen < _RECENT_GAMES:
                # A damaged batch is for `verify` to report, and must not stop play.
                with suppress(CheckFailed):
                    yield from reversed(games_of(self._folder, self._state, batch))
            seen += batch.games

    def replays(self, but: Collection[str] = ()) -> Iterator[tuple[str, bytes]]:
        """Call this before `pages`, so that no page links to a game whose log turns out to be damaged."""
        for game in sorted(self._replayed.values(), key=lambda game: (game.batch, game.id)):
            if (address := _replay_address(game.key)) not in but:
                try:
                    yield address, self._replay(game)
                except (CheckFailed, InputError):  # that is for `verify` to report
                    del self._replayed[game.key]

    def replay_addresses(self) -> set[str]:
        return set(map(_replay_address, self._replayed))

    def _replay(self, game: SeasonGame) -> bytes:
        folder, slot = inside(self._folder, batch_name(int(game.batch))), Slot.parse(game.id)
        if slot is None:
            raise CheckFailed(f"{folder / 'games.csv'}: it is damaged. `windcity verify` tells more.")
        if game.batch not in self._stores:
            self._stores = {game.batch: open_store(folder, read_manifest(folder).config)}
        extras = Extras(
            title=f"Batch {game.batch:,}, table {slot.table}, game {slot.rotation}",
            pages=[self._addresses[bot] for bot in game.bots],
            listing="index.html#games",
        )
        return game_script(self._stores[game.batch].read(slot), extras)

    def pages(self) -> Iterator[tuple[str, bytes]]:
        state, ladder = self._state, LadderView(self._state)
        final = final_standings(self._folder, state)
        yield from ((f"assets/{name}", data) for name, data in assets().items())
        yield self._page("replay.html", "replay.html")
        for name, address in self._addresses.items():
            view, games = team_view(state, name, ladder.rows, final), self._by_team.get(name, [])
            yield self._page(address, "season/team.html", view=view, games=games)
        yield "assets/bots.js", bot_index(self._addresses)
        yield self._page(
            "index.html",
            "season/front.html",
            ladder=ladder,
            games=self._front,
            final=final,
            read_news=lambda: latest_news(state, [place.team for place in final if place.rank == 1]),
            has_search=len(state.teams) > _TEAMS_WITHOUT_SEARCH,
        )

    def _page(self, address: str, template: str, **values: Any) -> tuple[str, bytes]:
        root, state = "../" * address.count("/"), self._state
        shared = {
            "frame": "season/frame.html",
            "root": root,
            "site": {"name": state.settings.name, "version": __version__, "nav": _NAV},
            "state": state,
            "is_closed": state.closed is not None,
            "link": partial(self._link, root),
            "cached": lambda *key, caller: caller(),
        }
        return address, environment().get_template(template).render(shared | values).encode()

    def _link(self, root: str, kind: str, what: Any = None) -> str | None:
        if kind == "team":
            return root + self._addresses[what]
        if kind == "game" and what.key in self._replayed:
            return f"{root}replay.html#game={what.key}"
        if kind in _FINAL_PAGES and (self._folder / FINAL / REPORT / _FINAL_PAGES[kind]).exists():
            return f"{root}../{FINAL}/{REPORT}/{_FINAL_PAGES[kind]}"
        return None
