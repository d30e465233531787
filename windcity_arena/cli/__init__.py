"""The `windcity` command. `main` is its click group."""

try:
    from windcity_arena.cli.interrupts import exiting_on_interrupt
except KeyboardInterrupt:
    raise SystemExit(130) from None

with exiting_on_interrupt():
    from windcity_arena.cli.command_list import COMMANDS
    from windcity_arena.cli.group import main

__all__ = ["COMMANDS", "main"]
