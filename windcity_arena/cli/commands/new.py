from pathlib import Path

import click

from windcity_arena.base import InputError, fold, quote, suggest
from windcity_arena.cli.common import local_catalogue
from windcity_arena.cli.files import refuse_a_second_bots_folder
from windcity_arena.cli.terminal.output import say, shell, warn
from windcity_arena.starters import LANGUAGES, SEARCHING_LANGUAGES, STRATEGY_FILES, missing_toolchain, new_bot

_SPELLINGS = {
    **{key: key for key in LANGUAGES},
    **{fold(title): key for key, title in LANGUAGES.items()},
    **{"py": "python", "node": "js", "rs": "rust", "golang": "go"},
}


@click.command("new")
@click.argument("name")
@click.option("--language", default="python", metavar="|".join(LANGUAGES), help="[default: python]")
@click.option("--search", is_flag=True, help="A bot that searches with the C engine: for cpp, rust or go.")
def command(name: str, language: str, search: bool) -> None:
    """Writes a short, commented bot to bots/NAME.py, or in another language to bots/NAME/.

    \b
    Examples:
      windcity new mine
      windcity new gale --language rust
    """
    key = _SPELLINGS.get(fold(language))
    if key is None:
        raise InputError(
            f"--language: there is no starter in {quote(language)}. {suggest(language, LANGUAGES)}"
        )
    if search and key not in SEARCHING_LANGUAGES:
        cure = "A Python bot searches with `view.sample`." if key == "python" else "Leave out --search."
        raise InputError(f"--search needs --language cpp, rust or go. {cure}")
    refuse_a_second_bots_folder()
    with local_catalogue() as catalogue:
        path = new_bot(name, Path("bots"), catalogue, key, search)
    if missing := missing_toolchain(key, search):
        warn(f"It cannot play here yet: {missing}")
    bot = shell(path.name if path.is_dir() else path.stem)
    say(f"Wrote {path}" + (f", with its strategy in {path / STRATEGY_FILES[key]}" if path.is_dir() else ""))
    say(f"\nNext:\n  windcity check {bot}\n  windcity compare {bot} greedy")
