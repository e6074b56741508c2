"""One throw-away Postgres for the session, and a fresh database on it for each test."""

import itertools
import json
import os
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import psycopg
import pytest
from psycopg import sql
from typer.testing import CliRunner

from jcoref import settings
from jcoref.db.database import Database, connect, scratch_server

_numbers = itertools.count(1)


@pytest.fixture(scope="session", autouse=True)
def _own_settings(tmp_path_factory):
    """No test can reach the developer's own database."""
    with patch.dict(os.environ, {settings.HOME: str(tmp_path_factory.mktemp("home"))}):
        os.environ.pop(settings.DATABASE_URL, None)
        os.environ.pop(settings.WAIT, None)
        yield


@pytest.fixture(scope="session")
def server():
    """The session's server. Its database `jcoref` is migrated, and serves as the template."""
    with scratch_server() as server:
        connect(server.url()).close()
        yield server


@pytest.fixture(scope="session")
def new_database(server):
    """`with new_database() as database:`, for a wider scope or for several databases at once.

    `template` is a Database to copy, or "template0" for one with no schema.
    """

    def administer(statement, *names):
        with psycopg.connect(server.url("postgres"), autocommit=True) as connection:
            connection.execute(sql.SQL(statement).format(*map(sql.Identifier, names)))

    @contextmanager
    def create(template="jcoref"):
        if isinstance(template, Database):
            template.close()
            template = psycopg.conninfo.conninfo_to_dict(template.url)["dbname"]
        name = f"test_{next(_numbers)}"
        administer("CREATE DATABASE {} TEMPLATE {}", name, template)
        try:
            with Database(server.url(name)) as database:
                yield database
        finally:
            administer("DROP DATABASE {} WITH (FORCE)", name)

    return create


@pytest.fixture
def database(new_database):
    with new_database() as database:
        yield database


@pytest.fixture(scope="session")
def resolved_sample(new_database):
    """The sample news, resolved in run 1. Use it as a template, and leave it as it is."""
    from tests.archive import SAMPLE, load

    with new_database() as database:
        load(database, SAMPLE)
        yield database


@dataclass
class Outcome:
    exit_code: int
    stdout: str
    stderr: str

    def json(self):
        return json.loads(self.stdout)


@pytest.fixture(scope="session")
def cli_for():
    """`cli_for(database)` is the command line, in this process, against that database."""
    from jcoref.cli.app import app

    def against(database):
        def run(*arguments, input=None):
            with patch.dict(os.environ, {settings.DATABASE_URL: database.url} if database else {}):
                words = [str(argument) for argument in arguments]
                result = CliRunner().invoke(app, words, input=input, catch_exceptions=False)
            return Outcome(result.exit_code, result.stdout, result.stderr)

        return run

    return against


@pytest.fixture
def cli(cli_for, database):
    """`cli("sql", "SELECT 1", "--format", "json")` gives exit_code, stdout, stderr and json()."""
    return cli_for(database)


@pytest.fixture(scope="session")
def shared_data():
    """The public corpora and samples, which are not part of the repository."""
    beside_the_checkout = Path(__file__).resolve().parents[2] / "shared" / "data"
    folder = Path(os.environ.get("JCOREF_TEST_DATA", beside_the_checkout))
    if not folder.is_dir():
        pytest.skip(f"no corpora in {folder}; set JCOREF_TEST_DATA")
    return folder
