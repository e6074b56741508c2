"""`jcoref status`, as a report and as a health check."""

import pytest
from sqlalchemy import text

from jcoref.db.runs import start_run
from jcoref.demo import ARTICLES


def change(database, statement):
    with database.begin() as connection:
        connection.execute(text(statement))


def test_it_counts_the_backlog_and_what_is_set_aside(cli, database):
    cli("ingest", ARTICLES)
    for ids, state in (("1, 2", "held"), (3, "foreign"), (4, "failed"), (6, "retracted")):
        change(database, f"UPDATE documents SET state = '{state}' WHERE document_id IN ({ids})")
    found = cli("status", "--format", "json").json()
    counts = ("articles", "backlog", "held", "foreign", "failed", "retracted", "resolved")
    assert [found[name] for name in counts] == [15, 11, 2, 1, 1, 1, 0]
    assert found["size_bytes"] > 100_000
    assert found["last_good_run_at"] is None


def test_the_health_check_wants_a_recent_run_that_ended_well(cli, database):
    assert cli("status").exit_code == 0
    assert "No run has ended well" in cli("status", "--max-age", "26h").stderr
    cli("run")
    assert cli("status", "--max-age", "26h").exit_code == 0

    change(database, "UPDATE runs SET finished_at = now() - interval '30 hours'")
    cli("ingest", ARTICLES)
    with pytest.raises(OSError), start_run(database, "run"):
        raise OSError("the disk is full")
    late = cli("status", "--max-age", "26h", "--format", "json")
    assert (late.exit_code, late.json()["last_run_status"]) == (1, "failed")
    assert "the disk is full" in late.json()["last_run_error"]
    assert "30 hours ago" in late.stderr
    for age, exit_code in (
        ("2d", 0),
        ("1.5 days", 0),
        ("31", 0),
        ("90m", 1),
        ("soon", 2),
        ("-1h", 2),
    ):
        assert cli("status", "--max-age", age).exit_code == exit_code


def test_failing_feeds_are_listed_and_fail_the_check_once_none_answers(cli, database):
    cli("run")
    change(
        database,
        "INSERT INTO feeds (shown_url) VALUES ('https://a.example'), ('https://b.example')",
    )
    change(
        database,
        "UPDATE feeds SET last_attempt_at = now(), last_success_at = now() - interval '3 days'",
    )
    broken = "UPDATE feeds SET failures = 3, last_error = 'HTTP 500' WHERE feed_id = "
    change(database, broken + "1")
    one = cli("status", "--max-age", "1d")
    assert one.exit_code == 0
    assert "a.example" in one.stdout and "HTTP 500" in one.stdout and "b.example" not in one.stdout
    change(database, broken + "2")
    both = cli("status", "--max-age", "1d")
    assert (both.exit_code, both.stderr) == (1, "Error: No feed has answered for 3 days.\n")
