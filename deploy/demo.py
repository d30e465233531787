"""Sets up a demo contest from the example bots, serves it and opens it. `make serve` runs this.

    python deploy/demo.py DIR [options of `windcity serve`]

A DIR that has its teams already is served as it is.
"""

import os
import sys
from pathlib import Path

from windcity_arena import InputError
from windcity_arena.season import Season, is_season

BOTS = Path(__file__).resolve().parents[1] / "bots"
TEAMS = {"Careful": "careful.py", "Thrifty": "thrifty.py", "Surveyor": "surveyor", "Breeze": "breeze"}
YOUR_TEAM = "Newcomer"
"""It has no bot yet. The server prints its sign-in link, which leads to the editor."""
SETTINGS = """\
name: Wind City Open
house: [greedy]
batch: 60
entries_a_day: 50
final: {format: round-robin, deals: 20}
"""


def set_up(folder: Path) -> None:
    if not is_season(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / "season.yaml").exists():
            (folder / "season.yaml").write_text(SETTINGS, encoding="utf-8")
        Season.create(folder)
    season = Season(folder)
    for team, bot in TEAMS.items():
        if not season.state().find(team):
            verdict = season.enter(BOTS / bot, team)
            print(
                f"{team} is entered." if verdict.accepted else f"{team} is refused: {verdict.why}", flush=True
            )


def main(folder: str, *options: str) -> None:
    if sys.platform != "linux":
        sys.exit("The contest server needs Linux. `make demo` plays a tournament on any system.")
    try:
        set_up(Path(folder))
    except InputError as error:  # such as that there is no sandbox, and which line allows that
        sys.exit(f"{error}\nThen run `make serve` again. The demo's bots are the examples in bots/.")
    serve = ["serve", folder, "--open", "--team", YOUR_TEAM, *options]
    os.execv(sys.executable, [sys.executable, "-m", "windcity_arena", *serve])


if __name__ == "__main__":
    main(*sys.argv[1:])
