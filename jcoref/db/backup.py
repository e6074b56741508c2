"""A backup is a zip file: a manifest, and each table's rows as Postgres copies them out.

It holds no SQL. So it moves between Postgres versions and roles in any direction, and restoring
it leaves the grants and the views that users have built on the schema in place.
"""

import json
import logging
import zlib
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any, cast
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import psycopg
from psycopg import sql
from sqlalchemy import Connection

from jcoref.db.queries import load_queries
from jcoref.db.schema import current_revision, known_revisions, migrate, run_script
from jcoref.db.tables import metadata
from jcoref.errors import JcorefError
from jcoref.progress import Progress
from jcoref.version import VERSION

log = logging.getLogger(__name__)

MANIFEST = "jcoref-backup.json"
CHUNK_BYTES = 1 << 20

_QUERIES = load_queries("backup")


@dataclass(frozen=True)
class Manifest:
    """What a backup holds."""

    version: str
    revision: str
    made_at: str
    columns: dict[str, list[str]]
    rows: dict[str, int]
    sequences: dict[str, int]


def write_backup(connection: Connection, file: IO[bytes], progress: Progress) -> Manifest:
    """Write every table, as the connection's snapshot sees it."""
    found = {row.table_name: row.columns for row in connection.execute(_QUERIES["stored_columns"])}
    columns = {table.name: found.pop(table.name) for table in metadata.tables.values()}
    if found:
        log.warning("Not jcoref's own tables, and so not in the backup: %s.", ", ".join(found))
    rows: dict[str, int] = {}
    with (
        ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive,
        _cursor(connection) as cursor,
    ):
        for table, names in columns.items():
            statement = _copy("COPY {} ({}) TO STDOUT (FORMAT binary)", table, names)
            with (
                archive.open(table, "w", force_zip64=True) as member,
                cursor.copy(statement) as copy,
            ):
                for chunk in copy:
                    member.write(chunk)
            rows[table] = cursor.rowcount
            progress("Tables saved", len(rows), len(columns))
        sequences = {row[0]: row[1] for row in connection.execute(_QUERIES["sequences"])}
        now = datetime.now(UTC).isoformat(timespec="seconds")
        manifest = Manifest(VERSION, known_revisions()[-1], now, columns, rows, sequences)
        archive.writestr(MANIFEST, json.dumps(asdict(manifest), indent=1))
    return manifest


def read_manifest(path: Path) -> Manifest:
    """Check that a file is a backup that this jcoref can restore."""
    try:
        with ZipFile(path) as archive:
            manifest = Manifest(**json.loads(archive.read(MANIFEST)))
    except (BadZipFile, KeyError, ValueError, TypeError, zlib.error):
        raise JcorefError(f"{path} is not a whole backup made by `jcoref db backup`.") from None
    if manifest.revision not in known_revisions():
        raise JcorefError(f"{path} is from a newer jcoref ({manifest.version}). Upgrade jcoref.")
    return manifest


def holds_data(connection: Connection) -> bool:
    """Whether anything is stored, beyond the record of runs that stored nothing."""
    if current_revision(connection) is None:
        return False
    with _cursor(connection) as cursor:
        return any(
            cursor.execute(sql.SQL("SELECT FROM {} LIMIT 1").format(sql.Identifier(table))).rowcount
            for table in connection.scalars(_QUERIES["stored_columns"]).all()
            if table not in ("runs", "models") and f"{metadata.schema}.{table}" in metadata.tables
        )


def load_backup(connection: Connection, path: Path, manifest: Manifest, progress: Progress) -> None:
    """Replace every table's rows with the backup's, in the connection's transaction."""
    if (current_revision(connection) or "") > manifest.revision:
        raise JcorefError(
            f"{path} is from an older schema than this database's. Restore it into one that "
            "jcoref has not used yet, such as a new --home, and it is upgraded there."
        )
    migrate(connection, manifest.revision)
    keys = connection.execute(_QUERIES["foreign_keys"], {"tables": list(manifest.columns)}).all()
    tables = sql.SQL(", ").join(map(sql.Identifier, manifest.columns))
    for key in keys:
        run_script(connection, key.drop_key)
    with ZipFile(path) as archive, _cursor(connection) as cursor:
        cursor.execute(sql.SQL("TRUNCATE {}").format(tables))
        for done, (table, names) in enumerate(manifest.columns.items(), 1):
            statement = _copy("COPY {} ({}) FROM STDIN (FORMAT binary)", table, names)
            try:
                with archive.open(table) as member, cursor.copy(statement) as copy:
                    while chunk := member.read(CHUNK_BYTES):
                        copy.write(chunk)
            except (BadZipFile, KeyError, EOFError, zlib.error, psycopg.DataError) as error:
                raise JcorefError(f"{path} is damaged at {table}. Nothing was changed.") from error
            progress("Tables restored", done, len(manifest.columns))
        cursor.execute(sql.SQL("ANALYZE {}").format(tables))
    for key in keys:
        run_script(connection, key.add_key)
    for name, last_value in manifest.sequences.items():
        connection.execute(_QUERIES["advance_sequence"], {"name": name, "last_value": last_value})
    migrate(connection)


def _cursor(connection: Connection) -> psycopg.Cursor[Any]:
    return cast(psycopg.Connection[Any], connection.connection.driver_connection).cursor()


def _copy(template: str, table: str, columns: list[str]) -> sql.Composed:
    names = sql.SQL(", ").join(map(sql.Identifier, columns))
    return sql.SQL(template).format(sql.Identifier(table), names)
