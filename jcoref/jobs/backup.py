"""Back up the database into one file, and restore it."""

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from jcoref.db.backup import Manifest, holds_data, load_backup, read_manifest, write_backup
from jcoref.db.database import Database
from jcoref.db.queries import load_queries
from jcoref.db.runs import CORRECTION_WAIT_SECONDS, lock_writer
from jcoref.errors import JcorefError
from jcoref.progress import Progress, silent
from jcoref.settings import wait_seconds


@dataclass(frozen=True)
class Backup:
    """A backup file, and what it holds."""

    file: Path
    made_at: str
    documents: int
    runs: int
    bytes: int


def backup(
    database: Database, file: Path | str, *, replace: bool = False, progress: Progress = silent
) -> Backup:
    """Save one moment of the database, while runs go on. The file appears whole or not at all."""
    path = Path(file).expanduser().resolve()
    if not path.parent.is_dir():
        raise JcorefError(f"There is no folder {path.parent}.")
    if path.exists() and not path.is_file():
        raise JcorefError(f"{path} is not a file. Give the name of the file to write.")
    if path.exists() and not replace:
        raise JcorefError(f"{path} exists. Choose another name, or overwrite it with --replace.")
    handle, partial = tempfile.mkstemp(prefix=f".{path.name}.", suffix=".partial", dir=path.parent)
    try:
        with os.fdopen(handle, "wb") as output, database.begin() as guard:
            guard.execute(load_queries("backup")["keep_schema_still"])
            with database.read() as connection:
                manifest = write_backup(connection, output, progress)
            output.flush()
            os.fsync(output)
        Path(partial).replace(path)
    finally:
        Path(partial).unlink(missing_ok=True)
    return _describe(path, manifest)


def restore(
    database: Database, file: Path | str, *, replace: bool = False, progress: Progress = silent
) -> Backup:
    """Put a backup's contents in the database, in one transaction."""
    path = Path(file).expanduser()
    manifest = read_manifest(path)
    with database.begin() as connection:
        lock_writer(connection, wait_seconds(CORRECTION_WAIT_SECONDS))
        connection.execute(load_queries("database")["lock_migrations"])
        if not replace and holds_data(connection):
            raise JcorefError(
                "The database already holds data, and nothing was changed. Restore into another "
                "(--home or --database-url), or overwrite this one with --replace."
            )
        load_backup(connection, path, manifest, progress)
    return _describe(path, manifest)


def _describe(path: Path, manifest: Manifest) -> Backup:
    rows = manifest.rows
    return Backup(path, manifest.made_at, rows["documents"], rows["runs"], path.stat().st_size)
