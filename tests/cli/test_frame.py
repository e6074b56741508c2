import signal
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from jcoref.cli.app import app
from jcoref.cli.frame import walk
from jcoref.cli.reference import reference
from jcoref.errors import JcorefError, UsageError
from jcoref.version import VERSION

# The real command line, with one command more that prints from inside a run until it is stopped.
ENDLESS = """
import itertools
from jcoref.cli.app import app, main
from jcoref.cli.options import open_database
from jcoref.cli.output import print_rows
from jcoref.db.runs import start_run

@app.command()
def endless():
    with open_database() as database, start_run(database, "endless"):
        print_rows(({"n": n} for n in itertools.count()), "csv")

main()
"""


def test_the_command_reference_is_current():
    page = Path(__file__).parents[2] / "docs" / "commands.md"
    assert page.read_text(encoding="utf-8") == reference(), "run `make docs`"


def test_every_command_has_a_heading_and_a_summary():
    root = typer.main.get_command(app)
    assert "Other commands" not in root.sections()
    assert [words for words, command in walk(root) if not command.help] == []


def test_version(cli_for):
    assert cli_for(None)("--version").stdout == f"jcoref {VERSION}\n"


def test_a_wrong_call_does_not_echo_a_password(cli_for):
    result = cli_for(None)("db", "url", "postgresql://ann:hunter2@localhost/news")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "localhost/news" in result.stderr
    assert "hunter2" not in result.stderr


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (JcorefError("No \x1b[2J such merge."), 1, "Error: No \ufffd[2J such merge.\n"),
        (UsageError("Give a date."), 2, "Error: Give a date.\n"),
        (PermissionError(13, "Permission denied", "/a"), 1, "Error: Permission denied: /a\n"),
    ],
)
def test_an_error_is_one_message(cli_for, monkeypatch, error, status, message):
    def fail():
        raise error

    monkeypatch.setattr("jcoref.cli.database.open_database", fail)
    result = cli_for(None)("db", "url")
    assert (result.exit_code, result.stdout, result.stderr) == (status, "", message)


def test_a_database_error_is_one_message(cli, database, tmp_path):
    with database.begin() as connection:
        connection.exec_driver_sql("ALTER TABLE alembic_version RENAME version_num TO other")
    result = cli("db", "url")
    assert result.exit_code == 1
    assert result.stderr == 'Error: Postgres: column "version_num" does not exist.\n'


@pytest.mark.parametrize(
    ("stop", "status", "message"),
    [
        (signal.SIGINT, 130, "Interrupted.\n"),
        (signal.SIGTERM, 143, "Interrupted.\n"),
        (None, 141, ""),
    ],
)
def test_a_command_that_is_stopped_ends_cleanly(database, stop, status, message):
    command = [sys.executable, "-c", ENDLESS, "endless", "--database-url", database.url]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # A test run in the background would otherwise hand down its deafness to Ctrl-C.
    hear_ctrl_c = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, preexec_fn=hear_ctrl_c, **pipes) as process:
        assert process.stdout.readline() == "n\n"
        if stop:
            process.send_signal(stop)
            process.stdout.read()
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (status, message)
    with database.read() as connection:
        ended = connection.exec_driver_sql("SELECT status FROM runs").scalar()
    assert ended == ("interrupted" if stop else "failed")
