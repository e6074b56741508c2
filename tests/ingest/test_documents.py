"""What news does: items return, are edited, are copied and are withdrawn."""

import json
import random
from datetime import UTC, datetime

import pytest
from sqlalchemy import text

from jcoref.db.runs import single_run
from jcoref.ingest.records import Span, make_record
from jcoref.ingest.store import store_records
from jcoref.ingest.withdrawal import withdraw

WORDS = [f"{a}{b}{c}" for a in "bdfgklmprst" for b in ("ar", "ill", "ent", "ow") for c in "sydt"]
MONDAY, FRIDAY = datetime(2024, 3, 4, tzinfo=UTC), datetime(2024, 3, 8, tzinfo=UTC)


def article(seed, words=300):
    chance = random.Random(seed)
    pool = WORDS + ["the", "and", "with", "that"] * 15
    return " ".join(chance.choice(pool) for _ in range(words)) + "."


def edited(body, share=0.03, seed=0):
    chance = random.Random(seed)
    return " ".join(chance.choice(WORDS) if chance.random() < share else w for w in body.split())


FIRE, VOTE, STORM = article(1), article(2), article(3)


def row(body, id=None, url=None, file="a.jsonl", **fields):
    return make_record("test", body, external_id=id, url=url, file=file, **fields)


def item(body, guid=None, path=None, host="post.example", **fields):
    return row(body, guid, path and f"https://{host}{path}", None, from_feed=True, **fields)


class Archive:
    def __init__(self, database):
        self.database = database

    def store(self, *records):
        with single_run(self.database, "ingest") as (run, connection):
            return store_records(connection, run.run_id, records)

    def withdraw(self, document_id, purge):
        with single_run(self.database, "retract") as (run, connection):
            return withdraw(connection, run.run_id, document_id, purge=purge)

    def column(self, name):
        return [
            found[0] for found in self.query(f"SELECT {name} FROM documents ORDER BY document_id")
        ]

    def query(self, query):
        with self.database.read() as connection:
            return connection.execute(text(query)).all()

    def everything(self):
        tables = ("documents", "document_versions", "document_keys", "fingerprints")
        return [sorted(map(str, self.query(f"SELECT * FROM {table}"))) for table in tables]


@pytest.fixture
def archive(database):
    return Archive(database)


# The first night's record, the second night's, and what the second counts as.
RETURNS = {
    "new GUID": (item(FIRE, "1", "/a"), item(FIRE, "2", "/a"), "unchanged"),
    "tracking": (item(FIRE, "1", "/a"), item(FIRE, "2", "/a/?utm_source=x#top"), "unchanged"),
    "unknown parameter": (item(FIRE, "1", "/a?x=1"), item(FIRE, "2", "/a?x=2"), "unchanged"),
    "new GUID, no link": (item(FIRE, "1"), item(FIRE, "2"), "unchanged"),
    "new GUID, edit": (item(FIRE, "1", "/a"), item(edited(FIRE), "2", "/a?fbclid=1"), "edited"),
    "rewritten": (item(FIRE, "1", "/a"), item(VOTE, "1", "/a"), "edited"),
    "moved": (item(FIRE, "1", "/a"), item(edited(FIRE), "1", "/b"), "edited"),
    "shared GUID": (item(FIRE, "1", "/?p=1"), item(VOTE, "1", "/?p=2"), "added"),
    "shared GUID, no link": (item(FIRE, "1"), item(VOTE, "1"), "added"),
    "wire GUID": (item(FIRE, "1", "/a"), item(FIRE, "1", "/a", "sun.example"), "added"),
    "home page": (item(FIRE, path="/"), item(VOTE, path="/"), "added"),
    "live blog": (item(FIRE, path="/a#post-1"), item(VOTE, path="/a#post-2"), "added"),
    "daily page": (
        item(FIRE, "1", "/today", title="Briefing", published=MONDAY),
        item(VOTE, "1", "/today", title="Briefing", published=FRIDAY),
        "added",
    ),
    "completed": (item("It burned.", "1", "/a", teaser=True), item(FIRE, "1", "/a"), "edited"),
    "teaser": (item(FIRE, "1", "/a"), item("It burned.", "2", "/a", teaser=True), "unchanged"),
    "older": (row(FIRE, "a", updated=FRIDAY), row(edited(FIRE), "a", updated=MONDAY), "unchanged"),
    "other ID": (
        row(FIRE, "1", "http://x.example/a"),
        row(FIRE, "2", "http://x.example/a"),
        "added",
    ),
    "unrelated file": (row(FIRE, "a1"), row(VOTE, "a1", file="b.jsonl"), "added"),
    "row numbers": (row(FIRE, "1"), row(VOTE, "1"), "added"),
    "same file": (row(FIRE, "a1"), row(VOTE, "a1"), "edited"),
    "edit elsewhere": (row(FIRE, "1"), row(edited(FIRE), "1", file="b.jsonl"), "edited"),
    "URN": (row(FIRE, "urn:x:1"), row(VOTE, "urn:x:1", file="b.jsonl"), "edited"),
    "shared URN": (
        row(FIRE, "urn:x:1", "http://x.example/a"),
        row(VOTE, "urn:x:1", "http://x.example/b"),
        "added",
    ),
    "moved URN": (
        row(FIRE, "urn:x:1", "http://x.example/a"),
        row(edited(FIRE), "urn:x:1", "http://y.example/b"),
        "edited",
    ),
    "numbered by ref": (item(FIRE, path="/a?ref=101"), item(VOTE, path="/a?ref=102"), "added"),
    "new date, no ID": (
        row(FIRE, url="http://x.example/a", published=MONDAY),
        row(FIRE, url="http://x.example/a", published=FRIDAY),
        "corrected",
    ),
    "no ID": (row(FIRE), row(FIRE, file="b.jsonl"), "unchanged"),
    "new date": (row(FIRE, "1", published=MONDAY), row(FIRE, "1", published=FRIDAY), "corrected"),
    "new mentions": (row(FIRE, "1"), row(FIRE, "1", mentions=[Span(0, 3, "event")]), "edited"),
    "translated": (
        item(FIRE, "1", "/a"),
        item("Der Bürgermeister ist am Montag zurückgetreten.", "1", "/a"),
        "added",
    ),
}


