"""The pages that need no account."""

from collections.abc import Sequence
from urllib.parse import quote

from django.http import HttpResponse

from windcity_arena.base import InputError
from windcity_arena.game import read_turns
from windcity_arena.report import Extras, encode_script, rule_figures, storyboard
from windcity_arena.season import (
    LadderView,
    Team,
    describe_final,
    finished_folder,
    open_game,
    team_view,
)
from windcity_arena.server import accounts
from windcity_arena.server.refusals import not_found
from windcity_arena.server.visit import Visit, cached
from windcity_arena.starters import LANGUAGES, missing_toolchain

MOST_NEWS = 1000
_GAMES_A_PAGE = 50
_LAST_PAGE = 200
"""Older games are in the download."""


def front(visit: Visit) -> HttpResponse:
    season = visit.contest.season
    season.apply_settings_or_warn()
    return visit.page(
        "front",
        ladder=LadderView(visit.state),
        games=season.games(limit=8),
        final=visit.final,
        read_news=season.news,
        has_search=False,
    )


def news(visit: Visit) -> HttpResponse:
    return visit.page("news", news=visit.contest.season.news()[:MOST_NEWS], winners=visit.winners)


def team(visit: Visit) -> HttpResponse:
    found = _team(visit, visit.request.GET.get("name", ""))
    games = visit.contest.season.games(found.name, limit=10, final=True)
    view = team_view(visit.state, found.name, final=visit.final)
    return visit.page("season/team", view=view, games=games, is_live=True)


def games(visit: Visit) -> HttpResponse:
    query, page = visit.request.GET, page_number(visit)
    found = _team(visit, query["team"]) if "team" in query else None
    wanted = {"team": found.name} if found else {}
    if found:
        if query.get("rival"):
            wanted["rival"] = _team(visit, query["rival"]).name
        if query.get("version"):
            if query["version"] not in (str(version.number) for version in found.versions):
                raise not_found("version")
            wanted["version"] = query["version"]
        if query.get("result") in ("lost", "forfeited"):
            wanted["result"] = query["result"]

    def read_games() -> tuple[Sequence[object], bool]:
        listed = visit.contest.season.games(
            wanted.get("team"),
            int(wanted["version"]) if "version" in wanted else None,
            offset=(page - 1) * _GAMES_A_PAGE,
            limit=_GAMES_A_PAGE + 1,
            lost=wanted.get("result") == "lost",
            forfeited=wanted.get("result") == "forfeited",
            rival=wanted.get("rival"),
            final=found is not None,
        )
        return listed[:_GAMES_A_PAGE], len(listed) > _GAMES_A_PAGE and page < _LAST_PAGE

    return visit.page("games", team=found, wanted=wanted, page=page, read_games=read_games)


def page_number(visit: Visit) -> int:
    typed = visit.request.GET.get("page", "1")
    if not (typed.isdecimal() and len(typed) < 9 and 1 <= int(typed) <= _LAST_PAGE):
        raise not_found()
    return int(typed)


def replay(visit: Visit, batch: str, game: str) -> HttpResponse:
    """A team that played in the game also gets its own seat's output, and nobody gets another's."""
    account = visit.account
    number = int(batch) if batch.isdecimal() and len(batch) < 10 else batch
    own = visit.state.find_entered(account.name) if account and not account.is_organiser else None
    if own:
        script = _game_script(visit, number, game, own)
    else:
        script = cached(("replay", number, game), lambda: _game_script(visit, number, game, None))
    return visit.page("replay", game=script, log=f"{visit.root}replay/{quote(batch)}/{quote(game)}/log")


def _game_script(visit: Visit, batch: int | str, game: str, own: Team | None) -> str:
    season = visit.contest.season
    try:
        store, slot = open_game(finished_folder(season.folder, visit.state, batch), game)
        log = store.read(slot)
        private = season.read_output(batch, game, own.name) if own else {}
    except InputError:
        raise not_found("finished game") from None
    extras = Extras(
        title="The final" if batch == "final" else f"Batch {batch}",
        pages=[visit.link("team", bot) if visit.state.find(bot) else None for bot in log.header.bots],
        listing=f"{visit.root}games",
        private=private,
    )
    return encode_script(storyboard(log, list(read_turns(log)), extras)).decode()


def rules(visit: Visit) -> HttpResponse:
    ruleset = visit.state.settings.rules()
    return visit.page(
        "rules",
        final_plan=describe_final(visit.contest.folders.season, visit.state),
        ruleset=ruleset,
        figures=rule_figures(ruleset),
        max_upload=visit.contest.max_upload,
    )


def how_to_enter(visit: Visit) -> HttpResponse:
    return visit.page(
        "enter",
        languages={key: title for key, title in LANGUAGES.items() if not missing_toolchain(key)},
        address=visit.address,
        can_join=bool(accounts.join_code()),
    )


def audit(visit: Visit) -> HttpResponse:
    return visit.page("audit")


def _team(visit: Visit, name: str) -> Team:
    if found := visit.state.find(name):
        return found
    raise not_found("team on the ladder")
