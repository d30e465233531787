"""The front page's first sentence must be true of the whole field."""

import re
from dataclasses import replace

import numpy as np
import pytest

from windcity_arena.ratings import Z_95, Ratings
from windcity_arena.report.site.build import write_site
from windcity_arena.report.site.record import contenders


def with_leads(results, leads):
    """The leader is ahead of each other row by so many half-widths of the interval of their difference."""
    names = [row["bot"] for row in results.standings]
    strengths = -np.array([0, *leads]) * Z_95 * 2**0.5
    return replace(results, ratings=Ratings(names, strengths, np.eye(len(names)))), names


@pytest.mark.parametrize(
    ("leads", "words"),
    [
        ([2, 2, 2, 2], "{0} wins, and is clearly stronger than every other bot."),
        ([2, 0.5, 2, 2], "{0} wins, but these games do not show that it is stronger than {2}."),
        ([0.9, 2, 2, -3], "{0} wins, but these games do not show that it is stronger than {1} or {4}."),
    ],
)
def test_the_winner_is_compared_with_every_bot(copy_of_swiss, leads, words):
    results, names = with_leads(copy_of_swiss, leads)
    verdict = re.search(r'<p class="verdict">(.*?)</p>', write_site(results).read_text("utf-8"), re.DOTALL)[1]
    assert re.sub("<.*?>", "", verdict).strip() == words.format(*names)


def test_a_published_headline_is_believed_only_where_rounding_could_tip_it(swiss):
    results, names = with_leads(swiss, [1.0002, 0.9998, 1.1, 0.9])
    assert contenders(results) == [names[2], names[4]]
    assert contenders(results, published=[names[1], names[3]]) == [names[1], names[4]]
