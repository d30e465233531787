"""A notebook gives its bot and all that the bot needs, and none of its trials, plots or installs."""

import pytest

from windcity_arena import InputError
from windcity_arena.sdk.notebook import compile_notebook

IMPORT = "from windcity_arena import Bot"
BOT = "class Gale(Bot):\n    def value(self):\n        return WEIGHT"


@pytest.fixture
def run(sent):
    def run(*cells):
        names = {}
        exec(compile_notebook(sent.notebook(*cells).encode(), "gale.ipynb"), names)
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
        [IMPORT, "class Gale(Bot): pass", "play(Gale)", "WEIGHT = 7", BOT],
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
def test_the_bot_plays_as_it_did_in_the_notebook(run, cells):
    assert run(*cells)["Gale"]().value() == 7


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
