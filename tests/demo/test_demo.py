"""`jcoref demo`, with the shipped model."""

import json

from jcoref.demo import ARTICLES
from jcoref.jobs.demo import demo
from jcoref.jobs.sql import sql


def test_every_sample_article_is_marked_as_fiction():
    records = [json.loads(line) for line in ARTICLES.read_text(encoding="utf-8").splitlines()]
    assert len(records) >= 14
    assert all("Invented" in record["fiction"] for record in records)


def test_it_prints_event_chains_and_leaves_the_users_database_alone(cli):
    shown = cli("demo")
    assert shown.exit_code == 0
    assert "16 articles make 6 stories" in shown.stdout and "fiction" in shown.stdout
    assert "Police arrest Conrad Vessary" in shown.stdout
    assert cli("sql", "SELECT * FROM run_history", "--format", "json").json() == []


def test_the_two_fires_stay_apart_and_one_man_is_in_two_stories():
    with demo() as database:
        fires = sql(
            database,
            """SELECT array_agg(DISTINCT split_part(external_id, '-', 1)) AS towns
               FROM chain_mentions AS mention JOIN articles USING (document_id)
               WHERE kind = 'event' AND external_id LIKE '%-fire-%'
               GROUP BY cluster_id HAVING count(DISTINCT document_id) > 1""",
        )
        man = sql(database, "SELECT story_count FROM entities WHERE label = 'Conrad Vessary'")
    assert {tuple(row["towns"]) for row in fires} == {("averly",), ("kestwick",)}
    assert man == [{"story_count": 2}]
