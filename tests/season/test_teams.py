"""Renames, extensions, more uploads and undone withdrawals."""

from datetime import timedelta

import pytest

from windcity_arena import InputError
from windcity_arena.season import Season, SeasonFolder, events, matchmaking, now, struck_twins
from windcity_arena.season.audit import audit_season

MISTRAL = "=Mistral <b>"


def notices(season):
    audit = audit_season(season.folder, workers=1)
    assert audit.problems == []
    return [notice.partition(" (after the close, at ")[0] for notice in audit.notices]


def test_a_team_that_is_renamed_in_mid_batch_keeps_everything(season):
    games = season.games("Gale", limit=999)
    season.strike("Gale", "in error")
    season.strike("Gale", "it was an error", undo=True)
    before = season.versions("Gale")
    with season.journal.writing() as state:
        season.journal.record(events.BatchStarted(time=now(), number=4, tables=matchmaking.pair(state)))
    assert season.rename("gale", " Gale  Force ") == "Gale Force"
    assert season.versions("Gale Force") == before
    assert [game.key for game in season.games("Gale Force", limit=999)] == [game.key for game in games]
    [output] = season.read_output(games[0].batch, games[0].id, "Gale Force").values()
    assert "gale-two" in output.printed
    season.play(2, workers=1)
    logged = {game.batch: season.read_log(game.batch, game.id)[0] for game in season.games("Gale Force")}
    assert ("Gale Force" in str(logged[4]), "Gale Force" in str(logged[5])) == (False, True)
    season.close()
    assert {row["bot"] for row in season.final(workers=1).standings} == {"Gale Force", MISTRAL}
    assert notices(season) == []
    [feedback] = [each for each in SeasonFolder(season, workers=1).feedback() if each.name == "Gale Force"]
    played = season.games("Gale Force", limit=999, final=True)
    assert [len(game.seats) for game in feedback.games()] == [1] * len(played)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        (MISTRAL.upper(), "is taken by"),
        ("greedy", "taken by a built-in bot"),
        ("Invited", "is taken by"),
        ("lnvited", "looks too much like 'Invited'"),
        ("organiser", "looks too much like"),
        ("\u3164", "looks like nothing"),
    ],
)
def test_a_new_name_must_be_nobodys(played, name, words):
    with pytest.raises(InputError, match=words):
        Season(played).rename("Gale", name, invited=["Invited"])


def test_an_old_name_stays_with_its_team(season):
    season.rename("Gale", "Storm")
    with pytest.raises(InputError, match="now called 'Storm'"):
        season.team_name("Gale")
    with pytest.raises(InputError, match="taken by 'Storm'"):
        season.rename(MISTRAL, "Gale")
    assert season.rename("Storm", "GALE") == "GALE"


@pytest.mark.parametrize(
    "name",
    [
        "Gale\u3164",
        "Gale\ufe0f",
        "Ga\u034fle",
        "G\u0430le",
        "GaIe",
        "gr\u0435\u0435dy",
        "\u2800",
        "0rganizer",
        "RANDO\u041c",
    ],
)
def test_a_name_that_looks_like_anothers_or_like_nothing_is_refused(played, name):
    with pytest.raises(InputError, match="looks"):
        Season(played).team_name(name)


@pytest.mark.parametrize("name", ["Gales", "Gäle", "Gale 2", "風", "🌪️", "Ветер"])
def test_a_name_that_can_be_told_apart_is_free(played, name):
    assert Season(played).team_name(name) == name


@pytest.mark.slow
def test_an_extension_is_one_teams_and_the_final_waits_for_it(arena, season, bots, enter_unchecked):
    season.close()
    season.extend("late", now() + timedelta(days=1), invited=["Late"])
    assert "closed" in season.enter(bots["fresh"], "Gale").why
    enter_unchecked(season, bots["fresh"], "LATE")
    with pytest.raises(InputError, match="waits for the extension of Late"):
        season.final(workers=1)
    dry_run = arena("season", "final", season.folder, "--dry-run", "--workers", 1)
    assert "will wait for the extension of Late" in dry_run.stderr
    assert "extension ended" in season.state().entry_problem("Late", now() + timedelta(days=2))
    season.extend("Late", None)
    assert len(season.final(workers=1).standings) == 3
    given, ended = notices(season)
    assert given.startswith("Late was given an extension until")
    assert ended == "the extension of Late was ended"


def test_an_entry_under_an_extension_does_not_lock_the_settings(season, bots, enter_unchecked):
    season.move_deadline((now() + timedelta(seconds=1)).replace(microsecond=0))
    season.extend("Gale", now() + timedelta(days=1))
    assert season.enter(bots["gale-one"], "Gale", received=now() + timedelta(hours=1)).accepted
    assert season.state().last_entry == season.state().deadline
    assert season.change_settings({"name": "Another"}).mistakes == {}


def test_verify_lists_what_was_changed_after_the_close(season):
    season.withdraw("Gale")
    season.rename("Gale", "Early")
    season.close()
    season.withdraw("Early", undo=True)
    season.rename("Early", "Late")
    season.grant_uploads("Late", 2)
    season.withdraw(MISTRAL)
    assert season.state().find("Late").current.number == 2
    assert notices(season) == [
        "the withdrawal of Early was undone",
        "Early was renamed to Late",
        "Late was given 2 more uploads",
        f"{MISTRAL} was withdrawn",
    ]


def test_the_field_is_fixed_once_the_final_has_started(ended_season):
    for change in (
        lambda: ended_season.rename("Gale", "Storm"),
        lambda: ended_season.extend("Gale", now() + timedelta(days=1)),
        lambda: ended_season.withdraw("Gale"),
        lambda: ended_season.withdraw("Gale", undo=True),
    ):
        with pytest.raises(InputError, match="The final has started"):
            change()


def test_more_uploads_last_a_day_and_none_are_taken_before_the_opening(season):
    season.grant_uploads("gale", 3)
    assert [season.uploads_a_day("Gale", now() + timedelta(days=days)) for days in (0, 1)] == [8, 5]
    assert season.uploads_a_day(MISTRAL, now()) == 5
    season.change_settings({"opens": "2099-01-01 09:00 UTC"})
    assert season.upload_refusal("Gale", now(), []).message == "Entries open at 2099-01-01 09:00 UTC."
    mistakes = season.change_settings({"closes": "2098-01-01 09:00 UTC"}).mistakes
    assert "not before the deadline" in mistakes["closes"]


def test_a_struck_teams_bytes_are_recognised(season, bots, enter_unchecked):
    season.strike("Gale", "copied")
    assert struck_twins(season.state()) == []
    enter_unchecked(season, bots["gale-one"], "Phoenix")
    assert [str(twin) for twin in struck_twins(season.state())] == [
        "Version 1 of Phoenix has the same bytes as version 1 of Gale, which is struck."
    ]


def test_games_filter_by_loss_rival_and_version(ended):
    season = Season(ended)
    every = season.games("Gale", limit=999, final=True)
    assert [game.batch for game in every[:5]] == ["final"] * 4 + [3]
    seats = [(game, game.bots.index("Gale")) for game in every]
    for wanted, expected in (
        ({"lost": True}, [game for game, seat in seats if game.places[seat] == 2]),
        ({"rival": MISTRAL.lower()}, [game for game in every if MISTRAL in game.bots]),
        ({"version": 1}, [game for game in every if game.batch == 1]),
        ({}, every),
    ):
        for offset in (0, 1, 5):
            assert season.games("Gale", offset=offset, limit=999, final=True, **wanted) == expected[offset:]
