"""`verify` of a folder: every way of cooking one is caught, and the file is named."""

import json
import re
import shutil
from pathlib import Path

import pytest

from windcity_arena import CheckFailed, run_tournament
from windcity_arena.audit.verify import audit_folder
from windcity_arena.results import commit, read_manifest

FIRST, SECOND, LAST = (
    f"games/{name}.jsonl" for name in ("r01/r01-t001-d001-g1", "r01/r01-t001-d001-g2", "r02/r02-t002-d001-g2")
)


@pytest.fixture(scope="module")
def published(new_arena):
    arena = new_arena()
    arena.bot("mine", "pass")
    arena.write("bots/nest/bot.py", "from windcity_arena import Bot\nclass Nest(Bot): pass")
    shown = arena(
        "run",
        arena.config(["greedy", "random", "mine", "nest"], format="swiss", table_size=2),
        "--out",
        "out",
    )
    shutil.rmtree(arena.folder / "bots")
    return arena.folder / "out", re.search("Commitment: ([0-9a-f]{64})", shown.stdout)[1]


@pytest.fixture
def out(published, arena):
    """A copy that was moved elsewhere."""
    return Path(shutil.copytree(published[0], arena.folder / "moved"))


def edit(path, change):
    first, newline, rest = (
        path.read_text().partition("\n") if path.suffix == ".jsonl" else (path.read_text(), "", "")
    )
    data = json.loads(first)
    change(data)
    path.write_text(json.dumps(data) + newline + rest)


