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
from jcoref.ingest.likeness import Wording, digest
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
        best_first = sorted(
            candidates.values(),
            key=lambda d: (keys.text not in d.keys, keys.id_at_url not in d.keys, -d.document_id),
        )
        return next((d for d in best_first if _is_same(record, keys, d, run_id)), None)


def find_documents(connection: Connection, records: list[Record]) -> list[Stored | None]:
    """For each record, the document that storing it would leave alone or replace."""
    keys = [keys_of(record) for record in records]
    register = Register(connection, keys)
    return [register.find(record, each, None) for record, each in zip(records, keys, strict=True)]


def _is_same(record: Record, keys: Keys, document: Stored, run_id: int | None) -> bool:
    same_id, same_text = keys.id in document.keys, keys.text in document.keys
    firm_ids = has_firm_id(record) and document.id_is_firm
    if firm_ids and not same_id:
        return False
    if keys.text_at_path in document.keys:
        return True
    if firm_ids and _UNIQUE_ANYWHERE.fullmatch(record.external_id or ""):
        return True

    same_url = keys.url in document.keys
    same_day = _may_be_same_day(record, document)
    # Two unlike records in one run are two items, whatever they share.
    earlier = document.stored_run_id != run_id
    if same_url and record.shared_url:
        return same_id and _same_title(record, document) and same_day and (earlier or same_text)
    if same_url:
        if document.state == "retracted" or (same_id and (earlier or firm_ids)):
            return True
        lacks_id = not (record.external_id and document.external_id)
        if same_day and (record.teaser != document.is_teaser or (lacks_id and earlier)):
            return True
        return _looks_like_edit(record, document)

    if keys.url and document.url and not address_of(document.url).is_home_page:
        # Another address: an article that moved, if it kept its ID, its site and its wording.
        if not same_id or host_of(record.url) != host_of(document.url):
            return False
        if same_text or not earlier:
            return same_text and (earlier or firm_ids)
        new, old = Wording(record.text), Wording(document.text)
        return new.nearly_equals(old) or (
            new.overlaps(old) and same_day and (firm_ids or _same_title(record, document))
        )

    same_source = not (record.source and document.source) or record.source == document.source
    if same_text:
        return (same_id and firm_ids) or (same_source and (same_id or same_day))
    if not same_id:
        return False
    return (earlier and keys.id_in_file in document.keys) or (
        same_source and (earlier or firm_ids) and _looks_like_edit(record, document)
    )


def _looks_like_edit(record: Record, document: Stored) -> bool:
    if _same_title(record, document) and _may_be_same_day(record, document):
        return True
    return Wording(record.text).overlaps(Wording(document.text))


def _same_title(record: Record, document: Stored) -> bool:
    return record.title is not None and record.title == document.title


def _may_be_same_day(record: Record, document: Stored) -> bool:
    one, other = instant(record.published), document.published_at
    return one is None or other is None or abs(one - other) < timedelta(hours=20)
