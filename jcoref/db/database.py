"""Connections to the database that jcoref keeps its schema in."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from sqlalchemy import Connection, Engine, create_engine, event
from sqlalchemy.exc import DBAPIError, OperationalError

from jcoref import settings
from jcoref.credentials import hide_credentials
from jcoref.db.copy import number_array
from jcoref.db.queries import load_queries
from jcoref.db.schema import migrate
from jcoref.db.server import Server
from jcoref.db.urls import connection_parameters, libpq_url
from jcoref.errors import JcorefError


class Database:
    """A pool of connections. It can be sent to another process, which opens its own."""

    def __init__(self, url: str) -> None:
        self.url = libpq_url(url)
        self._parameters = connection_parameters(url)
        self._engines: dict[int, Engine] = {}

    @property
    def engine(self) -> Engine:
        """This process's SQLAlchemy engine. A forked child must not use its parent's sockets."""
        if os.getpid() not in self._engines:
            self._engines[os.getpid()] = engine = create_engine(
                "postgresql+psycopg://",
                # Prepared statements do not survive PgBouncer, and plan without the values.
                connect_args=self._parameters | {"prepare_threshold": None},
                isolation_level="READ COMMITTED",
                hide_parameters=True,
                pool_pre_ping=True,
                use_native_hstore=False,
            )
            event.listen(engine, "before_cursor_execute", _spell_id_lists, retval=True)
        return self._engines[os.getpid()]

    @contextmanager
    def begin(self) -> Iterator[Connection]:
        """A transaction in jcoref's schema, committed unless the block raises."""
        with self._transaction() as connection:
            yield connection

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A read-only transaction, whose queries all see the same moment."""
        snapshot = {"isolation_level": "REPEATABLE READ", "postgresql_readonly": True}
        with self._transaction(**snapshot) as connection:
            yield connection

    def close(self) -> None:
        """Close the idle connections. The server stays up."""
        if engine := self._engines.pop(os.getpid(), None):
            engine.dispose()

    @contextmanager
    def _transaction(self, **options: Any) -> Iterator[Connection]:
        try:
            connection = self.engine.connect()
        except OperationalError as error:
            cause = hide_credentials(str(error.orig)).strip()
            raise JcorefError(f"Could not connect to the database: {cause}") from None
        with connection, connection.execution_options(**options).begin():
            try:
                connection.execute(load_queries("database")["prepare_transaction"])
                yield connection
            except BaseException:
                with suppress(DBAPIError):  # A lost connection must not hide the first error.
                    connection.rollback()
                raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return Database, (self.url,)

    def __repr__(self) -> str:
        return f"Database({hide_credentials(self.url)!r})"


def _spell_id_lists(
    _connection: Any, _cursor: Any, statement: str, parameters: Any, *_: Any
) -> tuple[str, Any]:
    """Send long lists of integers as array literals. Their queries cast them."""
    if isinstance(parameters, dict):
        for name, value in parameters.items():
            if type(value) is list and len(value) > 100 and set(map(type, value)) == {int}:
                parameters[name] = number_array(value)
    return statement, parameters


def locate(url: str | None = None, *, home: Path | str | None = None) -> Database:
    """The database that the arguments or else the settings name, with its schema as it is."""
    if url := url or (None if home else settings.database_url()):
        return Database(url)
    server = Server(Path(home).expanduser().resolve() if home else settings.home_folder())
    server.start()
    return Database(server.url())


def connect(url: str | None = None, *, home: Path | str | None = None) -> Database:
    """Open the server at `url`, or the embedded one in `home`, and set up or upgrade the schema.

    With neither, JCOREF_DATABASE_URL and JCOREF_HOME decide.
    """
    database = locate(url, home=home)
    try:
        with database.begin() as connection:
            migrate(connection)
    except BaseException:
        database.close()
        raise
    return database


@contextmanager
def scratch_server() -> Iterator[Server]:
    """A throw-away server, which goes with the block, even if this process is killed."""
    server = Server(Path(tempfile.mkdtemp(prefix="jcoref-scratch-")), durable=False)
    # The shell reads until this process closes the pipe or dies, and then cleans up.
    clean_up = 'read _; kill -QUIT "$(head -n 1 "$1/postmaster.pid")" && sleep 2; rm -rf "$0"'
    with subprocess.Popen(
        ["/bin/sh", "-c", clean_up, server.home, server.data],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        text=True,
    ) as janitor:
        try:
            server.start()
            yield server
        finally:
            server.stop()
            janitor.communicate("\n")


@contextmanager
def scratch_database() -> Iterator[Database]:
    """An empty database on a throw-away server, whatever the settings say."""
    with scratch_server() as server, connect(server.url()) as database:
        yield database
