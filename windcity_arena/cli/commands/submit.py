import os
import shutil
import signal
import tempfile
from contextlib import ExitStack
from dataclasses import replace as changed
from pathlib import Path

import click

from windcity_arena.authoring.lookup import find_bot, is_listed, refuse_configs_names
from windcity_arena.cli import common
from windcity_arena.cli.terminal.check_report import Findings, as_argument
from windcity_arena.cli.terminal.output import progress, say, warn
from windcity_arena.cli.working_folder import refuse_a_second_bots_folder
from windcity_arena.entries.bots_folder import admit, bots_folder, enter, one_at_a_time
from windcity_arena.entries.checking import CheckTerms, Report, check_bot
from windcity_arena.entries.unpacking import Staged, stage_entry
from windcity_arena.inputs.errors import CheckFailed, InputError
from windcity_arena.inputs.text import quote
from windcity_arena.referee.isolation import Isolation, sandbox_obstacle


@click.command("submit")
@click.argument("bot")
@click.option("--to", type=common.PATH, default=".", metavar="DIR", help="The arena.  [default: this folder]")
@click.option("--name", metavar="NAME", help="The entry's name in bots/.  [default: its file's or folder's]")
@click.option("--replace", is_flag=True, help="Replace an entry of that name; it is kept in bots/.replaced/.")
@click.option("--config", type=common.PATH, help="Check it under this tournament's ruleset and limits.")
@click.option("--no-sandbox", is_flag=True, help="Check it unconfined. Only for a bot that you trust.")
def command(
    bot: str, to: Path, name: str | None, replace: bool, config: Path | None, no_sandbox: bool
) -> None:
    """Checks BOT in the sandbox and, if it has no fault, copies it into the arena's bots/ with its hash.

    BOT is a .py file, a folder, a .zip of either, or the name of a bot in ./bots.

    \b
    Example:
      windcity submit gale.zip --to arena --config arena/configs/tournament.yaml
    """
    if not no_sandbox and (obstacle := sandbox_obstacle()):
        raise InputError(f"There is no sandbox here: {obstacle}. If you trust this bot, pass --no-sandbox.")
    if to == Path():
        refuse_a_second_bots_folder()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    terms = common.conditions(config, "process" if no_sandbox else "sandbox")
    bots, source = bots_folder(to), _source(bot, terms.isolation)
    with ExitStack() as tidying:
        home = Path(tempfile.mkdtemp(prefix="windcity-submit-")).resolve()
        tidying.callback(shutil.rmtree, home, ignore_errors=True)
        staged = stage_entry(source, name, home)
        with terms.catalogue() as catalogue:
            offers = admit(staged, bots, replace, catalogue)
            if terms.config:
                refuse_configs_names(terms.config, [offer.entrant.name for offer in offers])
            for offer in offers:
                with progress("Games") as update:
                    report = check_bot(
                        offer, CheckTerms(terms.ruleset, terms.limits, terms.isolation), "check", update
                    )
                _point_at_origin(report, staged)
                Findings(report, as_argument(report.entrant), config, offer_pdb=False).show()
                if report.faults:
                    if staged.origin is None:
                        tidying.pop_all()  # the commands that bring the faults back need the unpacked files
                    raise CheckFailed(f"{source} has a fault, so it is not entered.")
            with one_at_a_time(bots):
                admit(staged, bots, replace, catalogue)  # another entry may have come in the meantime
                target, kept = enter(staged, offers, bots, terms.isolation)
    names = [offer.entrant.name for offer in offers]
    say(f"Entered {target}, which plays as {', '.join(names)}.", fg="green")
    say(f"SHA-256 of {target}: {offers[0].entrant.sha256}")
    if kept:
        say(f"The entry that it replaces is now {kept}")
    if terms.config and not is_listed(target, terms.config):
        warn(f"{config} does not name {target} or its folder. Add it under `bots`, or check --to.")
    if name is not None and staged.name not in names:
        warn("--name named only the file. The entry's windcity_bots() names its bots.")


def _source(bot: str, isolation: Isolation) -> Path:
    if bot.strip() and os.path.lexists(bot):
        return Path(bot)
    if bot.lower().endswith(".zip"):
        raise InputError(f"{bot}: there is no such file. Check the path.")
    entrant = find_bot(bot, None, isolation, warn).entrant
    if not entrant.has_files or bot.lstrip().startswith("{"):
        raise InputError(f"{quote(bot)} is no file, folder or zip. A config lists such a bot under `bots`.")
    return Path(entrant.source)


def _point_at_origin(report: Report, staged: Staged) -> None:
    """Faults are told of the files that the author edits, and not of the copy that was checked."""
    if staged.origin is None:
        return
    copy, origin = str(staged.path), str(staged.origin)
    report.entrant = changed(report.entrant, source=origin)
    for fault in report.faults:
        fault.detail, fault.printed = fault.detail.replace(copy, origin), fault.printed.replace(copy, origin)
        if fault.line:
            fault.line = fault.line[0].replace(copy, origin), fault.line[1]
