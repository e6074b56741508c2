"""Files as people save them, broken files, and files past a limit."""

import bz2
import csv
import gzip
import io
import json
import random
import subprocess
import sys
import tarfile
import unicodedata
import zipfile
from datetime import UTC, datetime

import pytest

from jcoref.errors import UsageError
from jcoref.ingest.dates import parse_date
from jcoref.ingest.language import foreign_language
from jcoref.ingest.records import InputError, ReadOptions, Record, Rejection, Span
from jcoref.ingest.sources import read_paths

ROWS = [
    {"id": "1", "title": "Café fire", "published": "2024-03-25", "text": 'Zoë said: "It’s out."'},
    {
        "id": "2",
        "title": "Mayor quits",
        "published": "2024-03-04",
        "text": "He left; £4,000\nwent.",
    },
]
EXPECTED = [
    ("1", 'Café fire\nZoë said: "It’s out."', datetime(2024, 3, 25)),
    ("2", "Mayor quits\nHe left; £4,000\nwent.", datetime(2024, 3, 4)),
]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def table(delimiter=",", header=("id", "title", "published", "text")):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([header, *(row.values() for row in ROWS)])
    return file.getvalue()


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def tarred(name, content):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        member = tarfile.TarInfo(name)
        member.size = len(content)
        archive.addfile(member, io.BytesIO(content))
    return file.getvalue()


def summary(items):
    return [(r.external_id, r.text, r.published) if isinstance(r, Record) else r for r in items]


SAVED = {
    "plain.jsonl": LINES,
    "windows.jsonl": "\ufeff" + LINES.replace("\n", "\r\n\r\n"),
    "powershell.jsonl": LINES.encode("utf-16"),
    "decomposed.jsonl": unicodedata.normalize("NFD", LINES),
    "pandas.csv": table().replace("\n1,", "\n1.0,").replace("\n2,", "\n2.0,"),
    "lines-misnamed.txt": LINES,
    "array.json": json.dumps(ROWS),
    "array-misnamed.jsonl": json.dumps(ROWS, indent=2),
    "one-a-line.json": "[\n" + ",\n".join(map(json.dumps, ROWS)) + "\n]",
    "jq.json": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "wrapped.json": json.dumps({"response": {"status": "ok", "results": ROWS}}, indent=1),
    "packed.jsonl.gz": gzip.compress(LINES.encode()),
    "packed-unnamed": bz2.compress(LINES.encode()),
    "plain.csv": table(),
    "excel.csv": ("sep=;\r\n" + table(";")).encode("cp1252"),
    "unicode-text.txt": table("\t").encode("utf-16"),
    "titled.CSV": "\ufeffNews, March\r\n\r\n" + table(header=(" ID", "Headline", "DATE", "Body")),
    "joined.csv": table() + ",,,\r\nid,title,published,text\r\n",
    "us.csv": table().replace("2024-03-25", "3/25/2024").replace("2024-03-04", "3/4/2024"),
    "uk.tsv": table("\t").replace("2024-03-25", "25/03/24").replace("2024-03-04", "04/03/24"),
    "mac.zip": zipped(**{"a/b.csv.gz": gzip.compress(table().encode()), "__MACOSX/._b": b"\0\5"}),
    "nested.tgz": tarred("in.zip", zipped(**{"a.jsonl": LINES, "README.txt": "About this."})),
}


@pytest.mark.parametrize("name", SAVED)
def test_files_saved_in_other_ways_give_the_same_documents(read, name):
    assert summary(read(name, SAVED[name])) == EXPECTED


def test_parquet(tmp_path):
    import pyarrow.parquet

    nanoseconds = pyarrow.array([1_700_000_000_000_000_001], pyarrow.timestamp("ns", "Asia/Tokyo"))
    columns = {"content": ["It rained."], "date": nanoseconds, "score": [float("nan")], "id": [7]}
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "part")
    [record] = read_paths([tmp_path])
    assert (record.external_id, record.text, record.metadata) == (
        "7",
        "It rained.",
        {"score": None},
    )
    assert record.published.isoformat() == "2023-11-15T07:13:20+09:00"


