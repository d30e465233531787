"""A check that JSON decoders leave out."""

import json
from typing import Any

from windcity_arena.base.text import quote


def refuse_repeated_keys(text: str | bytes) -> None:
    """Raises `ValueError` if an object has a key twice. Readers differ on which value they take."""
    json.loads(text, object_pairs_hook=_check_keys)


def _check_keys(pairs: list[tuple[str, Any]]) -> None:
    if len(dict(pairs)) < len(pairs):
        seen = set()
        for key, _ in pairs:
            if key in seen:
                raise ValueError(f"the key {quote(key)} is repeated")
            seen.add(key)
