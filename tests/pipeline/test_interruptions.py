"""What other commands do to a run that was stopped halfway."""

import itertools
import os
from contextlib import contextmanager

import pytest

from jcoref.errors import JcorefError
from jcoref.jobs.audit import check
from jcoref.jobs.corrections import rollback_run
from jcoref.jobs.ingest import ingest
from jcoref.jobs.run import resolve
from jcoref.pipeline import tasks, waves
from tests.archive import SAMPLE, clusters, column, load, sample, write

STORY_MODELS = "SELECT model_id FROM stories ORDER BY story_id"


@contextmanager
def stopped(step, nth=1):
    """The run in this block is stopped as it comes to a step for the nth time."""
    original, calls = getattr(waves._Waves, step), itertools.count(1)

    def counted(*arguments):
        if next(calls) == nth:
            raise InterruptedError
        return original(*arguments)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(InterruptedError):
        patch.setattr(waves._Waves, step, counted)
        yield


def test_the_next_night_does_not_mix_its_articles_with_those_of_a_stopped_one(new_database):
    first, second = sample("halvex-2", "halvex-3"), sample("halvex-1")
    outcomes = []
    for broken in (False, True):
        with new_database() as database:
            if broken:
                with stopped("admit"):
                    load(database, first)
            else:
                load(database, first)
            load(database, second)
            merges = """SELECT ARRAY[left_mention_id, right_mention_id] FROM merge_history
                        ORDER BY merge_id"""
            outcomes.append((clusters(database), column(database, merges)))
    assert outcomes[0] == outcomes[1]


def test_a_stop_between_two_groups_changes_no_result(new_database, monkeypatch):
    monkeypatch.setattr(waves, "LEAST_GROUP", 1)
    with new_database() as database:
        load(database, SAMPLE)
        unbroken = clusters(database)
    with new_database() as database:
        with stopped("publish", 2):
            load(database, SAMPLE)
        assert 0 < len(clusters(database)) < len(unbroken)
        assert check(database) == []
        resolve(database, workers=1)
        assert clusters(database) == unbroken


def test_an_edit_to_the_only_article_in_hand_leaves_the_wave_unfinished(database, tmp_path):
    [article] = sample("halvex-1")
    with stopped("settle"):
        load(database, [article])
    ingest(database, [write(tmp_path / "edit.jsonl", [article | {"text": article["text"][:-1]}])])
    assert check(database) == []
    assert resolve(database, workers=1).resolved == 1
    assert check(database) == []


def test_a_rollback_never_publishes_half_of_another_runs_work(database):
    with stopped("publish"):
        load(database, sample("halvex-1"))
    with pytest.raises(JcorefError, match="no story"):
        resolve(database, again=True, stories=[99], workers=1)
    with stopped("settle", 2):
        load(database, sample("kestwick-fire"))
    before = clusters(database)
    for run_id in (1, 2):
        with pytest.raises(JcorefError, match="interrupted"):
            rollback_run(database, run_id)
    assert clusters(database) == before
    undone = rollback_run(database, 3)
    assert check(database) == []
    with pytest.raises(JcorefError, match="half of a run"):
        rollback_run(database, undone.run_id)


@pytest.mark.parametrize("step", ["admit", "settle", "publish"])
def test_a_stopped_fresh_start_that_is_rolled_back_does_not_go_on(
    new_database, resolved_sample, monkeypatch, step
):
    monkeypatch.setattr(waves, "DOCUMENTS_PER_WAVE", 2)
    with new_database(template=resolved_sample) as database:
        before = clusters(database), column(database, STORY_MODELS)
        with stopped(step):
            resolve(database, again=True, workers=1)
        rollback_run(database, 2)
        assert resolve(database, workers=1).resolved == 0
        assert (clusters(database), column(database, STORY_MODELS)) == before
        assert check(database) == []


def test_a_worker_that_dies_once_in_the_rounds_does_not_stop_the_run(
    database, monkeypatch, tmp_path
):
    killed = tmp_path / "killed"

    def settle(brief, story_ids):
        from jcoref.pipeline import tasks

        if not killed.exists():
            killed.touch()
            os._exit(9)
        tasks.settle(brief, story_ids)

    monkeypatch.setattr(tasks, "settle", settle)
    assert load(database, sample("halvex"), model="lemma").resolved == 3
    assert killed.exists()
    assert check(database) == []


@pytest.mark.parametrize("task", ["analyse", "settle"])
def test_workers_that_always_die_stop_the_run_with_a_message(database, monkeypatch, task):
    with monkeypatch.context() as patch, pytest.raises(JcorefError, match="A worker was killed"):
        patch.setattr(tasks, task, lambda *_: os._exit(9))
        load(database, sample("halvex-1"), model="lemma")
    assert resolve(database, model="lemma", workers=1).resolved == 1
