import csv
import random

import pytest

from windcity_arena import InputError, run_tournament
from windcity_arena.audit import audit_folder
from windcity_arena.base import GameRecord, Slot
from windcity_arena.results import mark

CHEAP = "def plan(self, view, options):\n    return min(options, key=view.card.price)"


def marks(arena, out, bots, **keys):
    keys = {"format": "benchmark", "references": ["greedy", "random"], "deals": 2, "isolation": "none"} | keys
    results = run_tournament(arena.config(bots, **keys), arena.folder / out, workers=1)
    assert audit_folder(results.folder).problems == []
    with open(results.folder / "marks.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0]) == ["bot", "reference", "games", "points", "low", "high"]
    return results, {(row.pop("bot"), row.pop("reference")): row for row in rows}


@pytest.mark.filterwarnings("ignore:.*has revealed this secret")
@pytest.mark.parametrize("keys", [{}, {"table_size": 4, "deals": 1}], ids=str)
def test_a_mark_depends_on_its_own_bot_alone_even_with_a_secret(arena, keys):
    arena.write("cup.secret", "a-secret-that-is-long-enough")
    keys = keys | {"seed": None, "secret": "cup.secret"}
    mine, other = str(arena.bot("mine", CHEAP)), str(arena.bot("other", "pass"))
    alone, first = marks(arena, "alone", [mine], **keys)
    results, second = marks(arena, "class", [other, {"name": "=Böe", "bot": mine}, mine], **keys)
    assert results.manifest.seed == alone.manifest.seed
    for reference in ("greedy", "random"):
        assert first["mine", reference] == second["mine", reference] == second["'=Böe", reference]
    assert {row["bot"] for row in results.standings} == {"mine", "other", "=Böe"}
    for game in results.games:
        [entrant] = [bot for bot in game.bots if bot not in results.references]
        assert len(set(game.bots) - {entrant}) == 1
    for name in ("marks.csv", "leaderboard.csv"):
        assert (results.folder / name).read_bytes().startswith(b"\xef\xbb\xbf")


def test_edited_marks_fail_the_audit(arena):
    results, _ = marks(arena, "out", [str(arena.bot("mine", "pass"))], deals=1)
    path = results.folder / "marks.csv"
    path.write_text(path.read_text().replace("mine,greedy,2,0", "mine,greedy,2,1"))
    assert f"{path}, line 2" in audit_folder(results.folder).problems[0]


def test_a_team_with_a_built_in_bots_name_never_becomes_the_reference(arena):
    arena.bot("mine", "pass")
    arena.bot("expert", CHEAP)
    with pytest.raises(InputError, match="bot: builtin:expert"):
        marks(arena, "out", ["./bots"], references=["expert"], deals=1)


def test_a_reference_that_lies_among_the_entries_is_not_marked(arena):
    arena.bot("mine", "pass")
    with pytest.warns(UserWarning, match="model is a reference bot"):
        _, rows = marks(arena, "out", ["./bots"], references=[str(arena.bot("model", CHEAP))], deals=1)
    assert list(rows) == [("mine", "model")]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"references": None}, "Add `references"),
        ({"same_deals": False}, "same_deals: in a benchmark"),
        ({"references": [{"name": "greedy", "bot": "random"}]}, "also the name of an entrant"),
    ],
)
def test_a_benchmark_that_cannot_be_fair_is_refused(arena, keys, words):
    with pytest.raises(InputError, match=words):
        marks(arena, "out", ["greedy"], **keys)


@pytest.mark.parametrize("chance", [0.02, 0.5, 0.9])
def test_a_marks_interval_covers_the_truth(chance):
    rng, covered = random.Random(chance), 0
    for _ in range(300):
        won = [rng.random() < chance for _ in range(20)]  # both games of a deal go the same way
        games = [
            GameRecord(
                Slot(1, 1, deal, turn), ("a", "r"), (0, 0), (2 - win, 1 + win), (None, None), "north", 1
            )
            for deal, win in enumerate(won)
            for turn in (1, 2)
        ]
        row = mark("a", "r", games)
        assert row["points"] == sum(won) / 20
        covered += row["low"] <= chance <= row["high"]
    assert covered >= 0.93 * 300
