"""The listings, `show` and `export`."""

import csv
import io
import json
import re
from collections import Counter

import pytest
from pyarrow import parquet

from jcoref.jobs import listings
from jcoref.jobs.corrections import separate
from jcoref.jobs.export import SUBJECTS
from jcoref.jobs.sql import sql
from tests.archive import clusters, column, load, mention, sample

CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f]")


@pytest.fixture
def jcoref(cli_for, news):
    return cli_for(news)


@pytest.fixture
def listed(jcoref):
    def values(name, *arguments):
        rows = jcoref(*arguments, "--limit", 0, "--format", "json").json()
        return [row[name] for row in rows]

    return values


def test_the_news_comes_first_and_the_rest_on_request(listed, news):
    sources = listed("source_count", "events")
    assert sources == sorted(sources, reverse=True) and sources[0] >= 3
    main = "SELECT event_id FROM event_chains WHERE mention_count > 1 AND NOT is_reporting"
    assert set(listed("event_id", "events")) == set(column(news, main))
    everything = set(column(news, "SELECT event_id FROM event_chains"))
    assert set(listed("event_id", "events", "--all")) == everything > set(column(news, main))
    assert "time" not in listed("type", "entities")
    assert "time" in listed("type", "entities", "--all")


@pytest.mark.parametrize("name", ["events", "entities"])
@pytest.mark.parametrize(
    "filters",
    [{"text": "Vessary"}, {"text": "police OR said"}, {"entity": "Vessary"}, {"everything": True}],
)
def test_a_page_is_a_slice_of_the_whole_listing(news, name, filters):
    whole = listings.listing(news, name, limit=None, **filters).rows
    assert whole
    for offset in range(0, len(whole), max(len(whole) // 12, 1)):
        page = listings.listing(news, name, limit=3, offset=offset, **filters).rows
        assert page == whole[offset : offset + 3]


def test_filters_of_events(listed, ids):
    arrest = ids["arrest"]
    assert listed("event_id", "events", "--text", "arrests Vessary")[0] == arrest
    assert arrest in listed("event_id", "events", "--entity", "vessary")
    assert arrest in listed("event_id", "events", "--entity", ids["vessary"])
    assert arrest not in listed("event_id", "events", "--entity", "Miriam Okonde")
    assert set(listed("story_id", "events", "--story", ids["story"])) == {ids["story"]}
    assert min(listed("source_count", "events", "--min-sources", 3)) == 3
    days = listed("day", "events", "--since", "2026-03-05", "--until", "2026-03-06")
    assert set(days) == {"2026-03-05", "2026-03-06"}
    newest = listed("day", "events", "--order", "newest")
    assert newest == listed("day", "events", "--order", "oldest")[::-1] == sorted(newest)[::-1]


def test_filters_of_stories_and_entities(listed, ids):
    assert len(listed("story_id", "stories", "--text", "warehouse fire")) == 2
    assert ids["story"] in listed("story_id", "stories", "--entity", "Conrad Vessary")
    assert listed("article_count", "stories", "--since", "2026-10-12") == [2]
    cast = listed("label", "entities", "--story", ids["story"])
    assert "Conrad Vessary" in cast[:3] and "Miriam Okonde" not in cast
    assert listed("label", "entities", "--text", "zoe") == ["Zoë Quillfeather"]
    partners = listed("label", "entities", "--entity", "Conrad Vessary")
    assert "Ilse Brandvold" in partners and "Miriam Okonde" not in partners


@pytest.mark.parametrize("many", [0, 30_000])
def test_what_is_new_since_a_small_or_a_large_run(own_news, ids, many):
    with own_news.begin() as connection:
        connection.exec_driver_sql(
            "INSERT INTO changes (run_id, cluster_id, change)"
            f" SELECT 2, -n, 'made' FROM generate_series(1, {many}) AS n"
        )
    events = listings.events(own_news, after_run=1, everything=True)
    assert {event["event_id"] // 1_000_000 for event in events} == {ids["awkward"]}
    entities = [it["entity_id"] for it in listings.entities(own_news, after_run=1)]
    assert ids["winner"] in entities and ids["vessary"] not in entities
    assert len(listings.stories(own_news, after_run=1)) == 1


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["events", "--entity", "Nobody Atall"], 1, "No entity is called"),
        (["events", "--story", 999], 1, "no story 999"),
        (["events", "--since", "2026-03-09", "--until", "2026-03-01"], 2, "No day"),
        (["events", "--since", "yesterday"], 2, "yesterday"),
        (["show", 10**30], 1, "no cluster"),
        (["export", "everything"], 2, "Export one of"),
        (["export", "events", "--format", "conll"], 2, "holds mentions"),
        (["export", "-o", "news.xls"], 2, "give --format"),
        (["export", "-o", "no/such/news.csv"], 1, "news.csv: there is no folder"),
    ],
)
def test_a_mistake_is_named(jcoref, arguments, status, message):
    result = jcoref(*arguments)
    assert (result.exit_code, result.stdout) == (status, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    "text", ["the", "100% \\ ' \" :x & | ! (", "\0", "-", "x" * 5000, "-" * 80 + "x", "- " * 80]
)
def test_any_words_can_be_searched_for(jcoref, text):
    for name in ("stories", "events", "entities"):
        assert jcoref(name, f"--text={text}").exit_code == 0


