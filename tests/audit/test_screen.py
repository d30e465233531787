import inspect
import json
import random
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from benchmarks.made_up.entries import entry
from windcity_arena import run_tournament
from windcity_arena.audit import Alike, PlaysAs, Screening, screen
from windcity_arena.audit.screening.collusion import Chance, FavourLedger
from windcity_arena.audit.screening.copies import Untouched
from windcity_arena.audit.screening.fingerprints import fingerprint
from windcity_arena.audit.screening.likeness import alike_pairs, plays_as
from windcity_arena.audit.screening.starters import Starter, untouched_starter
from windcity_arena.builtin import Expert, Search
from windcity_arena.cli.terminal.screening import show_screening
from windcity_arena.starters import LANGUAGES, SEARCHING_LANGUAGES, STRATEGY_FILES, starter_files

PYTHON = """
from windcity_arena import Bot
LIMIT = 3
class Gale(Bot):
    def plan(self, view, options):
        self.last = best = max(options, key=lambda plan: self.worth(view, plan))
        return best
    def worth(self, view, plan):
        return view.money - LIMIT * len(plan)
"""
DISGUISED = '''\ufeff"""All our own work."""
from windcity_arena import Bot

CAP = 3  # tuned


class Breeze(Bot):
    def plan(self, v, choices) -> tuple:
        """Picks the best."""
        self.seen = pick = max(
            choices, key=lambda p: self.score(v, p)
        )
        return pick

    def score(self, table, money):
        return table.money - CAP * len(money)
'''.replace("\n", "\r\n")
C = 'int best(int a, int b) { /* the larger */ puts("// kept"); return max(a, b) + 1; }'


@pytest.fixture
def same(arena):
    def same(name, one, other):
        first, second = arena.write(f"a/{name}", one), arena.write(f"b/copy-{name}", other)
        arena.write("b/README.md", "Our report")
        return fingerprint(first) == fingerprint(second.parent)

    return same


def test_names_comments_layout_and_prose_change_no_fingerprint(same):
    assert same("bot.py", PYTHON, DISGUISED)


def test_nor_do_they_in_a_notebook(same):
    def notebook(*cells):
        return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})

    assert same("bot.ipynb", notebook(PYTHON), notebook(DISGUISED.lstrip("\ufeff"), "print(1)"))
    assert not same("bot.ipynb", notebook(PYTHON), notebook(PYTHON.replace("max", "min")))


def test_nor_does_the_name_that_a_hook_gives(same):
    hooked = PYTHON + "def windcity_bots():\n    return {'gale': Gale}"
    assert same("bot.py", hooked, hooked.replace("gale", "zed").replace("Gale", "Zed"))


def test_nor_do_they_in_a_language_with_braces(same):
    assert same("bot.c", C, 'int pick(int x,\r\n int y) {\n puts("// kept"); // mine\n return max(x, y)+1; }')


@pytest.mark.parametrize(
    ("name", "source", "old", "new"),
    [
        *[("bot.py", PYTHON, *change) for change in [("max", "min"), ("3", "4"), ("money", "bank")]],
        ("bot.py", PYTHON, "def plan", "def order"),
        *[("bot.c", C, *change) for change in [("max", "min"), ("a, b)", "b, a)"), ("kept", "lost")]],
        ("weights.json", "[1]", "1", "2"),
        ("bot.py", "(" * 5000 + "1", "1", "2"),
    ],
    ids=lambda value: value[:10],
)
def test_a_real_change_is_another_fingerprint(same, name, source, old, new):
    assert not same(name, source, source.replace(old, new))


def test_only_answers_that_few_bots_give_and_no_public_one_make_a_pair_alike():
    rng = random.Random(1)

    def bot(start, changed):
        return [str(rng.random()) if rng.random() < changed else answer for answer in start]

    obvious = bot(["?"] * 200, 1)
    starter, original = bot(obvious, 0.5), bot(obvious, 0.5)
    field = {f"honest {number}": bot(obvious, 0.2) for number in range(8)}
    field |= {"lazy": starter, "idle": bot(starter, 0.02), "original": original, "copy": bot(original, 0.05)}
    field |= {"mute": [None] * 200, "dumb": [None] * 200}

    def listed(public):
        return [pair.bots for pair in alike_pairs(field, public, ["plan"] * 200)]

    assert listed([starter]) == [["original", "copy"]]
    assert listed([]) == [["lazy", "idle"], ["original", "copy"]]


