"""What everyone who changes a season shares: its books, its settings file, its fit and its site."""

from pathlib import Path
from typing import TYPE_CHECKING

from windcity_arena.base import MAX_YAML_BYTES, InputError, Warn, read_bytes
from windcity_arena.referee import Isolation, choose_isolation
from windcity_arena.season import events
from windcity_arena.season.bookkeeper import Bookkeeper, machine_trouble, now
from windcity_arena.season.events import Settings
from windcity_arena.season.layout import SETTINGS
from windcity_arena.season.settings import read_settings

if TYPE_CHECKING:
    from windcity_arena.season.rating import Rater


def settings_event(settings: Settings, sets_deadline: bool) -> events.SettingsChanged:
    time = now()
    reopens = sets_deadline and (settings.closes is None or settings.closes > time)
    return events.SettingsChanged(time=time, settings=settings, reopens=reopens)


class Office:
    def __init__(self, folder: Path, warn: Warn, require_sandbox: bool) -> None:
        self.folder = folder
        self.books = Bookkeeper(folder)
        self.warn = warn
        self._require_sandbox = require_sandbox
        self._isolations: dict[str, Isolation] = {}
        self._seen_settings: bytes | None = None
        self._settings_problem = ""
        self._rater: Rater | None = None

    def isolation(self, settings: Settings | None = None) -> Isolation:
        asked = (settings or self.books.state().settings).isolation
        if self._require_sandbox and asked in ("process", "none"):
            raise InputError(
                f"{self.folder / SETTINGS}: isolation is `{asked}`, but uploads run only in the sandbox. "
                "Set it to `sandbox`."
            )
        if asked not in self._isolations:
            self._isolations[asked] = choose_isolation(
                "sandbox" if self._require_sandbox else asked, self.warn
            )
        return self._isolations[asked]

    def apply_settings(self) -> None:
        """Puts any edit of `season.yaml` into the journal."""
        self.books.secret()
        path = self.folder / SETTINGS
        if not path.exists():  # the journal has them
            return
        data = read_bytes(path, MAX_YAML_BYTES)
        while data != self._seen_settings:
            old = self.books.state().settings
            with machine_trouble(self.folder):
                new = read_settings(data, path, self.folder, old, self.warn)
            if new != old:
                if self._require_sandbox:
                    self.isolation(new)  # refuses an edit that turns it off
                with self.books.writing() as state:
                    if state.settings != old:  # another process came between
                        continue
                    try:
                        self.books.record(settings_event(new, new.closes != old.closes))
                    except InputError as error:
                        raise InputError(f"{path}: {error}") from None
            self._seen_settings = data

    def apply_settings_or_warn(self) -> None:
        """For work that must go on while the organiser is halfway through an edit."""
        try:
            self.apply_settings()
            self._settings_problem = ""
        except InputError as error:
            if str(error) != self._settings_problem:
                self.warn(f"{error} The settings stay as they were.")
            self._settings_problem = str(error)

    def rater(self) -> "Rater":
        """With all the journal's batches. Use it inside `books.writing()`."""
        from windcity_arena.season.rating import Rater

        self._rater = self._rater or Rater()
        self._rater.catch_up(self.books.journal)
        return self._rater

    def forget_ratings(self) -> None:
        self._rater = None

    def update_site(self, afresh: bool = False) -> None:
        from windcity_arena.season.site.build import rebuild_site, update_site

        with machine_trouble(self.folder), self.books.lock("site"):
            (rebuild_site if afresh else update_site)(self.folder, self.books.state())
