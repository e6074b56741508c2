"""Runs: one writer at a time, and a record of each."""

import getpass
import json
import logging
import os
import socket
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from psycopg.errors import LockNotAvailable
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError, OperationalError

from jcoref import settings
from jcoref.credentials import storable
from jcoref.db.database import Database
from jcoref.db.failures import describe_error
from jcoref.db.queries import load_queries
from jcoref.db.schema import current_revision
from jcoref.errors import BusyError, JcorefError
from jcoref.version import VERSION

log = logging.getLogger(__name__)

# A job under cron should outwait a fetch or a correction. A person should get an answer.
JOB_WAIT_SECONDS = 600
CORRECTION_WAIT_SECONDS = 10

_QUERIES = load_queries("runs")


@dataclass
class Run:
    """A run in progress. It can be sent to a worker, whose `counts` are then its own."""

    run_id: int
    database: Database
    counts: Counter[str] = field(default_factory=Counter)

    @contextmanager
    def begin(self) -> Iterator[Connection]:
        """A transaction of this run. A worker that has outlived the run is refused."""
        with self.database.begin() as connection:
            connection.execute(_QUERIES["enter_fence"])
            if not connection.scalar(_QUERIES["is_running"], {"run_id": self.run_id}):
                raise JcorefError(
                    f"Run {self.run_id} has ended or lost its lock, so it may not write any more. "
                    "The next run finishes its work."
                )
            connection.execute(_QUERIES["prefer_indexes"])
            yield connection


@contextmanager
def start_run(
    database: Database,
    command: str,
    *,
    arguments: Mapping[str, Any] | None = None,
    reason: str | None = None,
    wait: float | None = None,
) -> Iterator[Run]:
    """Be the one writer for a block of many transactions, and log how it ends.

    Raises BusyError if another command still writes after `wait` seconds.
    """
    with database.begin() as lock:
        lock_writer(lock, settings.wait_seconds(JOB_WAIT_SECONDS) if wait is None else wait)
        with database.begin() as connection:
            run = Run(_log_start(connection, command, arguments, reason), database)
            lock.execute(_QUERIES["show_alive"], {"run_id": run.run_id})
        # Last, and without parameters: a statement with them would leave a snapshot open,
        # which keeps vacuum from cleaning up for as long as the run lasts.
        lock.execute(_QUERIES["keep_open"])
        try:
            yield run
        except BaseException as error:
            # If the server is gone too, run_history tells by the missing lock.
            with suppress(JcorefError, DBAPIError), database.begin() as connection:
                _log_end(connection, run, error)
            raise
        with run.begin() as connection:
            _log_end(connection, run, None)


@contextmanager
def single_run(
    database: Database,
    command: str,
    *,
    arguments: Mapping[str, Any] | None = None,
    reason: str | None = None,
    dry_run: bool = False,
    wait: float | None = None,
) -> Iterator[tuple[Run, Connection]]:
    """A run in one transaction. After an error or a dry run, not even its row is stored."""
    with database.begin() as connection:
        patience = settings.wait_seconds(CORRECTION_WAIT_SECONDS) if wait is None else wait
        lock_writer(connection, patience)
        run = Run(_log_start(connection, command, arguments, reason), database)
        connection.execute(_QUERIES["prefer_indexes"])
        yield run, connection
        _log_end(connection, run, None)
        if dry_run:
            connection.rollback()


def lock_writer(connection: Connection, wait: float) -> None:
    """Hold the writer's lock until the connection's transaction ends."""
    if connection.scalar(_QUERIES["try_lock_writer"]):
        return
    with connection.begin_nested() as savepoint:  # Lets go of the tables before waiting.
        writer = current_revision(connection) and connection.execute(_QUERIES["writer"]).first()
        savepoint.rollback()
    who = "Another command"
    if writer:
        who = f"Run {writer.run_id} ({writer.command}, since {writer.started_at:%F %R} UTC)"
    if wait:
        log.info("%s is changing the database. Waiting up to %d s.", who, wait)
    connection.execute(_QUERIES["limit_waiting"], {"timeout": f"{max(wait * 1000, 1):.0f}"})
    try:
        connection.execute(_QUERIES["lock_writer"])
    except OperationalError as error:
        if not isinstance(error.orig, LockNotAvailable):
            raise
        raise BusyError(
            f"{who} is still changing the database. Nothing was changed. "
            "Try again later, or wait longer with --wait SECONDS."
        ) from None
    connection.execute(_QUERIES["limit_waiting"], {"timeout": "0"})


def _log_start(
    connection: Connection, command: str, arguments: Mapping[str, Any] | None, reason: str | None
) -> int:
    for step in ("end_orphans", "close_fence", "mark_interrupted"):
        connection.execute(_QUERIES[step])
    row = {
        "command": command,
        "arguments": json.dumps(storable(dict(arguments or {}))),
        "actor": _actor(),
        "reason": storable(reason),
        "version": VERSION,
    }
    return connection.execute(_QUERIES["begin_run"], row).scalar_one()


def _log_end(connection: Connection, run: Run, error: BaseException | None) -> None:
    status, message = "finished", None
    if error is not None:
        cut_off = isinstance(error, DBAPIError) and error.connection_invalidated
        status = "failed" if isinstance(error, Exception) and not cut_off else "interrupted"
        message = storable(describe_error(error))
    counts = json.dumps({name: int(count) for name, count in run.counts.items()})
    row = {"run_id": run.run_id, "status": status, "error": message, "counts": counts}
    connection.execute(_QUERIES["end_run"], row)


def _actor() -> str:
    try:
        user = os.environ.get("SUDO_USER") or getpass.getuser()
    except (KeyError, OSError):  # A container's user often has no name.
        user = str(os.getuid())
    return f"{user}@{socket.gethostname()}"