@pytest.mark.parametrize("case", RETURNS)
def test_a_record_is_recognised_again(archive, case):
    first, second, outcome = RETURNS[case]
    archive.store(first)
    assert archive.store(second)[outcome] == 1
    expected = {"added": [first, second], "unchanged": [first]}.get(outcome, [second])
    assert archive.column("text") == [record.text for record in expected]
    before = archive.everything()
    assert archive.store(first, second) == {"unchanged": 2}
    assert archive.everything() == before


def test_an_edit_that_the_publisher_takes_back_is_an_edit_too(archive):
    texts = (FIRE, edited(FIRE), FIRE)
    versions = [
        item(body, "1", "/a", updated=MONDAY.replace(hour=hour)) for hour, body in enumerate(texts)
    ]
    for version in versions:
        archive.store(version)
    assert archive.store(*versions) == {"unchanged": 3}
    assert (archive.column("text"), archive.column("version")) == ([FIRE], [3])


def test_items_of_one_feed_that_share_a_guid_and_a_link_stay_apart(archive, read):
    def feed(*titles):
        items = "".join(
            f"<item><guid>1</guid><link>http://post.example/calls</link><title>{title}</title>"
            "<description>The brigade was called out in the night.</description></item>"
            for title in titles
        )
        return read("a.xml", f'<rss version="2.0"><channel>{items}</channel></rss>')

    archive.store(*feed("Fire"))
    archive.store(*feed("Flood", "Crash", "Fire"))
    assert archive.column("title") == ["Fire", "Flood", "Crash"]


def test_a_row_added_under_a_link_that_several_have_replaces_none(archive):
    rows = [row(body, url="http://post.example/news") for body in (FIRE, VOTE, STORM)]
    archive.store(*rows[:2])
    archive.store(*rows)
    assert archive.column("text") == [FIRE, VOTE, STORM]


def test_an_edit_keeps_the_document_and_its_old_version(archive):
    archive.store(row(FIRE, "a"))
    with archive.database.begin() as connection:
        connection.execute(text("UPDATE documents SET state = 'failed'"))
    archive.store(row(edited(FIRE), "a"))
    assert archive.query("SELECT document_id, version, state FROM documents") == [(1, 2, "new")]
    assert archive.query("SELECT version, text FROM document_versions") == [(1, FIRE)]


def test_lightly_edited_copies_are_found(archive):
    bodies = [article(seed) for seed in range(100)]
    archive.store(*(row(body, f"a{n}") for n, body in enumerate(bodies)))
    copies = [f"(Wire) {edited(body, seed=n)[:-150]}" for n, body in enumerate(bodies)]
    counts = archive.store(*(row(body, f"b{n}", title="Ours") for n, body in enumerate(copies)))
    assert counts["copies"] >= 97
    assert all(found in (None, n + 1) for n, found in enumerate(archive.column("copy_of")[100:]))


def test_what_only_looks_like_a_copy(archive):
    template = article(9, 200) + " {} {} at {} near {}."
    mentions = [Span(0, 3, "event")]
    archive.store(
        row(FIRE, "1", published=MONDAY),
        row(FIRE, "2", mentions=mentions),
        row(edited(FIRE), "3", published=MONDAY.replace(year=2025)),
        row(FIRE[:600] + VOTE, "4"),
        row(template.format("Ann", "Lee", 4, "Averly"), "5"),
        row(template.format("Bob", "Roy", 7, "Kestwick"), "6"),
        row("Three people died in the fire.", "7"),
        row("Four people died in the fire.", "8"),
        row("Three people died in the fire!", "9"),
    )
    assert archive.column("copy_of") == [None] * 8 + [7]


