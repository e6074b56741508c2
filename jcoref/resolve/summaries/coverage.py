"""What events and entities have alike: who reported them and when, and the words that find them."""

import datetime
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection

from jcoref.db.queries import load_queries

Value = TypeVar("Value")

_MOST_WORDS = 200


class Report(NamedTuple):
    """The facts of a document that a summary needs."""

    story_id: int | None
    published_at: datetime.datetime | None
    day: datetime.date | None  # Where it was published.
    source: str


class Coverage(NamedTuple):
    """The articles that mention a cluster."""

    story_id: int | None
    first_reported_at: datetime.datetime | None
    last_reported_at: datetime.datetime | None
    document_ids: list[int]
    sources: list[str]


def load_reports(connection: Connection, mentions: Iterable[Any]) -> dict[int, Report]:
    """The documents of these mentions, by ID."""
    ids = list({mention.document_id for mention in mentions})
    rows = connection.execute(load_queries("summaries")["reports"], {"ids": ids})
    return {document_id: Report(*facts) for document_id, *facts in rows}


def find_coverage(mentions: Iterable[Any], reports: Mapping[int, Report]) -> Coverage:
    """The story is that of the first mention."""
    document_ids = sorted({mention.document_id for mention in mentions})
    own = [reports[document_id] for document_id in document_ids]
    times = [report.published_at for report in own if report.published_at]
    first, last = min(times, default=None), max(times, default=None)
    sources = sorted({report.source for report in own})
    return Coverage(own[0].story_id, first, last, document_ids, sources)


def commonest(values: Iterable[Value | None]) -> Value | None:
    """The most frequent known value, or the first of those that tie."""
    known = [value for value in values if value is not None]
    if len(known) < 3:
        return known[0] if known else None
    return Counter(known).most_common(1)[0][0]


def other_words(label: str, phrases: Iterable[str]) -> str:
    """The words to search by that the label lacks. Each is also given without its accents."""
    words = " ".join((label, *phrases)).lower()
    if not words.isascii():
        letters = unicodedata.normalize("NFKD", words)
        words += " " + "".join(letter for letter in letters if not unicodedata.combining(letter))
    shown = set(label.lower().split())
    missing = [word for word in dict.fromkeys(words.split()) if word not in shown]
    return " ".join(missing[:_MOST_WORDS])
