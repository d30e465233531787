"""A season's static site. The contest server shows the same tables and charts in its own pages."""

from pathlib import Path

from windcity_arena.report import assets as site_assets

TEMPLATES = Path(__file__).with_name("templates")


def assets() -> dict[str, bytes]:
    """The files that pages expect in `assets/`, by name."""
    return site_assets() | {"season.css": (Path(__file__).parent / "static" / "season.css").read_bytes()}
