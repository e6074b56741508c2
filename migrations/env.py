"""Runs the migrations in one transaction, for jcoref itself or for the `alembic` command."""

from alembic import context
from sqlalchemy import Connection

from jcoref.db.database import locate
from jcoref.db.schema import current_revision, known_revisions, prepare_migration, replace_views
from jcoref.db.tables import metadata


def migrate(connection: Connection) -> None:
    prepare_migration(connection)
    context.configure(
        connection=connection,
        target_metadata=metadata,
        version_table_schema=metadata.schema,
        include_schemas=True,
        include_name=lambda name, kind, _: kind != "schema" or name == metadata.schema,
    )
    context.run_migrations()
    if current_revision(connection) == known_revisions()[-1]:
        replace_views(connection)


if given := context.config.attributes.get("connection"):
    migrate(given)
else:
    with locate() as database, database.begin() as opened:
        migrate(opened)
