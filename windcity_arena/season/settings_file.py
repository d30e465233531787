"""Keeps `season.yaml` and the journal in step, whether the organiser edits the file or fills in a form."""

import re
import stat
import time
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from msgspec import structs

from windcity_arena.base import (
    MAX_YAML_BYTES,
    InputError,
    Limits,
    Node,
    Warn,
    decode,
    fold,
    one_line,
    parse_yaml,
    read_bytes,
    suggest,
    with_value,
    write_whole,
)
from windcity_arena.season import events
from windcity_arena.season.deadline import utc_text
from windcity_arena.season.events import Settings
from windcity_arena.season.journal import Journal, machine_trouble, now
from windcity_arena.season.layout import SETTINGS
from windcity_arena.season.settings import KEYS, WHOLE_FILE, Edit, read_edit
from windcity_arena.season.state import AgainstTheRules, State
from windcity_arena.tournament import read_limits

FIELDS = (*(key for key in KEYS if key != "limits"), *(f"limits.{name}" for name in vars(Limits())))
"""What a form can change."""
_LISTS = ("house", "allow_builtin")
_RETRY_SECONDS = 30
"""A refused edit is tried again this often, since the cure may be elsewhere, as in a house bot's file."""


class SettingsFile:
    def __init__(self, journal: Journal, warn: Warn) -> None:
        self.path = journal.folder / SETTINGS
        self._journal = journal
        self._warn = warn
        self._seen: tuple[bytes, float, dict[str, str]] | None = None
        """The file as it was last applied, when that was, and its mistakes."""

    def apply(self, retry: bool = False) -> dict[str, str]:
        """Puts each edited key that is sound into the journal. Gives the mistakes in the others, by key."""
        try:
            self._correct_close()
            if not self.path.exists():  # the journal has the settings
                return {}
            if self._seen and self._seen[0] == self._read():
                _, since, mistakes = self._seen
                if not mistakes or (not retry and time.monotonic() - since < _RETRY_SECONDS):
                    return mistakes
            self._journal.secret()
            with machine_trouble(self._journal.folder), self._journal.lock("settings"):
                edit = self._edit(data := self._read())
                self._record(edit.settings)
                self._seen = data, time.monotonic(), edit.mistakes
                return edit.mistakes
        except InputError as error:
            return {WHOLE_FILE: str(error)}

    def preview(self) -> State:
        """The state that `apply` would leave, without recording it. A mistake raises `InputError`."""
        state = self._journal.state()
        if state.final != "none" or not self.path.exists():
            return state
        settings, mistakes = self._edit(self._read())
        if mistakes:
            raise InputError("\n".join(mistakes.values()))
        return self._journal.try_out(_event(settings, False))

    def _correct_close(self) -> None:
        """A close that lies in the future was recorded while the clock was ahead.

        If the deadline caused it, the season opens again. If the organiser did, it counts from now.
        """

        def is_ahead(state: State) -> bool:
            return state.final == "none" and state.closed is not None and now() < state.closed

        if is_ahead(self._journal.state()):
            with self._journal.writing() as state:
                if is_ahead(state):
                    by_deadline = state.closed == state.settings.closes
                    self._journal.record(
                        _event(state.settings, True) if by_deadline else events.Closed(time=now())
                    )

    def move_deadline(self, closes: datetime | None) -> None:
        journal = self._journal
        with machine_trouble(journal.folder), journal.lock("settings"), journal.writing() as state:
            journal.record(_event(structs.replace(state.settings, closes=closes), True))

    def fields(self) -> dict[str, str]:
        """The text for each of `FIELDS`, which is empty where the file leaves the key to its default."""
        try:
            found = {fold(key): node for key, node in parse_yaml(self._read(), str(self.path)).entries()}
            if "limits" in found and found["limits"].is_mapping:
                found |= {fold(f"limits.{key}"): node for key, node in found["limits"].entries()}
        except InputError:
            found = {}
        texts = {key: _as_text(key, found.get(fold(key))) for key in FIELDS}
        closes = self._journal.state().settings.closes  # `move_deadline` leaves the file as it is
        return texts | {"closes": utc_text(closes) if closes else ""}

    def change(self, fields: Mapping[str, str], save: bool) -> Edit:
        """See `Season.change_settings`."""
        self._journal.secret()
        self.apply()
        with machine_trouble(self._journal.folder), self._journal.lock("settings"):
            shown = self.fields()
            changed = {key: text.strip() for key, text in fields.items() if text.strip() != shown.get(key)}
            try:
                data, mistakes = self._rewritten(self._read(), changed)
            except InputError as error:
                return Edit(self._journal.state().settings, {WHOLE_FILE: str(error)})
            edit = self._edit(data, reread=changed.keys() & {"closes"})
            for key in changed:
                if problem := edit.mistakes.get(key.partition(".")[0]) or edit.mistakes.get(WHOLE_FILE):
                    mistakes.setdefault(key, problem)
            if save and changed and not mistakes:
                # The file comes first, so that after a crash the journal catches up with it.
                file = self.path.resolve()
                write_whole(file, data, mode=stat.S_IMODE(file.stat().st_mode), durable=True)
                self._record(edit.settings)
        return Edit(edit.settings, {key: _without_place(text, self.path) for key, text in mistakes.items()})

    def _read(self) -> bytes:
        return read_bytes(self.path, MAX_YAML_BYTES)

    def _rewritten(self, data: bytes, changed: Mapping[str, str]) -> tuple[bytes, dict[str, str]]:
        """The file with the new values, and the mistakes in those that cannot be written."""
        source, mistakes = str(self.path), {}
        parse_yaml(data, source).entries()
        text = decode(data, source)
        for key, typed in changed.items():
            try:
                if key not in FIELDS:
                    raise InputError(f"unknown key. {suggest(key, FIELDS)}")
                edited = with_value(text, key.split("."), _as_value(key, typed, source))
                parse_yaml(edited.encode(), source)  # another key may refer to the old value's anchor
                text = edited
            except InputError as error:
                mistakes[key] = str(error)
        return text.replace("\n", "\r\n" if b"\r\n" in data else "\n").encode(), mistakes

    def _edit(self, data: bytes, reread: set[str] | frozenset[str] = frozenset()) -> Edit:
        state = self._journal.state()

        def check(settings: Settings) -> None:
            try:
                state.copy().apply(_event(settings, False), state.position)
            except AgainstTheRules as error:
                raise InputError(f"{self.path}: {error}") from None

        return read_edit(data, self.path, self._journal.folder, state.settings, self._warn, check, reread)

    def _record(self, new: Settings) -> None:
        if new != (old := self._journal.state().settings):
            with self._journal.writing():
                self._journal.record(_event(new, new.closes != old.closes))


