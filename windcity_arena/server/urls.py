"""Every route, with who may use it."""

from windcity_arena.server.routing import Role, Route
from windcity_arena.server.views import api, downloads, errors, organiser, play, public, sign_in, team

ROUTES = [
    Route("", Role.ANYONE, public.front),
    Route("team", Role.ANYONE, public.team),
    Route("games", Role.ANYONE, public.games),
    Route("replay/<str:batch>/<str:game>", Role.ANYONE, public.replay),
    Route("rules", Role.ANYONE, public.rules),
    Route("enter", Role.ANYONE, public.how_to_enter),
    Route("audit", Role.ANYONE, public.audit),
    Route("play", Role.ANYONE, play.choose_rival, play.start),
    Route("play/<str:key>", Role.ANYONE, play.table),
    Route("play/<str:key>/state", Role.ANYONE, play.state, play.answer),
    Route("play/<str:key>/replay", Role.ANYONE, play.replay),
    Route("final/<path:name>", Role.ANYONE, downloads.final_site),
    Route("assets/<str:name>", Role.ANYONE, downloads.asset),
    Route("starters/<str:language>.zip", Role.ANYONE, downloads.starter),
    Route("contest.yaml", Role.ANYONE, downloads.contest_yaml),
    Route("season.zip", Role.ANYONE, downloads.season),
    Route("sign-in", Role.ANYONE, sign_in.form, sign_in.by_token),
    Route("sign-in/<str:secret>", Role.ANYONE, sign_in.link_form, sign_in.by_link),
    Route("join", Role.ANYONE, sign_in.join_form, sign_in.join),
    Route("sign-out", Role.ANYONE, post=sign_in.sign_out),
    Route("me", Role.TEAM, team.home),
    Route("me/upload", Role.TEAM, post=team.upload, takes_upload=True),
    Route("me/go-back", Role.TEAM, post=team.go_back),
    Route("me/token", Role.TEAM, post=team.new_token),
    Route("entries/<str:receipt>", Role.TEAM, team.entry),
    Route("organiser", Role.ORGANISER, organiser.home),
    Route("organiser/team", Role.ORGANISER, organiser.team, organiser.rule_on_team),
    Route("organiser/invite", Role.ORGANISER, post=organiser.invite),
    Route("organiser/sign-up", Role.ORGANISER, post=organiser.sign_up),
    Route("organiser/season", Role.ORGANISER, post=organiser.steer),
    Route("organiser/drop", Role.ORGANISER, post=organiser.drop),
    Route("api/entries", Role.TOKEN, post=api.upload, takes_upload=True),
    Route("api/entries/<str:receipt>", Role.TOKEN, api.entry),
    Route("api/team", Role.TOKEN, api.team),
    Route("api/leaderboard", Role.ANYONE, api.leaderboard),
    Route("api/openapi.json", Role.ANYONE, api.description),
    Route("healthz", Role.ANYONE, api.health),
]

urlpatterns = [route.url_pattern() for route in ROUTES]
handler400 = errors.bad_request
handler404 = errors.no_such_route
handler500 = errors.failure
