"""What `verify` catches. A forger can rebuild the chain of hashes, so most of these tests do so too."""

import json
import shutil
import zipfile
from hashlib import sha256

import pytest

from windcity_arena import InputError
from windcity_arena.api import open_folder
from windcity_arena.base import ArenaError
from windcity_arena.report import write_tables
from windcity_arena.results import read_manifest, write_rulings
from windcity_arena.season import Season, seeds
from windcity_arena.season.audit import audit_season
from windcity_arena.tournament import new_ruling, read_results


def problems(folder, *commitments):
    return "\n".join(audit_season(folder, commitments, workers=1).problems)


def events_of(folder):
    return [json.loads(line) for line in (folder / "journal.jsonl").read_text().splitlines()]


def forge(folder, events):
    """Writes a journal by the documented format, and a leaderboard that fits it."""
    head, lines = "", []
    for event in events:
        body = json.dumps({k: v for k, v in event.items() if k != "hash"}, separators=(",", ":"))
        head = sha256((head + body).encode()).hexdigest()
        lines.append(f'{body[:-1]},"hash":"{head}"}}\n')
    (folder / "journal.jsonl").write_text("".join(lines))
    shutil.rmtree(folder / "report")


def last(events, kind):
    return [event for event in events if event["kind"] == kind][-1]


def test_an_honest_season_passes_with_any_of_its_heads(ended):
    heads = [event["hash"] for event in events_of(ended)]
    audit = audit_season(ended, heads)
    assert (audit.problems, audit.left_out) == ([], [])
    assert heads[0] == Season(ended).state().commitment
    assert "no line has the published commitment" in problems(ended, "0" * 64)


def test_the_documented_format_gives_the_same_journal(season):
    before = (season.folder / "journal.jsonl").read_bytes()
    forge(season.folder, events_of(season.folder))
    assert (season.folder / "journal.jsonl").read_bytes() == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda lines: [*lines[:2], *lines[3:]],
        lambda lines: [lines[0], lines[2], lines[1], *lines[3:]],
        lambda lines: [*lines, lines[-1]],
        lambda lines: [line.replace('"Gale"', '"Gail"') for line in lines],
        lambda lines: [*lines[:-1], lines[-1].replace('"number":3', '"number":4')],
        lambda lines: [*lines, "[" * 100_000 + "\n"],
    ],
)
def test_an_edited_journal(season, damage):
    path = season.folder / "journal.jsonl"
    path.write_text("".join(damage(path.read_text().splitlines(keepends=True))))
    assert "the chain of hashes breaks here" in problems(season.folder)


def test_a_last_batch_that_was_dropped_whole_shows_only_against_a_published_head(season):
    head = season.state().head
    forge(season.folder, events_of(season.folder)[:-2])
    assert "the journal has no such batch" in problems(season.folder)
    shutil.rmtree(season.folder / "batches" / "000003")
    assert "not made from the end of this journal" in problems(season.folder)
    Season(season.folder).write_leaderboard()
    assert not problems(season.folder)
    assert "rewritten or cut short" in problems(season.folder, head)


def test_dropped_replayed_and_reordered_folders(season):
    two, three = season.folder / "batches" / "000002", season.folder / "batches" / "000003"
    two.rename(season.folder / "away")
    assert "000002: the journal has this batch, but its folder is missing" in problems(season.folder)
    shutil.copytree(three, two)
    assert "000002/manifest.json: it does not agree with the journal on its seed" in problems(season.folder)
    shutil.rmtree(three)
    (season.folder / "away").rename(three)
    assert problems(season.folder).count("does not agree") == 2


def announce(events, **keys):
    events[0]["settings"]["final"].update(keys)
    last(events, "final")["config"].update(keys)


def drop_a_batch(events):
    del events[-4:-2]
    events[-1]["number"] = events[-2]["number"] = 2


def bend_a_rating(events):
    figures = last(events, "batch")["figures"][-1]
    figures[1:] = [figure + 10 for figure in figures[1:]]


def bend_a_result(events):
    places = last(events, "batch")["places"]
    places[0] = "12 12" if places[0] != "12 12" else "21 21"


