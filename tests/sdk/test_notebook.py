"""A notebook's bot has the values that Jupyter gives it, or is refused with the cell named."""

import json

import pytest

from windcity_arena import InputError
from windcity_arena.sdk.notebooks.reader import compile_notebook, read_notebook

IMPORT = "from windcity_arena import Bot"
BOT = "class Gale(Bot):\n    def value(self):\n        return WEIGHT"


@pytest.fixture
def run(sent):
    def run(*cells, edition=2):
        names = {}
        exec(compile_notebook(sent.notebook(*cells).encode(), "gale.ipynb", edition), names)
        return names

    return run


@pytest.mark.parametrize(
    "cells",
    [
        ["%pip install x \\\n  y\n!ls\nfiles = !ls\n" + IMPORT, "WEIGHT = (17\n% 10)", BOT],
        [
            IMPORT + "; import no_such_plotter as plt",
            BOT,
            "WEIGHT = 7",
            "plt.plot(WEIGHT)",
            "r = play(Gale, WEIGHT)",
        ],
        [
            "%%capture\n" + IMPORT,
            "%%bash\nrm -r x",
            "this is prose",
            "if True:\n    %time 1\n    WEIGHT = 7",
            BOT,
        ],
        [
            IMPORT,
            "class Gale(Bot):\n    def value(self, game=7):\n        return max([game], key=lambda i: i)",
            "for i in range(3):\n    game = no_such_plot(i)",
        ],
        [
            IMPORT,
            "WEIGHT = 7",
            "class Gale(Bot):\n    WEIGHT = WEIGHT\n    def value(self): return self.WEIGHT",
        ],
        [IMPORT, "class Gale(Bot): pass", "Gale()", "WEIGHT = 7", BOT],
        [
            IMPORT,
            "xs = []\ndef step():\n    xs.append(3)\ndef train():\n    step()",
            "train()\nxs.append(4)",
            "WEIGHT = sum(xs)",
            BOT,
        ],
        [IMPORT, "import random\nrandom.seed(1)\nWEIGHT = random.randrange(1000) - 130", BOT],
        [IMPORT, "import functools\n@functools.cache\ndef f(é): return é\nWEIGHT = f(7)", BOT],
        [
            "%%writefile gale_weights.py\nWEIGHT = 7",
            f"%%writefile a.py\nfrom gale_weights import *\n{IMPORT}\n{BOT}",
        ],
    ],
)
@pytest.mark.parametrize("edition", [1, 2])
def test_the_bot_plays_as_it_did_in_the_notebook(run, cells, edition):
    assert run(*cells, edition=edition)["Gale"]().value() == 7


READER = "class Gale(Bot):\n    def value(self):\n        return W[0]"
TRAINER = "class T:\n    def __init__(s, w): s.w = w\n    def fit(s): s.w[0] = 7"
FIT = "def fit():\n    W[0] = 7"
TRAININGS = [
    [TRAINER, "t = T(W)", "t.fit()"],
    [TRAINER, "t = T(W)", "loss = t.fit()"],
    [TRAINER, "print(T(W).fit())"],
    ["class T:\n    def __init__(s): s.w = W\n    def go(s): s.w[0] = 7", "t = T()", "t.go()"],
    ["V = W; V[0] = 7"],
    ["for w in [W]:\n    w[0] = 7"],
    ["ws = []", "ws.append(W)", "ws[0][0] += 7"],
    [FIT, "%time fit()"],
    [FIT, "%%time\nloss = fit()"],
    [FIT, "%%capture out --no-stderr\n%%time\nfit()"],
    [FIT, "if __name__ == '__main__':\n    fit()"],
    ["%time W = [7]"],
    ["W = %time [7]"],
    ["    if W:\n        W[0] = 7"],
    [">>> W[0] = 7"],
    ["W[0] = 7", "%%timeit\nW = [5]", "%timeit -n 3 W = [5]", "%timeit sum(W)"],
    ["def fit():\n    global W\n    W = [7]", "fit()"],
    ["def step(w):\n    w[0] += 7\n    return 0\ndef fit():\n    return step(W)", "loss = fit()"],
    ["data = []", "data.append(7)", "W.insert(0, data[0])"],
    ["import heapq", "W[0] = 9", "heapq.heappush(W, 7)"],
    ["!ls\ntext = '''\n%d\n!x'''\nW[0] = len(text) + (1\n%len(text))"],
]


@pytest.mark.parametrize("cells", TRAININGS)
@pytest.mark.parametrize("bot_first", [False, True])
def test_training_runs_before_or_after_the_bots_cell(run, cells, bot_first):
    cells = [READER, *cells] if bot_first else [*cells, READER]
    assert run(IMPORT, "W = [0]", *cells)["Gale"]().value() == 7


