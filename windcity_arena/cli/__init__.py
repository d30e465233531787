"""The `windcity` command. Each subcommand is the `command` of the module of its name, imported on use."""

import os
import sys
from importlib import import_module
from typing import Any

import click

from windcity_arena.cli.command_list import COMMANDS
from windcity_arena.version import __version__


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for section in COMMANDS.values() for name in section]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name.lower() not in self.list_commands(ctx):
            from windcity_arena.inputs.text import quote, suggest

            if ctx.resilient_parsing:
                return None
            ctx.fail(f"There is no command {quote(cmd_name)}. {suggest(cmd_name, self.list_commands(ctx))}")
        command: click.Command = import_module(f"{__name__}.commands.{cmd_name.lower()}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(11), summary) for name, summary in section.items()])

    def invoke(self, ctx: click.Context) -> Any:
        from windcity_arena.inputs.errors import ArenaError, CheckFailed, InputError
        from windcity_arena.inputs.text import printable

        for stream in (sys.stdout, sys.stderr):
            if hasattr(stream, "reconfigure"):
                stream.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except (KeyboardInterrupt, click.Abort):
            message, status = "Interrupted.", 130
        except InputError as error:
            message, status = f"Error: {error}", 2
        except CheckFailed as error:
            message, status = f"Failed: {error}", 1
        except ArenaError as error:
            message, status = f"Error: {error}", 1
        except BrokenPipeError:  # as in `windcity replay LOG | head`
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            ctx.exit(1)
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            message, status = f"Error: {place}{error.strerror or error}. Check the path and the disk.", 2
        click.echo(printable(message, keep="\n"), err=True)
        ctx.exit(status)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__, prog_name="windcity")
def main() -> None:
    """Runs tournaments between bots that play the board game Wind City.

    \b
    Example:
      windcity run          # plays the demo and shows its leaderboard
    """
