"""What news does to articles that are resolved already: edits, copies and withdrawals."""

import datetime
import os
import random

import pytest

from jcoref.analysis.records import Mention
from jcoref.jobs.audit import check
from jcoref.jobs.corrections import link, rollback_run, separate
from jcoref.jobs.ingest import ingest
from jcoref.jobs.judgements import judgements
from jcoref.jobs.removal import prune, retract
from jcoref.jobs.run import resolve
from jcoref.jobs.sql import sql
from jcoref.pipeline import tasks
from jcoref.pipeline.carrying import sentence_shifts
from jcoref.stories.assignments import assign
from tests.archive import SAMPLE, clusters, column, document, load, mention, sample, together, write


def test_an_edit_keeps_the_mentions_clusters_and_judgements_of_its_sentences(database):
    first, second = sample("halvex-1", "halvex-2")
    load(database, [first, second])
    okondes = [mention(database, name, "Miriam Okonde") for name in ("halvex-1", "halvex-2")]
    dropped = mention(database, "halvex-2", "Tobias Wrenfield")
    buyer = mention(database, "halvex-2", "Halvex Systems")
    separate(database, *okondes)
    before = clusters(database)

    paragraphs = second["text"].split("\n\n")
    paragraphs[2:3] = []
    text = "\n\n".join(["Regulators cleared the way on Tuesday.", *paragraphs])
    assert load(database, [second | {"text": text}]).edited == 1

    now = clusters(database)
    assert mention(database, "halvex-2", "Miriam Okonde") == okondes[1]
    assert not together(database, *okondes)
    assert now[buyer] == before[buyer] == now[mention(database, "halvex-1", "Halvex Systems")]
    assert dropped not in now
    assert mention(database, "halvex-2", "cleared") not in before
    misplaced = """SELECT count(*) FROM chain_mentions AS mention JOIN articles USING (document_id)
        WHERE substr(articles.text, start_char + 1, end_char - start_char) <> mention.text"""
    assert column(database, misplaced) == [0]
    assert check(database) == []


def test_rolling_back_an_edit_rejoins_what_hung_on_a_sentence_that_is_gone(database):
    lines = [f"Zelda Quill {did} the dam." for did in ("built", "sold", "praised", "blew up")]
    load(database, [{"id": "dam", "text": "\n\n".join(lines)}])
    before = clusters(database)
    edit = load(database, [{"id": "dam", "text": "\n\n".join([lines[0], *lines[2:], "It fell."])}])

    rollback_run(database, edit.run_id)

    now = clusters(database)
    assert together(database, *(mention(database, "dam", "Zelda Quill", nth) for nth in range(3)))
    assert now.items() < before.items()
    assert check(database) == []


@pytest.mark.parametrize("seed", range(20))
def test_sentences_are_found_wherever_an_edit_moves_them(seed):
    chance = random.Random(seed)
    stock = [f"Fire kills {number}" for number in range(14)]
    old, new = (chance.choices(stock, k=12) for _ in range(2))
    starts = [sum(len(one) + 1 for one in old[:place]) for place in range(len(old))]
    mentions = []
    for start, sentence in zip(starts, old, strict=True):
        mentions.append(object.__new__(Mention))
        mentions[-1].sentence_start, mentions[-1].sentence_end = start, start + len(sentence)
    new_text = "\n".join(new)

    shifts = sentence_shifts("\n".join(old), mentions, new_text)

    landed = {start + shift: old[starts.index(start)] for start, shift in shifts.items()}
    assert all(new_text[at:].partition("\n")[0] == sentence for at, sentence in landed.items())
    assert len(landed) == sum(min(old.count(one), new.count(one)) for one in stock)


def test_a_copy_joins_its_original_and_is_no_second_source(database):
    load(database, sample("averly-fire-2"))
    marsks = [
        mention(database, name, "Helena Marsk") for name in ("averly-fire-2", "averly-fire-2-copy")
    ]
    assert together(database, *marsks)
    query = f"""SELECT article_count, source_count FROM entities
                WHERE entity_id = current_cluster({marsks[0]})"""
    assert sql(database, query) == [{"article_count": 2, "source_count": 1}]
    rules = f"SELECT rule FROM merge_history WHERE right_mention_id = {marsks[1]}"
    assert column(database, rules) == ["copy"]


def test_a_retracted_original_leaves_its_clusters_to_its_copy(database):
    articles = sample("averly-fire-1", "averly-fire-2")
    load(database, articles)
    original = document(database, "averly-fire-2")
    marsks = [mention(database, n, "Helena Marsk") for n in ("averly-fire-1", "averly-fire-2-copy")]
    assert together(database, *marsks)

    retract(database, original)

    assert together(database, *marsks)
    assert column(database, "SELECT copy_of FROM articles") == [None, None]
    assert load(database, articles).resolved == 0
    assert original not in column(database, "SELECT document_id FROM chain_mentions")
    assert check(database) == []


def test_a_retraction_can_be_rolled_back(database):
    load(database, sample("halvex"))
    before = clusters(database)
    outcome = retract(database, document(database, "halvex-1"))
    assert clusters(database) != before
    rollback_run(database, outcome.run_id)
    assert clusters(database) == before


