"""JCOREF_DATABASE_URL: Postgres 15, over TCP, as a role with a password and few rights."""

import os
import shutil
import socket
import subprocess
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psycopg
import pytest

from jcoref.db.database import connect
from jcoref.db.runs import start_run
from jcoref.db.urls import without_password

PROGRAMS = Path("/usr/lib/postgresql/15/bin")
PASSWORD = "hunter2%40%2F%25"

PREPARATION = [
    "CREATE ROLE newsdesk LOGIN PASSWORD 'hunter2@/%'",
    "ALTER ROLE newsdesk SET idle_in_transaction_session_timeout = '1min'",
    "ALTER ROLE newsdesk SET DateStyle = 'SQL, DMY'",
    "ALTER ROLE newsdesk SET IntervalStyle = 'iso_8601'",
    "CREATE DATABASE owned OWNER newsdesk",
    "CREATE DATABASE latin OWNER newsdesk ENCODING 'LATIN1' TEMPLATE template0",
    "CREATE DATABASE warehouse",
    "CREATE SCHEMA jcoref AUTHORIZATION newsdesk",
]


@pytest.fixture(scope="module")
def url():
    if not PROGRAMS.is_dir() and not os.environ.get("CI"):
        pytest.skip("Postgres 15 is not installed")
    folder = Path(tempfile.mkdtemp())
    account = {"cwd": folder, "check": True, "stdout": subprocess.DEVNULL}
    if os.geteuid() == 0:
        shutil.chown(folder, "nobody")
        account["user"] = "nobody"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = ["-N", "-Uadmin", "-EUTF8", "--locale=C", "--auth-local=trust", "--auth-host=md5"]
    subprocess.run([PROGRAMS / "initdb", *options, "data"], **account)
    control = [PROGRAMS / "pg_ctl", "-Ddata", "-llog", f"-o-F -h 127.0.0.1 -p {port} -k {folder}"]
    subprocess.run([*control, "start"], **account)
    try:
        with psycopg.connect(f"host={folder} port={port} user=admin dbname=postgres") as admin:
            admin.autocommit = True
            for statement in PREPARATION:
                admin.execute(statement)
        yield (
            lambda name, secret=PASSWORD: f"postgresql://newsdesk:{secret}@127.0.0.1:{port}/{name}"
        )
    finally:
        subprocess.run([*control, "-mimmediate", "stop"], **account)
        shutil.rmtree(folder)


@pytest.mark.parametrize("name", ["owned", "postgres"])
def test_it_lives_in_its_own_schema(url, query, name):
    with connect(url(name).replace("postgresql:", "postgresql+psycopg:")) as database:
        with start_run(database, "run"):
            assert query(database, "SELECT status FROM run_history") == [("running",)]
        times = "SELECT CAST('2024-03-04' AS timestamptz), CAST('1 day' AS interval)"
        assert query(database, times) == [(datetime(2024, 3, 4, tzinfo=UTC), timedelta(days=1))]
        own = "SELECT DISTINCT schemaname FROM pg_tables WHERE tableowner = current_user"
        assert query(database, own) == [("jcoref",)]
        assert "hunter2" not in repr(database)


@pytest.mark.parametrize(
    ("name", "secret", "status", "message"),
    [
        ("warehouse", PASSWORD, 1, "CREATE SCHEMA jcoref AUTHORIZATION newsdesk"),
        ("latin", PASSWORD, 1, "encoded as LATIN1"),
        ("missing", PASSWORD, 1, 'database "missing" does not exist'),
        ("owned", "hunter2", 1, "password authentication failed"),
        ("owned", "a@hunter2", 2, "write @ as %40"),
        ("owned", "hunter2/a", 2, "write @ as %40"),
        ("owned", "hunter2%zz", 2, "postgresql://USER:PASSWORD@HOST"),
    ],
)
def test_a_refusal_names_its_cause_and_no_password(url, cli_for, name, secret, status, message):
    result = cli_for(None)("db", "url", "--database-url", url(name, secret))
    assert result.exit_code == status
    assert message in result.stderr
    assert "hunter2" not in result.stdout + result.stderr


def test_db_url_prints_the_password_only_when_asked(url, cli_for):
    arguments = ["db", "url", "--database-url", url("owned")]
    assert cli_for(None)(*arguments).stdout.strip() == url("owned").replace(f":{PASSWORD}", "")
    assert cli_for(None)(*arguments, "--with-password").stdout.strip() == url("owned")
    assert without_password("postgres://h/d?password=a&port=1") == "postgres://h/d?port=1"
    assert without_password("host=h password='a b'") == "host=h"


def test_a_backup_of_the_embedded_server_restores_here(url, database, cli, query, tmp_path):
    with start_run(database, "run", reason="né en 18"):
        pass
    assert cli("db", "backup", tmp_path / "b").exit_code == 0
    assert cli("db", "restore", tmp_path / "b", "--database-url", url("owned")).exit_code == 0
    with connect(url("owned")) as restored:
        assert query(restored, "SELECT * FROM runs") == query(database, "SELECT * FROM runs")
