"""Entries that come as source, through the commands that people type."""

import json
import shutil

import pytest

pytestmark = [pytest.mark.sandbox, pytest.mark.needs("cc")]

FIRST_OPTION = r"""
#include <stdio.h>
#include <string.h>
int main(void) {
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, stdin) > 0; fflush(stdout)) {
        char *first = strstr(line, "\"options\":[");
        if (!first) puts("{\"ready\":true}");
        else if (strstr(line, "\"kind\":\"renew") || strstr(line, "\"kind\":\"insure"))
            puts("{\"answer\":[]}");
        else printf("{\"answer\":%.*s}\n", (int)strcspn(first + 11, "]") + 1, first + 11);
    }
}
"""


@pytest.mark.slow
def test_a_tournament_builds_records_forfeits_and_is_reproduced(arena, cache):
    arena.write("gale.c", FIRST_OPTION)
    arena.write("broken.c", "int main(void) { return missing; }")
    arena("run", arena.config(["gale.c", "broken.c", "random"]), "--out", "out", "--workers", 2)
    assert {row["bot"]: row["forfeits"] for row in arena.standings("out")} == {
        "gale": 0,
        "broken": 4,
        "random": 0,
    }
    assert len(list(cache.glob("*/build.json"))) == 2
    gale = json.loads((arena.folder / "out/manifest.json").read_text())["entrants"][0]
    assert gale["build"][0][0] == "cc"
    assert any(character.isdigit() for character in gale["toolchain"])

    shutil.rmtree(cache)
    (arena.folder / "gale.c").unlink()
    arena("reproduce", "out")
    assert len(list(cache.glob("*/files/bot.out"))) == 1

    assert "broken.c:1:" in arena("check", "broken.c", status=1).text
