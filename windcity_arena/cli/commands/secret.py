from pathlib import Path

import click

from windcity_arena.cli.common import PATH
from windcity_arena.cli.terminal.output import say
from windcity_arena.tournament import commit_to_secret, read_secret, write_secret


@click.command("secret")
@click.argument("file", type=PATH)
def command(file: Path) -> None:
    """Writes a fresh secret to FILE, unless one is there, and prints the commitment to it.

    Publish the commitment before entries close. With `secret: FILE` in the config, the seed is then made from
    the secret, the entrants' hashes and, if you give one, a public `beacon`.

    \b
    Example:
      windcity secret configs/winter.secret
    """
    if not file.exists():
        write_secret(file)
        say(f"Wrote {file}. Keep it private; the manifest reveals it when the run ends.")
    say(f"Commitment: {commit_to_secret(read_secret(file))}")
