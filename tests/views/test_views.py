"""The views as a product: described, documented, and readable by a role with no other rights."""

import re
from pathlib import Path

import psycopg
import pytest

from jcoref.jobs.feeds import add_feeds
from jcoref.jobs.sql import sql
from tests.archive import column

MANUAL = (Path(__file__).parents[2] / "docs" / "sql.md").read_text(encoding="utf-8")
VIEWS = "SELECT viewname FROM pg_views WHERE schemaname = 'jcoref'"
CODED = """
    articles.state chain_mentions.kind chain_mentions.form event_chains.factuality
    event_chains.date_precision event_chains.granularity event_participants.role entities.type
    merge_history.rule merge_history.level run_history.status cluster_changes.change
    template_slots.slot template_slots.number_clue
"""


def test_every_view_column_and_function_has_a_comment(news):
    described = sql(
        news,
        """SELECT relname AS name, obj_description(oid, 'pg_class') AS comment FROM pg_class
           WHERE relnamespace = 'jcoref'::regnamespace AND relkind = 'v'
           UNION ALL
           SELECT relname || '.' || attname, col_description(oid, attnum)
           FROM pg_class JOIN pg_attribute ON attrelid = oid
           WHERE relnamespace = 'jcoref'::regnamespace AND relkind = 'v'
           UNION ALL
           SELECT proname, obj_description(oid, 'pg_proc') FROM pg_proc
           WHERE pronamespace = 'jcoref'::regnamespace""",
    )
    assert {"articles", "event_chains.label", "current_cluster"} < {it["name"] for it in described}
    assert [it["name"] for it in described if not it["comment"]] == []


def test_the_manual_names_every_view_and_function(news):
    functions = "SELECT proname FROM pg_proc WHERE pronamespace = 'jcoref'::regnamespace"
    named = set(re.findall(r"^\| `(\w+)[`(]", MANUAL, re.MULTILINE))
    assert set(column(news, f"{VIEWS} UNION {functions}")) - named == set()


@pytest.mark.parametrize("coded", CODED.split())
def test_the_manual_lists_the_values_of_a_coded_column(news, coded):
    view, name = coded.split(".")
    values = set(column(news, f"SELECT DISTINCT {name} FROM {view}")) - {None}
    assert values
    assert values - set(re.findall(r"`(\w+)`", MANUAL)) == set()


def test_a_reader_sees_every_view_but_no_table_and_no_credentials(own_news):
    add_feeds(own_news, ["https://ann:hunter2@news.example.org/rss?token=hunter2"])
    with psycopg.connect(own_news.url) as connection, connection.transaction(force_rollback=True):
        connection.execute("CREATE ROLE analyst; SELECT jcoref.grant_reading('analyst')")
        connection.execute("SET LOCAL ROLE analyst")
        shown = {
            view: connection.execute(f"TABLE jcoref.{view}").fetchall()
            for (view,) in connection.execute(VIEWS).fetchall()
        }
        assert "news.example.org" in repr(shown["feed_health"])
        assert "hunter2" not in repr(shown)
        for call in (
            "current_cluster(1000000)",
            "current_story(1)",
            "clusters_as_of(1)",
            "search_events('fire')",
            "search_entities('vessary')",
        ):
            assert connection.execute(f"SELECT * FROM jcoref.{call}").fetchone()[0]
        tables = "SELECT tablename FROM pg_tables WHERE schemaname = 'jcoref'"
        attempts = [f"TABLE jcoref.{name}" for (name,) in connection.execute(tables).fetchall()]
        assert "TABLE jcoref.feed_secrets" in attempts
        for attempt in [*attempts, "DELETE FROM jcoref.articles"]:
            with pytest.raises(psycopg.errors.InsufficientPrivilege), connection.transaction():
                connection.execute(attempt)


def test_the_report_views_agree_with_the_mentions(news):
    reported = """SELECT event_id, document_id FROM event_reports
                  UNION ALL SELECT entity_id, document_id FROM entity_reports ORDER BY 1, 2"""
    mentioned = "SELECT DISTINCT cluster_id, document_id FROM chain_mentions ORDER BY 1, 2"
    found, wanted = ([[*row.values()] for row in sql(news, it)] for it in (reported, mentioned))
    assert found == wanted != []
