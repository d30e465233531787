from dataclasses import asdict

import click

from windcity_arena.authoring.doctor import diagnose
from windcity_arena.cli.common import json_option
from windcity_arena.cli.terminal.output import say, say_json
from windcity_arena.inputs.text import count

_ENGINES = {
    "compiled": "compiled with mypyc",
    "plain": "plain Python. For the compiled one, install with a C compiler at hand, and not as editable",
}


@click.command("doctor")
@json_option
def command(as_json: bool) -> None:
    """Enters a bot that tries each forbidden thing, and shows what this machine stopped.

    The exit status is 1 if there is a sandbox and it let something through.

    \b
    Example:
      windcity doctor --json
    """
    diagnosis = diagnose()
    failed = [finding for finding in diagnosis.protections if not finding.enforced]
    if as_json:
        say_json(asdict(diagnosis))
    else:
        say(f"windcity {diagnosis.version}, Python {diagnosis.python}, {diagnosis.system}")
        say(f"Engine: {_ENGINES[diagnosis.engine]}")
        say(f"Isolation: {diagnosis.isolation}, on {count(diagnosis.cores, 'core')}\n")
        for finding in diagnosis.protections:
            say(
                f"  {'yes' if finding.enforced else 'NO '}  {finding.promise}",
                fg=None if finding.enforced else "red",
            )
        for cure in dict.fromkeys(finding.cure for finding in failed):
            say(f"\n{cure}")
        if not failed:
            say("\nThis machine can run strangers' bots.", fg="green")
    if failed and diagnosis.isolation == "sandbox":
        raise click.exceptions.Exit(1)
