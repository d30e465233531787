"""The templates, and the CSS and JavaScript that go with them."""

from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from windcity_arena.inputs.text import count, printable

_HERE = Path(__file__).parent

# Each file of a site's assets/, with the files of static/ that it is made of.
BUNDLES = {
    "style.css": ("base.css", "site.css", "board.css", "viewer.css"),
    "theme.js": ("theme.js",),
    "replay.js": ("dom.js", "frames.js", "board.js", "chart.js", "panels.js", "viewer.js", "load.js"),
    "poster.js": ("dom.js", "frames.js", "board.js", "poster.js"),
}


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def bundle(name: str) -> str:
    text = "\n".join(_static(part) for part in BUNDLES[name])
    return f'"use strict";\n{{\n{text}}}\n' if name.endswith(".js") else text


def _static(name: str) -> str:
    return (_HERE / "static" / name).read_text(encoding="utf-8")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_harmless,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"fixed": format, "counted": count, "ordinal": _ordinal, "zipped": zip}
    environment.globals["icon"] = "data:image/svg+xml," + quote(_static("icon.svg").strip())
    return environment


def _harmless(value: object) -> object:
    """Escaping keeps markup out. This also keeps out control characters and direction overrides."""
    return printable(value) if type(value) is str and not value.isprintable() else value


def _ordinal(number: int) -> str:
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number:,}{ending}"
