"""The results' own files, copied into the site so that its links hold wherever it is published."""

from collections.abc import Iterator

from windcity_arena.report.site import sitemap
from windcity_arena.results import LEADERBOARD_JSON, MANIFEST, MARKS, Results, render_tables

_GAMES_CSV = "games.csv"


class Downloads:
    """An unfinished run has none. A very large `games.csv` is linked to where it lies, above the site."""

    def __init__(self, results: Results) -> None:
        self._results = results
        names = [MANIFEST, LEADERBOARD_JSON, _GAMES_CSV, *([MARKS] if results.marks else [])]
        self._names = names if results.finished else []

    def links(self) -> dict[str, str]:
        return {name: f"data/{name}" if self._is_copied(name) else f"../{name}" for name in self._names}

    def files(self) -> Iterator[tuple[str, bytes]]:
        if self._names:
            contents = render_tables(self._results) | {MANIFEST: [self._results.manifest.encode()]}
            for name in filter(self._is_copied, self._names):
                yield f"data/{name}", b"".join(contents[name])

    def _is_copied(self, name: str) -> bool:
        return name != _GAMES_CSV or len(self._results.games) <= sitemap.MAX_REPLAYS
