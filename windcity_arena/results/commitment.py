"""The hash that binds a tournament's seed to its manifest, in each of its versions."""

import json
from collections.abc import Callable
from hashlib import sha256
from typing import Any

import msgspec

from windcity_arena.results.manifest import Manifest


def canonical_hash(value: object) -> str:
    return sha256(json.dumps(value, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def _whole_manifest(manifest: Manifest) -> dict[str, Any]:
    """Version 2: all that is known at the start, so a new field is covered without a change here."""
    stored = msgspec.to_builtins(manifest)
    return {key: value for key, value in stored.items() if key not in ("commitment", "seed", "secret")}


def _listed_fields(manifest: Manifest) -> dict[str, Any]:
    """Version 1. It hashes newer fields too, so one cannot be slipped into an old manifest."""
    terms = _whole_manifest(manifest)
    del terms["format"], terms["version"]
    for entrant in terms["entrants"]:
        del entrant["preload"]
    config: dict[str, Any] = terms.pop("config")
    return terms | config


COMMITMENTS: dict[int, Callable[[Manifest], dict[str, Any]]] = {1: _listed_fields, 2: _whole_manifest}


def commit(manifest: Manifest, seed: str) -> str:
    return canonical_hash({"seed": seed, **COMMITMENTS[manifest.methods.commitment](manifest)})
