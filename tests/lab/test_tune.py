import json
import math
import random
import xml.etree.ElementTree as ElementTree

import pytest

from windcity_arena import InputError
from windcity_arena.lab import Listener
from windcity_arena.lab.api import tune_bot
from windcity_arena.lab.tuning.journal import TuningJournal
from windcity_arena.lab.tuning.ranges import Range, checked_ranges, parse_ranges
from windcity_arena.lab.tuning.spsa import Spsa

RECKLESS = """
def __init__(self, risk=0.9, rows=1):
    assert type(rows) is int
    self.risk = risk

def place(self, view, options):
    return "nonsense" if self.rng.random() < self.risk / 4 else options[0]
"""
QUICK = {"games": 100, "corrected": False, "workers": 1, "isolation": "none", "seed": "s"}


@pytest.mark.parametrize(
    ("typed", "bounds"),
    [("a=1:6", (1, 6)), (" a = 0 : 2.5 ", (0, 2.5)), ("a=\N{MINUS SIGN}1.:1e1", (-1.0, 10.0))],
)
def test_bounds_keep_the_type_that_they_were_typed_in(typed, bounds):
    assert repr(parse_ranges([typed])) == repr({"a": bounds})


@pytest.mark.parametrize(
    "typed", [["a"], ["a=1"], ["a=0,5:1"], ["=1:2"], ["a=2:1"], ["a=0:1e99"], ["a=1:2"] * 2]
)
def test_a_bad_range_is_refused(typed):
    with pytest.raises(InputError, match="--option"):
        checked_ranges(parse_ranges(typed))


def test_the_search_finds_a_peak_through_the_noise():
    rng, ranges = random.Random(1), [Range("real", -1.0, 1.0), Range("whole", 0, 10), Range("flag", 0, 1)]

    def strength(options):
        return -((options["real"] - 0.5) ** 2) * 2 - (options["whole"] - 2) ** 2 / 12 + options["flag"] / 2

    search = Spsa(ranges, [0.5] * 3, 1500, "s")
    while not search.finished:
        chances = [1 / (1 + math.exp(strength(t.minus) - strength(t.plus))) for t in search.trials()]
        search.advance([sum(rng.random() < chance for _ in "ab") - 1 for chance in chances])
    assert search.choice() == {"real": pytest.approx(0.5, abs=0.15), "whole": 2, "flag": 1}


@pytest.mark.filterwarnings("ignore:.*forfeited")
@pytest.mark.slow
def test_a_stopped_tuning_resumes_to_the_same_choice_which_beats_the_defaults(arena):
    class Impatient(Listener):
        def searched(self, share, games, choice):
            if share > 0.4:
                raise KeyboardInterrupt

    bot, options, out = arena.bot("reckless", RECKLESS), {"risk": (0.0, 1.0)}, arena.folder / "kept"
    with pytest.raises(KeyboardInterrupt):
        tune_bot(bot, options, out=out, listener=Impatient(), **QUICK)
    with open(out / "tuning.jsonl", "a") as journal:
        journal.write('{"leads": [1.0, ')
    resumed, whole = tune_bot(bot, options, out=out, **QUICK), tune_bot(bot, options, **QUICK)
    assert (resumed.path, resumed.interval, resumed.games) == (whole.path, whole.interval, 100)
    assert whole.options["risk"] < 0.3
    assert whole.interval[0] > 0
    assert f"risk = {whole.options['risk']}" in ElementTree.parse(out / "tuning.svg").getroot().itertext()
    with pytest.raises(InputError, match="differs in its options"):
        tune_bot(bot, {"risk": (0.0, 2.0)}, out=out, **QUICK)


@pytest.mark.slow
def test_a_command_bot_is_tuned_against_a_rival_and_the_same_command_resumes(arena):
    arena.write("bots/shell/bot.yaml", "command: [sh, bot.sh]")
    arena.write("bots/shell/bot.sh", """read hello; echo '{"ready": true}'; echo "$hello" >&2""")
    arguments = "tune", "shell", "--option", "depth=1:6", "--against", "random", "--games", 24, "--json"
    first, again = arena(*arguments, "--workers", 2), arena(*arguments, "--workers", 1)
    found = json.loads(first.stdout)
    assert type(found["options"]["depth"]) is int
    assert (found["difference"], found["ruleset"], found["table_size"]) == (0, "standard", 2)  # all forfeit
    assert "write `options: [depth]` in its bot.yaml" in first.stderr
    assert "shell forfeited 20 times. The first, with {'depth'" in first.stderr
    assert "Resuming results/tune-shell-" in again.stderr
    assert json.loads(again.stdout) == found
    arena.write("bots/shell/bot.yaml", "command: [sh, bot.sh]\noptions: [deepth]")
    assert "Did you mean 'deepth'?" in arena(*arguments, status=2).stderr


@pytest.mark.parametrize(
    ("options", "said"),
    [({"risky": (0, 1)}, "Did you mean 'risk'"), ({"rows": (0.0, 1.0)}, "starts with none")],
)
def test_options_that_the_bot_cannot_take_are_refused(arena, options, said):
    with pytest.raises(InputError, match=said):
        tune_bot(arena.bot("reckless", RECKLESS), options, **QUICK | {"isolation": "process"})


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n").rstrip()])
def test_a_journal_of_the_first_format_is_read(tmp_path, saved):
    text = '{"format": 1, "seed": "s", "settings": {"games": 9}}\n{"leads": [1.0, -0.5]}\n'
    (tmp_path / "tuning.jsonl").write_bytes(saved(text).encode())
    journal = TuningJournal(tmp_path, {"games": 9}, None, "fresh")
    assert (journal.seed, journal.steps) == ("s", [[1, -0.5]])