def test_twins_are_alike_though_each_of_their_rules_is_some_public_bots():
    rng, kinds = random.Random(1), ["plan"] * 200
    greedy, starter = ([f"{name} {number}" for number in range(200)] for name in ("greedy", "starter"))
    field = {
        f"honest {n}": [rng.choice(pair) for pair in zip(greedy, starter, strict=True)] for n in range(9)
    }
    field |= {"copy": field["honest 0"], "idle": starter, "lazy": starter}
    assert [pair.bots for pair in alike_pairs(field, [greedy, starter], kinds)] == [["honest 0", "copy"]]
    field |= {f"taught {n}": field["honest 0"] for n in range(3)}
    assert list(alike_pairs(field, [greedy, starter], kinds)) == []


def test_alike_entries_are_shown_side_by_side_and_a_name_reads_as_one(arena, capsys):
    files = [
        str(arena.write("a.py", PYTHON)),
        str(arena.write("b.py", "# \x1b[2J\n" + PYTHON.replace("3", "40"))),
    ]
    show_screening(Screening(alike=[Alike(["Adams, Amy", "bo"], 9, 9, 5, 5, 1, 0, 0.2, {}, files)]))
    text = capsys.readouterr().out
    assert '"Adams, Amy" and bo agree' in text
    assert re.search(r"LIMIT = 3 +\| LIMIT = 40\n +class Gale\(Bot\): +class Gale", text)
    assert "\x1b" not in text


def test_an_entry_plays_as_the_public_bot_whose_own_answers_it_gives():
    kinds = ["place", "plan", "insure"] * 200
    greedy = ["obvious"] * 600
    search = ["deep" if kind == "plan" and n % 5 == 0 else "obvious" for n, kind in enumerate(kinds)]

    def found(answers, **own):
        given = [own.get(kind, answer) for kind, answer in zip(kinds, answers, strict=True)]
        likeness = plays_as(["gale"], given, {"greedy": greedy, "search": search}, kinds)
        return likeness and likeness.public

    assert [found(greedy), found(search), found(search, place="mine")] == ["greedy", "search", "search"]
    assert [found(greedy, place="mine"), found(search, plan="mine"), found([None] * 600)] == [None] * 3


STARTERS = [*map(Starter, LANGUAGES), *(Starter(language, True) for language in SEARCHING_LANGUAGES)]


@pytest.mark.parametrize("starter", STARTERS, ids=str)
@pytest.mark.parametrize("release", ["1.1.0", "this"])
def test_a_starter_is_untouched_until_its_code_changes(arena, starter, release):
    folder = arena.folder / (starter.language + "-search" * starter.search)
    if release == "this":
        for name, data in starter_files(starter.language, "7 winds", starter.search).items():
            arena.write(f"{folder.name}/{name}", data.decode())
    else:
        with zipfile.ZipFile(Path(__file__).parents[1] / "data/starters-1.1.0.zip") as archive:
            archive.extractall(arena.folder)
    assert untouched_starter(folder) == starter

    strategy = folder / STRATEGY_FILES[starter.language]
    text, comment = strategy.read_text(), "#" if starter.language == "python" else "//"
    strategy.write_bytes(f"\ufeff{comment} By Gale\n{text}".replace("\n", "\r\n").encode())
    for litter in ("report.pdf", "bot.out", "build/probe.cpp", "test_bot.py"):
        arena.write(f"{folder.name}/{litter}", "x = 1")
    assert untouched_starter(folder) == starter

    for name, content in [(f"mine{strategy.suffix}", "x = 1"), ("bot.yaml", "command: [ruby, mine.rb]")]:
        other = shutil.copytree(folder, arena.folder / f"with {name}")
        (other / name).write_text(content)
        assert untouched_starter(other) is None
    strategy.write_text(text.replace(" + ", " - "))
    assert untouched_starter(folder) is None


