import dataclasses
import os
from functools import partial
from pathlib import Path

import click

from windcity_arena.base import CheckFailed, InputError, quote
from windcity_arena.cli.entry_terms import (
    config_option,
    entry_terms,
    no_sandbox_option,
)
from windcity_arena.cli.files import refuse_a_second_bots_folder
from windcity_arena.cli.terminal.check_report import CheckPrinter, as_argument
from windcity_arena.cli.terminal.output import progress, say, warn
from windcity_arena.entries import (
    Submission,
    bots_folder,
    entry_stem,
    is_archive,
    is_entry,
    namesakes,
    submit,
    visible_paths,
)
from windcity_arena.lab import find_bot
from windcity_arena.referee import Isolation, choose_isolation
from windcity_arena.tournament import is_listed, refuse_configs_names


@click.command("submit")
@click.argument("bot")
@click.option(
    "--to",
    default=".",
    metavar="DIR|URL",
    help="The arena, or a contest server's address.  [default: this folder]",
)
@click.option(
    "--name", metavar="NAME", help="The name that it plays under.  [default: its file's or folder's]"
)
@click.option("--replace", is_flag=True, help="Replace an entry of that name; it is kept in bots/.replaced/.")
@config_option
@no_sandbox_option
@click.option("--json", "as_json", is_flag=True, help="With --to URL: print only JSON on standard output.")
def command(
    bot: str, to: str, name: str | None, replace: bool, config: Path | None, no_sandbox: bool, as_json: bool
) -> None:
    """Checks BOT in the sandbox and, if it has no fault, copies it into the arena's bots/ with its hash.

    BOT is a source file, a notebook, a folder, a .zip or .tar.gz, or the name of a bot in ./bots. With
    --to URL it is uploaded with the token in WINDCITY_TOKEN, and the server checks it.

    \b
    Example:
      windcity submit gale.zip --to arena --config arena/configs/tournament.yaml
    """
    if "://" in to:
        local = {"--name": name, "--replace": replace, "--config": config, "--no-sandbox": no_sandbox}
        return _upload(bot, to, [option for option, value in local.items() if value], as_json)
    if as_json:
        raise InputError("--json is for an upload to a server. Give --to URL, or leave it out.")
    arena = Path(to)
    if arena == Path():
        refuse_a_second_bots_folder()
        if os.environ.get("WINDCITY_URL"):  # the `team` commands need no --to then, so it is easily forgotten
            warn("Nothing is sent to the contest at WINDCITY_URL. To upload, add --to and that address.")
    terms, parsed = entry_terms(arena, config, no_sandbox)
    if parsed is None or "allow_builtin" not in parsed.keys:
        terms = dataclasses.replace(terms, allow_builtin=None)  # it may be the organiser's own, so only warn
    bots, source = bots_folder(arena), bot_source(bot, terms.isolation)
    approve = partial(refuse_configs_names, parsed) if parsed else None
    with progress("Games") as update:
        done = submit(Submission(source, bots, terms, name, replace, approve), update)
    for note in done.notes:
        say(note)
    for report in done.reports:
        CheckPrinter(report, as_argument(report.entrant), config, offer_pdb=False).show()
    if done.entry is None:
        raise CheckFailed(f"{source} has a fault, so it is not entered.")
    entrants = [report.entrant for report in done.reports]
    say(
        f"Entered {done.entry}, which plays as {', '.join(entrant.name for entrant in entrants)}.", fg="green"
    )
    say(f"SHA-256 of {done.entry}: {entrants[0].sha256}")
    if done.replaced:
        say(f"The entry that it replaces is now {done.replaced}")
    if parsed and not is_listed(done.entry, parsed):
        warn(f"{config} does not name {done.entry} or its folder. Add it under `bots`, or check --to.")
    if name is not None and len(entrants) > 1:
        warn("--name named only the file. The entry's windcity_bots() names its bots.")
    for other in namesakes(bots, entry_stem(done.entry)):
        if other != done.entry:
            warn(f"{other} has nearly the same name. It is another entry, and stays.")


def _upload(bot: str, address: str, local_options: list[str], as_json: bool) -> None:
    from windcity_arena.cli.upload import is_address, upload

    if not is_address(address):
        raise InputError(f"{quote(address)}: a server's address starts with https:// or http://.")
    if local_options:
        raise InputError(
            f"Leave out {local_options[0]}. A server names the entry after your team, and checks it under "
            "the contest's rules."
        )
    upload(bot_source(bot, None), address, as_json)


def bot_source(bot: str, isolation: Isolation | None) -> Path:
    """The file or folder that BOT means. Bots are loaded only if no file has that name."""
    if bot.strip() and os.path.lexists(bot):
        return Path(bot)
    if is_archive(bot):
        raise InputError(f"{bot}: there is no such file. Check the path.")
    named = [path for path in visible_paths(Path("bots")) if entry_stem(path) == bot and is_entry(path)]
    if len(named) == 1:
        return named[0]
    entrant = find_bot(bot, None, isolation or choose_isolation("auto", warn), warn).entrant
    if not entrant.has_files or bot.lstrip().startswith("{"):
        raise InputError(f"{quote(bot)} is no file, folder or zip. A config lists such a bot under `bots`.")
    return Path(entrant.source)