def test_a_purge_leaves_no_word_of_the_article_in_any_table(database):
    secret = sample("halvex-2")[0]
    secret = secret | {"text": secret["text"].replace("Tobias Wrenfield", "Zebulon Quixfeather")}
    load(database, [*sample("halvex-1", "halvex-3"), secret])
    tables = column(database, "SELECT tablename FROM pg_tables WHERE schemaname = 'jcoref'")

    def holders():
        query = "SELECT count(*) FROM {} AS t WHERE CAST(t AS text) ~* 'quixfeath|garage'"
        tested = set(tables) - {table for table in tables if "granularity" in table}
        return {table for table in tested if column(database, query.format(table)) != [0]}

    assert {"documents", "mentions", "entity_summaries"} <= holders()
    retract(database, document(database, "halvex-2"), purge=True)
    assert holders() == set()
    assert check(database) == []


def test_pruning_frees_old_stories_and_old_ids_lead_to_what_is_left(cli, database):
    load(database, SAMPLE)
    query = "SELECT entity_id FROM entities WHERE story_count > 1 AND label LIKE '%Vessary%'"
    [person] = column(database, query)
    preview = cli("prune", "--before", "2026-06-01", "--format", "json")
    assert "Nothing was deleted" in preview.stderr
    assert column(database, "SELECT count(*) FROM articles") == [len(SAMPLE)]

    pruning = prune(database, datetime.date(2026, 6, 1))

    assert pruning.articles == preview.json()["articles"]
    assert column(database, "SELECT count(*) FROM articles") == [len(SAMPLE) - pruning.articles]
    assert column(database, "SELECT count(*) FROM articles WHERE published_at < '2026-06-01'") == [
        0
    ]
    query = f"SELECT label FROM entities WHERE entity_id = current_cluster({person})"
    assert "Vessary" in column(database, query)[0]
    assert check(database) == []


def test_pruning_hands_copies_over_and_takes_what_is_in_no_story(database):
    [old] = sample("halvex-1")
    reprints = [
        old | {"id": name, "url": None, "source": name, "published": "2028-05-01"} for name in "ab"
    ]
    german = "Der Stadtrat hat am Montag den Haushalt für das kommende Jahr beschlossen. " * 3
    load(database, [old, *reprints, {"text": german, "published": "2020-01-01"}])
    with database.begin() as connection:  # As when an edit makes one article the copy of another.
        assign(connection, 1, [2, 3], None)
    resolve(database, again=True, workers=1)
    assert column(database, "SELECT copy_of FROM articles ORDER BY document_id")[1:3] == [1, 1]

    pruning = prune(database, datetime.date(2027, 1, 1))

    assert (pruning.stories, pruning.articles) == (1, 2)
    load(database, [reprints[0] | {"id": "c", "source": "c"}])
    assert column(database, "SELECT copy_of FROM articles ORDER BY document_id") == [None, 2, 2]
    assert column(database, "SELECT max(source_count) FROM entities") == [1]
    assert check(database) == []


@pytest.mark.parametrize("fault", ["raises", "dies"])
def test_an_article_that_crashes_analysis_is_set_aside_once(database, monkeypatch, fault):
    def analyse(brief, texts):
        from jcoref.pipeline import tasks

        if fault == "dies" and any("Wrenfield founded" in text.text for text in texts):
            os._exit(9)
        broken = [t._replace(text=None) if "Wrenfield founded" in t.text else t for t in texts]
        return tasks.analyse(brief, broken)

    with monkeypatch.context() as patch:
        patch.setattr(tasks, "analyse", analyse)
        summary = load(database, sample("halvex"))
    assert (summary.resolved, summary.failed, summary.complete) == (2, 1, False)
    assert column(database, "SELECT origin FROM rejected_inputs") == ["document 2"]
    assert resolve(database, workers=1).resolved == 0
    assert resolve(database, held=True, workers=1).resolved == 1


def test_a_stored_edit_that_is_rolled_back_is_held(database, tmp_path):
    [article] = sample("halvex-1")
    load(database, [article])
    edit = article | {"text": article["text"] + "\n\nShares rose."}
    stored = ingest(database, [write(tmp_path / "edit.jsonl", [edit])])
    assert rollback_run(database, stored.run_id).held_document_ids == [1]
    assert resolve(database, workers=1).resolved == 0
    assert resolve(database, held=True, workers=1).resolved == 1
    assert check(database) == []


def test_every_cluster_that_an_edit_hid_from_the_views_is_listed_as_changed(database):
    [article] = sample("halvex-1")
    load(database, [article])
    edit = load(database, [article | {"text": "Shares rose.\n\n" + article["text"]}])
    listed = f"SELECT cluster_id FROM cluster_changes WHERE run_id = {edit.run_id}"
    assert set(column(database, listed)) >= set(clusters(database).values())


def test_pruning_lets_no_judgement_come_back_with_one_side(database):
    texts = {"2026": "Zelda Quill sold the dam.", "2020": "Zelda Quill won a chess prize."}
    load(database, [{"id": k, "published": f"{k}-01-01", "text": v} for k, v in texts.items()])
    quills = [mention(database, name, "Zelda Quill") for name in texts]
    separate(database, *quills)
    linked = link(database, *quills)
    assert prune(database, datetime.date(2021, 1, 1)).articles == 1
    rollback_run(database, linked.run_id)
    assert judgements(database) == []