def test_a_table_gives_a_date_no_more_exactly_than_it_is_known(jcoref):
    founding = jcoref("events", "--text", "founded Orrin").stdout  # "in 2011"
    assert " 2011 " in founding and "2011-01" not in founding


@pytest.mark.parametrize("name", ["stories", "events", "entities"])
def test_an_empty_listing_keeps_its_csv_header(jcoref, name):
    header = jcoref(name, "--format", "csv").stdout.splitlines()[0]
    assert jcoref(name, "--min-sources", 99, "--format", "csv").stdout.splitlines() == [header]


def test_a_cut_listing_says_so_outside_its_result(jcoref):
    result = jcoref("events", "--limit", 2, "--format", "csv")
    assert len(result.stdout.splitlines()) == 3
    assert "--limit 0" in result.stderr


def test_show_marks_each_mention_and_follows_an_old_id(jcoref, news, ids):
    old = mention(news, "vessary-arrest-2", "arrested")
    result = jcoref("show", old)
    assert f"was [arrested]({old}) on Thursday" in result.stdout
    assert f"Conrad Vessary ({ids['vessary']})" in result.stdout
    assert f"is in the cluster {ids['arrest']}" in result.stderr


@pytest.mark.parametrize("name", ["arrest", "vessary", "winner"])
def test_show_holds_the_same_mentions_as_the_view(jcoref, news, ids, name):
    shown = jcoref("show", ids[name], "--limit", 0, "--format", "json").json()["mentions"]
    query = f"SELECT mention_id, text, sentence FROM chain_mentions WHERE cluster_id = {ids[name]}"
    wanted = {tuple(row.values()) for row in sql(news, query)}
    assert {(it["mention_id"], it["text"], it["sentence"]) for it in shown} == wanted


def test_listings_follow_a_correction_and_an_edit(own_news, cli_for, ids):
    jcoref = cli_for(own_news)
    one, other = (mention(own_news, f"vessary-arrest-{n}", "Conrad Vessary") for n in (1, 2))
    separate(own_news, one, other)
    now = clusters(own_news)
    rows = jcoref("entities", "--text", "Vessary", "--format", "json").json()
    assert {now[one], now[other]} <= {row["entity_id"] for row in rows}
    [article] = sample("vessary-arrest-1")
    load(own_news, [article | {"text": "A note was added to the top. " + article["text"]}])
    assert "Police [arrested]" in jcoref("show", ids["arrest"]).stdout


def test_no_control_character_reaches_the_terminal(jcoref, ids):
    commands = [["show", ids["winner"]], ["stories"], ["events", "--all", "--limit", 0]]
    outputs = [jcoref(*it, "--format", format) for it in commands for format in ("table", "json")]
    outputs += [jcoref("export", "--format", format) for format in ("jsonl", "csv", "conll")]
    for output in outputs:
        assert "Quillfeather" in output.stdout
        assert not CONTROL.search(output.stdout)


@pytest.mark.parametrize("subject", SUBJECTS)
def test_every_format_holds_the_same_rows(jcoref, tmp_path, subject):
    lines = [json.loads(line) for line in jcoref("export", subject).stdout.split("\n")[:-1]]
    for suffix in ("json", "csv", "parquet"):
        assert jcoref("export", subject, "-o", tmp_path / f"out.{suffix}").exit_code == 0
    assert lines and json.loads((tmp_path / "out.json").read_bytes()) == lines
    with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as file:
        cells = list(csv.DictReader(file))
    table = parquet.read_table(tmp_path / "out.parquet")
    key = next(iter(lines[0]))
    assert table.column_names == list(cells[0]) == list(lines[0])
    assert table[key].to_pylist() == [int(it[key]) for it in cells] == [it[key] for it in lines]


def test_exported_mentions_are_those_of_the_view(jcoref, news):
    exported = jcoref("export", "--format", "json").json()
    names = [name for name in exported[0] if name != "story_id"]
    wanted = sql(news, f"SELECT {', '.join(names)} FROM chain_mentions ORDER BY mention_id")
    found = [{name: row[name] for name in names} for row in exported]
    assert sorted(found, key=lambda row: row["mention_id"]) == wanted


def test_an_export_can_be_of_one_story(jcoref, ids):
    rows = jcoref("export", "articles", "--story", ids["story"], "--format", "json").json()
    assert {row["story_id"] for row in rows} == {ids["story"]}


def test_a_title_is_no_formula(jcoref):
    rows = csv.DictReader(io.StringIO(jcoref("export", "articles", "--format", "csv").stdout))
    assert [row["title"][:3] for row in rows if row["external_id"] == "awkward"] == ["'=H"]


def test_conll_holds_every_mention_with_its_cluster(jcoref, news):
    lines = jcoref("export", "--format", "conll").stdout.splitlines()
    marks = " ".join(line.split()[-1] for line in lines if line and not line.startswith("#"))
    sizes = Counter(re.findall(r"\((\d+)", marks)).values()
    assert sorted(sizes) == sorted(Counter(clusters(news).values()).values())


def test_a_failed_export_leaves_the_earlier_file(jcoref, tmp_path):
    (earlier := tmp_path / "events.csv").write_text("yesterday")
    assert jcoref("export", "events", "--story", 999, "-o", earlier).exit_code == 1
    assert [path.read_text() for path in tmp_path.iterdir()] == ["yesterday"]
