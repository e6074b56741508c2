import pickle
import signal
import subprocess
import sys
import threading

import pytest
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError

from jcoref.db.runs import single_run, start_run
from jcoref.errors import BusyError, JcorefError

HISTORY = "SELECT command, status FROM run_history ORDER BY run_id"
REJECT = text("INSERT INTO rejections (run_id, origin, reason) VALUES (:run_id, 'a', 'b')")
END_THE_LOCK = """
    SELECT pg_terminate_backend(pid, 5000) FROM pg_locks
    WHERE locktype = 'advisory' AND classid = 1784901491
      AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""


def test_a_run_is_logged_with_its_counts(database, query):
    with start_run(database, "ingest", arguments={"paths": ["a.jsonl"]}, reason="backfill") as run:
        assert query(database, HISTORY) == [("ingest", "running")]
        run.counts["added"] += 2
    assert query(database, "SELECT status, arguments, reason, counts FROM run_history") == [
        ("finished", {"paths": ["a.jsonl"]}, "backfill", {"added": 2})
    ]


@pytest.mark.parametrize(
    ("error", "status"), [(ValueError("no"), "failed"), (KeyboardInterrupt(), "interrupted")]
)
def test_a_run_records_how_it_broke(database, query, error, status):
    with pytest.raises(type(error)), start_run(database, "run"):
        raise error
    assert query(database, HISTORY) == [("run", status)]


def test_secrets_stay_out_of_the_history(database, query):
    url = "https://ann:hunter2@example.org/feed?api_key=hunter2&page=1"
    arguments = {"urls": [url], "name": "a\0b\udcff"}
    with pytest.raises(JcorefError), start_run(database, "feeds add", arguments=arguments):
        raise JcorefError(f"Could not reach {url} with password='hunter2 x'")
    [(row,)] = query(database, "SELECT CAST(runs AS text) FROM runs")
    assert "hunter2" not in row
    assert "example.org/feed?api_key=***&page=1" in row


def test_a_second_writer_is_told_who_is_writing(database, query):
    with start_run(database, "run"):
        with pytest.raises(BusyError, match=r"Run 1 \(run, since"):
            start_run(database, "ingest", wait=0).__enter__()
        with pytest.raises(BusyError):
            single_run(database, "link", wait=0).__enter__()
    assert query(database, HISTORY) == [("run", "finished")]


def test_a_second_writer_waits_its_turn(database, query):
    def second():
        with start_run(database, "second"):
            pass

    waiter = threading.Thread(target=second)
    with start_run(database, "first"):
        waiter.start()
        while not query(database, "SELECT FROM pg_locks WHERE NOT granted"):
            assert waiter.is_alive()
    waiter.join()
    assert query(database, HISTORY) == [("first", "finished"), ("second", "finished")]


def test_the_lock_does_not_hold_vacuum_back(database, query):
    with start_run(database, "run"):
        idle = """SELECT backend_xmin, backend_xid FROM pg_stat_activity
                  WHERE datname = current_database() AND state = 'idle in transaction'"""
        assert query(database, idle) == [(None, None)]


def test_a_killed_run_shows_as_interrupted_with_no_later_run(database, query):
    script = """
import sys
from jcoref.db.database import Database
from jcoref.db.runs import start_run
with start_run(Database(sys.argv[1]), "run"):
    print(flush=True)
    sys.stdin.read()
"""
    command = [sys.executable, "-c", script, database.url]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        assert query(database, HISTORY) == [("run", "running")]
        process.send_signal(signal.SIGKILL)
    query(database, "SELECT pg_advisory_xact_lock(1784901491, 1)")  # Until Postgres has noticed.
    assert query(database, HISTORY) == [("run", "interrupted")]


def test_a_worker_cannot_write_once_its_run_is_dead(database, query):
    dying = start_run(database, "dying")
    worker = pickle.loads(pickle.dumps(dying.__enter__()))
    with worker.database:
        with pytest.raises(DBAPIError), worker.begin() as in_flight:
            in_flight.execute(REJECT, {"run_id": worker.run_id})
            query(database, END_THE_LOCK)
            with start_run(database, "next", wait=5):
                pass
        with pytest.raises(JcorefError, match="may not write"), worker.begin():
            pass
    with pytest.raises(JcorefError, match="may not write"):
        dying.__exit__(None, None, None)
    assert query(database, HISTORY) == [("dying", "interrupted"), ("next", "finished")]
    assert query(database, "SELECT FROM rejections") == []


def test_a_single_run_is_stored_whole_or_not_at_all(database, query):
    with single_run(database, "dry", dry_run=True) as (run, connection):
        connection.execute(REJECT, {"run_id": run.run_id})
    with pytest.raises(JcorefError), single_run(database, "wrong") as (run, connection):
        connection.execute(REJECT, {"run_id": run.run_id})
        raise JcorefError("no such merge")
    with single_run(database, "right") as (run, connection):
        connection.execute(REJECT, {"run_id": run.run_id})
    assert query(database, HISTORY) == [("right", "finished")]
    assert query(database, "SELECT run_id FROM rejections") == [(run.run_id,)]


def test_reading_cannot_write_and_does_not_taint_the_pool(database, query):
    with pytest.raises(DBAPIError, match="read-only"), database.read() as connection:
        connection.execute(text("DELETE FROM runs"))
    assert query(database, "SHOW transaction_read_only") == [("off",)]
    assert query(database, "SHOW transaction_isolation") == [("read committed",)]
