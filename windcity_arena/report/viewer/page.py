"""The replay viewer as one file."""

from base64 import b64encode
from hashlib import sha256

from windcity_arena.inputs.text import printable
from windcity_arena.report.templating import bundle, render
from windcity_arena.report.viewer.storyboard import Storyboard, encode_script
from windcity_arena.results.logs import Log
from windcity_arena.results.recheck import recheck


def viewer_html(log: Log) -> str:
    """A page that needs no other file. Raises `LogError` if the log is not a legal, whole game."""
    recheck(log)
    script = Storyboard(log).script | {"id": printable(log.header.id or "")}
    theme, viewer = bundle("theme.js"), bundle("replay.js")
    hashes = [b64encode(sha256(code.encode()).digest()).decode() for code in (theme, viewer)]
    inline = {
        "style": bundle("style.css"),
        "theme": theme,
        "viewer": viewer,
        "game": encode_script(script).decode(),
        "allowed": " ".join(f"'sha256-{digest}'" for digest in hashes),
    }
    return render("replay.html", inline=inline, site=None, root="")
