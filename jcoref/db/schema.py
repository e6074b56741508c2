"""Brings a database to the schema that this jcoref needs, through Alembic."""

import logging
from functools import cache

from sqlalchemy import Connection

from jcoref.db.queries import load_queries, shipped_folder
from jcoref.errors import JcorefError

log = logging.getLogger(__name__)

OLDEST_SERVER = 15


@cache
def known_revisions() -> list[str]:
    """The migrations' numbers, oldest first, read from their names: Alembic is slow to import."""
    files = (shipped_folder("migrations") / "versions").glob("[0-9]*.py")
    return sorted(file.name.partition("_")[0] for file in files)


def current_revision(connection: Connection) -> str | None:
    """The last migration that the database has had, or None for an empty one."""
    queries = load_queries("database")
    if not connection.scalar(queries["has_revision"]):
        return None
    revision = connection.scalar(queries["revision"])
    if revision is not None and revision not in known_revisions():
        raise JcorefError(
            f"This database is from a newer jcoref: its schema is at revision {revision}, and this "
            f"jcoref knows none after {known_revisions()[-1]}. Upgrade jcoref. Nothing was changed."
        )
    return revision


def migrate(connection: Connection, target: str | None = None) -> None:
    """Set up an empty database or upgrade an older one, in the connection's transaction."""
    target = target or known_revisions()[-1]
    revision = current_revision(connection)
    if revision == target:
        return
    if revision is not None:
        log.info("Upgrading the database from revision %s.", revision)

    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(shipped_folder("migrations")).replace("%", "%%"))
    # Alembic keeps its state in module variables, so threads must queue before they enter it.
    _wait_for_others(connection)
    command.upgrade(config, target)


def prepare_migration(connection: Connection) -> None:
    """Wait for any other migration or run, check the server, and create the schema if need be."""
    queries = load_queries("database")
    _wait_for_others(connection)
    server = connection.execute(queries["describe_server"]).one()
    if server.version < OLDEST_SERVER:
        raise JcorefError(f"jcoref needs Postgres {OLDEST_SERVER} or later, not {server.version}.")
    if server.encoding != "UTF8":
        raise JcorefError(
            f"The database {server.name} is encoded as {server.encoding}, which cannot hold news "
            "text. Create one with: CREATE DATABASE ... ENCODING 'UTF8' TEMPLATE template0"
        )
    if not server.may_create:
        raise JcorefError(
            f"The role {server.role} may not create jcoref's tables in {server.name}. Have its "
            f"owner run there: CREATE SCHEMA jcoref AUTHORIZATION {server.role}"
        )
    if not server.has_schema:
        connection.execute(queries["create_schema"])


def replace_views(connection: Connection) -> None:
    """Define the views and functions as they are today. Users' own views on them stay."""
    for file in sorted((shipped_folder("sql") / "views").glob("*.sql")):
        run_script(connection, file.read_text(encoding="utf-8"))


def _wait_for_others(connection: Connection) -> None:
    if current_revision(connection) not in (None, known_revisions()[-1]):
        connection.execute(load_queries("runs")["lock_writer"])
    connection.execute(load_queries("database")["lock_migrations"])


def run_script(connection: Connection, script: str) -> None:
    """Run the statements of an SQL file as they stand, with no parameters."""
    connection.exec_driver_sql(script, execution_options={"no_parameters": True})
