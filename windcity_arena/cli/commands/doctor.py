import textwrap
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
_NO_TOOLCHAIN = "no toolchain is installed"


@click.command("doctor")
@json_option
def command(as_json: bool) -> None:
    """Enters a bot that tries each forbidden thing, and shows what this machine stopped.

    It also builds a bot in each language that has a toolchain here, and plays a game with it.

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
            if problem := diagnosis.language_problems.get(language):
                say(f"  NO   {language} is installed, but cannot play:", fg="red")
                say(textwrap.indent(problem, " " * 9))
            else:
                say(f"  yes  {language}: {toolchain}" if toolchain else f"  no   {language}: {_NO_TOOLCHAIN}")
        for cure in dict.fromkeys(protection.cure for protection in failed):
            say(f"\n{cure}")
        if not failed:
            say("\nThis machine can run strangers' bots.", fg="green")
    if failed and diagnosis.isolation == "sandbox":
        raise click.exceptions.Exit(1)
