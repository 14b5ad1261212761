"""Brings a database up to date from the numbered files in `migrations/`."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from poker.store.transaction import Transaction

MIGRATIONS = Path(__file__).with_name("migrations")
_ADVISORY_LOCK = 0x706F6B6572  # "poker"


class NewerDatabase(Exception):
    """The database was written by a later release, and has been left as it was."""


def pending(tx: Transaction) -> list[tuple[int, Path]]:
    """The migrations that this database has not had, in order."""
    known = {int(path.name[:4]): path for path in MIGRATIONS.glob("[0-9][0-9][0-9][0-9]_*.sql")}
    applied: set[int] = set()
    if tx.column_types("schema_migrations"):
        applied = {version for (version,) in tx.execute("SELECT version FROM schema_migrations")}
    if unknown := applied - known.keys():
        raise NewerDatabase(
            f"The database is from a newer release: it has migration {max(unknown)}, and this "
            f"release ends at {max(known)}. Upgrade trio-poker, or restore an older backup."
        )
    return sorted(item for item in known.items() if item[0] not in applied)


def migrate(tx: Transaction) -> None:
    """Apply what is pending, all or nothing, while other processes wait their turn."""
    tx.begin()  # on SQLite, this is the lock
    if tx.dialect == "postgresql":
        tx.execute("SELECT pg_advisory_xact_lock(?)", [_ADVISORY_LOCK])
    # Before asking what is pending, so that PostgreSQL notices a table made while we waited.
    tx.execute(
        "CREATE TABLE IF NOT EXISTS schema_migrations"
        " (version INTEGER PRIMARY KEY, name TEXT NOT NULL, applied_ts BIGINT NOT NULL)"
    )
    for version, path in pending(tx):
        for statement in _statements(path.read_text(encoding="utf-8")):
            tx.execute(statement)
        tx.execute(
            "INSERT INTO schema_migrations VALUES (?, ?, ?)", [version, path.stem, tx.now_ms()]
        )
    tx.execute("COMMIT")


def _statements(script: str) -> Iterator[str]:
    statement = ""
    for piece in (script + "\n").split(";"):
        statement += piece + ";"
        if sqlite3.complete_statement(statement):  # false for a semicolon in a comment or string
            yield statement
            statement = ""
