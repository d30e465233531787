from math import gcd

import pytest

from windcity_arena.tournament.formats.base import SettingError


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_the_challenger_is_at_every_table_and_meets_all_equally_often(play, size):
    for bots in range(size, 30):
        played = play("gauntlet", bots, size, challenger="b1")
        assert all("b1" in table and len(set(table)) == size for table in played.tables)
        times = (size - 1) // gcd(bots - 1, size - 1)
        assert played.tallies["b1"].met == {bot: times for bot in played.tallies if bot != "b1"}


def test_playing_the_most_matches_does_not_lift_a_middling_challenger(play):
    played = play("gauntlet", 9, 2, results="skill", challenger="b4")
    assert played.tallies["b4"].points == 4 * played.tallies["b8"].points
    assert played.ranking == [f"b{number}" for number in range(8, -1, -1)]


@pytest.mark.parametrize(
    ("settings", "found"),
    [({}, "Gale"), ({"challenger": " gALE "}, "Gale"), ({"challenger": "Gust"}, "Gust")],
)
def test_the_challenger_is_found_as_people_type_it(make, settings, found):
    format_ = make("gauntlet", ("Gale", "gust", "Gust"), 2, **settings)
    assert format_.resolved_settings() == {"challenger": found}


@pytest.mark.parametrize(("typed", "cure"), [("gael", "Did you mean 'Gale'"), ("", "Choose from: Gale")])
def test_an_unknown_challenger_is_refused_with_the_cure(make, typed, cure):
    with pytest.raises(SettingError, match=cure) as refusal:
        make("gauntlet", ("Gale", "breeze"), 2, challenger=typed)
    assert refusal.value.key == "challenger"
