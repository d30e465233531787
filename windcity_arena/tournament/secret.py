"""A secret that is committed to before entries close, and the seed that is later made from it."""

import secrets
from hashlib import sha256
from pathlib import Path

from windcity_arena.base import InputError, decode, read_bytes, write_whole
from windcity_arena.results import Manifest, canonical_hash
from windcity_arena.tournament.groups import references_of

GUESSABLE = 20
"""A seed or secret of fewer characters could be guessed, and each guess checked against the board."""


def fresh_secret() -> str:
    return secrets.token_hex(16)


def write_secret(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, fresh_secret().encode(), mode=0o600, durable=True)


def read_secret(path: Path) -> str:
    secret = decode(read_bytes(path, 2**20), str(path)).strip()
    if not GUESSABLE <= len(secret) <= 1000:
        raise InputError(
            f"{path}: a secret has {GUESSABLE} to 1,000 characters. `windcity secret` makes one."
        )
    return secret


def commit_to_secret(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()


def seed_depends_on_entrants(manifest: Manifest) -> bool:
    """It does, except in a benchmark, where one entry must not change another's marks."""
    return not references_of(manifest)


def mixed_seed(secret: str, manifest: Manifest) -> str:
    """The seed, from the secret, the beacon and the entries' hashes. Renaming a bot does not change it."""
    entrants = manifest.entrants if seed_depends_on_entrants(manifest) else ()
    hashes = sorted({entrant.sha256 for entrant in entrants if entrant.sha256})
    return canonical_hash({"secret": secret, "entrants": hashes, "beacon": manifest.beacon})[:32]
