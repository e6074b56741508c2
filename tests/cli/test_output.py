import csv
import io
import json
import re
import sys
from contextlib import redirect_stdout
from datetime import UTC, datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jcoref.cli.output import print_record, print_rows
from jcoref.cli.progress import PlainLines, show_progress

CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")
TEXT = st.text(st.sampled_from('=+-@ \t\r\n\x00\x1b\x9b\u202e\ud800",aé中'), max_size=8)


def printed(*arguments, **options):
    with redirect_stdout(io.StringIO()) as output:
        print_rows(*arguments, **options)
    return output.getvalue()


@settings(derandomize=True, deadline=None)
@given(TEXT)
def test_text_stays_text_in_every_format(text):
    rows = [{"id": -1, "text": text}]
    outputs = {format: printed(rows, format) for format in ("table", "json", "csv")}
    for output in outputs.values():
        assert not CONTROL.search(output.encode().decode())
    assert json.loads(outputs["json"]) == rows
    assert len(outputs["table"].splitlines()) == 3
    _, (number, cell) = csv.reader(io.StringIO(outputs["csv"]))
    assert number == "-1"
    assert not cell.lstrip().startswith(("=", "+", "-", "@"))


def test_what_postgres_returns_becomes_plain_json(capsys):
    at = datetime(2026, 3, 1, 9, 30, tzinfo=UTC)
    print_record({"at": at, "sum": Decimal(3), "mean": Decimal("1.5"), "nan": float("nan")}, "json")
    expected = {"at": "2026-03-01T09:30:00+00:00", "sum": 3, "mean": 1.5, "nan": None}
    assert json.loads(capsys.readouterr().out) == expected


@pytest.mark.parametrize(("format", "output"), [("json", "[]\n"), ("csv", "a,b\n"), ("table", "")])
def test_no_rows(format, output):
    assert printed([], format, columns=["a", "b"]) == output


@pytest.mark.parametrize("format", ["table", "json", "csv"])
def test_rows_are_printed_before_the_last_has_come(format, capsys):
    def rows():
        yield from ({"n": n} for n in range(2000))
        assert "1500" in capsys.readouterr().out

    print_rows(rows(), format)


def test_a_table_wraps_to_fit_a_terminal(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "30")
    print_rows(
        [{"id": None, "label": "x"}, {"id": 7, "label": "a fire closes the harbour road again"}]
    )
    assert capsys.readouterr().out.splitlines() == [
        "id  label",
        "--  --------------------------",
        "    x",
        " 7  a fire closes the harbour",
        "    road again",
    ]


def test_progress_in_a_log_is_sparse_and_tells_the_time_left(capsys):
    seconds = iter([0, *range(101)])
    progress = PlainLines(clock=lambda: next(seconds))
    for done in range(101):
        progress("Analysing", done, 100)
    assert capsys.readouterr().err.splitlines() == [
        "Analysing: 30 of 100, about 0:01:10 left",
        "Analysing: 60 of 100, about 0:00:40 left",
        "Analysing: 90 of 100, about 0:00:10 left",
        "Analysing: 100 of 100",
    ]


def test_progress_on_a_terminal_is_a_bar(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    with show_progress() as progress:
        progress("Analysing", 5, 10)
    captured = capsys.readouterr()
    assert captured.out == ""
    assert re.search("Analysing.*━.*5/10", captured.err)
