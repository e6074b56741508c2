"""Which stored document a record is, if any. docs/inputs.md gives the rules in words."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import Connection

from jcoref.db.queries import load_queries
from jcoref.ingest.dates import instant
from jcoref.ingest.likeness import Wording, digest, fingerprint
from jcoref.ingest.records import Record
from jcoref.ingest.urls import address_of, host_of

# A key that very many documents share, such as the ID "1", leads to the latest few.
_CANDIDATES_PER_KEY = 10
_UNIQUE_ANYWHERE = re.compile(r"urn:.+|tag:.+|https?://.+|[0-9a-f-]{24,}", re.IGNORECASE)


class Keys(NamedTuple):
    """The hashes by which a record is recognised. None where it lacks the part."""

    whole: int  # This very record: having been seen once, it never changes anything again.
    text: int
    id: int | None
    id_in_file: int | None
    url: int | None
    id_at_url: int | None
    text_at_path: int | None
    text_in_file: int | None  # Stands in for the ID of a row that has none.

    def present(self) -> list[int]:
        return [key for key in self if key is not None]


@dataclass(slots=True, kw_only=True)
class Stored:
    """A row of `documents`, with its keys."""

    document_id: int
    external_id: str | None
    id_is_firm: bool
    url: str | None
    title: str | None
    source: str | None
    published_at: datetime | None
    utc_offset_minutes: int | None
    updated_at: datetime | None
    text: str
    is_teaser: bool
    metadata: dict[str, Any]
    given_mentions: list[list[Any]] | None
    version: int
    state: str
    state_reason: str | None
    stored_run_id: int
    keys: set[int]


def has_firm_id(record: Record) -> bool:
    """Whether records with other IDs are other documents."""
    return record.external_id is not None and not record.from_feed


def keys_of(record: Record) -> Keys:
    """Hash what identifies a record."""
    name = record.external_id
    address = address_of(record.url) if record.url else None
    if address and address.is_home_page:
        address = None
    text = digest("text", record.text, record.mentions and [tuple(m) for m in record.mentions])
    # Feeds change their GUIDs, dates and categories at will.
    details: tuple[object, ...] = (name, record.source, record.published)
    if record.from_feed and address:
        details = ()
    elif has_firm_id(record):
        details += (record.title, json.dumps(record.metadata, sort_keys=True))
    # Row numbers start again in tomorrow's file of the same name.
    lasts_in_file = name and record.file and not name.isdigit()
    return Keys(
        whole=digest("whole", text, address, record.teaser, *details),
        text=text,
        id=digest("id", name) if name else None,
        id_in_file=digest("id in file", name, record.file) if lasts_in_file else None,
        url=digest("url", address) if address else None,
        id_at_url=digest("id at url", name, address) if name and address else None,
        text_at_path=digest("text at path", text, address.host, address.path) if address else None,
        text_in_file=digest("text in file", text, record.file)
        if record.file and not name
        else None,
    )


class Register:
    """The stored documents that some records could be."""

    def __init__(self, connection: Connection, keys: Iterable[Keys]) -> None:
        self._by_key: dict[int, list[Stored]] = defaultdict(list)
        wanted = list({key for each in keys for key in each.present()})
        rows = connection.execute(
            load_queries("ingest")["documents_by_key"],
            {"keys": wanted, "per_key": _CANDIDATES_PER_KEY},
        )
        for row in rows.mappings():
            self.learn(Stored(**{**row, "keys": set()}), row["keys"])

    def learn(self, document: Stored, keys: Iterable[int]) -> list[int]:
        """Let keys lead to a document, and return those that did not before."""
        fresh = [key for key in keys if key not in document.keys]
        document.keys.update(fresh)
        for key in fresh:
            self._by_key[key].append(document)
        return fresh

    def find(self, record: Record, keys: Keys, run_id: int | None) -> Stored | None:
        """The document that a record is a version of."""
        if seen := self._by_key.get(keys.whole):
            return seen[0]
        candidates = {
            document.document_id: document
            for key in keys.present()
            for document in self._by_key.get(key, ())[-_CANDIDATES_PER_KEY:]
        }
        strongest = (keys.text_at_path, keys.id_at_url, keys.url, keys.text, keys.id_in_file)
        best_first = sorted(
            candidates.values(),
            key=lambda d: ([key in d.keys for key in strongest], d.document_id),
            reverse=True,
        )
        crowded = sum(keys.url in document.keys for document in best_first) > 1
        return next((d for d in best_first if _is_same(record, keys, d, run_id, crowded)), None)


def find_documents(connection: Connection, records: list[Record]) -> list[Stored | None]:
    """For each record, the document that storing it would leave alone or replace."""
    keys = [keys_of(record) for record in records]
    register = Register(connection, keys)
    return [register.find(record, each, None) for record, each in zip(records, keys, strict=True)]


def tombstone_keys(title: str | None, text: str) -> list[int]:
    """Hashes that stand in for a purged document's wording, so that its edits stay out too."""
    return [*fingerprint(text), *([digest("title", title)] if title else [])]


