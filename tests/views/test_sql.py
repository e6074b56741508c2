"""`jcoref sql`."""

import pytest

ADD_RUN = "INSERT INTO jcoref.runs (command, actor, version) VALUES ('x', 'x', 'x')"


def test_percent_and_colon_stay_text(cli):
    result = cli("sql", "SELECT '100%s :name %(x)s' AS a, '7'::int AS b;", "--format", "json")
    assert result.json() == [{"a": "100%s :name %(x)s", "b": 7}]


def test_columns_of_one_name_are_all_kept(cli):
    result = cli("sql", "SELECT 1 AS a, 2 AS a, 3 AS a_2", "--format", "json")
    assert list(result.json()[0].values()) == [1, 2, 3]


def test_an_empty_result_keeps_its_header(cli):
    result = cli("sql", "SELECT event_id, label FROM event_chains", "--format", "csv")
    assert result.stdout == "event_id,label\n"


def test_a_saved_file_is_read_from_standard_input(cli):
    saved = "\ufeff-- How many?\r\n/* all */ (SELECT count(*) AS n FROM articles);\r\n"
    assert cli("sql", "-", "--format", "json", input=saved).json() == [{"n": 0}]


def test_explain_works(cli):
    assert "Scan" in cli("sql", "EXPLAIN SELECT * FROM articles").stdout


@pytest.mark.parametrize(
    "query",
    [
        ADD_RUN,
        f"COMMIT; {ADD_RUN}",
        f"SELECT 1; COMMIT; {ADD_RUN}; COMMIT",
        f"EXPLAIN SELECT 1; COMMIT; {ADD_RUN}; COMMIT",
        f"EXPLAIN ANALYZE {ADD_RUN}",
        f"WITH added AS ({ADD_RUN} RETURNING 1) SELECT * FROM added",
        "SELECT set_config('transaction_read_only', 'off', true)",
        "SELECT 1 INTO made",
    ],
)
def test_nothing_can_be_changed(cli, query):
    assert cli("sql", query).exit_code == 1
    left = "SELECT count(*) AS runs, to_regclass('made') AS made FROM run_history"
    assert cli("sql", left, "--format", "json").json() == [{"runs": 0, "made": None}]


def test_a_mistake_is_named(cli):
    result = cli("sql", "SELECT lable FROM entities")
    assert result.exit_code == 1
    assert '"lable" does not exist' in result.stderr
    assert "entities.label" in result.stderr
    assert cli("sql", " ").exit_code == 2
