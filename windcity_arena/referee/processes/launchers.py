"""A referee's launchers: one for each set of preloaded libraries, so that a bot carries only its own."""

from collections import Counter, OrderedDict
from collections.abc import Sequence

from windcity_arena.game import Game
from windcity_arena.referee.processes.capture import Capture
from windcity_arena.referee.processes.child import Child, ChildSpec
from windcity_arena.referee.processes.forked import Launcher
from windcity_arena.sandbox import Rulesets, seccomp_program

_KEPT = 8  # more than a table has seats. One that holds torch takes about 150 MB.


class Launchers:
    def __init__(self, confined: bool) -> None:
        self._confined = confined
        self._open: OrderedDict[tuple[str, ...], Launcher] = OrderedDict()
        self._rulesets = Rulesets()

    def start(
        self, specs: Sequence[ChildSpec], printed: Sequence[Capture], game: Game | None, children: list[Child]
    ) -> None:
        """Adds each child to `children` at once, so that the caller can close it after an error."""
        needed = Counter(spec.preload for spec in specs)
        for preload in needed:
            launcher = self._launcher(preload)
            if game:
                launcher.warm(game.ruleset, game.players)
        forked = []
        for spec, capture in zip(specs, printed, strict=True):
            forked.append(self._open[spec.preload].take())
            children.append(forked[-1])
            forked[-1].instruct(spec, capture, *self._confinement(spec))
        for child in forked:
            child.await_confinement()
        if game:
            for preload, count in needed.items():
                self._open[preload].fork_spares(count)

    def _launcher(self, preload: tuple[str, ...]) -> Launcher:
        if preload not in self._open:
            if len(self._open) == _KEPT:
                self._open.popitem(last=False)[1].close()
            self._open[preload] = Launcher(preload, self._confined)
        self._open.move_to_end(preload)
        return self._open[preload]

    def _confinement(self, spec: ChildSpec) -> tuple[int | None, bytes]:
        """The Landlock ruleset and the seccomp program."""
        if not self._confined:
            return None, b""
        own = [*([spec.own] if spec.own else []), *spec.readable]
        program = spec.command[0] if spec.command else None
        return self._rulesets.get(own, program), seccomp_program(program is not None)

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1].close()
        self._rulesets.close()