def test_copies_follow_edits(archive):
    archive.store(item("It burned.", "1", "/a", teaser=True), row(FIRE, "b"), row(FIRE, "c"))
    assert archive.column("copy_of") == [None, None, 2]
    archive.store(item(FIRE, "1", "/a", source="Post"))
    assert archive.column("copy_of") == [None, 1, 1]
    archive.store(item(VOTE, "1", "/a"))
    assert archive.column("copy_of") == [None, None, 2]


@pytest.mark.parametrize("purge", [False, True])
def test_a_withdrawn_document_stays_out_and_a_copy_takes_its_place(archive, purge):
    original = item(FIRE, "1", "/a")
    archive.store(original, item(FIRE, "2", "/a", "b.example"), item(FIRE, "3", "/a", "c.example"))
    archive.store(row(VOTE, "7"))
    assert archive.withdraw(1, purge) == [2, 3]
    archive.withdraw(4, purge)
    returns = original, item(STORM, "9", "/a?ref=x"), row(edited(VOTE, 0.01), "7", file="b.jsonl")
    assert archive.store(*returns) == {"withdrawn": 3}
    archive.store(item(FIRE, "4", "/a", "d.example"), row(article(4), "7"))
    assert archive.column("copy_of") == [None, None, 2, None, 2, None]
    assert archive.column("state") == ["retracted", "new", "new", "retracted", "new", "new"]


def test_a_purge_leaves_no_text(archive):
    fields = {"title": "Secret", "metadata": {"by": "Secret"}, "source": "Secret"}
    for body in (FIRE, edited(FIRE)):
        archive.store(row(f"Secret {body}", "Secret", "http://x.example/Secret", **fields))
    archive.withdraw(1, purge=False)
    assert "Secret" in str(archive.everything())
    archive.withdraw(1, purge=True)
    assert "Secret" not in str(archive.everything())


@pytest.mark.parametrize("seed", range(4))
def test_any_history_keeps_the_invariants(archive, seed):
    chance = random.Random(seed)

    def any_record():
        body = edited(chance.choice((FIRE, VOTE, STORM)), seed=chance.randrange(4))
        name, path = chance.choice((None, "1", "2", "a")), chance.choice((None, "/a", "/b", "/c"))
        if chance.random() < 0.5:
            return row(body, name, path and f"http://post.example{path}", chance.choice("fg"))
        return item(body, name, path, teaser=chance.random() < 0.2)

    seen = []
    for night in range(8):
        records = [any_record() for _ in range(8)]
        archive.store(*records)
        seen += records
        if night % 3 == 2:
            archive.withdraw(chance.choice(archive.column("document_id")), chance.random() < 0.5)
        assert not archive.query(
            "SELECT 1 FROM documents c JOIN documents o ON o.document_id = c.copy_of"
            " WHERE o.copy_of IS NOT NULL OR o.document_id >= c.document_id"
            " OR 'retracted' IN (o.state, c.state)"
        )
    before = archive.everything()
    archive.store(*chance.sample(seen, len(seen)))
    assert archive.everything() == before


def test_the_command_takes_the_good_records_and_reports_the_bad(cli, tmp_path):
    lines = [
        json.dumps({"id": 1, "text": FIRE, "published": "2024-03-04T23:00-05:00", "x": "\ud800"}),
        "{broken",
        json.dumps({"text": "Le maire a démissionné lundi après le vote."}),
    ]
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    missing = cli("ingest", str(tmp_path / "a.jsonl"), str(tmp_path / "b.jsonl"))
    assert missing.exit_code == 1 and "b.jsonl" in missing.stderr
    assert cli("ingest", "-", "--timezone", "Mars").exit_code == 2

    result = cli("ingest", str(tmp_path / "a.jsonl"), "--format", "json")
    assert result.exit_code == 3 and "a.jsonl:2: is not valid JSON" in result.stderr
    assert result.json().items() >= {"run_id": 1, "added": 2, "foreign": 1, "rejected": 1}.items()

    def select(query):
        return [tuple(row.values()) for row in cli("sql", query, "--format", "json").json()]

    assert select("SELECT origin FROM rejected_inputs") == [(f"{tmp_path}/a.jsonl:2",)]
    assert select("SELECT state, utc_offset_minutes FROM documents ORDER BY document_id") == [
        ("new", -300),
        ("foreign", None),
    ]
    again = cli("ingest", "-", "--format", "json", input=lines[0])
    assert (again.exit_code, again.json()["unchanged"]) == (0, 1)
