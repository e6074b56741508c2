import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from alembic.script import ScriptDirectory

from jcoref.db.database import connect
from jcoref.db.queries import shipped_folder
from jcoref.db.schema import known_revisions
from jcoref.db.tables import metadata

CHECKOUT = Path(__file__).parents[2]

# Everything about the tables, in Postgres's own words.
TABLES = """
    WITH own AS (
        SELECT oid, relname, reloptions FROM pg_class
        WHERE relnamespace = CAST('jcoref' AS regnamespace) AND relkind = 'r'
          AND relname <> 'alembic_version'
    )
    SELECT concat_ws(' ', relname, reloptions, attname, format_type(atttypid, atttypmod),
                     attnotnull, attidentity, attgenerated, pg_get_expr(adbin, adrelid))
    FROM own JOIN pg_attribute ON attrelid = own.oid AND attnum > 0 AND NOT attisdropped
    LEFT JOIN pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
    UNION
    SELECT concat_ws(' ', relname, conname, pg_get_constraintdef(pg_constraint.oid))
    FROM own JOIN pg_constraint ON conrelid = own.oid
    UNION
    SELECT pg_get_indexdef(indexrelid) FROM own JOIN pg_index ON indrelid = own.oid
    ORDER BY 1
"""


def test_the_migrations_build_the_declared_schema(database, new_database, query):
    with new_database("template0") as declared:
        query(declared, "CREATE SCHEMA jcoref")
        with declared.begin() as connection:
            metadata.create_all(connection)
        assert query(database, TABLES) == query(declared, TABLES)


def test_the_file_names_give_alembics_order():
    history = ScriptDirectory(str(shipped_folder("migrations"))).walk_revisions()
    assert [script.revision for script in history] == known_revisions()[::-1]


def test_alembic_upgrades_from_a_checkout(new_database, query):
    with new_database("template0") as empty:
        # A % in the URL is what breaks Alembic's configuration files.
        environment = os.environ | {"JCOREF_DATABASE_URL": f"{empty.url}&application_name=a%20b"}
        command = [sys.executable, "-m", "alembic", "upgrade", "head"]
        subprocess.run(command, cwd=CHECKOUT, env=environment, check=True)
        assert query(empty, "SELECT version_num FROM alembic_version") == [(known_revisions()[-1],)]


def test_an_upgrade_keeps_the_views_that_users_built(database, query):
    query(database, "CREATE VIEW public.mine AS SELECT label FROM event_chains")
    environment = os.environ | {"JCOREF_DATABASE_URL": database.url}
    command = [sys.executable, "-m", "alembic", "upgrade", "head"]
    subprocess.run(command, cwd=CHECKOUT, env=environment, check=True)
    assert query(database, "SELECT count(*) FROM public.mine") == [(0,)]


def test_threads_that_meet_an_empty_database_together(new_database, query):
    with new_database("template0") as empty, ThreadPoolExecutor(3) as pool:
        for opened in pool.map(connect, [empty.url] * 3):
            with opened:
                assert query(opened, "SELECT count(*) FROM run_history") == [(0,)]


def test_a_database_from_a_newer_jcoref_is_refused(database, cli, query):
    query(database, "UPDATE alembic_version SET version_num = '9999'")
    result = cli("db", "url")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "from a newer jcoref" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "heavy"),
    [(["--help"], {"sqlalchemy", "psycopg", "numpy"}), (["db", "url"], {"alembic", "rattler"})],
)
def test_a_command_imports_only_what_it_needs(database, arguments, heavy):
    command = [sys.executable, "-X", "importtime", "-m", "jcoref", "--database-url", database.url]
    result = subprocess.run(command + arguments, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & (heavy | {"spacy", "sklearn", "onnxruntime", "httpx"})
