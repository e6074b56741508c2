"""The main job, from articles to the public views."""

import json

import pytest

from jcoref.jobs.audit import check
from jcoref.jobs.run import resolve
from jcoref.jobs.sql import sql
from jcoref.pipeline import waves
from jcoref.resolve import settling
from tests.archive import (
    SAMPLE,
    clusters,
    column,
    load,
    mention,
    model_with,
    pairs,
    partition,
    sample,
    together,
    write,
)


def test_reports_of_one_takeover_share_their_events_and_entities(cli, database, tmp_path):
    result = cli("run", write(tmp_path / "news.jsonl", sample("halvex")), "--workers", 1)
    assert result.exit_code == 0
    assert "Resolved 3 articles" in result.stdout
    okondes = [mention(database, f"halvex-{number}", "Miriam Okonde") for number in (1, 2, 3)]
    assert together(database, *okondes)
    assert together(database, *(mention(database, f"halvex-{n}", "buy") for n in (1, 3)))
    assert not together(database, okondes[0], mention(database, "halvex-2", "Tobias Wrenfield"))
    assert column(database, "SELECT article_count FROM story_summaries") == [3]


def test_two_fires_that_look_alike_stay_apart(database):
    load(database, sample("averly-fire", "kestwick-fire"))
    fires = [mention(database, name, "blaze") for name in ("averly-fire-1", "kestwick-fire-1")]
    assert not together(database, *fires)
    assert together(database, fires[0], mention(database, "averly-fire-2", "blaze"))


def test_a_later_run_adds_to_the_clusters_that_exist(database):
    load(database, sample("halvex-1"))
    first = mention(database, "halvex-1", "Miriam Okonde")
    before = clusters(database)
    load(database, sample("halvex-2"))
    assert clusters(database)[mention(database, "halvex-2", "Miriam Okonde")] == before[first]
    changes = "SELECT cluster_id, change FROM cluster_changes WHERE run_id = 2"
    assert pairs(database, changes)[before[first]] == "grown"
    assert pairs(database, "SELECT * FROM clusters_as_of(1)") == before


def test_running_the_same_input_again_changes_nothing(database):
    load(database, sample("halvex"))
    before = clusters(database)
    summary = load(database, sample("halvex"))
    assert (summary.unchanged, summary.resolved, summary.merges) == (3, 0, 0)
    assert clusters(database) == before


def test_a_bad_record_is_rejected_and_the_rest_are_resolved(cli, database):
    lines = [json.dumps(sample("halvex-1")[0]), "{not json", json.dumps(sample("halvex-2")[0])]
    result = cli("run", "-", "--workers", 1, "--format", "json", input="\n".join(lines))
    assert result.exit_code == 3
    assert (result.json()["rejected"], result.json()["resolved"]) == (1, 2)
    assert "rejected_inputs" in result.stderr


def test_the_number_of_workers_changes_nothing(new_database):
    outcomes = []
    for workers in (2, 1):
        with new_database() as database:
            load(database, SAMPLE, workers=workers)
            outcomes.append(clusters(database))
    assert outcomes[0] == outcomes[1]


def test_a_run_stopped_after_any_transaction_is_finished_to_the_same_clusters(
    new_database, monkeypatch
):
    with new_database() as database:
        load(database, SAMPLE)
        unbroken = clusters(database)

    def settle_one_transaction(self, _following):
        run, model, rules = self._brief.run, self._brief.model, self._brief.rules
        transactions = iter([run.begin] * next(allowances))
        story_ids = column(run.database, "SELECT story_id FROM stories")

        def begin():
            if (allowed := next(transactions, None)) is None:
                raise InterruptedError
            return allowed()

        settling.settle_stories(begin, run.run_id, model, rules, story_ids)

    # Reading the documents and the candidates takes two transactions, and then comes a round.
    allowances = iter([1, *[3] * 100])
    monkeypatch.setattr(waves._Waves, "settle", settle_one_transaction)
    with new_database() as database:
        with pytest.raises(InterruptedError):
            load(database, SAMPLE)
        counts = []
        while (count := column(database, "SELECT count(*) FROM merges")) not in counts:
            counts.append(count)
            assert check(database) == []
            assert clusters(database) == {}
            with pytest.raises(InterruptedError):
                resolve(database, workers=1)
        monkeypatch.undo()
        resolve(database, workers=1)
        assert column(database, "SELECT count(*) FROM run_history")[0] > 5
        assert clusters(database) == unbroken


@pytest.mark.parametrize(("limit", "value"), [("DOCUMENTS_PER_WAVE", 3), ("LEAST_GROUP", 1)])
def test_waves_and_groups_of_any_size_resolve_everything(database, monkeypatch, limit, value):
    monkeypatch.setattr(waves, limit, value)
    assert load(database, SAMPLE).resolved == len(SAMPLE)
    assert check(database) == []
    okondes = [mention(database, f"halvex-{number}", "Miriam Okonde") for number in (1, 3)]
    assert together(database, *okondes)


def test_dropped_vectors_are_computed_again(new_database):
    outcomes = []
    for dormant in (False, True):
        with new_database() as database:
            load(database, sample("halvex-1", "halvex-2"))
            if dormant:
                with database.begin() as connection:
                    assert connection.exec_driver_sql("DELETE FROM vectors").rowcount == 2
            load(database, sample("halvex-3"))
            outcomes.append(partition(database))
            assert column(database, "SELECT count(*) FROM vectors") == [3]
    assert outcomes[0] == outcomes[1]


def test_a_story_that_another_model_touches_is_resolved_from_the_start(database, tmp_path):
    other = model_with(
        tmp_path / "heads", event={"event_lemmas": 1}, entity={"entity_heads": 1}, stories="nearest"
    )
    load(database, sample("halvex-1", "kestwick-fire"), model=other)
    okonde = mention(database, "halvex-1", "Miriam Okonde")
    load(database, sample("halvex-2"))
    query = """SELECT DISTINCT left(external_id, 4) AS story, evidence ->> 'model' AS model
               FROM merge_history JOIN chain_mentions ON mention_id = left_mention_id
               JOIN articles USING (document_id)
               WHERE undone_by_run_id IS NULL AND score IS NOT NULL ORDER BY 1"""
    assert [tuple(row.values()) for row in sql(database, query)] == [
        ("halv", "default"),
        ("kest", "heads"),
    ]
    assert mention(database, "halvex-1", "Miriam Okonde") == okonde
    assert check(database) == []


def test_a_model_with_unknown_features_is_refused(cli, tmp_path):
    folder = model_with(tmp_path / "old", event={"event_lemmas": 1}, entity={"entity_heads": 1})
    path = folder / "model.json"
    path.write_text(path.read_text().replace("event_lemmas", "moon_phase"))
    result = cli("resolve", "--model", folder)
    assert result.exit_code == 1
    assert str(path) in result.stderr
    assert "moon_phase" in result.stderr
    assert cli("resolve", "--model", "nonesuch").exit_code == 2


def test_a_date_range_that_ends_before_it_starts_is_refused(cli):
    result = cli("resolve", "--again", "--since", "2018-01-01", "--until", "2017-01-01")
    assert result.exit_code == 2
    assert "2018-01-01" in result.stderr


def test_the_summary_counts_one_copy_in_the_singular(cli, database, tmp_path):
    path = write(tmp_path / "news.jsonl", sample("averly-fire"))
    assert "Articles: 3 added, 1 copy." in cli("run", path, "--workers", 1).stdout