def replace_in(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def problems(out, *commitments):
    try:
        return "\n".join(audit_folder(out, commitments).problems)
    except CheckFailed as error:
        return str(error)


def top_row(**changes):
    return lambda board: board["standings"][0].update(
        {k: board["standings"][0][k] + v for k, v in changes.items()}
    )


def as_link(path):
    path.rename(path.parents[3] / "elsewhere")
    path.symlink_to(path.parents[3] / "elsewhere")


COOKED = {
    "swapped names": (FIRST, lambda path: edit(path, lambda header: header["bots"].reverse())),
    "another ruleset": (
        FIRST,
        lambda path: edit(path, lambda header: header["ruleset"].update(max_turns=199)),
    ),
    "an edited score": (LAST, lambda path: replace_in(path, '"scores":[', '"scores":[1')),
    "a missing log": (LAST, Path.unlink),
    "a cut log": (FIRST, lambda path: path.write_text(path.read_text()[:-80])),
    "a log copied over": (SECOND, lambda path: shutil.copy(path.parents[2] / FIRST, path)),
    "an extra log": ("games/r01/extra.jsonl", lambda path: shutil.copy(path.parents[2] / FIRST, path)),
    "a log that is a link": (FIRST, as_link),
    "edited points": ("leaderboard.json", lambda path: edit(path, top_row(points=0.001))),
    "an edited rating": ("leaderboard.json", lambda path: edit(path, top_row(rating=5))),
    "an enormous rating": (
        "leaderboard.json",
        lambda path: replace_in(path, '"rating": ', f'"rating": {10**400}, "x": '),
    ),
    "an extra entrant": ("entrants/other.py", Path.touch),
    "reordered rows": (
        "leaderboard.json",
        lambda path: edit(path, lambda board: board["standings"].reverse()),
    ),
    "an edited csv": ("leaderboard.csv", lambda path: replace_in(path, "greedy", "random")),
    "an edited page": ("leaderboard.md", lambda path: replace_in(path, "greedy", "random")),
    "edited rows": ("games.csv", lambda path: replace_in(path, "greedy", "random")),
    "a missing leaderboard": ("leaderboard.json", Path.unlink),
    "a changed entrant": ("entrants/*/mine.py", lambda path: replace_in(path, "pass", "pass ")),
    "a file added to an entrant": ("entrants/*/nest", lambda path: (path / "more.py").touch()),
    "a missing entrant": ("entrants/*/mine.py", Path.unlink),
    "another seed": ("manifest.json", lambda path: edit(path, lambda manifest: manifest.update(seed="x"))),
    "fewer rounds": ("manifest.json", lambda path: replace_in(path, '"rounds": 2', '"rounds": 1')),
    "other limits": ("manifest.json", lambda path: replace_in(path, '"move": 1.0', '"move": 9.0')),
    "another version": (
        "manifest.json",
        lambda path: edit(path, lambda manifest: manifest.update(version="9")),
    ),
    "a key twice in the manifest": (
        "manifest.json",
        lambda path: replace_in(path, '"seed"', '"seed": "x", "seed"'),
    ),
    "a key twice in the leaderboard": (
        "leaderboard.json",
        lambda path: replace_in(path, '"rank"', '"rank": 4, "rank"'),
    ),
    "a key twice in a header": (FIRST, lambda path: replace_in(path, '"seed"', '"seed":"x","seed"')),
    "a key twice in a result": (LAST, lambda path: replace_in(path, '"scores"', '"scores":[0,0],"scores"')),
    "a key added to the leaderboard": (
        "leaderboard.json",
        lambda path: replace_in(path, '"rank"', '"prize": 1, "rank"'),
    ),
    "marks of no benchmark": ("marks.csv", Path.touch),
    "a ruling on a stranger": (
        "rulings.jsonl",
        lambda path: path.write_text('{"action": "strike", "bot": "nobody", "why": "x", "time": ""}'),
    ),
    "a broken manifest": ("manifest.json", lambda path: path.write_text('{"format": 1}')),
}


@pytest.mark.parametrize("way", COOKED)
def test_a_cooked_folder_fails_and_the_file_is_named(out, way):
    name, cook = COOKED[way]
    path = next(out.glob(name)) if "*" in name else out / name
    assert problems(out) == ""
    cook(path)
    assert str(path) in problems(out)


@pytest.mark.slow
def test_a_moved_folder_passes_against_the_published_commitment_only(arena, out, published):
    assert "OK" in arena("verify", out, "--commitment", f" {published[1].upper()}").stdout
    assert "published commitment" in arena("verify", out, "--commitment", "0" * 64, status=1).stdout
    assert "64 hexadecimal" in arena("verify", out, "--commitment", "abc", status=2).stderr


def test_a_manifest_that_was_committed_to_afresh_fails_against_the_published_commitment(out, published):
    replace_in(out / "manifest.json", '"move": 1.0', '"move": 9.0')
    forged = read_manifest(out)
    replace_in(out / "manifest.json", published[1], commit(forged, forged.seed))
    assert problems(out) == ""
    assert "does not match the published" in problems(out, published[1])


def test_tables_cannot_be_picked_by_hand_under_a_formats_name(out):
    edit(out / "manifest.json", lambda manifest: manifest["config"].update(tables=[["greedy", "random"]]))
    assert "its format should pair them" in problems(out)


def test_a_folder_without_entrants_and_output_passes_and_says_so(arena, out):
    shutil.rmtree(out / "entrants")
    shutil.rmtree(out / "output")
    assert "Not checked: the entrants' files" in arena("verify", out).stdout


def test_line_ends_from_windows_and_a_rating_rounded_the_other_way_pass(out):
    rating = json.loads((out / "leaderboard.json").read_text())["standings"][0]["rating"]
    for path in out.glob("leaderboard.*"):
        replace_in(path, f"{rating:.0f}", f"{rating + 1:.0f}")
    for path in [*out.glob("*.*"), *out.glob("games/*/*")]:
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert problems(out) == ""


@pytest.mark.slow
def test_the_seed_follows_from_a_secret_committed_to_before_entries_close(arena):
    commitment = arena("secret", "cup.secret").stdout.split()[-1]
    assert arena("secret", "cup.secret").stdout.split() == ["Commitment:", commitment]

    def seed(out, code="pass", name="mine", **keys):
        arena.bot("mine", code)
        config = arena.config(
            [{"name": name, "bot": "mine"}, "random"], seed=None, secret="cup.secret", **keys
        )
        run_tournament(config, arena.folder / out, workers=1)
        return read_manifest(arena.folder / out).seed

    assert seed("a") == seed("renamed", name="other")
    assert len({read_manifest(arena.folder / "a").seed, seed("b", "x = 1"), seed("c", beacon="draw 17")}) == 3
    assert problems(arena.folder / "c", commitment) == ""
    replace_in(arena.folder / "c/manifest.json", (arena.folder / "cup.secret").read_text(), "f" * 32)
    assert "not the one that was committed to" in problems(arena.folder / "c", commitment)


@pytest.mark.slow
def test_a_secret_that_was_revealed_gets_a_warning(arena):
    arena("secret", "cup.secret")
    config = arena.config(["greedy", "random"], seed=None, secret="cup.secret")
    assert arena("run", config).stderr == ""
    assert "results/cup has revealed this secret" in arena("run", config).stderr


def test_a_macs_sidecar_passes_and_an_entrant_with_other_line_ends_is_explained(out):
    (out / "games/r01/._r01-t001-d001-g1.jsonl").touch()
    assert problems(out) == ""
    bot = next(out.glob("entrants/*/mine.py"))
    bot.write_bytes(bot.read_bytes().replace(b"\n", b"\r\n"))
    assert "Windows line ends" in problems(out)


def test_a_stored_ruling_keeps_the_commitment_that_the_docs_describe():
    stored = Path(__file__).parents[1] / "data/release-1.1.0/results/stages"
    assert problems(stored, "1250e628ffd7a8c369b0fe0ffd019b44354af857cfc38f5d876237ca6a0d6629") == ""
