"""`manifest.json`: what was played, and by whom.

These types are the stored schema, apart from the values that the arena works with, so that those can change.
A field with a default was added after the first release. It is left out of the file while it has that value,
so an older manifest is written back as the same bytes and keeps its commitment.
"""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from windcity_arena.base import (
    EDITION,
    CheckFailed,
    Entrant,
    InputError,
    Kind,
    Limits,
    Node,
    decode_utf8,
    printable,
    read_bytes,
    refuse_repeated_keys,
    shorten,
)
from windcity_arena.entries import seal_of, sealed_file, unsealed
from windcity_arena.game import JSON_ERRORS, Ruleset, read_ruleset
from windcity_arena.results.layout import ENTRANTS, MANIFEST, inside

MANIFEST_FORMAT = 1
MAX_MANIFEST_BYTES = 32 * 2**20
MAX_BOTS = 2_000  # the ratings need memory by the square of this
MAX_GAMES = 20_000_000
MAX_STAGES = 20
GIVEN_TABLES = "given tables"
"""The `format` of a tournament whose manifest lists its tables."""
_UNMARKED_FORMATS = ("round-robin", "swiss", "gauntlet", "knockout")
"""Release 1 stored these without `built_in`, since no plugin could have their names."""

Setting = int | str | list[str]
_TableSize = Annotated[int, msgspec.Meta(ge=2, le=5)]
_Deals = Annotated[int, msgspec.Meta(ge=1, le=MAX_GAMES)]
_Bots = Annotated[int, msgspec.Meta(ge=1, le=MAX_BOTS)]
_Seconds = Annotated[float, msgspec.Meta(ge=0, lt=2**50)]


class _Stored(msgspec.Struct, frozen=True, omit_defaults=True):
    pass


class StoredLimits(_Stored, frozen=True):
    move: _Seconds
    bank: _Seconds
    startup: _Seconds
    idle: _Seconds
    memory: Annotated[int, msgspec.Meta(ge=0, lt=2**50)]
    game_idle: _Seconds | None = None

    @classmethod
    def of(cls, limits: Limits) -> "StoredLimits":
        return msgspec.convert(limits, cls, from_attributes=True)


class StoredEntrant(_Stored, frozen=True):
    name: str
    kind: Kind
    source: str
    """The module of a built-in or installed bot; else its copy, as `entrants/...`."""
    bot: str
    options: dict[str, Any]
    command: tuple[str, ...]
    sha256: str | None
    version: str | None
    preload: tuple[str, ...]
    build: tuple[tuple[str, ...], ...] = ()
    toolchain: str | None = None
    seal: Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{64}\Z")] | None = None
    """For an entry that was handed in: a salted hash of `options`, `command` and `build`, which are empty."""
    edition: Annotated[int, msgspec.Meta(ge=1, le=EDITION)] = 1
    """It is stored only for an entrant that has files."""

    @classmethod
    def of(cls, entrant: Entrant) -> "StoredEntrant":
        fields = {name: getattr(entrant, name) for name in cls.__struct_fields__ if name != "seal"}
        if entrant.sha256 is not None:
            fields["source"] = f"{ENTRANTS}/{entrant.stored_name}"
        if not entrant.has_files:
            del fields["edition"]
        if seal := seal_of(entrant):
            fields |= {"options": {}, "command": (), "build": (), "seal": seal}
        return cls(**fields)

    @property
    def has_files(self) -> bool:
        return self.kind not in ("builtin", "installed")

    @property
    def paths(self) -> list[str]:
        """What `entrants/` holds for it: its copy, and the text behind its seal."""
        sealed = [sealed_file(Path(self.source), self.seal).as_posix()] if self.seal else []
        return [self.source, *sealed] if self.has_files else []

    def as_entrant(self, source: Path | None = None, originals: Iterable[Entrant] = ()) -> Entrant:
        """The entrant, with its files at `source`. Without a `source`, it has only what is public.

        What its seal hides is taken from one of the `originals` that has the same seal, or else read from
        beside `source`.
        """
        fields = msgspec.structs.asdict(self)
        fields["source"] = str(source or self.source)
        del fields["seal"]
        if not self.has_files:
            del fields["edition"]
        entrant = Entrant(**fields)
        if self.seal is None or source is None:
            return entrant
        for known in originals:
            if known.sha256 == self.sha256 and seal_of(known) == self.seal:
                return replace(
                    entrant, salt=known.salt, command=known.command, build=known.build, options=known.options
                )
        entrant = unsealed(entrant, self.seal)
        try:
            _check_command(entrant)
        except ValueError as error:
            raise CheckFailed(f"{sealed_file(source, self.seal)}: {error}. Get the folder again.") from None
        return entrant

    def with_known_options(self, home: Path) -> Entrant:
        """As `as_entrant()`, but with its sealed options too if the folder `home` came with them."""
        if self.seal is None or not (home / self.paths[-1]).is_file():
            return self.as_entrant()
        return replace(self.as_entrant(), options=self.as_entrant(inside(home, self.source)).options)