def test_a_folder_is_walked_in_order_without_its_clutter(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "loop").symlink_to(tmp_path)
    (tmp_path / "sub" / "b.txt").write_bytes("Zoë’s café reopened. \r\nIt’s full.".encode("cp1252"))
    for name in ("a.txt", ".DS_Store", "logo.png", "README.md"):
        (tmp_path / name).write_text("A fire broke out.")
    (tmp_path / "z.pdf").write_bytes(b"%PDF-1.7\n")
    first, second, rejected = read_paths([tmp_path])
    assert (first.external_id, second.text) == ("a.txt", "Zoë’s café reopened.\nIt’s full.")
    assert "no format" in rejected.reason


def test_an_encoding_shows_only_late_in_a_table(read):
    content = "id,text\n" + "1,Plain words\n" * 9_000 + "2,Zoë’s café didn’t open\n"
    assert read("a.csv", content.encode("cp1252"))[-1].text == "Zoë’s café didn’t open"


def test_the_title_is_not_repeated_and_other_fields_are_kept(read):
    rows = [
        {"title": "Fire", "text": "Fire\nIt burned.", "desk": {"a": "\0"}, "story": "gold"},
        {"title": "Fire", "text": "Firemen came.", "url": "https://www.post.example/a"},
    ]
    first, second = read("a.json", json.dumps(rows))
    assert (first.text, first.story) == ("Fire\nIt burned.", "gold")
    assert first.metadata == {"desk": {"a": " "}}
    assert (second.text, second.source) == ("Fire\nFiremen came.", "post.example")


def test_wordpress_gives_its_title_and_its_text_as_html(read):
    post = {"title": {"rendered": "It&#8217;s <em>out</em>"}, "content": {"rendered": "<p>Yes</p>"}}
    assert read("posts.json", json.dumps([post]))[0].text == "It’s out\nYes"


def test_columns_can_be_mapped(read):
    content = "Kopf,Inhalt,summary\nFire,It burned.,Short\n"
    [record] = read("a.csv", content, columns={"text": "inhalt", "title": "Kopf"})
    assert record.text == "Fire\nIt burned."
    [rejected] = read("a.csv", content, columns={"text": "Inhlat"})
    assert "no column 'Inhlat'" in rejected.reason
    [rejected] = read("a.csv", "Kopf;Inhalt\nFire;It burned.\n")
    assert "'Kopf', 'Inhalt'" in rejected.reason and "--column" in rejected.reason
    with pytest.raises(UsageError):
        read("a.csv", content, columns={"body": "Inhalt"})


def test_a_misspelt_column_never_passes_in_silence(read, caplog):
    columns = {"published": "Frist seen"}
    [rejected] = read("a.csv", "text,First seen\nIt burned.,2024-03-04\n", columns=columns)
    assert "no column 'Frist seen'" in rejected.reason
    rows = [{"text": "It burned."}, {"text": "It is out.", "First seen": "2024-03-04"}]
    assert len(read("a.json", json.dumps(rows), columns={"published": "First seen"})) == 2
    assert not caplog.text
    read("a.json", json.dumps(rows), columns=columns)
    assert "'Frist seen' for its published" in caplog.text


def test_an_article_in_an_unknown_column_is_not_lost_to_its_summary(read):
    content = f"Description,Copy\nA fire.,{'It burned. ' * 60}\n"
    [rejected] = read("a.csv", content)
    assert "'Copy'" in rejected.reason and "--column" in rejected.reason
    assert read("a.csv", content, columns={"text": "Description"})[0].text == "A fire."


@pytest.mark.parametrize("blank", ["NULL", "NaN", "N/A", "\\N", "-"])
def test_a_placeholder_is_no_value(read, blank):
    content = f"id,url,source,title,text\n{blank},{blank},{blank},{blank},It burned.\n1,,,,{blank}"
    record, rejected = read("a.csv", content)
    assert (record.external_id, record.url, record.source) == (None, None, None)
    assert (record.text, record.metadata, rejected.reason) == ("It burned.", {}, "has no text")


def test_html_is_found_wherever_it_starts_but_never_moves_a_mention(read):
    row = {"body": "AVERLY <b>fire</b> &amp; flood\nIt is out.", "source": ["Post"]}
    mentions = [{"start": 10, "end": 14, "kind": "event"}]
    plain, marked = read("a.json", json.dumps([row, row | {"mentions": mentions}]))
    assert (plain.text, plain.source) == ("AVERLY fire & flood\nIt is out.", "Post")
    assert marked.text == row["body"]


