"""Commands at the same time wait or refuse. They never deadlock, and nothing is corrupted."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from jcoref.db.runs import start_run
from jcoref.errors import BusyError, JcorefError
from jcoref.jobs.audit import check, history, why
from jcoref.jobs.corrections import link, rollback_merge, separate
from jcoref.jobs.removal import retract
from jcoref.pipeline import waves
from tests.archive import clusters, column, load, mention, sample, together


@pytest.fixture
def pool(monkeypatch):
    monkeypatch.setenv("JCOREF_WAIT", "120")
    with ThreadPoolExecutor(6) as pool:
        yield pool


def test_a_correction_that_will_not_wait_is_refused_with_the_run_in_its_way(archive, monkeypatch):
    monkeypatch.setenv("JCOREF_WAIT", "0")
    with start_run(archive, "run"), pytest.raises(BusyError, match="Run 2"):
        rollback_merge(archive, 1)


def test_two_people_roll_back_one_merge_and_the_second_is_told(archive, pool):
    attempts = [pool.submit(rollback_merge, archive, 1) for _ in range(2)]
    [error] = filter(None, (attempt.exception() for attempt in attempts))
    assert isinstance(error, JcorefError)
    assert str(error).startswith("Merge 1 was undone by run 2.")
    assert column(archive, "SELECT count(*) FROM judgement_history") == [1]


def test_corrections_to_one_cluster_take_turns_and_readers_see_whole_ones(archive, pool):
    one, two, three = (mention(archive, f"halvex-{n}", "Miriam Okonde") for n in (1, 2, 3))
    jobs = [(separate, one, two), (link, two, three), (separate, one, three), (retract, 3)]
    running = [pool.submit(job, archive, *arguments) for job, *arguments in jobs]
    while not all(job.done() for job in running):
        assert check(archive) == []
    assert sorted(job.result().run_id for job in running) == [2, 3, 4, 5]
    assert together(archive, two, three)
    assert not together(archive, one, two)
    assert check(archive) == []


def test_cron_overlapping_itself_and_a_correction_wait_for_the_night(database, pool, monkeypatch):
    load(database, sample("halvex-1", "halvex-2"))
    okondes = [mention(database, f"halvex-{number}", "Miriam Okonde") for number in (1, 2)]
    before, publish = clusters(database), waves.publish
    midway, go_on = threading.Event(), threading.Event()

    def publish_later(*arguments, **options):
        midway.set()
        go_on.wait(120)
        publish(*arguments, **options)

    monkeypatch.setattr(waves, "publish", publish_later)
    night = pool.submit(load, database, sample("halvex"))
    assert midway.wait(120)
    waiting = (
        pool.submit(load, database, sample("halvex")),
        pool.submit(separate, database, *okondes),
    )
    try:
        assert (clusters(database), check(database)) == (before, [])
        assert why(database, *okondes).together
        assert [run["status"] for run in history(database)] == ["running", "finished"]
        assert not any(command.done() for command in waiting)
    finally:
        go_on.set()

    assert (night.result().resolved, waiting[0].result().resolved) == (1, 0)
    assert waiting[1].result().run_id > night.result().run_id
    assert not together(database, *okondes)
    assert check(database) == []
