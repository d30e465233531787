"""The templates, and the CSS and JavaScript that go with them. Seasons and the server build on these."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec
from humanize import ordinal
from jinja2 import ChoiceLoader, Environment, FileSystemLoader, StrictUndefined

from windcity_arena.base import count, printable
from windcity_arena.game import Ruleset

_HERE = Path(__file__).parent

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'"
)
"""The content security policy that every page obeys. So no page has an inline script or style."""

# Each file of a site's assets/, with the files of static/ that it is made of.
_VIEWER = ("dom.js", "frames.js", "board.js", "names.js", "chart.js", "panels.js", "remarks.js", "viewer.js")
_BUNDLES = {
    "style.css": ("base.css", "site.css", "board.css", "viewer.css"),
    "theme.js": ("theme.js",),
    "site.js": ("dom.js", "place.js", "sort.js", "search.js"),
    "replay.js": (*_VIEWER, "games.js", "load.js"),
    "poster.js": ("dom.js", "frames.js", "board.js", "games.js", "poster.js"),
    "show.css": ("show.css",),
    "show.js": ("dom.js", "show.js"),
}
_PLAY_BUNDLES = {
    "play.js": ("dom.js", "frames.js", "board.js", "names.js", "asking.js", "play.js"),
    "play.css": ("play.css",),
}


def render(template: str, **values: Any) -> str:
    return environment().get_template(template).render(values)


@cache
def environment() -> Environment:
    return configure(Environment(auto_reload=False))


def configure(jinja: Environment) -> Environment:
    """Gives an environment the site's templates, after its own, and the settings that they rely on."""
    jinja.loader = ChoiceLoader([*filter(None, [jinja.loader]), FileSystemLoader(_HERE / "templates")])
    jinja.autoescape = jinja.trim_blocks = jinja.lstrip_blocks = True
    jinja.undefined = StrictUndefined
    jinja.finalize = _harmless
    jinja.filters |= {"fixed": format, "counted": count, "ordinal": ordinal, "zipped": zip}
    jinja.filters["when"] = _when
    jinja.globals["icon"] = "data:image/svg+xml," + quote(_static("icon.svg").strip())
    # Some browsers give each local file an origin of its own, so such a page also needs `file:`.
    jinja.globals["policy"] = POLICY.replace("-src 'self';", "-src 'self' file:;")
    jinja.globals["inline"] = None
    return jinja


def assets(with_show: bool = False) -> dict[str, bytes]:
    """The files that pages expect in `assets/`, by name."""
    return {name: bundle(name).encode() for name in _BUNDLES if with_show or not name.startswith("show.")}


def play_assets() -> dict[str, bytes]:
    """What templates/play.html needs as well. A static site has no such page."""
    return {name: bundle(name).encode() for name in _PLAY_BUNDLES}


def bot_index(bots: Mapping[str, str]) -> bytes:
    """`assets/bots.js`, which search.html needs: each bot's name, with its page's address from the top."""
    rows = [(printable(name), address) for name, address in bots.items()]
    return b"windcityBots(" + msgspec.json.encode(rows) + b");\n"


@cache
def bundle(name: str) -> str:
    text = "\n".join(_static(part) for part in (_BUNDLES | _PLAY_BUNDLES)[name])
    return _script(text) if name.endswith(".js") else text


def with_viewer(code: str) -> str:
    """A page's own script, in which it can use the viewer's classes."""
    return _script("\n".join([*map(_static, _VIEWER), code]))


def _script(code: str) -> str:
    return f'"use strict";\n{{\n{code}}}\n'


def _static(name: str) -> str:
    return (_HERE / "static" / name).read_text(encoding="utf-8")


def _when(time: datetime | str) -> str:
    """`1 February 2027, 18:00 UTC`. A ruling's time is stored as text, and may be no time at all."""
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(time) if isinstance(time, str) else time
        moment = moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
        return f"{moment.day} {moment:%B %Y, %H:%M} UTC"
    return str(time)


def _harmless(value: object) -> object:
    """Escaping keeps markup out. This also keeps out control characters and direction overrides."""
    return printable(value, keep="\n") if type(value) is str and not value.isprintable() else value


def rule_figures(ruleset: Ruleset) -> dict[str, int]:
    """The numbers that templates/how_to_play.html quotes."""
    return {
        "money": ruleset.start_money,
        "station": ruleset.station_value,
        "bonus": ruleset.bonus,
        "turns": ruleset.max_turns,
        "insurance": ruleset.insurance.plain,
        "premium_insurance": ruleset.insurance.premium,
        "house": ruleset.house_value.plain,
        "premium_house": ruleset.house_value.premium,
    }