def enter_late(events):
    events.insert(3, {"kind": "close", "time": events[2]["time"]})
    events[4:] = [last(events, "entry")]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (drop_a_batch, "seed is not the one committed to"),
        (bend_a_rating, "but the games give"),
        (bend_a_result, "on its results"),
        (enter_late, "The season closed at"),
        (lambda events: events.extend(events[-2:]), "out of turn"),
        (
            lambda events: last(events, "pairing")["tables"][0].reverse(),
            "not the tables that matchmaking gives",
        ),
        (lambda events: last(events, "batch").update(figures=[]), "but the games give"),
        (lambda events: last(events, "batch").update(logs="0" * 64), "on its logs"),
        (lambda events: last(events, "batch").update(figures=[[0, 1600, 1600, 1600]]), "figures of player 0"),
        (lambda events: last(events, "batch").update(places=["1"]), "no event that this release knows"),
        (lambda events: last(events, "pairing").update(tables=[]), "no tables of the season's players"),
        (lambda events: last(events, "entry")["entrant"].update(sha256="0" * 64), "on its entrants"),
        (lambda events: events[0]["settings"]["limits"].update(move=5.0), "on its limits"),
        (lambda events: events[0]["settings"].update(ruleset={}), "ruleset"),
    ],
)
def test_a_forged_journal(season, change, message):
    events = events_of(season.folder)
    change(events)
    forge(season.folder, events)
    assert message in problems(season.folder)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda events: last(events, "final").update(beacon="other"), "on its beacon"),
        (lambda events: last(events, "final")["players"].reverse(), "not the current versions"),
        (
            lambda events: last(events, "final")["config"].update(deals="9"),
            "not the final that was announced",
        ),
        (
            lambda events: [
                events[0]["settings"]["final"].update(deals="9"),
                last(events, "final")["config"].update(deals="9"),
            ],
            "on its format",
        ),
        (lambda events: events[0]["settings"].update(final={}), "not the final that was announced"),
        (lambda events: announce(events, beacon="another draw"), "on its beacon"),
        (lambda events: announce(events, same_deals="false"), "on its format"),
        (lambda events: announce(events, name="Another final"), "on its format"),
        (lambda events: events[0].update(final_secret="0" * 64), "on its secret"),
    ],
)
def test_a_forged_final(ended_season, change, message):
    events = events_of(ended_season.folder)
    change(events)
    forge(ended_season.folder, events)
    assert message in problems(ended_season.folder)


def test_a_final_with_other_references_or_smaller_tables(season):
    path = season.folder / "season.yaml"
    final = "final: {format: benchmark, deals: 1, references: [random, greedy]}"
    path.write_text(path.read_text().partition("final:")[0] + final)
    season.close()
    season.final(workers=1)
    audit = audit_season(season.folder, workers=1)
    assert (audit.problems, audit.left_out) == ([], [])
    for keys, message in [
        ({"references": ["random", "search"]}, "on its references"),
        ({"references": ["random"]}, "on its references"),
        ({"references": ["random", "greedy"], "table_size": "3"}, "on its format"),
    ]:
        events = events_of(season.folder)
        last(events, "settings")["settings"]["final"].update(keys)
        last(events, "final")["config"].update(keys)
        (season.folder / "report").mkdir(exist_ok=True)
        forge(season.folder, events)
        assert message in problems(season.folder)


def test_another_machines_rounding_passes(season):
    events = events_of(season.folder)
    last(events, "batch")["figures"][-1][3] += 1
    forge(season.folder, events)
    Season(season.folder).write_leaderboard()
    assert not problems(season.folder)


def test_a_swapped_entry(season):
    one, other, _ = season.folder.glob("entrants/*/entry.py")
    one.chmod(0o644)
    one.write_bytes(other.read_bytes())
    assert "as it played" in problems(season.folder)


def test_a_bent_leaderboard_or_site(season):
    path = season.folder / "leaderboard.json"
    board = json.loads(path.read_text())
    board["standings"][1]["rating"] += 1
    path.write_text(json.dumps(board))
    assert "row 2 has `rating`" in problems(season.folder)
    season.write_leaderboard()
    page = season.folder / "report" / "index.html"
    page.write_text(page.read_text().replace(">1500", ">1400"))
    assert "index.html: the games give other contents" in problems(season.folder)


def test_every_file_of_the_site_is_compared_or_named_as_left_out(ended_season):
    site = ended_season.folder / "report"
    front, (team, *_), (replay, other, *_) = site / "index.html", site.glob("teams/*"), site.glob("replays/*")
    front.write_text(front.read_text().replace(" the final.", " the final by far."))
    team.unlink()
    replay.write_bytes(other.read_bytes())
    (site / "winner.html").write_text("Gale")
    audit = audit_season(ended_season.folder, workers=1)
    assert {problem.partition(": ")[0] for problem in audit.problems} == {str(front), str(team), str(replay)}
    assert audit.left_out == ["1 file that others added to report/"]


