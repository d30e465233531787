"""The game runner that the packages above use."""

from functools import cached_property
from typing import TYPE_CHECKING

from windcity_arena.base import Entrant, Program
from windcity_arena.referee import GameRunner

if TYPE_CHECKING:
    from windcity_arena.building.builder import Builder


class EntryRunner(GameRunner):
    """A `GameRunner` for entrants as they were handed in: it builds those that came as source."""

    def program(self, entrant: Entrant) -> Program:
        from windcity_arena.building.builder import needs_building

        return self._builder.program(entrant) if needs_building(entrant) else super().program(entrant)

    def require_files(self, entrant: Entrant) -> None:
        super().require_files(entrant)
        if entrant.command:
            self._builder.require_whole(entrant)

    def discard_build(self, entrant: Entrant) -> None:
        from windcity_arena.building.builder import needs_building

        if entrant.command and needs_building(entrant):
            self._builder.discard(entrant)

    @cached_property
    def _builder(self) -> "Builder":
        from windcity_arena.building.builder import Builder

        return Builder(confined=self.isolation == "sandbox")