@pytest.mark.parametrize(
    "body",
    [
        "def learn(self): W[0] = 7",
        "def __init__(self, w=W): self.w = w\n    def learn(self): self.w[0] = 7",
        "w = W\n    def learn(self): self.w.insert(0, 7)",
    ],
)
def test_a_bot_that_learns_in_its_trials_keeps_what_it_learnt(run, body):
    assert (
        run(IMPORT, "W = [0]", f"{READER}\n    {body}", "bot = Gale()", "bot.learn()")["Gale"]().value() == 7
    )


TRIALS = [
    "import no_such_plotter as plt\nfigure, axes = plt.subplots()\naxes.plot(W)\nplt.show()",
    "import matplotlib.no_such_module as mpl\nax = mpl.gca()\nax.set_ylabel(f'{W}')",
    "import pandas_is_missing\nprint(W, len(W))\nW",
    "from windcity_arena import Game, compare_bots\nfound = compare_bots('no such bot', Gale, games=N)",
    "def trial(bot):\n    wins = []\n    wins.append(bot().value() / 0)\n    return wins",
    "wins = trial(Gale)\nwins.sort()",
    "bot, game = Gale(), Game(0)\nfor i in range(N):\n    game.apply(bot.plan(game.view(0), []))",
    "if __name__ == '__main__':\n    trial(Gale)",
    "%timeit trial(Gale)\nfiles = !ls",
]


def test_trial_games_and_plots_do_no_harm_and_are_listed(run, sent):
    stateful = f"{READER}\n    def plan(self, view, options):\n        self.last = W[0] * N"
    cells = f"{IMPORT}\nimport matplotlib_is_missing", "W = [7]\nN = 3", stateful, *TRIALS
    assert run(*cells)["Gale"]().value() == 7
    listed = ", ".join(f"cell {number}" for number in range(5, 5 + len(TRIALS)))
    left_out = read_notebook(sent.notebook(*cells).encode(), "gale.ipynb").left_out
    assert left_out == f"Left out of the notebook: part of cell 2, {listed}."


@pytest.mark.parametrize(
    "cell",
    [
        "%%timeit\nW[0] += 1",
        "%timeit W.append(1)",
        "%run train.py",
        "W = !cat w",
        "%%cython\nW = 1",
        "W = [7",
    ],
)
@pytest.mark.parametrize("bot_first", [False, True])
def test_what_only_jupyter_can_run_is_refused_if_the_bot_may_need_it(run, cell, bot_first):
    cells = [READER, cell] if bot_first else [cell, READER]
    with pytest.raises(InputError, match=rf"gale\.ipynb, cell {4 + bot_first}: .* the tag `skip`"):
        run(IMPORT, "W = [0]", *cells)


@pytest.mark.slow
def test_a_check_names_the_cell_that_fails_and_a_tag_skips_it(arena, sent):
    notebook = json.loads(sent.notebook(IMPORT, "def f():\n    return 1 / 0", "f()", BOT))
    path = arena.write("gale.ipynb", json.dumps(notebook))
    check = "check", path, "--table-size", 2
    assert "return 1 / 0  # cell 3" in arena(*check, status=1).text
    notebook["cells"][3]["metadata"] = {"tags": ["skip"]}
    path.write_text(json.dumps(notebook))
    assert "Left out of the notebook: cell 4." in arena(*check).text


def test_a_stored_notebook_keeps_the_reader_of_its_release(run):
    assert run(IMPORT, "W = [0]", "V = W; V[0] = 7", READER, edition=1)["Gale"]().value() == 0


def test_a_syntax_error_in_the_bots_cell_names_the_cell(run):
    with pytest.raises(SyntaxError, match=r"gale\.ipynb, cell 3"):
        run(IMPORT, BOT + " +")


@pytest.mark.parametrize("data", [b"", b"[]", b'{"cells": [1]}', b"[" * 100_000])
def test_what_is_no_notebook_is_refused(data):
    with pytest.raises(InputError, match="not a Jupyter notebook"):
        compile_notebook(data, "gale.ipynb")


@pytest.mark.parametrize(
    "line", ["x = '\ud800'", "x = " + "1+" * 100_000 + "1", "x = " + "-" * 100_000 + "1"], ids="abc"
)
def test_a_cell_that_python_cannot_take_is_a_syntax_error(run, line):
    with pytest.raises((SyntaxError, InputError)):
        run(IMPORT, f"{line}\n{BOT}")
