from dataclasses import asdict

import click

from windcity_arena.base import count
from windcity_arena.cli.common import json_option
from windcity_arena.cli.terminal.output import say, say_json
from windcity_arena.lab import diagnose

_ENGINES = {
    "compiled": "compiled with mypyc",
    "plain": "plain Python. For the compiled one, install with a C compiler at hand, and not as editable",
}


@click.command("doctor")
@json_option
def command(as_json: bool) -> None:
    """Enters a bot that tries each forbidden thing, and shows what this machine stopped.

    It also lists the languages in which entries can be built here.

    The exit status is 1 if there is a sandbox and it let something through.

    \b
    Example:
      windcity doctor --json
    """
    diagnosis = diagnose()
    failed = [protection for protection in diagnosis.protections if not protection.enforced]
    if as_json:
        say_json(asdict(diagnosis))
    else:
        say(f"windcity {diagnosis.version}, Python {diagnosis.python}, {diagnosis.system}")
        say(f"Engine: {_ENGINES[diagnosis.engine]}")
        say(f"Isolation: {diagnosis.isolation}, on {count(diagnosis.cores, 'core')}\n")
        for protection in diagnosis.protections:
            say(
                f"  {'yes' if protection.enforced else 'NO '}  {protection.promise}",
                fg=None if protection.enforced else "red",
            )
        say("\nLanguages besides Python:")
        for language, toolchain in diagnosis.languages.items():
            say(f"  {'yes' if toolchain else 'no '}  {language}: {toolchain or 'no toolchain is installed'}")
        for cure in dict.fromkeys(protection.cure for protection in failed):
            say(f"\n{cure}")
        if not failed:
            say("\nThis machine can run strangers' bots.", fg="green")
    if failed and diagnosis.isolation == "sandbox":
        raise click.exceptions.Exit(1)
