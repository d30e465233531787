"""Prints what a check found, for `check` and `submit`."""

import json
import os
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from windcity_arena.base import Entrant, InputError, count
from windcity_arena.cli.terminal.output import quote_word, say, shell, show_table
from windcity_arena.entries import (
    BORROWED,
    FaultFound,
    Profile,
    Report,
    fault_headline,
    fault_lines,
    has_hook,
    left_out_of_notebook,
    program_entrant,
    strength,
    summary_lines,
    uses,
    warnings,
)
from windcity_arena.game import KINDS

_PROFILE_ROWS = 15


def near(path: str | Path) -> str:
    """The path relative to the working folder, if it lies within that; else the whole path."""
    return os.path.relpath(path) if Path(path).is_relative_to(Path.cwd()) else str(path)


def as_argument(entrant: Entrant) -> str:
    """What names exactly this entrant on a command line in the working folder."""
    if not entrant.has_files:
        source = f"builtin:{entrant.bot}" if entrant.kind == "builtin" else entrant.bot or entrant.name
    else:
        source = near(entrant.source)
        source = source if os.sep in source else os.path.join(os.curdir, source)
    item: dict[str, Any] = {"options": entrant.options} if entrant.options else {}
    if entrant.command and not _has_its_command(entrant):
        return json.dumps({"command": entrant.command, "folder": source, **item}, ensure_ascii=False)
    if entrant.bot and has_hook(entrant):
        source = f"{source}:{entrant.bot.strip()}"
    return json.dumps({"bot": source, **item}, ensure_ascii=False) if item else source


def _has_its_command(entrant: Entrant) -> bool:
    """Whether its files alone say how it is started."""
    try:
        own = program_entrant(Path(entrant.source))
    except InputError:
        return False
    return own is not None and own.command == entrant.command


@dataclass
class CheckPrinter:
    """`bot`, `config` and `ruleset` are the arguments for the commands that it suggests for a fault."""

    report: Report
    bot: str
    config: Path | None
    ruleset: str | None = None
    offer_pdb: bool = True

    @cached_property
    def _logs(self) -> Path:
        # Not in the working folder: that may be the bot's own, and all in it is part of the entry.
        return Path(tempfile.mkdtemp(prefix="windcity-check-"))

    def _fault(self, number: int, fault: FaultFound) -> dict[str, Any]:
        trial, log = fault.trial, self._logs / f"fault-{number}.jsonl"
        log.write_bytes(fault.log)
        config = ["--config", shell(self.config)] if self.config else []
        terms = [*config, "--isolation", self.report.terms.isolation]
        debug = ["windcity debug", shell(log), f"--seat {trial.seat} --bot", shell(self.bot)]
        bots = [
            shell(self.bot) if seat == trial.seat else f"builtin:{trial.rival}" for seat in range(trial.size)
        ]
        play = ["windcity play", *bots, "--seed", quote_word(trial.seed)]
        play += ["--ruleset", shell(self.ruleset)] if self.ruleset else []
        can_replay = fault.reason != BORROWED  # `play` does not enforce `allow_builtin`
        is_command = bool(self.report.entrant.command)
        has_run = fault.kind != "start-up" or "died of signal" in fault.detail  # unlike a failed build
        has_pdb = can_replay and self.offer_pdb and not is_command
        return {
            "reason": fault.reason,
            "decision": fault.kind,
            "turn": fault.turn,
            "table_size": trial.size,
            "seat": trial.seat,
            "seed": trial.seed,
            "games": fault.games,
            "steered": fault.steered,
            "file": fault.line and near(fault.line[0]),
            "line": fault.line and fault.line[1],
            "detail": fault.detail,
            "printed": fault.printed,
            "log": str(log),
            "command": " ".join([*(debug if fault.steered else play), *terms]) if can_replay else None,
            "debug": " ".join([*debug, *config]) if has_pdb else None,
            "input": " ".join([*debug, *config, "--input input.txt"]) if is_command and has_run else None,
        }

    def as_json(self) -> dict[str, Any]:
        report = self.report
        return {
            "bot": report.entrant.name,
            "ok": not report.faults,
            "sha256": report.entrant.sha256,
            "isolation": report.terms.isolation,
            "ruleset": report.terms.ruleset.name,
            "table_size": sizes[0] if len(sizes := report.terms.sizes) == 1 else None,
            "build": report.entrant.build,
            "unused_build_files": report.unused_build_files,
            "games": report.games,
            "table_sizes": sorted(report.sizes),
            "decisions": {kind: report.decisions[kind] for kind in KINDS},
            "faults": [self._fault(number, fault) for number, fault in enumerate(report.faults, 1)],
            "headroom": {use.name: {"used": use.used, "limit": use.limit} for use in uses(report)},
            "idle": report.peak.idle,
            "repeatable": report.repeatable,
            "misspelt": report.misspelt,
            "left_out": left_out_of_notebook(report.entrant) or None,
            "strength": [row._asdict() for row in strength(report)],
            "warnings": list(warnings(report)),
        }

    def show(self) -> None:
        say("\n".join(summary_lines(self.report)))
        for warning in warnings(self.report):
            say(f"Warning: {warning}", fg="yellow")
        for number, fault in enumerate(self.report.faults, 1):
            commands = self._fault(number, fault)
            say(f"\nFault: {fault_headline(fault, near)}", fg="red", bold=True)
            say("\n".join(fault_lines(fault)))
            if commands["command"]:
                say(f"  Bring it back:  {commands['command']}")
            if commands["debug"]:
                say(f"  Open it in pdb: {commands['debug']}")
            if commands["input"]:
                say(f"  Write its input: {commands['input']}")


def show_profile(profile: Profile) -> None:
    each = profile.seconds / max(profile.decisions, 1) * 1000
    say(
        f"\nProfile of {count(profile.decisions, 'decision')} in {count(profile.games, 'game')}: "
        f"{each:.2f} ms each, with the profiler's overhead"
    )
    rows = [
        [
            f"{function.own_seconds / profile.seconds:.0%}",
            f"{min(function.total_seconds / profile.seconds, 1):.0%}",
            f"{function.calls:,}",
            function.name,
            f"{near(function.file)}:{function.line}" if function.file else "",
        ]
        for function in profile.functions[:_PROFILE_ROWS]
    ]
    show_table(["Itself", "With its calls", "Calls", "Function", "Where"], rows, left=["Function", "Where"])
