"""Draws the organiser's Markdown. HTML in it stays text, and it loads nothing from elsewhere."""

import re
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup


class About(NamedTuple):
    lead: Markup
    """All that comes before the first heading."""
    rest: Markup


@lru_cache(maxsize=4)
def draw_about(text: str) -> About:
    from markdown_it import MarkdownIt

    markdown = MarkdownIt("js-default").disable("image")  # this preset has tables, and no HTML
    # A word processor or a Mac's keyboard can put a no-break space after the mark of a heading or an item.
    tokens = markdown.parse(re.sub(r"(?m)^( *(?:#+|[-*+>]|\d+\.))\xa0", r"\1 ", text))
    headings = [token for token in tokens if token.type in ("heading_open", "heading_close")]
    highest = min((int(token.tag[1]) for token in headings), default=2)
    for token in headings:  # the page has its own h1
        token.tag = f"h{min(int(token.tag[1]) - highest + 2, 6)}"
    for token in tokens:
        if alignment := token.attrs.pop("style", None):  # the content security policy allows no style
            token.attrs["class"] = str(alignment).removeprefix("text-align:")
    starts = (place for place, token in enumerate(tokens) if token.type == "heading_open" and not token.level)
    split = next(starts, len(tokens))
    lead, rest = (
        markdown.renderer.render(part, markdown.options, {}) for part in (tokens[:split], tokens[split:])
    )
    return About(Markup(lead), Markup(rest))
