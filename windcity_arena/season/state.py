"""What a season's journal adds up to, and the rules of what may follow. It needs no other file."""

import copy
from array import array
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from itertools import chain
from typing import Any, Literal

from msgspec import structs

from windcity_arena.base import InputError, count, quote
from windcity_arena.entries import same_name_key
from windcity_arena.ratings import FORFEIT
from windcity_arena.results import MAX_BOTS, StoredEntrant
from windcity_arena.season import events, news
from windcity_arena.season.chain import LineEnd
from windcity_arena.season.deadline import utc_text
from windcity_arena.season.events import Settings
from windcity_arena.season.methods import FORMATS, RATINGS, Methods, Rules
from windcity_arena.season.seeds import preceding
from windcity_arena.season.values import (
    ANCHOR_RATING,
    UNRATED,
    Batch,
    Rating,
    RunningBatch,
    Snapshot,
    Team,
    Version,
)

DROPPED = "The organiser took it out of the queue."
FINAL_GAMES_A_TEAM = 200
"""Stored finals are checked against this. To change it, move it to `methods.Rules`."""
_MOST_SNAPSHOTS = 120


class AgainstTheRules(Exception):
    """An event cannot follow those before it. The message is for whoever asked for it."""


class State:
    """Lists whose names end in `_of` are indexed by player. Only `apply` changes a state."""

    def __init__(self, opened: events.Opened, position: LineEnd) -> None:
        self.opened = opened
        self.commitment = position.head
        self.position = position
        self.settings = opened.settings
        self.methods = Methods(opened.format, opened.matchmaking, opened.rating)
        self.last_seed = opened.seeds
        """The hash of the next batch's seed."""
        self.salt = ""
        self.needs_seeds = False
        """Whether a `seeds` line must come before the next batch is paired."""
        self.notices: list[str] = []
        """Upgrades, changes of seeds, sitting out, voiding and changes after the close, for `verify`."""
        self.teams: dict[str, Team] = {}
        self.version_of: list[Version] = []
        self.rating_of: list[Rating] = []
        self.games_of: list[int] = []
        self.milliseconds_of: list[int] = []
        self.last_batch_of: list[int] = []
        self.checks: dict[int, events.Checked] = {}
        """Each player's latest check. One that release 1.1.0 made is missing, since it recorded none."""
        self.anchor = 0
        """The player whose rating is fixed: the first house bot."""
        self.finished: list[Batch] = []
        self.running: RunningBatch | None = None
        self.games = 0
        self.last_entry: datetime | None = None
        """When the latest entry, or return to a version, was received."""
        self.paused = False
        self.closed: datetime | None = None
        self.final: Literal["none", "running", "held", "finished"] = "none"
        """Nothing of a final is public until it is "finished". A "held" one is played, but not revealed."""
        self.final_started: events.FinalStarted | None = None
        self.final_defaults = self.rules.final_defaults
        """A final keeps those of the format under which it started."""
        self.receipts: dict[str, int] = {}
        self.dropped: dict[str, events.Dropped] = {}
        """By receipt."""
        self.rulings: list[events.Ruled] = []
        self.snapshots: list[Snapshot] = []
        self.extensions: dict[str, datetime] = {}
        """By team. As with `grants`, the team need not have entered."""
        self.grants: list[events.UploadsGranted] = []
        self.renames = 0
        self.about = ""
        self.news: list[news.News] = []
        self.leader = ""
        """The team that the news last said took the lead."""
        self._names: dict[str, str] = {}
        """The present name, by the key of each name that a team has had."""
        self._snapshot_stride = 1
        self._take_settings(opened.settings, opened.time)

    def copy(self) -> "State":
        twin = copy.copy(self)
        vars(twin).update({k: v.copy() for k, v in vars(self).items() if isinstance(v, list | dict)})
        return twin

    @property
    def head(self) -> str:
        return self.position.head

    @property
    def batches(self) -> int:
        return len(self.finished)

    @property
    def rules(self) -> Rules:
        return FORMATS[self.methods.format]

    @property
    def deadline(self) -> datetime | None:
        return min(filter(None, (self.closed, self.settings.closes)), default=None)

    @property
    def is_final_held(self) -> bool:
        """Whether the final has started, and its result must wait for the organiser."""
        return self.final != "finished" and self.final_started is not None and self.final_started.held

    def is_closed(self, now: datetime) -> bool:
        return self.final != "none" or (self.deadline is not None and now > self.deadline)

    def deadline_of(self, team: str) -> datetime | None:
        """The season's deadline, or the team's extension if that is later."""
        extension = self.extensions.get(self.present_name(team))
        return max(self.deadline, extension) if self.deadline and extension else self.deadline

    def extension_after(self, moment: datetime) -> tuple[datetime, str] | None:
        """The end and the team of the last extension that runs past `moment`. The final waits for it."""
        running = ((until, name) for name, until in self.extensions.items() if until > moment)
        struck = {team.name for team in self.teams.values() if team.struck is not None}
        return max(((until, name) for until, name in running if name not in struck), default=None)

    def find(self, name: str) -> Team | None:
        """The team or house bot that has or had this name, in whatever letter case."""
        return self.teams.get(self._names.get(same_name_key(name), ""))

    def find_entered(self, name: str) -> Team | None:
        """As `find`, but never a house bot, which may have the name of an account that has not entered."""
        team = self.find(name)
        return None if team is None or team.house else team

    def present_name(self, name: str) -> str:
        """A name is never given to a second team, so an old one still says who is meant."""
        return self._names.get(same_name_key(name), name)

    def name_in(self, batch: int, player: int) -> str:
        """The name that the player has in the files of this batch."""
        team = self.teams[self.version_of[player].team]
        return next((name for name, last in team.former_names if batch <= last), team.name)

    def field(self) -> list[Version]:
        """The versions that are on the ladder."""
        return [team.current for team in self.teams.values() if team.current and team.struck is None]

    def versions(self, players: Iterable[int]) -> list[Version]:
        return [self.version_of[player] for player in players]

    def failure(self, version: Version) -> events.Failure | None:
        """Why its latest check failed, if it did."""
        return self.checks[version.player].failure if version.player in self.checks else None

    def sits_out(self, version: Version) -> bool:
        return self.failure(version) not in (None, "final")

    def playing(self) -> list[Version]:
        """The versions that can be given a table."""
        return [version for version in self.field() if not self.sits_out(version)]

    def finalists(self) -> tuple[int, ...]:
        return tuple(version.player for version in self.field() if not self.teams[version.team].house)

    def announced_final(self) -> dict[str, Any]:
        """The settings' `final`, or the default for so many teams."""
        games = FINAL_GAMES_A_TEAM * len(self.finalists())
        return self.settings.final or {"format": "halving", "games": str(games)}

    def table_size(self) -> int | None:
        """The size in the settings. While there are too few bots for that, the largest that they can fill."""
        most = min(self.settings.table_size, len(self.playing()))
        return max((size for size in self.settings.rules().table_sizes if size <= most), default=None)

    def entry_problem(self, name: str, received: datetime) -> str | None:
        """Why this team could not enter at that time."""
        team = self.find(name)
        if team and team.house:
            return f"{quote(team.name)} is a house bot. Choose another name."
        if team and team.struck is not None:
            return f"{team.name} is struck from the season: {team.struck}"
        if (deadline := self.deadline_of(name)) and received > deadline:
            ended = "The season closed" if deadline == self.deadline else "The team's extension ended"
            return f"{ended} at {utc_text(deadline)}."
        if self.final != "none":
            return "The final has started."
        if not (team and team.current) and len(self.field()) >= MAX_BOTS - events.MAX_HOUSE:
            return f"The ladder is full: it has {len(self.field()):,} bots."
        return None

    def apply(self, event: events.AnyEvent, position: LineEnd) -> None:
        """If this raises `AgainstTheRules`, the state may be half changed, and must be discarded."""
        _require(not isinstance(event, events.Opened), "A season opens only once.")
        if self.rules.kinds is not None and event.kind not in self.rules.kinds:
            raise AgainstTheRules(f"A journal of format {self.methods.format} has no `{event.kind}` lines.")
        before = news.Before.of(self, event)
        match event:
            case events.Upgraded():
                self._upgrade(event)
            case events.Reseeded():
                self._reseed(event)
            case events.SettingsChanged():
                self._change_settings(event)
            case events.Entered():
                self._enter(event, position)
            case events.Checked():
                self._note_check(event)
            case events.Dropped():
                _require(event.receipt not in self.receipts, "This upload has been entered already.")
                self.dropped[event.receipt] = event
            case events.WentBack():
                self._go_back(event, position)
            case events.Withdrawn():
                self._withdraw(event, position)
            case events.WithdrawalUndone():
                self._undo_withdrawal(event)
            case events.Renamed():
                self._rename(event)
            case events.Extended():
                self._extend(event)
            case events.UploadsGranted():
                self._note_name(event.team)
                self.grants.append(event)
                self._notice_if_closed(event, f"{event.team} was given {count(event.uploads, 'more upload')}")
            case events.AboutChanged():
                self.about = event.text
            case events.Ruled():
                self._update(self._team(event.team), struck=event.why if event.struck else None)
                self.rulings.append(event)
                self._rate(event.figures)
            case events.Paused():
                self.paused = event.paused
            case events.BatchStarted():
                self._start_batch(event)
            case events.BatchFinished():
                self._finish_batch(event)
            case events.Voided():
                self._void(event)
            case events.Closed():
                is_correction = self.closed and event.time < self.closed and not self.rules.trusts_the_clock
                _require(self.closed is None or bool(is_correction), "The season is closed already.")
                self.closed = min(event.time, self.deadline or event.time)
            case events.FinalStarted():
                _require(self.closed is not None, "The season is not closed.")
                _require(self.final == "none" and not self.running, "A batch or the final has been started.")
                _require(not self.extension_after(event.time), "A team's extension has not ended.")
                _require(event.players == self.finalists(), "The finalists are not the current versions.")
                _require(event.config == self.announced_final(), "This is not the final that was announced.")
                _require(
                    not any(map(self.failure, self.versions(event.players))),
                    "A finalist has failed its check.",
                )
                self.final, self.final_started = "running", event
            case events.FinalFinished():
                _require(self.final == "running", "No final is being played.")
                self.final = "held" if self.is_final_held else "finished"
            case events.Revealed():
                _require(self.final == "held", "No final is being held.")
                self.final = "finished"
        for item in news.news_of(event, before, self):
            self.news.append(item)
            self.leader = item.team if item.kind == "lead" else self.leader
        self.position = position

    def _upgrade(self, event: events.Upgraded) -> None:
        old, new = self.methods, Methods(event.format, event.matchmaking, event.rating)
        is_older = (
            new.format < old.format
            or new.matchmaking < old.matchmaking
            or RATINGS.index(new.rating) < RATINGS.index(old.rating)
        )
        _require(new != old and not is_older, "These methods are not newer than the season's.")
        self.methods = new
        # A backup of format 1 does not say that it is one, so any such season may be a restored copy.
        self.needs_seeds |= old.format == 1 and new.format > 1
        if self.final == "none":
            self.final_defaults = self.rules.final_defaults
        if self.rules.anchor_has_interval and not self.games_of[self.anchor]:
            self.rating_of[self.anchor] = UNRATED
        final = ", and its final takes that format's defaults" * (self.final == "none")
        self.notices.append(
            f"the season moved to format {new.format}, matchmaking {new.matchmaking} and the ratings "
            f"{new.rating} ({utc_text(event.time)}){final}"
        )

    def _reseed(self, event: events.Reseeded) -> None:
        _require(self.final == "none", "The final has started.")
        _require(self.needs_seeds or event.why != "upgrade", "No upgrade calls for fresh seeds.")
        self.last_seed, self.salt, self.needs_seeds = event.seeds, event.salt, False
        cause = "was upgraded" if event.why == "upgrade" else "was restored from a backup"
        self.notices.append(
            f"the ladder has fresh seeds from batch {self.batches + 1:,} on ({utc_text(event.time)}), "
            f"because the season {cause}"
        )

    def _note_check(self, event: events.Checked) -> None:
        _require(event.player < len(self.version_of), "There is no such player.")
        version = self.version_of[event.player]
        if event.failure and event.failure != self.failure(version):
            self.notices.append(
                f"version {version.number} of {version.team} could not play ({utc_text(event.time)}): "
                f"{events.SITTING_OUT[event.failure]}"
            )
        self.checks[event.player] = event

    def _void(self, event: events.Voided) -> None:
        if event.number is None:
            players = self.final_started.players if self.final_started and self.final == "running" else ()
            unfit = filter(self.failure, self.versions(players))
            _require(
                any(self.teams[version.team].struck is not None for version in unfit),
                "A final is voided only while it runs, for a team that cannot play and is struck.",
            )
            self.final, self.final_started, self.final_defaults = "none", None, self.rules.final_defaults
        else:
            _require(bool(self.running and self.running.number == event.number), "This batch is not running.")
            self.running = None
        what = "final" if event.number is None else f"batch {event.number:,}"
        self.notices.append(f"the unfinished {what} was voided ({utc_text(event.time)}): {event.why}")

    def _team(self, name: str) -> Team:
        _require(name in self.teams, f"There is no team {quote(name)}.")
        _require(not self.teams[name].house, f"{name} is a house bot. To remove one, edit season.yaml.")
        return self.teams[name]

    def _update(self, team: Team, **changes: object) -> None:
        self.teams[team.name] = replace(team, **changes)  # type: ignore[arg-type]

    def _version(self, entrant: StoredEntrant, time: datetime, house: bool) -> Version:
        """The team's version with these bytes, which is added if it is new, as is the team."""
        name = self._names.setdefault(same_name_key(entrant.name), entrant.name)
        team = self.teams.setdefault(name, Team(name, house, time))
        _require(name == entrant.name and team.house == house, f"The name {quote(entrant.name)} is taken.")
        for version in team.versions:
            if _identity(version.entrant, house) == _identity(entrant, house):
                return version
        version = Version(len(self.version_of), len(team.versions) + 1, entrant, time, self.methods.format)
        self._update(team, versions=(*team.versions, version))
        self.version_of.append(version)
        self.rating_of.append(UNRATED)
        self.games_of.append(0)
        self.milliseconds_of.append(self.milliseconds_of[team.versions[-1].player] if team.versions else 0)
        self.last_batch_of.append(0)
        return version

    def _take_settings(self, settings: Settings, time: datetime) -> None:
        try:
            settings.rules()
        except InputError as error:
            raise AgainstTheRules(str(error)) from None
        for team in [team for team in self.teams.values() if team.house]:
            self._update(team, current=None)
        versions = [self._version(entrant, time, house=True) for entrant in settings.house]
        for version in versions:
            self._update(self.teams[version.team], current=version)
        former, self.anchor = self.anchor, versions[0].player
        if not self.rules.anchor_has_interval:
            self.rating_of[former] = UNRATED
            self.rating_of[self.anchor] = Rating(ANCHOR_RATING, ANCHOR_RATING, ANCHOR_RATING)

    def _change_settings(self, event: events.SettingsChanged) -> None:
        old, new = self.settings, event.settings
        if self.final != "none":
            _require(
                new.without_challenges() == old.without_challenges() and not event.reopens,
                "The final has started, so only the settings of challenges can change.",
            )
            self.settings = new
            return
        if self.finished or self.running:
            since = "Games have been played, so ratings would lose their meaning. Put it back."
            _require(new.ruleset == old.ruleset, f"The ruleset cannot change. {since}")
            same_anchor = new.house[0].name == old.house[0].name
            same_anchor &= _identity(new.house[0]) == _identity(old.house[0])
            _require(same_anchor, f"The first house bot cannot change. {since}")
        if self.last_entry and not self.rules.trusts_the_clock:
            self.last_entry = min(self.last_entry, event.time)  # the clock may have been ahead then
        if new.opens and new.closes and new.opens >= new.closes:
            raise AgainstTheRules(
                f"Entries would open at {utc_text(new.opens)}, which is not before the deadline of "
                f"{utc_text(new.closes)}. Move one of them."
            )
        if new.closes and self.last_entry and new.closes < self.last_entry:
            raise AgainstTheRules(
                f"An entry of {utc_text(self.last_entry)} has been accepted, so `closes` cannot be before "
                "that. Give a later time, or end the season now with `windcity season close`."
            )
        self._take_settings(new, event.time)
        if event.reopens:
            self._notice_if_closed(event, "entries were opened again")
            self.closed = None
        self.settings = new

    def _enter(self, event: events.Entered, position: LineEnd) -> None:
        if problem := self.entry_problem(event.entrant.name, event.received):
            raise AgainstTheRules(problem)
        _require(event.receipt not in self.receipts, "This upload has been entered already.")
        _require(event.receipt not in self.dropped, DROPPED)
        _require(event.entrant.sha256 is not None, "An entry has no hash.")
        version = self._version(event.entrant, event.received, house=False)
        self._note_entry(event.received)
        if not self.games_of[version.player]:
            self.milliseconds_of[version.player] = max(
                self.milliseconds_of[version.player], event.milliseconds
            )
        if event.receipt is not None:
            self.receipts[event.receipt] = version.player
        if event.conditions:
            self.checks[version.player] = events.Checked(
                time=event.time, player=version.player, conditions=event.conditions, failure=None
            )
        # An older upload whose check finished late must not replace a newer one.
        team, order = self.teams[version.team], event.order or (position.line, 0)
        if event.received >= team.chosen if self.rules.trusts_the_clock else order >= team.order:
            self._update(team, current=version, chosen=event.received, order=order)

    def _note_entry(self, received: datetime) -> None:
        """An entry under an extension does not keep the season's own deadline from being moved."""
        in_time = min(received, self.deadline or received)
        self.last_entry = max(self.last_entry or in_time, in_time)

    def _notice_if_closed(self, event: events.Event, what: str) -> None:
        if self.is_closed(event.time):
            self.notices.append(f"{what} (after the close, at {utc_text(event.time)})")

    def _note_name(self, name: str) -> None:
        """Reserves the name of a team that may not have entered, when the organiser does something for it."""
        _require(self.final == "none", "The final has started, so the field stays as it is.")
        is_its_own = self._names.setdefault(same_name_key(name), name) == name
        _require(is_its_own, f"The name {quote(name)} is taken.")
        if name in self.teams:
            self._team(name)

    def _withdraw(self, event: events.Withdrawn, position: LineEnd) -> None:
        _require(self.final == "none", "The final has started. To remove a team now, strike it.")
        team = self._team(event.team)
        number = team.current.number if team.current else team.withdrawn
        self._update(team, current=None, chosen=event.time, order=(position.line, 0), withdrawn=number)
        self._notice_if_closed(event, f"{team.name} was withdrawn")

    def _undo_withdrawal(self, event: events.WithdrawalUndone) -> None:
        team = self._team(event.team)
        _require(self.final == "none", "The final has started, so the field stays as it is.")
        if team.current or team.withdrawn is None:
            raise AgainstTheRules(f"{team.name} is not withdrawn.")
        _require(len(self.field()) < MAX_BOTS - events.MAX_HOUSE, "The ladder is full.")
        self._update(team, current=team.versions[team.withdrawn - 1])
        self._notice_if_closed(event, f"the withdrawal of {team.name} was undone")

    def _extend(self, event: events.Extended) -> None:
        self._note_name(team := event.team)
        if event.until:
            self.extensions[team] = event.until
            self._notice_if_closed(event, f"{team} was given an extension until {utc_text(event.until)}")
        else:
            _require(self.extensions.pop(team, None) is not None, f"{team} has no extension.")
            self._notice_if_closed(event, f"the extension of {team} was ended")

    def _rename(self, event: events.Renamed) -> None:
        old, new = event.team, event.name
        self._note_name(old)
        _require(self._names.setdefault(same_name_key(new), old) == old, f"The name {quote(new)} is taken.")
        self._notice_if_closed(event, f"{old} was renamed to {new}")

        self.renames += 1

        def renamed(name: str) -> str:
            return new if name == old else name

        self._names = {key: renamed(name) for key, name in self._names.items()}
        self.leader = renamed(self.leader)
        self.extensions = {renamed(name): until for name, until in self.extensions.items()}
        self.grants = [structs.replace(each, team=renamed(each.team)) for each in self.grants]
        self.rulings = [structs.replace(each, team=renamed(each.team)) for each in self.rulings]
        self.news = [each._replace(team=renamed(each.team)) for each in self.news]
        self.snapshots = [
            replace(each, ratings={renamed(name): rating for name, rating in each.ratings.items()})
            for each in self.snapshots
        ]
        self.teams = {renamed(name): team for name, team in self.teams.items()}
        if team := self.teams.get(new):
            for each in team.versions:
                self.version_of[each.player] = replace(each, entrant=structs.replace(each.entrant, name=new))
            self.teams[new] = replace(
                team,
                name=new,
                versions=tuple(self.version_of[each.player] for each in team.versions),
                current=team.current and self.version_of[team.current.player],
                former_names=(*team.former_names, (old, self.batches + bool(self.running))),
            )

    def _go_back(self, event: events.WentBack, position: LineEnd) -> None:
        team = self._team(event.team)
        if problem := self.entry_problem(team.name, event.time):
            raise AgainstTheRules(problem)
        _require(
            1 <= event.version <= len(team.versions),
            f"{team.name} has no version {event.version}. Its last is {len(team.versions)}.",
        )
        version = team.versions[event.version - 1]
        self._update(team, current=version, chosen=event.time, order=(position.line, 0))
        self._note_entry(event.time)

    def _start_batch(self, event: events.BatchStarted) -> None:
        _require(self.closed is None and not self.paused, "The season is closed or paused.")
        _require(not self.running and event.number == self.batches + 1, "This batch is out of turn.")
        _require(not self.needs_seeds, "The season has had no fresh seeds since its upgrade.")
        _require(
            all(2 <= len(set(table)) == len(table) == len(event.tables[0]) <= 5 for table in event.tables)
            and 0 <= max(chain(*event.tables), default=-1) < len(self.version_of),
            "These are no tables of the season's players.",
        )
        self.running = RunningBatch(event.number, event.tables, self.settings)

    def _finish_batch(self, event: events.BatchFinished) -> None:
        if not self.running or self.running.number != event.number:
            raise AgainstTheRules("This batch was not started.")
        _require(preceding(event.seed) == self.last_seed, "This batch's seed is not the one committed to.")
        tables, self.running, self.last_seed = self.running.tables, None, event.seed
        size, seats = len(tables[0]), Counter(chain(*tables))
        _require(
            len(event.places) == len(tables)
            and all(len(words) == size * size + size - 1 for words in event.places),
            "These are not the results of the batch's tables.",
        )
        _require(
            all(player in seats for player, _ in event.milliseconds),
            "A time is for a player who is not in the batch.",
        )
        for player, taken in event.milliseconds:
            # The estimate rises at once but falls slowly, so one quick batch does not hide a slow bot.
            before = self.milliseconds_of[player] if self.games_of[player] else 0
            self.milliseconds_of[player] = max(taken, (3 * before + taken) // 4)
        for player, seated in seats.items():
            self.games_of[player] += seated * size
            self.last_batch_of[player] = event.number
        games = array("i", [seated * size for seated in seats.values()])
        players, forfeits = array("i", seats), _forfeits(tables, event.places)
        self.finished.append(
            Batch(event.number, event.time, event.seed, len(tables) * size, players, games, forfeits)
        )
        self.games += len(tables) * size
        self._rate(event.figures)
        if event.number % self._snapshot_stride == 0:
            self.snapshots.append(self.snapshot())
        if len(self.snapshots) > _MOST_SNAPSHOTS:
            self._snapshot_stride *= 2
            self.snapshots = [each for each in self.snapshots if each.batch % self._snapshot_stride == 0]

    def snapshot(self) -> Snapshot:
        rated = (version for version in self.field() if self.games_of[version.player])
        ratings = {version.team: (version.number, self.rating_of[version.player]) for version in rated}
        return Snapshot(self.batches, self.finished[-1].finished, ratings)

    def _rate(self, figures: events.Figures) -> None:
        for player, rating, low, high in figures:
            is_sound = player != self.anchor or (self.rules.anchor_has_interval and rating == ANCHOR_RATING)
            if not is_sound or player >= len(self.rating_of) or not low <= rating <= high:
                raise AgainstTheRules(f"These cannot be the figures of player {player}.")
            self.rating_of[player] = Rating(rating, low, high)


def _forfeits(tables: tuple[tuple[int, ...], ...], places: tuple[str, ...]) -> tuple[tuple[int, int], ...]:
    mark, found = str(FORFEIT), Counter[int]()
    for table, words in zip(tables, places, strict=True):
        for word in words.split() if mark in words else ():
            found.update(player for player, place in zip(table, word, strict=False) if place == mark)
    return tuple(found.items())


def _identity(entrant: StoredEntrant, house: bool = True) -> tuple[object, ...]:
    """A house bot's seal stands for its options. A team's has a new salt at each upload of one entry."""
    return (entrant.sha256 or entrant.source, entrant.bot, entrant.options, house and entrant.seal)


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise AgainstTheRules(otherwise)
