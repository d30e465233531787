"""`manifest.json`: what was played, by whom, and the commitment that binds it."""

import json
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from windcity_arena.game.ruleset import Ruleset
from windcity_arena.game.ruleset_reader import read_ruleset
from windcity_arena.inputs.errors import CheckFailed, InputError
from windcity_arena.inputs.files import decode, read_bytes
from windcity_arena.inputs.node import Node
from windcity_arena.inputs.text import printable, shorten
from windcity_arena.records.entrant import Entrant
from windcity_arena.records.limits import Limits
from windcity_arena.results.layout import MANIFEST, inside
from windcity_arena.results.logs import JSON_ERRORS

MANIFEST_FORMAT = 1
MAX_MANIFEST_BYTES = 32 * 2**20
MAX_BOTS = 2_000  # the ratings need memory by the square of this
MAX_GAMES = 20_000_000


class Terms(msgspec.Struct, frozen=True):
    """The resolved config, but for its bots and its seed."""

    name: str
    format: str
    table_size: Annotated[int, msgspec.Meta(ge=2, le=5)]
    deals: Annotated[int, msgspec.Meta(ge=1, le=MAX_GAMES)]
    settings: dict[str, int | str]
    limits: Limits
    compress: bool
    ruleset: dict[str, Any]


class Methods(msgspec.Struct, frozen=True):
    """The versions of everything that `verify` recomputes. A released version never changes."""

    schedule: int
    pairing: int
    rating: str
    tables: int


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    format: int = MANIFEST_FORMAT
    version: str
    commitment: str
    seed: str | None = None
    """None until the run is finished, as is `secret`."""
    secret_commitment: str | None = None
    secret: str | None = None
    beacon: str | None = None
    isolation: Literal["sandbox", "process", "none"]
    methods: Methods
    entrants: Annotated[tuple[Entrant, ...], msgspec.Meta(min_length=2, max_length=MAX_BOTS)]
    """The `source` of one with files is its copy, relative to the results folder."""
    config: Terms

    @property
    def bots(self) -> tuple[str, ...]:
        return tuple(entrant.name for entrant in self.entrants)

    def ruleset(self) -> Ruleset:
        return read_ruleset(Node(self.config.ruleset, MANIFEST, path="config.ruleset", strict=False))

    def encode(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=1) + b"\n"


def committed_terms(manifest: Manifest) -> dict[str, Any]:
    """What the commitment covers besides the seed. Spelt out, so that new fields leave old ones valid."""

    def pick(value: object, names: str) -> dict[str, Any]:
        return {name: getattr(value, name) for name in names.split()}

    return {
        **pick(manifest.config, "name format table_size deals settings compress ruleset"),
        **pick(manifest, "isolation secret_commitment beacon"),
        "limits": pick(manifest.config.limits, "move bank startup idle memory"),
        "methods": pick(manifest.methods, "schedule pairing rating tables"),
        "entrants": [
            pick(entrant, "name kind source bot options command sha256 version")
            for entrant in manifest.entrants
        ],
    }


def canonical_hash(value: object) -> str:
    return sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def commit(manifest: Manifest, seed: str) -> str:
    return canonical_hash({"seed": seed, **committed_terms(manifest)})


class _Version(msgspec.Struct):
    format: int


def read_manifest(folder: Path) -> Manifest:
    if not folder.is_dir():
        raise InputError(f"{folder}: there is no such folder. Give a results folder.")
    if not (folder / MANIFEST).exists():
        raise InputError(
            f"{folder}: there is no {MANIFEST} in it. Give the folder that `windcity run` named."
        )
    path = inside(folder, MANIFEST)
    text = decode(read_bytes(path, MAX_MANIFEST_BYTES), str(path))
    try:
        version = msgspec.json.decode(text, type=_Version).format
        if version == MANIFEST_FORMAT:
            return _checked(msgspec.json.decode(text, type=Manifest))
    except JSON_ERRORS as error:
        problem = printable(shorten(str(error), 300))
        raise CheckFailed(
            f"{path}: this is not a valid manifest ({problem}). Get the folder again."
        ) from None
    raise InputError(
        f"{path}: it has format {version}, but this release reads format {MANIFEST_FORMAT}. "
        "Upgrade windcity-arena."
    )


def _checked(manifest: Manifest) -> Manifest:
    if len(set(manifest.bots)) < len(manifest.bots):
        raise ValueError("two entrants have one name")
    if manifest.config.table_size > len(manifest.bots):
        raise ValueError("there are too few entrants for a table")
    if not all(0 <= limit < 2**50 for limit in vars(manifest.config.limits).values()):
        raise ValueError("a limit is out of range")
    for entrant in manifest.entrants:
        Node(entrant.options, "entrants", path="options").data()
        if entrant.has_files != bool(entrant.sha256) or (entrant.kind == "command") != bool(entrant.command):
            raise ValueError(f"the hash or command of {entrant.name} does not fit its kind")
        if "\0" in "".join(entrant.command) or len("".join(entrant.command)) > 100_000:
            raise ValueError(f"the command of {entrant.name} is not one that can be run")
    manifest.ruleset()
    return manifest
