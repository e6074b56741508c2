"""The job on a real Dask scheduler, with worker processes on loopback."""

import os
import shutil
import socket
import time

import dask
import pytest
from distributed import Client, LocalCluster

from jcoref.errors import JcorefError
from jcoref.jobs.audit import check
from jcoref.jobs.run import resolve
from jcoref.pipeline import tasks
from jcoref.resolve.model import SHIPPED
from tests.archive import SAMPLE, clusters, column, load, sample, write

LOG = "SELECT count(*) FROM merge_history"


def local_cluster(workers):
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "memory_limit": 0}
    options["worker_dashboard_address"] = "127.0.0.1:0"
    return LocalCluster(n_workers=workers, threads_per_worker=1, **options)


@pytest.fixture(scope="module")
def client():
    with local_cluster(2) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


def test_a_worker_killed_in_a_round_loses_and_doubles_nothing(
    client, new_database, cli, database, tmp_path
):
    killed = tmp_path / "killed"

    def die_once_in_a_round():
        from jcoref.resolve import rounds

        record = rounds.record_merges

        def record_and_die(connection, run_id, merges):
            count = record(connection, run_id, merges)
            if merges and merges[0].round == 2 and not killed.exists():
                killed.touch()
                os._exit(9)
            return count

        rounds.record_merges = record_and_die

    client.run(die_once_in_a_round)
    path = write(tmp_path / "news.jsonl", SAMPLE)
    assert cli("run", path, "--scheduler", client.scheduler.address).exit_code == 0
    assert killed.exists()
    assert check(database) == []
    with new_database() as alone:
        load(alone, SAMPLE, workers=1)
        assert clusters(database) == clusters(alone)
        assert column(database, LOG) == column(alone, LOG)


@pytest.mark.parametrize("difference", ["version of the model", "jcoref 0.0"])
def test_a_worker_with_another_version_is_refused(client, database, tmp_path, difference):
    shutil.copytree(SHIPPED / "lemma", tmp_path / "lemma")
    with (tmp_path / "lemma" / "model.json").open("a") as file:
        file.write("\n")

    def install(name, value):
        from jcoref.pipeline import tasks

        old = getattr(tasks, name)
        setattr(tasks, name, value)
        return old

    client.wait_for_workers(2)
    odd_one = min(client.nthreads())
    name, value = ("SHIPPED", tmp_path) if "model" in difference else ("VERSION", "0.0")
    old = client.run(install, name, value, workers=[odd_one])[odd_one]
    options = {"model": "lemma", "scheduler": client.scheduler.address}
    try:
        with pytest.raises(JcorefError, match=f"{odd_one} is refused.*{difference}"):
            load(database, sample("halvex"), **options)
    finally:
        client.run(install, name, old, workers=[odd_one])
    assert clusters(database) == {}
    assert resolve(database, **options).resolved == 3


def test_a_scheduler_that_is_not_there_is_named(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("jcoref.pipeline.workers.SCHEDULER_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        result = cli("run", write(tmp_path / "a.jsonl", sample("halvex")), "--scheduler", address)
    assert result.exit_code == 1
    assert f"Could not reach a Dask scheduler at {address}" in result.stderr


def test_a_scheduler_that_goes_away_is_named(database, monkeypatch):
    with local_cluster(1) as cluster, monkeypatch.context() as patch:
        address = cluster.scheduler_address

        def stop_the_scheduler(step, done, total):
            if step == "Analysing articles":
                cluster.sync(cluster.scheduler.close)

        patch.setattr(tasks, "analyse", lambda *_: time.sleep(1))
        with pytest.raises(JcorefError, match=f"Lost the Dask scheduler at {address}"):
            load(database, sample("halvex"), scheduler=address, progress=stop_the_scheduler)
    assert resolve(database, model="lemma", workers=1).resolved == 3


def test_a_run_whose_workers_have_all_left_ends_at_the_schedulers_timeout(database):
    timeout = dask.config.set({"distributed.scheduler.no-workers-timeout": "200ms"})
    with timeout, local_cluster(1) as cluster:

        def dismiss_the_workers(step, done, total):
            if step == "Analysing articles":
                cluster.scale(0)

        with pytest.raises(JcorefError, match="have all left"):
            address = cluster.scheduler_address
            load(database, sample("halvex"), scheduler=address, progress=dismiss_the_workers)
    assert resolve(database, model="lemma", workers=1).resolved == 3
