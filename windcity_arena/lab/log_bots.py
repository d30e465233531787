"""Which bot to run for a seat of a log. The log may be a stranger's, so no code is taken from its folder."""

import os
from dataclasses import replace
from pathlib import Path

from windcity_arena.base import Entrant, fold
from windcity_arena.entries import Catalogue, was_submitted
from windcity_arena.results import MANIFEST, Manifest, read_manifest
from windcity_arena.tournament import Config, config_entrant


class Origin:
    """The results folder that a log lies in, if any, and what its manifest says of the bot `name`."""

    def __init__(self, log: Path, name: str) -> None:
        above = Path(os.path.abspath(log)).parents[:3]  # as in games/r01/
        self.name = name
        self.folder = next((folder for folder in above if _is_results(folder)), None)
        self.manifest: Manifest | None = read_manifest(self.folder) if self.folder else None
        self.stored: Entrant | None = None
        if self.folder and self.manifest and name in self.manifest.bots:
            entrant = self.manifest.entrants[self.manifest.bots.index(name)]
            self.stored = entrant.with_known_options(self.manifest.entrants_home(self.folder))

    def local_bot(self, catalogue: Catalogue, config: Config | None) -> Entrant | None:
        """The author's own bot of that name. The name comes from the log, so it is never used as a path."""
        if config and (offer := config_entrant(self.name, config, catalogue)):
            return offer.entrant
        wanted = fold(_own_name(self.stored) if self.stored else self.name)
        return next((o.entrant for o in catalogue.everything() if fold(o.entrant.name) == wanted), None)

    def may_be_a_strangers(self, entrant: Entrant) -> bool:
        inside = self.folder is not None and Path(entrant.source).is_relative_to(self.folder.resolve())
        return entrant.has_files and (inside or was_submitted(entrant))

    def with_options(self, entrant: Entrant) -> Entrant:
        """`entrant` with the options of the logged game, if it is the same bot and was given no options."""
        if self.stored and not entrant.options and fold(_own_name(entrant)) == fold(_own_name(self.stored)):
            return replace(entrant, options=self.stored.options)
        return entrant


def _is_results(folder: Path) -> bool:
    return (folder / MANIFEST).is_file() and (folder / "games").is_dir()


def _own_name(entrant: Entrant) -> str:
    """Its name before a config gave it another."""
    return entrant.bot or Path(entrant.source).stem
