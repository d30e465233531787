"""The click group. Each subcommand is the `command` of the module of its name, imported on use."""

import sys
from importlib import import_module
from typing import Any

import click

from windcity_arena.cli.command_list import COMMANDS
from windcity_arena.cli.interrupts import INTERRUPTED, exiting_on_interrupt
from windcity_arena.cli.terminal.streams import guarded_streams
from windcity_arena.version import __version__


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for section in COMMANDS.values() for name in section]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name.lower() not in self.list_commands(ctx):
            from windcity_arena.base import quote, suggest

            if ctx.resilient_parsing:
                return None
            ctx.fail(f"There is no command {quote(cmd_name)}. {suggest(cmd_name, self.list_commands(ctx))}")
        with exiting_on_interrupt():
            command: click.Command = import_module(f"{__package__}.commands.{cmd_name.lower()}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in COMMANDS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(11), summary) for name, summary in section.items()])

    def main(self, *args: Any, **kwargs: Any) -> Any:
        try:
            with guarded_streams():
                return super().main(*args, **kwargs)
        except KeyboardInterrupt:
            sys.exit(INTERRUPTED)

    def make_context(self, *args: Any, **kwargs: Any) -> click.Context:
        with exiting_on_interrupt():
            return super().make_context(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        with exiting_on_interrupt():  # imported first: once memory or files have run out, it could not be
            from windcity_arena.cli.failures import explain
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except (Exception, KeyboardInterrupt) as error:
            if (failure := explain(error)) is None:
                raise
        click.echo(failure.message, err=True)
        ctx.exit(failure.status)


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
