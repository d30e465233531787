"""What the ladder says of its lead, and of who has moved."""

import re
from dataclasses import replace
from datetime import timedelta

import pytest

from windcity_arena.season import LadderView, Season
from windcity_arena.season.site.build import site_files
from windcity_arena.season.site.movement import earlier_ladder
from windcity_arena.season.values import Rating

GALE, MISTRAL = "Gale", "=Mistral <b>"


def rated(played, **ratings):
    """The played season, in which Mistral led after the first batch."""
    state = Season(played).state().copy()
    for team, rating in zip((GALE, MISTRAL), ratings.values(), strict=True):
        state.rating_of[state.teams[team].current.player] = Rating(rating, rating - 50, rating + 50)
    first = {GALE: (1, Rating(1400, 1300, 1500)), MISTRAL: (1, Rating(1500, 1400, 1600))}
    state.snapshots[0] = replace(
        state.snapshots[0], ratings=first | {"greedy": (1, Rating(1500, 1450, 1550))}
    )
    return state


@pytest.mark.parametrize(
    ("gale", "sentence"),
    [
        (1600, "Gale leads the ladder, and is clearly stronger than every other team."),
        (1560, "Gale leads the ladder, but the games so far do not show that it is stronger than =Mistral"),
        (1500, "and Gale share the lead."),
    ],
)
def test_the_front_page_says_who_leads_and_how_surely(played, gale, sentence):
    page = dict(site_files(played, rated(played, gale=gale, mistral=1500)))["index.html"].decode()
    assert sentence in " ".join(re.sub("<.*?>", "", page).split())
    assert 'aria-label="up 1 place"' in page
    assert ('aria-label="down 1 place"' in page) == (gale > 1500)


def test_a_team_that_had_no_rank_is_new(played):
    state = rated(played, gale=1400, mistral=1500)
    del state.snapshots[0].ratings[GALE]
    assert LadderView(state).moves == {MISTRAL: 0, GALE: None}


def test_moves_count_from_a_day_ago_or_from_halfway(played):
    state = Season(played).state().copy()
    assert earlier_ladder(state).batch == 1
    state.snapshots[1] = replace(state.snapshots[1], time=state.snapshots[1].time - timedelta(days=2))
    assert earlier_ladder(state).batch == 2