def test_given_mentions_keep_their_offsets(read):
    mention = {"start": 7, "end": 10, "kind": "entity", "cluster": 4}
    row = {"title": "Other", "text": " \0\ud83d\r\n😀 Ann left ", "mentions": [mention]}
    [record] = read("a.jsonl", json.dumps(row))
    assert record.text == "  \ufffd\r\n😀 Ann left "
    assert (record.mentions, record.clusters) == ([Span(7, 10, "entity")], ["4"])


def with_mentions(*spans):
    mentions = [dict(zip(("start", "end", "kind"), span, strict=True)) for span in spans]
    return json.dumps({"text": "Ann left", "mentions": mentions})


BAD_LINES = {
    "not valid JSON": '{"text": "cut',
    "not a JSON object": "[1, 2]",
    "has no text": '{"text": " "}',
    "has no text, only 'title'": '{"title": "Fire"}',
    "must be a string": '{"text": 5}',
    "date 'soon' cannot be read": '{"text": "a", "published": "soon"}',
    "limit of 1,000,000": json.dumps({"text": "a" * 1_000_001}),
    "limit of 100 levels": '{"text": "a", "x": ' + "[" * 100 + "]" * 100 + "}",
    "nested deeper": '{"text": "a", "x": ' + "[" * 100_000 + "]" * 100_000 + "}",
    "0xE9, which is not UTF-8": '{"text": "caf\udce9"}',
    "no span of 8": with_mentions((4, 9, "event")),
    "whole numbers": with_mentions((True, 3, "event")),
    "needs a kind": with_mentions((0, 3, "person")),
    "white space": with_mentions((3, 4, "event")),
    "mention 2 repeats": with_mentions((0, 3, "entity"), (0, 3, "entity")),
}


@pytest.mark.parametrize("cause", BAD_LINES)
def test_a_bad_line_is_rejected_and_the_rest_are_taken(read, cause):
    content = f"{BAD_LINES[cause]}\n{LINES}{BAD_LINES[cause]}\n"
    first, *good, last = read("a.jsonl", content.encode(errors="surrogateescape"))
    assert summary(good) == EXPECTED
    assert first.origin.endswith("a.jsonl:1") and last.origin.endswith("a.jsonl:4")
    assert cause in first.reason and cause in last.reason


def test_a_bad_row_does_not_swallow_the_rows_below(read):
    content = 'text,id\n"Open,1\nGood,2\n"Said "no"\nand left",3\nOne, two,4\n"Good\ntoo",5\n'
    items = read("a.csv", content)
    assert [item.text for item in items if isinstance(item, Record)] == ["Good", "Good\ntoo"]
    assert [item.origin[-1] for item in items if isinstance(item, Rejection)] == list("2456")