def _event(settings: Settings, sets_deadline: bool) -> events.SettingsChanged:
    moment = now()
    reopens = sets_deadline and (settings.closes is None or settings.closes > moment)
    return events.SettingsChanged(time=moment, settings=settings, reopens=reopens)


def _as_text(key: str, node: Node | None) -> str:
    if node is None or node.is_blank:
        return ""
    if key in _LISTS and node.is_list and node.value:
        return one_line(node)[1:-1]
    return one_line(node) if node.is_list or node.is_mapping else str(node.value)


def _as_value(key: str, typed: str, source: str) -> Node | str:
    """Lists and mappings are typed as YAML. All else is taken letter for letter."""
    if not typed:
        return ""
    Node(typed, source).text(MAX_YAML_BYTES // 4)
    if key in _LISTS and not typed.startswith(("[", "- ")):
        typed = f"[{', '.join(filter(None, (line.strip(' ,') for line in typed.splitlines())))}]"
    if key in (*_LISTS, "final") or (key == "ruleset" and typed.startswith("{")):
        return parse_yaml(typed.encode(), source)
    if key.startswith("limits."):  # alone, so that a mistake is reported under its own key
        read_limits(Node({key.removeprefix("limits."): typed}, source, path="limits"))
    return " ".join(typed.split())


def _without_place(message: str, path: Path) -> str:
    """A form shows a message beside its field, so the file, line and key would only confuse."""
    text = re.sub(rf"^{re.escape(str(path))}(, line \d+)?: ([\w.\[\]]+: )?", "", message)
    return text[:1].upper() + text[1:] if text != message else message
