"""Gradescope's export, whose folders are numbered, and whose metadata says who handed each one in."""

from collections.abc import Iterator
from dataclasses import replace

import yaml

from windcity_arena.base import MAX_NAME, InputError, composed, printable, shorten
from windcity_arena.course.senders import Sender, Upload

METADATA = "submission_metadata.yml"
_MAX_DEPTH = 100


def with_submitters(uploads: list[Upload], metadata: bytes) -> list[Upload]:
    """The uploads, each with the people and the time that the metadata gives it."""
    times: dict[str, str] = {}
    people: dict[str, dict[str, dict[str, str]]] = {}
    for path, value in _scalars(metadata):
        match path:
            case [folder, "created_at"]:
                times[folder] = value
            case [folder, "submitters", number, key]:
                people.setdefault(folder, {}).setdefault(number, {})[key] = value
    return [
        replace(
            upload, sender=_sender(list(people[upload.item].values())), handed_in=times.get(upload.item, "")
        )
        if upload.item in people
        else upload
        for upload in uploads
    ]


def _sender(submitters: list[dict[str, str]]) -> Sender:
    members = tuple(
        Sender(
            composed(each.get("name") or each.get("email", "")),
            each.get("sid", ""),
            "gradescope",
            tuple(filter(None, [each.get("email")])),
        )
        for each in submitters
    )
    if len(members) == 1:
        return members[0]
    name = shorten(" & ".join(sorted(member.name for member in members)), MAX_NAME - 20)
    return Sender(name, min(member.id for member in members), "gradescope", members=members)


def _scalars(data: bytes) -> Iterator[tuple[list[str], str]]:
    """Each value with the keys that lead to it. Nothing is built: the file is large, and has Ruby's tags."""
    path: list[str | None] = []  # None stands for a mapping's key that is still to come
    is_list: list[bool] = []
    anchors: dict[str, str] = {}
    try:
        for event in yaml.parse(data, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            if isinstance(event, yaml.CollectionStartEvent):
                is_list.append(isinstance(event, yaml.SequenceStartEvent))
                path.append("0" if is_list[-1] else None)
                if len(path) > _MAX_DEPTH:
                    raise yaml.YAMLError(f"it is nested more than {_MAX_DEPTH} deep")
                continue
            if isinstance(event, yaml.CollectionEndEvent):
                del path[-1], is_list[-1]
            elif isinstance(event, yaml.ScalarEvent | yaml.AliasEvent) and path:
                value = getattr(event, "value", None) or anchors.get(event.anchor or "", "")
                if event.anchor:
                    anchors[event.anchor] = value
                if path[-1] is None:
                    path[-1] = value.lstrip(":")
                    continue
                yield [key or "" for key in path], value
            if path:
                path[-1] = str(int(path[-1] or 0) + 1) if is_list[-1] else None
    except yaml.YAMLError as error:
        problem = printable(" ".join(str(error).split()))
        raise InputError(
            f"{METADATA}: it cannot be read ({problem}). Export the submissions again."
        ) from None
