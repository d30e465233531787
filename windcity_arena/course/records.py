"""What `intake` remembers of the roster and of each team, in `bots/.teams/`, for `grade` and `feedback`.

A receipt describes an entry. A record describes a team, also one that was refused or handed in nothing.
"""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import msgspec

from windcity_arena.base import MB, InputError, decode_utf8, read_bytes, write_whole
from windcity_arena.course.roster import Roster
from windcity_arena.course.roster_file import read_roster
from windcity_arena.course.senders import Sender
from windcity_arena.entries import file_stem

RECORDS = ".teams"
_ROSTER = "roster.csv"
REFUSED = ".refused"
"""The folder in bots/ that holds a report for each refused team."""


@dataclass(frozen=True)
class TeamRecord:
    team: str
    senders: tuple[Sender, ...] = ()
    """Who sent its latest hand-in. Empty if it has handed in nothing."""
    sha256: str | None = None
    """The hash of its latest hand-in."""
    refusal: str = ""
    """Why its latest hand-in was refused, if it was."""
    late: bool = False
    """This and the next two are of the hand-in that plays, or else of the one that was refused."""
    handed_in: str = ""
    warnings: tuple[str, ...] = ()
    reply_prefixes: tuple[str, ...] = ()
    """See `Upload.reply_prefix`."""
    former_names: tuple[str, ...] = ()
    owns_name: bool = False
    """Whether the team took its name while no bot in bots/ had it.

    A bot that is put there under that name later counts as the team's.
    """


def read_records(bots: Path) -> list[TeamRecord]:
    records = []
    for path in sorted((bots / RECORDS).glob("[!.]*.json")):
        try:
            records.append(
                msgspec.convert(json.loads(decode_utf8(read_bytes(path, 16 * MB), str(path))), TeamRecord)
            )
        except (ValueError, msgspec.ValidationError, RecursionError):
            raise InputError(f"{path}: it is damaged. Remove it, and run `windcity intake` again.") from None
    return records


def write_record(bots: Path, record: TeamRecord) -> None:
    (bots / RECORDS).mkdir(0o700, exist_ok=True)
    write_whole(_path(bots, record.team), json.dumps(asdict(record), indent=1).encode() + b"\n", mode=0o600)


def remove_record(bots: Path, team: str) -> None:
    _path(bots, team).unlink(missing_ok=True)


def keep_roster(bots: Path, roster: Roster) -> None:
    (bots / RECORDS).mkdir(0o700, exist_ok=True)
    write_whole(bots / RECORDS / _ROSTER, roster.sheet.data, mode=0o600)


def kept_roster(bots: Path) -> Roster | None:
    """The last one that `intake` was given."""
    return read_roster(path) if (path := bots / RECORDS / _ROSTER).is_file() else None


def report_path(bots: Path, team: str) -> Path:
    return bots / REFUSED / f"{file_stem(team)}.txt"


def _path(bots: Path, team: str) -> Path:
    return bots / RECORDS / f"{file_stem(team)}.json"
