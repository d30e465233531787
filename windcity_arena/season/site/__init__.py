"""A season's pages, which the static site and the contest server both draw.

The templates are in `templates/season/`, and `views.py` has their data. Whoever draws a page also gives it:

- `frame`, the template that surrounds it, with `root` and `site` as `base.html` needs them;
- `state`, and `is_closed`, which only the server can tell by the clock;
- `link(kind, what)`, the address of a "team" by its name, a "game", the "games" of a team or of all, the
  "news", the "final", or its "show" for a projector. It gives None where there is no such page;
- `cached`, for `{% call cached(KEY) %}` around a part that follows from the state alone. The server draws
  such a part once for each state, and shows it to everyone.
"""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from windcity_arena.report import assets as report_assets
from windcity_arena.report import configure
from windcity_arena.season.deadline import utc_text
from windcity_arena.season.events import SITTING_OUT
from windcity_arena.season.news import headlines
from windcity_arena.season.site.markdown import draw_about

_HERE = Path(__file__).parent


@cache
def environment(*folders: Path) -> Environment:
    """The templates in `folders`, then the season's, then those of a tournament's site."""
    jinja = Environment(loader=FileSystemLoader([*folders, _HERE / "templates"]), auto_reload=False)
    jinja.filters |= {"moment": utc_text, "headlines": headlines, "draw_about": draw_about}
    jinja.globals["sitting_out"] = SITTING_OUT
    return configure(jinja)


def assets() -> dict[str, bytes]:
    """The files that pages expect in `assets/`, by name."""
    return report_assets() | {"season.css": (_HERE / "static" / "season.css").read_bytes()}
