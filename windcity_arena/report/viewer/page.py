"""The replay viewer: as one file, or as a game's script for a site's `replay.html`."""

from base64 import b64encode
from hashlib import sha256

from windcity_arena.game import Log, Ruleset, Turn, read_turns, recheck
from windcity_arena.report.templating import bundle, render, rule_figures
from windcity_arena.report.viewer.extras import Extras
from windcity_arena.report.viewer.storyboard import encode_script, storyboard

_NO_EXTRAS = Extras()


def viewer_html(log: Log, extras: Extras = _NO_EXTRAS) -> str:
    """A page that needs no other file. Raises `LogError` if the log is not a legal, whole game."""
    recheck(log)
    inline = {"style": bundle("style.css"), "theme": bundle("theme.js"), "viewer": bundle("replay.js")}
    style, theme, viewer = map(_policy_hash, inline.values())
    policy = f"default-src 'none'; img-src data:; style-src {style}; script-src {theme} {viewer}"
    game = encode_script(storyboard(log, list(read_turns(log)), extras)).decode()
    return render("replay.html", inline=inline | {"game": game}, policy=policy, site=None, root="")


def game_script(log: Log, extras: Extras = _NO_EXTRAS, turns: list[Turn] | None = None) -> bytes:
    """`replays/ID.js`, which `replay.html#game=ID` loads. Pass the log's `turns` if they are at hand."""
    return b"windcityGame(%b);\n" % encode_script(storyboard(log, turns or list(read_turns(log)), extras))


def play_html(ruleset: Ruleset, root: str, state_address: str) -> str:
    """The page on which a person plays. Its assets are under `root`."""
    figures = rule_figures(ruleset)
    return render("play.html", site=None, root=root, figures=figures, state_address=state_address)


def _policy_hash(code: str) -> str:
    return f"'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'"
