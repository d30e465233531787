"""Tells from the names in a course's bulk download whose each file is, and what its author called it."""

import os
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass

from windcity_arena.base import composed, decode
from windcity_arena.entries import is_paper, same_name_key, without_suffix

_MOODLE = re.compile(
    r"(?P<prefix>(?P<name>.+?)(?:_(?P<id>\d+))?)_assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.DOTALL
)
"""The id is a student's or a group's. The default group has none."""
_CANVAS_FILE = r"_(?:(?P<number>\d{digits})_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
_CANVAS = r"(?P<prefix>(?P<name>.+?)_(?P<late>LATE_|late_)?(?P<id>\d{digits}))" + _CANVAS_FILE
_CANVAS_WITH_LONG_IDS = re.compile(_CANVAS.format(digits="{3,}"), re.DOTALL)
_CANVAS_WITH_ANY_IDS = re.compile(_CANVAS.format(digits="+"), re.DOTALL)
_CANVAS_ANONYMOUS = re.compile(
    r"(?P<prefix>(?P<late>LATE_)?(?P<name>anon_(?P<id>[A-Za-z0-9]{5})))" + _CANVAS_FILE.format(digits="+"),
    re.DOTALL,
)
_BLACKBOARD = re.compile(
    r"(?P<prefix>.+_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)", re.DOTALL
)
"""The prefix is the assignment's title and a user name. The `.txt` is Blackboard's note on the attempt."""

ReadItem = Callable[[str], bytes]


@dataclass(frozen=True)
class Sender:
    """A student or a group, as the download names them."""

    name: str
    id: str = ""
    """The course site's number or user name for them."""
    site: str = ""
    """`canvas`, `moodle`, `gradescope` or `blackboard`, if the download shows that."""
    logins: tuple[str, ...] = ()
    """Addresses and user names that may be theirs, the likeliest first."""
    members: tuple["Sender", ...] = ()
    """Those who handed in together, if the download lists them."""

    @property
    def key(self) -> str:
        return f"{same_name_key(self.name)}#{self.id}"


@dataclass(frozen=True)
class Upload:
    """One file or folder at the top of a download."""

    item: str
    """Its name there."""
    sender: Sender
    name: str
    """Its name in the sender's hand-in. It is empty for a folder whose contents are the hand-in."""
    number: int | None = None
    """Canvas's number for the upload, which grows with time."""
    late: bool = False
    handed_in: str = ""
    """When, as the course site gives it."""
    reply_prefix: str = ""
    """How a file's name must start for the course site to pass it to the sender as feedback."""


def read_uploads(items: Collection[str], folders: Collection[str], read: ReadItem) -> list[Upload]:
    """`items` are the names at the top of a download, and `folders` those of them that are folders."""
    # `team_1_2_final.py` is Canvas's only if all its neighbours look so too.
    is_canvas = all(_CANVAS_WITH_ANY_IDS.fullmatch(item) for item in items if not is_paper(item))
    attempts = [match for item in sorted(items) if (match := _BLACKBOARD.fullmatch(item))]
    uploads = _blackboard_uploads(attempts, read)
    shared = os.path.commonprefix(list(folders))  # noqa: RUF071 (names, not paths)
    for item in sorted(set(items) - {match[0] for match in attempts}):
        canvas = _CANVAS_ANONYMOUS.fullmatch(item) or _CANVAS_WITH_LONG_IDS.fullmatch(item)
        if moodle := _MOODLE.fullmatch(item):
            sender = Sender(composed(moodle["name"]), moodle["id"] or "", "moodle")
            name = moodle["file"] or ("" if item in folders else item)
            reply = moodle_reply_prefix(sender.name, sender.id) if sender.id else ""
            uploads.append(Upload(item, sender, name, reply_prefix=reply))
        elif canvas := canvas or (_CANVAS_WITH_ANY_IDS.fullmatch(item) if is_canvas else None):
            uploads.append(_canvas_upload(canvas))
        elif item in folders:
            uploads.append(Upload(item, Sender(composed(item), logins=_github_names(item, shared)), ""))
        else:
            uploads.append(Upload(item, Sender(composed(without_suffix(item))), item.lstrip(".")))
    return uploads


def is_from_a_course_site(item: str) -> bool:
    patterns = _MOODLE, _CANVAS_WITH_ANY_IDS, _CANVAS_ANONYMOUS, _BLACKBOARD
    return any(pattern.fullmatch(item) for pattern in patterns)


def moodle_reply_prefix(name: str, number: str) -> str:
    """Moodle splits the name at each `_`, and reads only the number and what follows it."""
    plain = re.sub(r"[^\w -]|_", " ", name)[:40].strip(" -")
    return f"{plain or 'Participant'}_{number}_assignsubmission_file_"


def _canvas_upload(match: re.Match[str]) -> Upload:
    """Canvas takes feedback only as a reply to a file, which it knows by the two ids in the name."""
    return Upload(
        match[0],
        Sender(composed(match["name"]), match["id"], "canvas"),
        match["file"] or match["page"],
        int(match["number"] or 0),
        late=bool(match["late"]),
        reply_prefix=f"{match['prefix']}_{match['number']}_" if match["number"] else "",
    )


def _github_names(folder: str, shared: str) -> tuple[str, ...]:
    """GitHub Classroom calls a repository ASSIGNMENT-LOGIN, and both parts may have hyphens of their own.

    The assignment's name is within the start that all the folders have `shared`.
    """
    return tuple(folder[hyphen.end() :] for hyphen in re.finditer("-", shared))


def _blackboard_uploads(files: list[re.Match[str]], read: ReadItem) -> list[Upload]:
    """Of a student's attempts, the last counts. `files` are sorted."""
    last = {match["prefix"]: match["time"] for match in files}
    attempts: dict[str, list[re.Match[str]]] = {}
    for match in files:
        if match["time"] == last[match["prefix"]]:
            attempts.setdefault(match["prefix"], []).append(match)
    uploads = []
    for prefix, attempt in attempts.items():
        note = "".join(decode(read(match[0])[: 2**16], match[0]) for match in attempt if not match["file"])
        named = re.match(r"[^:\n]{1,30}: *(.{1,200}) \((\S{1,100})\) *$", note, re.MULTILINE)
        name, login = named.groups() if named and prefix.endswith(named[2]) else ("", "")
        login = login or prefix.rpartition("_")[2]
        sender = Sender(composed(name or login), login, "blackboard", (login,))
        time = "{}-{}-{} {}:{}:{}".format(*last[prefix].split("-"))
        # A file's name in the download may be escaped, and the note then has the one that its author gave.
        pairs = re.findall(r"Original filename: ([^/\\\n\0]{1,200})\n\s*Filename: (.+)", note)
        originals = {stored: original for original, stored in pairs}
        for match in [match for match in attempt if match["file"]] or attempt:
            name = originals.get(match[0]) or match["file"] or "note.txt"
            uploads.append(Upload(match[0], sender, name, handed_in=time))
    return uploads