def _is_same(
    record: Record, keys: Keys, document: Stored, run_id: int | None, crowded: bool
) -> bool:
    match = _Match(
        record=record,
        document=document,
        same_id=keys.id in document.keys and not record.shared_id,
        same_text=keys.text in document.keys,
        firm_ids=has_firm_id(record) and document.id_is_firm,
        earlier=document.stored_run_id != run_id,
        crowded=crowded,
    )
    if match.firm_ids and not match.same_id:
        return False
    if keys.text_at_path in document.keys:
        return True
    elsewhere = keys.url and keys.url not in document.keys and document.url
    if match.firm_ids and _UNIQUE_ANYWHERE.fullmatch(record.external_id or ""):
        return not elsewhere or match.looks_like_edit()
    if keys.url in document.keys:
        return match.at_shared_url() if record.shared_url else match.at_same_url()
    if keys.url and document.url and not address_of(document.url).is_home_page:
        return match.at_other_url()
    if keys.url and not document.text and not match.same_id:
        return False  # Another outlet's copy of a purged document.
    return (match.earlier and keys.id_in_file in document.keys) or match.without_url()


@dataclass(slots=True, kw_only=True)
class _Match:
    """Whether a record is a document, by how their URLs compare."""

    record: Record
    document: Stored
    same_id: bool
    same_text: bool
    firm_ids: bool
    earlier: bool  # Within one run, unlike records are different items, whatever they share.
    crowded: bool  # Several documents have the record's URL, so it names none of them.

    def at_same_url(self) -> bool:
        if self.firm_ids or self.document.state == "retracted":
            return True
        lacks_id = not (self.record.external_id and self.document.external_id)
        replaces = self.earlier and (self.same_id or (lacks_id and not self.crowded))
        completes = self.record.teaser != self.document.is_teaser
        return (self._same_day() and (replaces or completes)) or self.looks_like_edit()

    def at_shared_url(self) -> bool:
        """The link is a listing's or a live blog's, and says nothing."""
        if self.same_id:
            return self.at_same_url()
        return self.earlier and self._same_title_and_day() and self._overlaps()

    def at_other_url(self) -> bool:
        """An article that moved keeps its ID, its site and most of its wording."""
        if not self.same_id or host_of(self.record.url) != host_of(self.document.url):
            return False
        if not self.earlier:
            return self.same_text and self.firm_ids
        if Wording(self.record.text).nearly_equals(Wording(self.document.text)):
            return True
        return self.same_text or (
            (self._same_title_and_day() or (self.firm_ids and self._same_day()))
            and self._overlaps()
        )

    def without_url(self) -> bool:
        sources = {self.record.source, self.document.source} - {None}
        if self.same_text:
            return self.firm_ids or (len(sources) < 2 and (self.same_id or self._same_day()))
        may_be_edit = self.same_id and len(sources) < 2 and (self.earlier or self.firm_ids)
        return may_be_edit and self.looks_like_edit()

    def looks_like_edit(self) -> bool:
        if not self.document.text:
            tombstone = tombstone_keys(self.record.title, self.record.text)
            return not self.document.keys.isdisjoint(tombstone)
        return self._same_title_and_day() or self._overlaps()

    def _overlaps(self) -> bool:
        return Wording(self.record.text).overlaps(Wording(self.document.text))

    def _same_title_and_day(self) -> bool:
        title = self.record.title
        return title is not None and title == self.document.title and self._same_day()

    def _same_day(self) -> bool:
        """As far as is known. Daily items are a little less than 24 hours apart at times."""
        one, other = instant(self.record.published), self.document.published_at
        return one is None or other is None or abs(one - other) < timedelta(hours=20)