class StoredStage(_Stored, frozen=True):
    name: str
    format: str
    pairing: int
    """The version of the format."""
    table_size: _TableSize
    deals: _Deals
    settings: dict[str, Setting]
    groups: _Bots
    advance: _Bots | None
    """How many go on from each group; None if all do."""
    built_in: bool = False


class StoredConfig(_Stored, frozen=True):
    """The resolved config, but for its bots and its seed."""

    name: str
    format: str
    table_size: _TableSize
    deals: _Deals
    settings: dict[str, Setting]
    limits: StoredLimits
    compress: bool
    ruleset: dict[str, Any]
    built_in: bool = False
    """Whether `format` is the arena's own, and not a plugin's. Read it through `Manifest.stages`."""
    same_deals: bool = False
    store: Literal["files", "packed"] = "files"
    stages: Annotated[tuple[StoredStage, ...], msgspec.Meta(max_length=MAX_STAGES)] = ()
    tables: tuple[tuple[str, ...], ...] = ()
    """The tables of the one round, where they were chosen outside the tournament, as by a season."""
    shared_entrants: bool = False
    """Whether `entrants/` lies two folders up, where other tournaments use it too."""


class Methods(_Stored, frozen=True):
    """The versions of everything that `verify` recomputes. A released version never changes."""

    schedule: int
    pairing: int
    rating: str
    tables: int
    scoring: int = 1
    commitment: int = 1


class Manifest(_Stored, frozen=True):
    format: int
    version: str
    commitment: str
    seed: str | None
    """None until the run is finished, as is `secret`."""
    secret_commitment: str | None
    secret: str | None
    beacon: str | None
    isolation: Literal["sandbox", "process", "none"]
    methods: Methods
    entrants: Annotated[tuple[StoredEntrant, ...], msgspec.Meta(min_length=2, max_length=MAX_BOTS)]
    config: StoredConfig
    environment: dict[str, str] = {}
    """The versions of Python, and of the libraries and programs that the entrants use."""

    @property
    def bots(self) -> tuple[str, ...]:
        return tuple(entrant.name for entrant in self.entrants)

    @property
    def stages(self) -> tuple[StoredStage, ...]:
        """A tournament of one format is a single stage with a single group."""
        terms = self.config
        stages = terms.stages or (
            StoredStage(
                name=terms.name,
                format=terms.format,
                pairing=self.methods.pairing,
                table_size=terms.table_size,
                deals=terms.deals,
                settings=terms.settings,
                groups=1,
                advance=None,
                built_in=terms.built_in,
            ),
        )
        if not self.version.startswith("1."):
            return stages
        return tuple(
            msgspec.structs.replace(stage, built_in=True) if stage.format in _UNMARKED_FORMATS else stage
            for stage in stages
        )

    def as_its_release_stores(self) -> "Manifest":
        """The inverse of what `stages` does, for comparing a new draft with a manifest of release 1."""
        if not self.version.startswith("1."):
            return self
        replace = msgspec.structs.replace
        stages = tuple(
            replace(stage, built_in=stage.built_in and stage.format not in _UNMARKED_FORMATS)
            for stage in self.config.stages
        )
        built_in = self.config.built_in and self.config.format not in _UNMARKED_FORMATS
        return replace(self, config=replace(self.config, built_in=built_in, stages=stages))

    def ruleset(self) -> Ruleset:
        return read_ruleset(Node(self.config.ruleset, MANIFEST, path="config.ruleset", strict=False))

    def limits(self) -> Limits:
        return Limits(**msgspec.structs.asdict(self.config.limits))

    def entrants_home(self, folder: Path) -> Path:
        """The folder that holds `entrants/`, for the results folder `folder`."""
        return Path(os.path.abspath(folder)).parent.parent if self.config.shared_entrants else folder

    def encode(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=1) + b"\n"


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
    text = decode_utf8(read_bytes(path, MAX_MANIFEST_BYTES), str(path))
    try:
        version = msgspec.json.decode(text, type=_Version).format
        if version == MANIFEST_FORMAT:
            refuse_repeated_keys(text)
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


def _check_command(entrant: Entrant | StoredEntrant) -> None:
    Node(entrant.options, "entrants", path="options").data()
    if (entrant.kind == "command") != bool(entrant.command):
        raise ValueError(f"the command of {entrant.name} does not fit its kind")
    words = "".join(word for command in (entrant.command, *entrant.build) for word in command)
    if "\0" in words or len(words) > 100_000 or not all(entrant.build):
        raise ValueError(f"the command of {entrant.name} is not one that can be run")


def _checked(manifest: Manifest) -> Manifest:
    if len(set(manifest.bots)) < len(manifest.bots):
        raise ValueError("two entrants have one name")
    if manifest.config.tables and (manifest.config.format != GIVEN_TABLES or manifest.config.stages):
        raise ValueError("it lists its tables, though its format should pair them")
    for entrant in manifest.entrants:
        if entrant.has_files != bool(entrant.sha256) or (entrant.seal and not entrant.has_files):
            raise ValueError(f"the hash of {entrant.name} does not fit its kind")
        if not entrant.seal:
            _check_command(entrant)
    manifest.ruleset()
    return manifest
