import hashlib

import pluggy
import pytest

from windcity_arena.sdk import PROJECT, OrganiserHooks
from windcity_arena.tournament import formats

KINDS = [
    ("round-robin", {}),
    ("round-robin", {"tables": "balanced"}),
    ("swiss", {}),
    ("gauntlet", {}),
    ("knockout", {}),
]


def test_the_built_ins_arrive_through_the_hook():
    plugins = pluggy.PluginManager(PROJECT)
    plugins.add_hookspecs(OrganiserHooks)
    plugins.register(formats)
    [found] = plugins.hook.windcity_formats()
    assert list(found) == ["round-robin", "swiss", "gauntlet", "knockout", "halving", "benchmark"]


@pytest.mark.parametrize(("name", "settings"), KINDS)
@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_any_field_gets_legal_tables_and_the_announced_seats(play, name, settings, size):
    for bots in range(size, 15):
        played = play(name, bots, size, **settings)
        assert all(2 <= len(set(table)) == len(table) <= size for table in played.tables)
        assert played.format.seats() == sum(map(len, played.tables))
        assert all(tally.matches for tally in played.tallies.values())


@pytest.mark.parametrize(("name", "settings"), KINDS)
def test_a_fresh_format_with_the_resolved_settings_pairs_any_round_alike(make, play, name, settings):
    def resume(played, round_):
        fresh = make(name, 17, 3, **played.format.resolved_settings())
        again = fresh.pair(len(played.rounds) + 1, played.tallies)
        assert [tuple(table) for table in again.tables] == round_.tables

    assert play(name, 17, 3, before_play=resume, **settings).rounds


@pytest.mark.parametrize(
    ("name", "seats"),
    [
        ("round-robin", 10_000 * 9_999 * 9_998 * 9_997 * 9_996 // 24),
        ("swiss", 14 * 10_000),
        ("gauntlet", 9_999 * 5),
        ("knockout", 10_000 + 2_000 + 400 + 80 + 16 + 4),
    ],
)
def test_the_largest_field_is_counted_without_being_paired(make, name, seats):
    assert make(name, 10_000, 5).seats() == seats


# Published folders are verified by pairing them again, so these values must never change.
# A better method is a new `version` of its format, with values of its own.
GOLDEN = [
    ("swiss", 11, 2, {"rounds": 5}, "52654cd0f41b"),
    ("swiss", 7, 2, {"rounds": 10}, "adca3a42a603"),
    ("swiss", 21, 2, {"rounds": 15}, "adaa30afdd2e"),
    ("swiss", 32, 4, {"rounds": 4}, "2152dc4eda36"),
    ("swiss", 16, 4, {"rounds": 5}, "2a4d316323fb"),
    ("swiss", 10, 4, {"rounds": 6}, "7bbfffc95ae9"),
    ("swiss", 18, 4, {"rounds": 5}, "15a186d1be9b"),
    ("swiss", 23, 5, {"rounds": 5}, "d5a2a225084e"),
    ("swiss", 44, 2, {"rounds": 36}, "7604deb4f16c"),
    ("swiss", 301, 3, {"rounds": 4}, "68f9b80d4d0d"),
    ("swiss", 250, 5, {"rounds": 3}, "57c29c1b32a9"),
    ("round-robin", 6, 3, {}, "72abbcccb180"),
    ("round-robin", 13, 4, {"tables": "balanced"}, "d84bc976fd0c"),
    ("round-robin", 25, 4, {"tables": "balanced"}, "a3694dfe8105"),
    ("round-robin", 25, 5, {"tables": "balanced"}, "0619b630e41a"),
    ("round-robin", 19, 3, {"tables": "balanced"}, "19013ebfed3a"),
    ("round-robin", 21, 3, {"tables": "balanced"}, "ee1b5c28c95a"),
    ("round-robin", 12, 3, {"tables": "balanced"}, "2a219438bb9f"),
    ("round-robin", 10, 5, {"tables": "balanced"}, "9aa5e8e59ca4"),
    ("round-robin", 14, 4, {"tables": "balanced"}, "d94c0b5d94b3"),
    ("round-robin", 50, 5, {"tables": "balanced"}, "eed2342b8ea9"),
    ("round-robin", 200, 4, {"tables": "balanced"}, "eeb0505e71cf"),
    ("gauntlet", 8, 5, {"challenger": "b3"}, "e6e5f976fc04"),
    ("gauntlet", 12, 4, {}, "a32c68561a95"),
    ("knockout", 11, 2, {}, "d8ef3adbbfac"),
    ("knockout", 37, 4, {}, "66930c13f193"),
]


@pytest.mark.parametrize(("name", "bots", "size", "settings", "expected"), GOLDEN)
def test_pairings_and_order_of_version_1_never_change(play, name, bots, size, settings, expected):
    played = play(name, bots, size, version=1, **settings)
    story = [(round_.tables, round_.byes) for round_ in played.rounds], played.ranking
    assert played.format.version == 1
    assert hashlib.sha256(repr(story).encode()).hexdigest()[:12] == expected
