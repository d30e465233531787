"""Starts Django on a season's database, and brings that up to date. Import the models only after this."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import django
from django.conf import settings
from django.db import DatabaseError, connection

from windcity_arena.base import ArenaError, InputError, locked
from windcity_arena.server.folders import Folders


def open_database(folders: Folders, **more_settings: Any) -> None:
    """Call it once in a process, since Django's settings are global."""
    folders.make()
    options = {
        # Not WAL, which needs shared memory, and so fails on a network's disk.
        "init_command": "PRAGMA journal_mode=TRUNCATE; PRAGMA synchronous=FULL",
        "transaction_mode": "IMMEDIATE",  # writers wait their turn, and never fail half way for a lock
        "timeout": 60,
    }
    engine = {"ENGINE": "django.db.backends.sqlite3", "NAME": folders.database, "OPTIONS": options}
    settings.configure(
        DATABASES={"default": engine | {"CONN_MAX_AGE": None}},
        INSTALLED_APPS=["django.contrib.sessions", "windcity_arena.server"],
        DEFAULT_AUTO_FIELD="django.db.models.BigAutoField",
        USE_I18N=False,
        TIME_ZONE="UTC",
        **more_settings,
    )
    django.setup()
    with explaining_database_errors(folders), locked(folders.private, name="migration.lock"):
        folders.database.touch(0o600)  # SQLite gives its other files the same permissions
        folders.database.chmod(0o600)
        _migrate(folders)
        settings.SECRET_KEY = _secret_key()


@contextmanager
def explaining_database_errors(folders: Folders) -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        raise ArenaError(
            f"{folders.database}: {error}. Check the disk; if the file is damaged, restore a backup."
        ) from error


def _migrate(folders: Folders) -> None:
    from django.db.migrations.executor import MigrationExecutor

    executor = MigrationExecutor(connection)
    loader = executor.loader
    if any(name not in loader.graph.nodes for name in loader.applied_migrations):
        raise InputError(f"{folders.database}: a later release wrote this database. Upgrade windcity-arena.")
    if executor.migration_plan(loader.graph.leaf_nodes()):
        executor.migrate(loader.graph.leaf_nodes())


def _secret_key() -> str:
    from windcity_arena.server.models import Setting

    if not Setting.read("secret_key"):
        Setting.write("secret_key", secrets.token_urlsafe(48))
    return Setting.read("secret_key")
