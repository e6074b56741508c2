"""What every reader yields: a record to store, or a rejection with its cause."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, NamedTuple, TypeAlias
from zoneinfo import ZoneInfo

from jcoref.errors import JcorefError, UsageError
from jcoref.ingest.limits import DOCUMENT_CHARACTERS
from jcoref.ingest.urls import host_of

DateOrder: TypeAlias = Literal["dmy", "mdy"]

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_PLACEHOLDERS = {
    "",
    "-",
    "--",
    "?",
    "n/a",
    "#n/a",
    "na",
    "nan",
    "nat",
    "none",
    "null",
    "unknown",
    "\\n",
}
_LINE_END = re.compile("\r\n?")


class InputError(JcorefError):
    """An input cannot be taken. The message is the cause, without the place."""


class Span(NamedTuple):
    """A mention that came with its record. `slot` is set only to reproduce Cybulska's tables."""

    start: int
    end: int
    kind: str
    slot: str | None = None


@dataclass(slots=True, kw_only=True)
class Record:
    """A document as an input gives it. `text` is what will be stored, title and all."""

    origin: str  # The file and the place in it, for messages.
    text: str
    title: str | None = None
    external_id: str | None = None
    url: str | None = None
    source: str | None = None
    published: datetime | None = None  # Naive if the input names no time zone.
    updated: datetime | None = None
    metadata: dict[str, Any] = field(default_factory=dict)
    mentions: list[Span] | None = None
    teaser: bool = False  # The text is only the start or a summary of the article.
    language: str | None = None  # What its feed declares, which is not always true.

    # What its ID and URL are worth, for recognising it again.
    file: str | None = None  # The file within which `external_id` is unique.
    from_feed: bool = False  # `external_id` is a GUID, which feeds change and reuse.
    shared_id: bool = False  # Other items of its feed have the same GUID.
    shared_url: bool = False  # Other items of its feed have the same link.

    # Gold labels, which are never stored: the story, and a cluster for each of `mentions`.
    story: str | None = None
    clusters: list[str | None] | None = None


class Rejection(NamedTuple):
    """An input that was not taken."""

    origin: str
    reason: str


Item: TypeAlias = Record | Rejection


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadOptions:
    """What a file cannot say about itself."""

    columns: dict[str, str] = field(default_factory=dict)  # For example {"text": "Story"}.
    date_order: DateOrder | None = None  # How to read 01/02/2024.
    timezone: str | None = None  # Of the dates that name none, such as "Europe/London".
    encoding: str | None = None  # Of text, CSV and JSON files.

    def __post_init__(self) -> None:
        if self.date_order not in (None, "dmy", "mdy"):
            raise UsageError(f"The date order is 'dmy' or 'mdy', not {self.date_order!r}.")
        try:
            ZoneInfo(self.timezone) if self.timezone else None
        except (LookupError, ValueError, OSError):
            raise UsageError(f"{self.timezone!r} is no time zone like Europe/London.") from None
        try:
            "a".encode(self.encoding or "utf-8")
        except LookupError:
            raise UsageError(f"{self.encoding!r} is no encoding like cp1252.") from None


def storable(text: str) -> str:
    """Replace what Postgres cannot hold, one character for one so that offsets stay true."""
    with suppress(UnicodeEncodeError):  # Much faster than the search.
        if b"\0" not in text.encode():
            return text
    return _UNSTORABLE.sub(lambda found: " " if found[0] == "\0" else "\ufffd", text)


def is_placeholder(value: object) -> bool:
    """Whether a value is what spreadsheets, databases and people write where there is none."""
    if isinstance(value, str):
        return len(value) < 20 and value.strip().lower() in _PLACEHOLDERS
    return value is None or value != value  # NaN differs from itself.


def one_line(text: str | None) -> str | None:
    """Collapse white space, and compose accents. Nothing left is None."""
    return " ".join(unicodedata.normalize("NFC", storable(text or "")).split()) or None


def make_record(origin: str, body: str, *, title: str | None = None, **fields: Any) -> Record:
    """Build a record from an article's body, its title and any other fields of `Record`."""
    if len(body) > 2 * DOCUMENT_CHARACTERS:  # Too long even if it is all CRLF: spare the work.
        raise _too_long(body)
    title = one_line(title)
    text = storable(body)
    if fields.get("mentions") is None:
        text = unicodedata.normalize("NFC", text)
        text = _LINE_END.sub("\n", text).strip() if "\r" in text else text.strip()
        if title and not _starts_with(text, title):
            text = f"{title}\n{text}" if text else title
    if not text.strip():
        raise InputError("has no text")
    if len(text) > DOCUMENT_CHARACTERS:
        raise _too_long(text)
    record = Record(origin=origin, text=text, title=title, **fields)
    record.external_id = one_line(record.external_id)
    record.url = one_line(record.url)
    record.source = one_line(record.source) or host_of(record.url)
    return record


def _starts_with(body: str, title: str) -> bool:
    start = " ".join(body[: 2 * len(title) + 100].split())
    return start.startswith(title) and not start[len(title) : len(title) + 1].isalnum()


def _too_long(text: str) -> InputError:
    return InputError(f"has {len(text):,} characters, over the limit of {DOCUMENT_CHARACTERS:,}")
