"""`jcoref demo`, with the shipped model."""

import json
import subprocess
import sys

import httpx

from jcoref.demo import ARTICLES
from jcoref.jobs.sql import sql


def test_every_sample_article_is_marked_as_fiction():
    records = [json.loads(line) for line in ARTICLES.read_text(encoding="utf-8").splitlines()]
    assert len(records) >= 14
    assert all("Invented" in record["fiction"] for record in records)


def test_it_prints_event_chains_and_leaves_the_users_database_alone(cli):
    shown = cli("demo")
    assert shown.exit_code == 0
    assert "16 articles, all fiction, make 6 stories" in shown.stdout
    assert "Police arrest Conrad Vessary" in shown.stdout
    lines = shown.stdout.splitlines()
    assert len(lines) < 50 and [line for line in lines if line != line.rstrip()] == []
    one, other = lines[lines.index("Alike, but kept apart") + 1 :][:2]
    assert "Averly" in one and "Kestwick" in other
    assert cli("sql", "SELECT * FROM run_history", "--format", "json").json() == []


def test_it_can_be_explored():
    command = [sys.executable, "-m", "jcoref", "demo", "--serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = next(line.strip() for line in process.stdout if line.startswith("http://"))
            home = httpx.get(url, trust_env=False, timeout=60)
        finally:
            process.terminate()
    assert "16 articles" in home.text
    assert process.returncode == 0


def test_the_two_fires_stay_apart_and_one_man_is_in_two_stories(new_database, resolved_sample):
    with new_database(template=resolved_sample) as database:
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
