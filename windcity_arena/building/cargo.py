"""Lets Cargo use a project's vendored crates.

`cargo vendor` relies on hidden files, which are no part of an entry: `.cargo/config.toml`, and a
`.cargo-checksum.json` in each crate. Both follow from Cargo.lock, so they are written again here.
"""

import json
from pathlib import Path
from urllib.parse import parse_qsl

from windcity_arena.base import InputError
from windcity_arena.building.recipes import read_toml


def restore_vendoring(project: Path, cargo_home: Path) -> None:
    manifests = sorted(project.glob("vendor/*/Cargo.toml"))
    if not manifests:
        return
    try:
        packages = read_toml(project / "Cargo.lock")["package"] if (project / "Cargo.lock").exists() else []
        checksums = {(package["name"], package["version"]): package.get("checksum") for package in packages}
        for manifest in manifests:
            crate = read_toml(manifest)["package"]
            checksum: dict[str, object] = {
                "files": {},
                "package": checksums.get((crate["name"], crate.get("version"))),
            }
            manifest.with_name(".cargo-checksum.json").write_text(json.dumps(checksum))
        sources = {package.get("source", "").partition("#")[0] for package in packages}
    except (InputError, KeyError, TypeError, AttributeError):
        return  # Cargo will say what is wrong with the file
    sections = {"vendored": {"directory": str(project / "vendor")}, "crates-io": {"replace-with": "vendored"}}
    for source in sorted(source for source in sources if source.startswith("git+")):
        address, _, query = source.removeprefix("git+").partition("?")
        revision = {key: value for key, value in parse_qsl(query) if key in ("branch", "tag", "rev")}
        sections[source] = {"git": address, **revision, "replace-with": "vendored"}
    lines = []
    for name, keys in sections.items():
        lines += [f"[source.{_string(name)}]", *(f"{key} = {_string(value)}" for key, value in keys.items())]
    cargo_home.mkdir(parents=True, exist_ok=True)
    (cargo_home / "config.toml").write_text("\n".join(lines) + "\n", encoding="utf-8")


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