@pytest.mark.parametrize("form", ["jsonl", "array", "wrapped", "csv"])
@pytest.mark.parametrize("packed", [False, True])
def test_a_file_cut_short_keeps_the_records_before_the_cut(read, form, packed):
    numbers = random.Random(1)
    rows = [{"text": f"Report, {numbers.getrandbits(600)}"} for _ in range(1_000)]
    content = {
        "jsonl": "\n".join(map(json.dumps, rows)),
        "array": json.dumps(rows),
        "wrapped": json.dumps({"articles": rows}, indent=1),
        "csv": "text\n" + "".join(f'"{row["text"]}"\n' for row in rows),
    }[form].encode()
    content = gzip.compress(content) if packed else content
    name = "a.csv" if form == "csv" else "a.json"
    *records, rejected = read(name, content[: len(content) * 2 // 3])
    assert 650 < len(records) < 680 and isinstance(rejected, Rejection)
    assert [record.text for record in records] == [row["text"] for row in rows[: len(records)]]


def test_archives_past_a_limit_are_refused(read):
    blank = b" " * (65 << 20)
    for content in (gzip.compress(blank, 6), zipped(**{"a.txt": blank})):
        [rejected] = read("large.jsonl", content)
        assert "unpacks to more than its limit of 64 MB" in rejected.reason
    content = LINES.encode()
    for _ in range(4):
        content = gzip.compress(content)
    assert "limit of 3 archives" in read("deep.gz", content)[0].reason


def test_a_line_past_the_limit_is_skipped(read):
    rejected, *rest = read("a.jsonl", '{"text": "' + "a" * (64 << 20) + '"}\n' + LINES)
    assert "limit of 64 MB" in rejected.reason and summary(rest) == EXPECTED


def test_damage_anywhere_never_crashes_a_reader(read):
    chance = random.Random(2)
    for name, content in SAVED.items():
        for _ in range(25):
            data = bytearray(content.encode() if isinstance(content, str) else content)
            at = chance.randrange(len(data))
            data[at : at + chance.choice((1, 5, 999))] = chance.randbytes(chance.randrange(3))
            for item in read(name, bytes(data)):
                assert item.reason if isinstance(item, Rejection) else item.text.encode()


@pytest.mark.parametrize(
    ("written", "options", "expected"),
    [
        ("2024-03-04T23:30:00-05:00", {}, "2024-03-04T23:30:00-05:00"),
        ("Mon, 04 Mar 2024 23:30:00 EST", {}, "2024-03-04T23:30:00-05:00"),
        ("Mon Mar 04 2024 10:00:00 GMT+0100 (CET)", {}, "2024-03-04T10:00:00+01:00"),
        ("March 4th, 2024", {}, "2024-03-04T00:00:00"),
        ("04.03.2024 10:15", {}, "2024-03-04T10:15:00"),
        ("2024/03/04", {"date_order": "dmy"}, "2024-03-04T00:00:00"),
        ("04/03/2024", {"date_order": "dmy"}, "2024-03-04T00:00:00"),
        ("04/03/2024", {"date_order": "mdy"}, "2024-04-03T00:00:00"),
        ("2024-07-04 12:00", {"timezone": "Europe/London"}, "2024-07-04T12:00:00+01:00"),
        (1709510400, {}, "2024-03-04T00:00:00+00:00"),
        (1709510400000, {}, "2024-03-04T00:00:00+00:00"),
        ("45355.5", {}, "2024-03-04T12:00:00"),
        ("July 4th, 2024 at 3:00 p.m. ET", {}, "2024-07-04T15:00:00-04:00"),
        ("4 March 2024, 9.30am GMT", {}, "2024-03-04T09:30:00+00:00"),
        ("2024-03-04 09:00:00 -0500 EST", {}, "2024-03-04T09:00:00-05:00"),
        ("2024-03-04T09:00+01:00[Europe/Paris]", {}, "2024-03-04T09:00:00+01:00"),
        ({"$date": {"$numberLong": "1709510400000"}}, {}, "2024-03-04T00:00:00+00:00"),
        ("1970-01-01", {}, "1970-01-01T00:00:00"),
        ("20240304", {}, "2024-03-04T00:00:00"),
    ],
)
def test_dates(written, options, expected):
    assert parse_date(written, ReadOptions(**options)).isoformat() == expected


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("04/03/2024", "--date-order"),
        ("4 March 2024 10:00 IST", "--timezone"),
        ("March 2024", "lacks"),
        ("2024-02-30", "cannot be read"),
    ],
)
def test_an_unclear_date_is_not_guessed(written, cause):
    with pytest.raises(InputError, match=cause):
        parse_date(written, ReadOptions())


def test_a_missing_date_stays_unknown():
    zeros = (0, "00/01/1900", "Thu, 01 Jan 1970 01:00:00 +0100", "0001-01-01T00:00:00Z")
    for value in (None, "", "N/A", *zeros, datetime.min.replace(tzinfo=UTC)):
        assert parse_date(value, ReadOptions()) is None


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("AMD acquires ATI", None),
        ("Bayern Munich beat Borussia Dortmund 3-1", None),
        ("Andrés Manuel López Obrador visits Ciudad Juárez", None),
        ("Der Bürgermeister ist am Montag zurückgetreten.", "de"),
        ("Le maire a démissionné lundi après le vote.", "fr"),
        ("El alcalde dimitió el lunes tras la votación.", "es"),
        ("Мэр подал в отставку", "ru"),
        ("市长周一宣布辞职，警方正在调查。", "zh"),
    ],
)
def test_language(text, language):
    assert foreign_language(text) == language


def test_json_lines_need_no_heavy_library(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "The mayor said that he had resigned."}')
    script = (
        "import sys, jcoref.ingest.sources as s, jcoref.ingest.language as l;"
        "[l.foreign_language(record.text) for record in s.read_paths(sys.argv[1])];"
        "print(sorted({'numpy', 'lxml', 'chardet', 'pyarrow', 'dateutil'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path]).strip() == b"[]"