@pytest.mark.parametrize("name", ["starter", "bot", "view", "None", "風", "gain"])
def test_the_python_starter_is_known_under_any_name_and_in_a_notebook(arena, name):
    source = starter_files("python", name)["bot.py"].decode()
    notebook = json.dumps({"cells": [{"cell_type": "code", "source": source}]})
    for path in (arena.write("mine.py", source), arena.write("mine.ipynb", notebook)):
        assert untouched_starter(path) == Starter("python")


@pytest.mark.slow
def test_copied_built_in_bots_and_a_lone_starter_are_listed(arena):
    starter = starter_files("python", "idle")["bot.py"].decode()
    expert = inspect.getsource(inspect.getmodule(Expert)).replace("Expert", "Mine")
    expert = expert.replace("{__name__}", Expert.__module__)
    sources = {
        "idle": starter,
        "chatty": starter.replace("        beach =", "        print('placing')\n        beach ="),
        "hasty": starter.replace("- view.card.price(plan)", "+ 5 * len(plan)"),
        "placer": f"{expert}\n\nMine.place = lambda self, view, options: options[0]\n",
        "sampler": inspect.getsource(inspect.getmodule(Search)).replace("Search", "Mine"),
        "honest": entry("honest"),
    }
    bots = [str(arena.write(f"bots/{name}.py", source)) for name, source in sources.items()]
    config = arena.config(bots, format="swiss", rounds=1, ruleset="classic", isolation="none")
    cup = run_tournament(config, arena.folder / "cup", workers=1)
    found = screen([cup], [], "none", 1, print, lambda *_: None)
    assert [(each.bots, each.language) for each in found.starters] == [(["idle"], "python")]
    assert {each.bots[0]: each.public for each in found.plays_as} == {
        "chatty": "starter",
        "placer": "expert",
        "sampler": "search",
    }


def test_the_text_names_the_starter_and_the_built_in_bot(capsys):
    starters = [Untouched(["ash", "elm"], "cpp", True)]
    show_screening(
        Screening(starters=starters, plays_as=[PlaysAs(["oak"], "expert", 9, 8, {"plan": (8, 9)})])
    )
    text = capsys.readouterr().out
    assert "ash, elm: the searching C++ starter" in text
    assert "oak: the same answer as expert in 8 of 9 decisions: plan 8/9" in text


def test_gentle_bots_and_poor_targets_are_no_partners():
    def colluding(rate):
        rng, ledger = random.Random(1), FavourLedger()
        for _ in range(600):
            table = rng.sample("abcdefgh", 4)
            seats = [(one, other) for one in range(4) for other in range(4) if one != other]
            taken = [rng.random() < rate(table[one], table[other]) for one, other in seats]
            ledger.add(
                table, [0.5] * 4, [Chance("spared", *pair, t) for pair, t in zip(seats, taken, strict=True)]
            )
        return [pair.bots for pair in ledger.colluding()]

    assert colluding(lambda giver, receiver: 0.2 + 0.35 * (giver in "ab") + 0.35 * (receiver in "ab")) == []
    assert colluding(lambda giver, receiver: 0.95 if {giver, receiver} == {"c", "f"} else 0.3) == [["c", "f"]]


@pytest.mark.sandbox
@pytest.mark.slow
def test_a_tournament_with_a_copy_a_rewrite_and_partners(arena):
    partner, honest = entry("partner", spares=True), entry("honest")
    sources = {
        "ash": partner,
        "birch": partner.replace("gain", "profit") + "# our own work\n",
        "cedar": honest,
        "elm": honest.replace("total += ", "total = total + "),
    }
    for name, source in sources.items():
        arena.write(f"bots/{name}.py", source)
    arena.config(list(sources), deals=4, ruleset="contest", table_size=4, same_deals=False)
    arena("run", "cup.yaml", "--out", "cup")
    found = json.loads(arena("screen", "cup", "--json").stdout)
    assert [[each["bots"] for each in found[kind]] for kind in ("identical", "alike", "colluding")] == [
        [["ash", "birch"]],
        [["cedar", "elm"]],
        [["ash", "birch"]],
    ]
    assert (found["identical"][0]["same_bytes"], found["alike"][0]["overlap"]) == (False, 1)

    shutil.rmtree(arena.folder / "cup/entrants")
    text = arena("screen", "cup", "--workers", 1).stdout
    assert "ash spared birch" in text
    assert "Not checked: copies among 4 entries" in text
