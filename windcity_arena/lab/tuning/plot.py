"""A picture of a search: for each option, its value after each step, and the choice."""

from html import escape

from windcity_arena.base import printable, shorten
from windcity_arena.lab.tuning.spsa import Spsa

PLOT = "tuning.svg"
_LEFT, _WIDTH, _HEIGHT, _GAP = 70, 560, 90, 46
_INK, _FAINT, _LINE, _CHOICE = "#1f2933", "#c5ccd3", "#1d6fb8", "#b45309"


def plot_svg(search: Spsa, games_a_trial: int) -> str:
    choice, parts = search.choice(), []
    games = search.total * games_a_trial
    step_width = _WIDTH * search.done / search.total / max(1, len(search.path) - 1)
    for index, option in enumerate(search.ranges):
        top = 34 + index * (_HEIGHT + _GAP)
        bottom = top + _HEIGHT
        points = " ".join(
            f"{_LEFT + step * step_width:.1f},{bottom - _HEIGHT * point[index]:.1f}"
            for step, point in enumerate(search.path)
        )
        chosen = bottom - _HEIGHT * option.position(choice[option.name])
        parts += [
            _text(_LEFT, top - 8, f"{shorten(option.name, 60)} = {choice[option.name]}", "start", "bold"),
            f'<rect x="{_LEFT}" y="{top}" width="{_WIDTH}" height="{_HEIGHT}" '
            f'fill="none" stroke="{_FAINT}"/>',
            f'<path d="M{_LEFT} {chosen:.1f}h{_WIDTH}" stroke="{_CHOICE}" stroke-dasharray="5 4"/>',
            f'<polyline points="{points}" fill="none" stroke="{_LINE}" stroke-width="2"/>',
            _text(_LEFT - 6, top + 10, f"{option.high:g}", "end"),
            _text(_LEFT - 6, bottom, f"{option.low:g}", "end"),
        ]
    base = 34 + len(search.ranges) * (_HEIGHT + _GAP) - _GAP + 18
    parts += [
        _text(_LEFT, base, "0", "start"),
        _text(_LEFT + _WIDTH // 2, base, "Games played. The dashed line is the choice.", "middle"),
        _text(_LEFT + _WIDTH, base, f"{games:,}", "end"),
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_LEFT + _WIDTH + 20} {base + 14}" '
        f'font-family="sans-serif" font-size="13" fill="{_INK}">\n'
        '<title>The options during tuning</title>\n<rect width="100%" height="100%" fill="white"/>\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )


def _text(x: int, y: int, text: str, anchor: str, weight: str = "normal") -> str:
    style = f'text-anchor="{anchor}" font-weight="{weight}"'
    return f'<text x="{x}" y="{y}" {style}>{escape(printable(text))}</text>'
