"""Writes commands.md from the commands' own help: `python docs/reference/write_commands.py`."""

from pathlib import Path

import click

from windcity_arena.cli import COMMANDS, main

PAGE = Path(__file__).with_name("commands.md")
INTRODUCTION = """\
# Commands

This page has what `windcity COMMAND --help` prints. Do not edit it: after changing a command, run
`python docs/reference/write_commands.py`.
"""


def sections(group, name, parent, depth):
    """The help of one of a group's commands, and of any commands under it."""
    command = group.get_command(parent, name)
    context = click.Context(command, parent, name)
    yield f"{'#' * depth} {context.command_path}\n\n```\n{command.get_help(context)}\n```\n"
    if isinstance(command, click.Group):
        for inner in command.list_commands(context):
            yield from sections(command, inner, context, depth + 1)


def page():
    # Every command has --help, so it is not listed. The width is fixed, whatever the terminal's is.
    root = click.Context(main, info_name="windcity", terminal_width=100, help_option_names=[])
    parts = [INTRODUCTION]
    for title, summaries in COMMANDS.items():
        rows = [f"| [`{name}`](#windcity-{name}) | {summary} |\n" for name, summary in summaries.items()]
        parts.append(f"| {title} | |\n|---|---|\n{''.join(rows)}")
    for name in main.list_commands(root):
        parts += sections(main, name, root, 2)
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
