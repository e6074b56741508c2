import re
import subprocess
import sys

import pytest

from jcoref.jobs.audit import check, explain_merge, merge_tree, review, why
from jcoref.jobs.corrections import link, separate
from jcoref.jobs.sql import sql
from tests.archive import column, load, mention, sample


def test_the_contributions_of_every_merge_add_up_to_its_score(archive):
    merge_ids = column(archive, "SELECT merge_id FROM merge_history WHERE score IS NOT NULL")
    assert len(merge_ids) > 20
    for merge in (explain_merge(archive, merge_id) for merge_id in merge_ids):
        total = merge.bias + sum(part["contribution"] for part in merge.contributions)
        assert total == pytest.approx(merge.score, abs=1e-4)
        assert merge.left.sentence[merge.left.start :].startswith(merge.left.text)


def test_why_leads_from_one_mention_to_the_other_across_stories(archive):
    query = """SELECT min(mention_id) FROM chain_mentions JOIN articles USING (document_id)
               JOIN entities ON entity_id = cluster_id
               WHERE label LIKE '%Vessary%' AND story_count > 1 GROUP BY articles.story_id"""
    one, other = column(archive, query)[:2]
    explanation, at = why(archive, one, other), one
    for merge in explanation.merges:
        [at] = {merge.left.mention_id, merge.right.mention_id} - {at}
    assert at == other
    assert "same_name" in {merge.rule for merge in explanation.merges}


def test_why_names_what_keeps_two_mentions_apart(archive, cli_for):
    okondes = [mention(archive, name, "Miriam Okonde") for name in ("halvex-1", "halvex-2")]
    assert (
        why(archive, okondes[0], mention(archive, "kestwick-fire-1", "Tarrow")).cause
        == "other_stories"
    )
    assert (
        why(archive, okondes[0], mention(archive, "halvex-1", "jumped")).cause == "never_candidates"
    )
    separate(archive, *okondes, reason="Mother and daughter")
    printed = cli_for(archive)("why", *okondes).stdout
    assert "Judgement 1 keeps them apart" in printed
    assert "Mother and daughter" in printed


def test_what_was_judged_does_not_return_to_the_review(archive):
    judged = set()
    for judge in (link, separate, link, separate):
        first = review(archive)[0]
        pair = first["left_mention_id"], first["right_mention_id"]
        assert pair not in judged
        judged.add(pair)
        judge(archive, *pair)
    left = {
        (row["left_mention_id"], row["right_mention_id"]) for row in review(archive, limit=1000)
    }
    assert judged.isdisjoint(left)


@pytest.mark.parametrize(
    ("damage", "problem"),
    [
        ("UPDATE merges SET undone_by_run_id = 1 WHERE merge_id = 1", "the log puts it in"),
        ("UPDATE merges SET undone_by_run_id = 1 WHERE level = 'link'", "it is shown in cluster"),
        ("UPDATE merges SET kept_cluster_id = 5 WHERE merge_id = 1", "the log says that it joins"),
        ("DELETE FROM memberships WHERE mention_id = 1000000", "live, but in no cluster"),
        ("DELETE FROM event_summaries", "but is listed with 0"),
        ("UPDATE judgements SET verdict = 'different'", "both of its sides are in"),
    ],
)
def test_check_finds_damage(archive, cli_for, damage, problem):
    link(archive, *(mention(archive, name, "Miriam Okonde") for name in ("halvex-1", "halvex-2")))
    assert check(archive) == []
    with archive.begin() as connection:
        connection.exec_driver_sql(damage)
    result = cli_for(archive)("check", "--format", "csv")
    assert result.exit_code == 1
    assert problem in result.stdout


def test_the_tree_can_be_read_by_pages_and_by_levels(archive):
    [entity] = sql(archive, "SELECT * FROM entities WHERE label = 'Conrad Vessary'")
    tree = merge_tree(archive, entity["entity_id"])
    assert len({row["merge_id"] for row in tree}) == len(tree) == entity["mention_count"] - 1
    assert tree[0]["level"] == "link"
    assert merge_tree(archive, entity["entity_id"], limit=3, offset=2) == tree[2:5]
    top = merge_tree(archive, entity["entity_id"], depth=1)
    assert top == [row for row in tree if row["depth"] == 0]
    assert sum(row["size"] for row in top) + 1 == entity["mention_count"]


def test_the_commands_load_no_language_model_and_reading_not_even_numpy(archive):
    def loaded(*arguments):
        command = [sys.executable, "-X", "importtime", "-m", "jcoref", *map(str, arguments)]
        done = subprocess.run(
            [*command, "--database-url", archive.url], capture_output=True, text=True, check=True
        )
        return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}

    heavy = {"spacy", "onnxruntime", "tokenizers", "sklearn", "torch", "alembic"}
    [merge] = sql(archive, "SELECT * FROM merge_history WHERE score > 0 ORDER BY 1 LIMIT 1")
    why_modules = loaded("why", merge["left_mention_id"], merge["right_mention_id"])
    assert "psycopg" in why_modules
    assert (why_modules | loaded("history")) & {*heavy, "numpy"} == set()
    assert loaded("rollback", "merge", merge["merge_id"]) & heavy == set()
    assert loaded("rollback", "run", 2) & heavy == set()


def test_the_history_tells_a_purge_from_a_retraction(cli, database):
    load(database, sample("halvex-1"))
    cli("retract", 1)
    cli("retract", 1, "--purge")
    assert re.findall(r"retract 1(?: --purge)?", cli("history").stdout) == [
        "retract 1 --purge",
        "retract 1",
    ]