def test_a_site_whose_update_was_killed_passes(season):
    front = season.folder / "report" / "index.html"
    before = front.read_bytes()
    season.withdraw("Gale")
    season.update_site()
    front.write_bytes(before)
    assert not problems(season.folder)


def test_a_journal_as_git_or_an_editor_leaves_it(season):
    path, head = season.folder / "journal.jsonl", season.state().head
    text = path.read_bytes()
    path.write_bytes(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n") + b"\r\n")
    assert not problems(season.folder, head)
    path.write_bytes(text.rstrip())
    Season(season.folder).pause()
    assert not problems(season.folder, head)


def test_a_later_format_asks_for_an_upgrade(season):
    events = events_of(season.folder)
    events[0]["format"] = 3
    forge(season.folder, events)
    with pytest.raises(InputError, match="Upgrade"):
        audit_season(season.folder)


def test_an_export_in_mid_batch_passes_and_gives_nothing_away(season, tmp_path):
    from windcity_arena.tournament import Spectator

    class Exporter(Spectator):
        def publishing(self):
            Season(season.folder).export(tmp_path / "public.zip")
            assert not problems(season.folder)

    season.play(1, workers=1, spectator=Exporter())
    secret = (season.folder / "season.secret").read_text()
    private = [secret, seeds.batch_seed(secret, 4), seeds.final_secret(secret), "gale-two", "RandomBot"]
    with zipfile.ZipFile(tmp_path / "public.zip") as archive:
        everything = b"".join(map(archive.read, archive.namelist()))
        assert not [name for name in archive.namelist() if "000004" in name or "output" in name]
        archive.extractall(tmp_path)
    assert seeds.batch_seed(secret, 3).encode() in everything
    assert not [text for text in private if text.encode() in everything]
    audit = audit_season(tmp_path / "public")
    assert (audit.problems, audit.left_out) == ([], ["the entries' files"])
    with pytest.raises(InputError, match="published copy"):
        Season(tmp_path / "public").play(1)
    with pytest.raises(InputError, match="exists already"):
        season.export(tmp_path / "public")


def test_an_export_has_the_final_without_its_sources(ended_season, tmp_path):
    final = ended_season.folder / "final"
    (final / "report" / "solution.py").write_text("private")
    with pytest.raises(InputError, match="part of a season"):
        open_folder(final, print).export(tmp_path / "public")
    ended_season.export(tmp_path / "public")
    assert (tmp_path / "public" / "final" / "report" / "index.html").exists()
    assert not list(tmp_path.glob("public/**/*.py"))
    assert not problems(tmp_path / "public")


def test_an_export_waits_for_a_strike_to_reach_the_final(ended_season, tmp_path):
    ended_season.strike("Gale", "Copied")
    (ended_season.folder / "final" / "rulings.jsonl").unlink()
    with pytest.raises(ArenaError, match="not yet those of the journal"):
        ended_season.export(tmp_path / "public")
    with pytest.raises(InputError, match="struck already"):
        ended_season.strike("Gale", "Copied")
    ended_season.export(tmp_path / "public")
    assert not problems(tmp_path / "public")


def test_a_backup_plays_on_to_the_same_games(season, tmp_path):
    for name, content in season.all_files():
        (tmp_path / "restored" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "restored" / name).write_bytes(
            content if isinstance(content, bytes) else content.read_bytes()
        )
    restored = Season(tmp_path / "restored")
    season.play(1, workers=1)
    restored.play(1, workers=1)
    assert restored.games(limit=8) == season.games(limit=8)
    assert not problems(restored.folder)


def test_each_seed_is_the_hash_of_the_next():
    for number in (0, 1, 499, 500, seeds.MAX_BATCHES - 1):
        assert sha256(seeds.batch_seed("s", number + 1).encode()).hexdigest() == seeds.batch_seed("s", number)


def test_a_batch_with_a_ruling_of_its_own(season):
    batch = season.folder / "batches" / "000001"
    write_rulings(batch, [new_ruling(read_manifest(batch), [], "Gale", "behind the journal's back", False)])
    write_tables(read_results(batch))
    assert "000001: it has rulings of its own" in problems(season.folder)
