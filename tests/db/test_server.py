import os
import shutil
import signal
import socket
import stat
import subprocess
import sys
import time
from pathlib import Path

import pytest

from jcoref.db.database import connect
from jcoref.db.programs import program
from jcoref.db.server import Server
from jcoref.errors import JcorefError


@pytest.fixture(scope="module")
def first_use(tmp_path_factory):
    """Three commands at once, in a long and awkward path under a folder closed to others."""
    closed = tmp_path_factory.mktemp("closed")
    closed.chmod(0o700)
    home = closed / ("a folder, 100% née " + "x" * 120) / "jcoref"
    command = [sys.executable, "-m", "jcoref", "db", "url", "--home", home]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    urls = [process.communicate()[0].strip() for process in processes]
    yield Server(home), urls
    Server(home).stop()


@pytest.fixture
def embedded(first_use):
    server, _ = first_use
    server.start()
    return server


def test_first_commands_share_one_server_that_psql_can_reach(first_use):
    server, urls = first_use
    assert urls == [server.url()] * 3
    command = [program("psql"), urls[0], "-XAtc", "SELECT count(*), upper('é') FROM run_history"]
    assert subprocess.check_output(command, encoding="utf-8") == "0|É\n"


def test_it_is_private(embedded, query):
    for folder in (embedded.data, embedded.home, embedded.home.parents[1]):
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    with connect(home=embedded.home) as database:
        assert query(database, "SHOW listen_addresses") == [("",)]


def test_it_comes_back_after_a_crash_and_a_reboot(embedded, query):
    with connect(home=embedded.home) as database:
        query(database, "CREATE TABLE public.kept AS SELECT now() AT TIME ZONE 'Asia/Tokyo'")
    os.kill(embedded.process_id(), signal.SIGKILL)
    # After a reboot, some other process has the ID in the file.
    pid_file = embedded.data / "postmaster.pid"
    pid_file.write_text(f"{os.getpid()}\n" + pid_file.read_text().partition("\n")[2])
    with connect(home=embedded.home) as database:
        assert query(database, "SELECT count(*) FROM public.kept") == [(1,)]


def test_db_stop(embedded, cli_for):
    assert "Stopped" in cli_for(None)("db", "stop", "--home", embedded.home).stderr
    assert "No server runs" in cli_for(None)("--home", embedded.home, "db", "stop").stderr
    with socket.socket(socket.AF_UNIX) as client, pytest.raises(FileNotFoundError):
        client.connect(f"{embedded._socket_folder()}/.s.PGSQL.5432")


def test_a_copy_of_a_stopped_home_starts(embedded, query, tmp_path):
    embedded.stop()
    copy = Server(shutil.copytree(embedded.home, tmp_path / "copy"))
    try:
        with connect(home=copy.home) as database:
            assert query(database, "SELECT count(*) FROM run_history") == [(0,)]
    finally:
        copy.stop()


def test_a_server_that_cannot_start_says_why(embedded):
    embedded.stop()
    overrides = embedded.data / "postgresql.auto.conf"
    overrides.write_text("work_mem = 'plenty'\n")
    with pytest.raises(JcorefError, match=r"(?s)did not start.*work_mem"):
        embedded.start()
    overrides.write_text("")


def test_the_home_option_outranks_a_url_in_the_environment(embedded, cli):
    assert cli("db", "url", "--home", embedded.home).stdout.strip() == embedded.url()


def test_a_scratch_server_goes_when_its_process_is_killed():
    script = """
import os
from jcoref.db.database import scratch_server
with scratch_server() as server:
    print(server.home, flush=True)
    os.kill(os.getpid(), 9)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    home = Path(result.stdout.strip())
    assert home.name.startswith("jcoref-scratch-")
    for _ in range(600):
        if not home.exists():
            return
        time.sleep(0.1)
    pytest.fail(f"{home} was left behind")
