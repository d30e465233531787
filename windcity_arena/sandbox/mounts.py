"""Gives a launcher, and so its bots, a read-only view of the files in which a results folder looks empty.

Landlock does not cover `stat`. A bot could use that to carry the deck to its next game of the same deal. It
could read the size of an earlier game's log, or leave marks in the access times of files that it may read.
A read-only mount records no access times.

Mounts need no root inside a user namespace. Some systems refuse those, and `windcity doctor` then says so.
"""

import os
import struct
from pathlib import Path

from windcity_arena.sandbox import kernel

_NEW_USERS, _NEW_MOUNTS = 0x10000000, 0x20000
_BIND, _WITH_SUBMOUNTS = 0x1000, 0x4000
_MOUNT_SETATTR, _AT_FDCWD, _AT_RECURSIVE, _READ_ONLY = 442, -100, 0x8000, 1
_ENTRANTS = "entrants"


def use_private_mounts(hidden: str) -> None:
    """Does so if the system allows it. Of the folder `hidden`, if given, only `entrants/` stays visible."""
    # A refusal can come half way, and nothing can be undone, so a fork tries first.
    if not (trial := os.fork()):
        try:
            _enter(hidden)
            os._exit(0)
        finally:
            os._exit(1)
    if os.waitpid(trial, 0)[1] == 0:
        _enter(hidden)


def _enter(hidden: str) -> None:
    user, group = os.geteuid(), os.getegid()
    kernel.call("unshare", _NEW_USERS | _NEW_MOUNTS)
    for name, text in (
        ("setgroups", "deny"),
        ("uid_map", f"{user} {user} 1"),
        ("gid_map", f"{group} {group} 1"),
    ):
        Path("/proc/self", name).write_text(text)
    if os.path.isdir(hidden):  # a cluster's worker may not have it
        _cover(hidden)
    attributes = struct.pack("4Q", _READ_ONLY, 0, 0, 0)
    kernel.call("syscall", _MOUNT_SETATTR, _AT_FDCWD, "/", _AT_RECURSIVE, attributes, len(attributes))


def _cover(folder: str) -> None:
    covered = os.open(folder, os.O_PATH)
    try:
        kernel.call("mount", "tmpfs", folder, "tmpfs", 0, "size=4k,mode=700")
        entrants, place = f"/proc/self/fd/{covered}/{_ENTRANTS}", os.path.join(folder, _ENTRANTS)
        if os.path.isdir(entrants):
            os.mkdir(place)
            kernel.call("mount", entrants, place, None, _BIND | _WITH_SUBMOUNTS, None)
    finally:
        os.close(covered)
