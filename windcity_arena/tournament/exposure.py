"""Keeps what is private to the organiser out of the bots' reach."""

from pathlib import Path

from windcity_arena.base import InputError
from windcity_arena.building import readable_by_build
from windcity_arena.referee import find_program, with_interpreter
from windcity_arena.tournament.config import DEMO
from windcity_arena.tournament.plan import RunPlan


def refuse_exposure(plan: RunPlan, folder: Path) -> None:
    """Nothing private may lie where bots can read, or in an entry, which is published with the results."""
    private = [path for path in (folder, plan.config.path, plan.config.secret) if path]
    for entrant in plan.originals:
        for path in private if entrant.has_files else ():
            if path.resolve().is_relative_to(entrant.source):
                raise InputError(
                    f"{path} lies inside the folder of the bot {entrant.name}, which could read it. "
                    "Give the bot a folder of its own."
                )
    if plan.draft.isolation == "sandbox":
        from windcity_arena.sandbox import readable_through

        programs = {
            find_program(with_interpreter(bot.command, bot.source), bot.source)
            for bot in plan.entrants
            if bot.command and bot.toolchain is None
        }
        for path in private:
            if path != DEMO and (library := readable_through(path, sorted(filter(None, programs)))):
                raise InputError(f"{path} lies in {library}, which every bot may read. Move it elsewhere.")
        for bot in {bot.toolchain: bot for bot in plan.entrants if bot.build}.values():
            for readable in readable_by_build(bot):
                for path in private:
                    if path != DEMO and path.resolve().is_relative_to(readable):
                        raise InputError(
                            f"{path} lies in {readable}, which a build may read. Move it elsewhere."
                        )
