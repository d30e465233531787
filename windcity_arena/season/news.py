"""The news: the journal's lines that people care about, in words. `State.apply` collects them."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from windcity_arena.base import MB, count
from windcity_arena.season import events
from windcity_arena.season.deadline import utc_text

if TYPE_CHECKING:
    from windcity_arena.season.state import State

_SHOWN, _FOLDED = 5, 30
_LIMITS = {
    "move": "A decision may now take {} of CPU time.",
    "bank": "The bank of CPU time is now {} a game.",
    "startup": "Start-up may now take {} of CPU time.",
    "idle": "A bot may now sleep for {} in a decision.",
    "game_idle": "A bot may now sleep for {} in a game.",
}


class News(NamedTuple):
    time: datetime
    kind: str
    team: str
    """The subject of `words`, by its present name. Empty if the item is about no one team."""
    words: str

    @property
    def text(self) -> str:
        return f"{self.team} {self.words}" if self.team else self.words


class Before(NamedTuple):
    """What the news needs of the state before a line."""

    settings: events.Settings
    about: str
    was_closed: bool
    version: int | None
    """The current version of the team that the line enters: 0 if it has none, and None if it is new."""
    failure: events.Failure | None
    """Of the version that the line checks."""

    @classmethod
    def of(cls, state: "State", event: events.AnyEvent) -> "Before":
        team = state.find(event.entrant.name) if isinstance(event, events.Entered) else None
        version = team.current.number if team and team.current else 0 if team else None
        check = state.checks.get(event.player) if isinstance(event, events.Checked) else None
        failure = check.failure if check else None
        return cls(state.settings, state.about, state.is_closed(event.time), version, failure)


def news_of(event: events.AnyEvent, before: Before, state: "State") -> Iterator[News]:
    """`state` has taken `event`."""
    if told := _told(event, before, state):
        yield News(event.time, *told)
    if isinstance(event, events.BatchFinished | events.Ruled | events.Withdrawn | events.WithdrawalUndone):
        yield from _change_of_lead(event.time, state)


def _told(event: events.AnyEvent, before: Before, state: "State") -> tuple[str, str, str] | None:
    match event:
        case events.Announced():
            return "announcement", "", event.text
        case events.AboutChanged() if before.about:
            return "settings", "", "The organiser's text on the front page has changed."
        case events.SettingsChanged():
            sentences = list(_changed_settings(before.settings, event.settings))
            if before.was_closed and not state.is_closed(event.time):
                sentences.insert(0, "Entries are open again.")
            return ("settings", "", " ".join(sentences)) if sentences else None
        case events.Entered():
            team = state.teams[event.entrant.name]
            if before.version is None:
                return "entry", team.name, "entered the contest."
            if team.current and team.current.number != before.version:
                return "version", team.name, f"entered version {team.current.number}."
        case events.WentBack():
            return "version", event.team, f"went back to version {event.version}."
        case events.Withdrawn():
            return "withdrawal", event.team, "is withdrawn."
        case events.WithdrawalUndone():
            return "withdrawal", event.team, "is back: its withdrawal is undone."
        case events.Ruled():
            return "strike", event.team, f"was {'struck' if event.struck else 'let back in'}: {event.why}"
        case events.Renamed() if event.name in state.teams:
            return "rename", event.name, f"is the new name of {event.team}."
        case events.Extended() if event.until:
            return "extension", event.team, f"has an extension until {utc_text(event.until)}."
        case events.Extended():
            return "extension", event.team, "no longer has an extension."
        case events.Checked() if event.failure != before.failure:
            version = state.version_of[event.player]
            if version is state.teams[version.team].current:
                why = event.failure and events.SITTING_OUT[event.failure]
                where = "the final" if event.failure == "final" else "on"
                return "check", version.team, f"cannot play {where}. {why}" if why else "can play again."
        case events.Voided():
            what = (
                "The unfinished final" if event.number is None else f"The unfinished batch {event.number:,}"
            )
            return "void", "", f"{what} was voided: {event.why}"
        case events.Closed():
            return "close", "", "Entries have closed."
        case events.FinalStarted():
            return "final", "", f"The final has started, with {count(len(event.players), 'team')}."
        case events.FinalFinished() | events.Revealed() if state.final == "finished":
            return "result", "", "The final is over."
    return None


def _change_of_lead(time: datetime, state: "State") -> Iterator[News]:
    """A team that only draws level with the leader does not take the lead."""
    if state.final != "none":
        return
    ranked = (state.version_of[player] for player in state.finalists() if state.games_of[player])
    lows = {version.team: state.rating_of[version.player].low for version in ranked}
    if lows and lows.get(state.leader) != max(lows.values()):
        yield News(time, "lead", max(lows, key=lows.__getitem__), "took the lead.")


def _changed_settings(old: events.Settings, new: events.Settings) -> Iterator[str]:
    for key in old.__struct_fields__:
        if key == "typed" or getattr(old, key) == getattr(new, key):
            continue
        match key:
            case "name":
                yield f"The contest is now called {new.name}."
            case "opens":
                yield f"Entries open at {utc_text(new.opens)}." if new.opens else "Entries are open."
            case "closes":
                yield (
                    f"The deadline is now {utc_text(new.closes)}." if new.closes else "There is no deadline."
                )
            case "table_size":
                yield f"Tables now have {new.table_size} seats."
            case "entries_a_day" if new.entries_a_day:
                yield f"A team may now upload {count(new.entries_a_day, 'time')} in 24 hours."
            case "house":
                yield f"The house bots are now {', '.join(bot.name for bot in new.house)}."
            case "ruleset":
                yield f"The ruleset is now {new.rules().name}."
            case "allow_builtin":
                yield f"An entry may now build on {', '.join(new.allow_builtin) or 'no built-in bot'}."
            case "challenges":
                yield f"Challenges are turned {'on' if new.challenges else 'off'}."
            case "challenge_games_an_hour":
                yield f"A team may now play {count(new.challenge_games_an_hour, 'challenge game')} an hour."
            case "batch":
                yield f"A batch now has about {count(new.batch, 'game')}."
            case "final":
                kind = "stages" if "stages" in new.final else new.final.get("format")
                yield f"The final has changed{f' ({kind})' if kind else ''}."
            case "isolation":
                yield f"Bots now run under the isolation “{new.isolation}”."
            case "limits":
                for name, sentence in _LIMITS.items():
                    if (seconds := getattr(new.limits, name)) not in (getattr(old.limits, name), None):
                        yield sentence.format(f"{seconds:g} s")
                if old.limits.memory != new.limits.memory:
                    yield f"A bot may now use {new.limits.memory / MB:g} MB of memory."
            case _:
                yield f"The setting “{key}” has changed."


def latest_news(state: "State", winners: Sequence[str] = ()) -> list[News]:
    """The latest first. `winners` are the final's, as they stand after any strike."""
    items = state.news[::-1]
    if winners:
        # The journal does not say who won, and a strike can change that. So the present winners are added to
        # the latest item that is a result or a strike.
        place = next(place for place, item in enumerate(items) if item.kind in ("result", "strike"))
        item, names = items[place], " and ".join(winners)
        result = f"{names} {'is the winner' if len(winners) == 1 else 'share first place'}."
        if item.kind == "result":
            items[place] = item._replace(words=f"{item.words} {result}")
        else:
            items.insert(place, News(item.time, "result", "", f"After this ruling on {item.team}, {result}"))
    return items


def headlines(items: Sequence[News]) -> tuple[list[News], list[News]]:
    """Of `latest_news`: the few that a front page shows, and the next ones, which it folds away.

    Busy teams do not push out the latest announcement, or the latest of what else the organiser did.
    """
    places = range(len(items))
    announced = (place for place in places if items[place].kind == "announcement")
    weighty = (place for place in places if items[place].kind not in ("entry", "version", "lead"))
    shown = {*islice(announced, 1), *islice(weighty, 2)}
    shown.update(islice((place for place in places if place not in shown), _SHOWN - len(shown)))
    folded = islice((place for place in places if place not in shown), _FOLDED)
    return [items[place] for place in sorted(shown)], [items[place] for place in folded]
