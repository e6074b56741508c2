"""Records become documents: new ones are added, edits become versions, the rest change nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import Any

from psycopg.types.json import Jsonb
from sqlalchemy import Connection

from jcoref.db.copy import copy_rows
from jcoref.db.queries import load_queries
from jcoref.ingest.copies import find_copies
from jcoref.ingest.dates import instant
from jcoref.ingest.identity import Keys, Register, Stored, has_firm_id, keys_of
from jcoref.ingest.language import foreign_language
from jcoref.ingest.records import Item, Record, Rejection, storable

_BATCH_ITEMS = 500
_BATCH_CHARACTERS = 4_000_000
_COLUMNS = [field.name for field in fields(Stored) if field.name != "keys"]
_DETAILS = ("external_id", "url", "source", "published_at", "utc_offset_minutes", "metadata")


def store_records(connection: Connection, run_id: int, items: Iterable[Item]) -> Counter[str]:
    """Store records and rejections.

    Each counts as one of `added`, `edited`, `corrected` (only its details changed), `unchanged`,
    `withdrawn` and `rejected`. Those added or edited may also count as `copies`, `foreign` and
    `teasers`.
    """
    counts: Counter[str] = Counter()
    for batch in batches(items):
        rejections = [item for item in batch if isinstance(item, Rejection)]
        if rejections:
            rows = ((run_id, storable(origin), storable(reason)) for origin, reason in rejections)
            copy_rows(connection, "rejections", ("run_id", "origin", "reason"), rows)
            counts["rejected"] += len(rejections)
        if records := [item for item in batch if isinstance(item, Record)]:
            counts += _Batch(connection, run_id, records).store()
    return counts


def batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    """Group items so that memory stays flat, however many and however long they are."""
    batch, characters = [], 0
    for item in items:
        batch.append(item)
        if isinstance(item, Record):
            characters += len(item.text) + len(str(item.metadata))
        if len(batch) == _BATCH_ITEMS or characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


class _Batch:
    """Decides about each record in memory, then writes all the changes at once."""

    def __init__(self, connection: Connection, run_id: int, records: list[Record]) -> None:
        self.connection, self.run_id = connection, run_id
        self.records = [(record, keys_of(record)) for record in records]
        self.register = Register(connection, (keys for _, keys in self.records))
        self.counts: Counter[str] = Counter()
        self.last_id: int | None = None
        self.added: dict[int, Stored] = {}
        self.changed: dict[int, Stored] = {}
        self.edited_ids: set[int] = set()
        self.versions: list[tuple[Any, ...]] = []
        self.keys: list[tuple[int, int]] = []

    def store(self) -> Counter[str]:
        for record, keys in self.records:
            self.counts[self._take(record, keys)] += 1
        self._write()
        copies = find_copies(self.connection, list(self.added.values()), self.edited_ids)
        self.counts["copies"] = len(copies & (self.added.keys() | self.edited_ids))
        return self.counts

    def _take(self, record: Record, keys: Keys) -> str:
        document = self.register.find(record, keys, self.run_id)
        if document is None:
            document, outcome = self._add(record, _language(record)), "added"
        elif document.state == "retracted":
            outcome = "withdrawn"
        elif keys.text in document.keys and _is_reversion(record, document):
            outcome = self._edit(document, record, _language(record))
        elif keys.whole in document.keys:
            outcome = "unchanged"
        elif keys.text in document.keys or _is_superseded(record, document):
            outcome = self._complete(document, record, keys)
        elif (language := _language(record)) and document.state != "foreign":
            document, outcome = self._add(record, language), "added"  # A translation is no edit.
        else:
            outcome = self._edit(document, record, language)
        if keys.whole not in document.keys:
            fresh = self.register.learn(document, keys.present())
            self.keys += [(key, document.document_id) for key in fresh]
        return outcome

    def _add(self, record: Record, language: str | None) -> Stored:
        document = Stored(
            document_id=self._next_id(),
            id_is_firm=has_firm_id(record),
            version=1,
            keys=set(),
            **_details(record),
            **self._content(record, language),
        )
        self.added[document.document_id] = document
        return document

    def _edit(self, document: Stored, record: Record, language: str | None) -> str:
        self.versions.append(
            (document.document_id, document.version, document.title, document.text, self.run_id)
        )
        content = self._content(record, language)
        if document.state == "held":
            del content["state"], content["state_reason"]
        details = _new_details(document, record, overwrite=not record.from_feed)
        self._change(document, {"version": document.version + 1, **content, **details})
        if document.document_id not in self.added:
            self.edited_ids.add(document.document_id)
        return "edited"

    def _complete(self, document: Stored, record: Record, keys: Keys) -> str:
        """Take what else a record knows about a text that is stored already."""
        if record.text != document.text:
            return "unchanged"
        read_again = keys.text_in_file in document.keys and document.stored_run_id != self.run_id
        changes = _new_details(document, record, overwrite=has_firm_id(record) or read_again)
        if document.is_teaser and not record.teaser:
            changes["is_teaser"] = False
        if not changes:
            return "unchanged"
        if document.state == "resolved" and changes.keys() & {"published_at", "source"}:
            changes["state"] = "new"  # Its clusters' dates and source counts rest on these.
        self._change(document, changes)
        return "corrected"

    def _content(self, record: Record, language: str | None) -> dict[str, Any]:
        self.counts["foreign"] += language is not None
        self.counts["teasers"] += record.teaser
        spans = [list(span if span.slot else span[:3]) for span in record.mentions or ()]
        return {
            "title": record.title,
            "text": record.text,
            "is_teaser": record.teaser,
            "given_mentions": None if record.mentions is None else spans,
            "updated_at": instant(record.updated),
            "state": "foreign" if language else "new",
            "state_reason": language and f"its language is {language!r}, not English",
            "stored_run_id": self.run_id,
        }

    def _change(self, document: Stored, changes: dict[str, Any]) -> None:
        for name, value in changes.items():
            setattr(document, name, value)
        if document.document_id not in self.added:
            self.changed[document.document_id] = document

    def _next_id(self) -> int:
        # There is one writer at a time, so the IDs after one from the sequence are free too.
        if self.last_id is None:
            self.last_id = self.connection.scalar(load_queries("ingest")["next_document_id"])
        else:
            self.last_id += 1
        return self.last_id

    def _write(self) -> None:
        queries = load_queries("ingest")
        if self.added:
            self.connection.execute(queries["use_document_ids"], {"last_id": self.last_id})
            rows = ([*_row(document).values(), self.run_id] for document in self.added.values())
            copy_rows(self.connection, "documents", [*_COLUMNS, "added_run_id"], rows)
        if self.changed:
            self.connection.execute(queries["update_document"], [*map(_row, self.changed.values())])
        if self.versions:
            columns = ("document_id", "version", "title", "text", "replaced_run_id")
            copy_rows(self.connection, "document_versions", columns, self.versions)
        if self.keys:
            copy_rows(self.connection, "document_keys", ("key", "document_id"), self.keys)


def _language(record: Record) -> str | None:
    return foreign_language(record.text, record.language) if record.mentions is None else None


def _is_superseded(record: Record, document: Stored) -> bool:
    """Whether the stored text is the fuller one or, by the publisher's own dates, the later."""
    if record.teaser != document.is_teaser:
        return record.teaser
    updated = instant(record.updated)
    return bool(updated and document.updated_at and updated < document.updated_at)


def _is_reversion(record: Record, document: Stored) -> bool:
    """Whether a text that the document once had is, by the publisher's dates, the latest again."""
    updated = instant(record.updated)
    is_later = bool(updated and document.updated_at and updated > document.updated_at)
    return is_later and record.text != document.text and record.teaser == document.is_teaser


def _details(record: Record) -> dict[str, Any]:
    offset = record.published.utcoffset() if record.published else None
    minutes = None if offset is None else round(offset.total_seconds() / 60)
    values = (record.external_id, record.url, record.source, instant(record.published), minutes)
    return dict(zip(_DETAILS, (*values, record.metadata), strict=True))


def _new_details(document: Stored, record: Record, *, overwrite: bool) -> dict[str, Any]:
    """The details to take from a record: those that are missing, or all that it gives."""
    changes = {
        name: value
        for name, value in _details(record).items()
        if value not in (None, {}, getattr(document, name))
        and (overwrite or getattr(document, name) in (None, {}))
    }
    if not overwrite and "published_at" not in changes:
        changes.pop("utc_offset_minutes", None)
    if "published_at" in changes:
        changes.setdefault("utc_offset_minutes", _details(record)["utc_offset_minutes"])
    if document.url and keys_of(record).url in document.keys:
        changes.pop("url", None)  # Only its tracking parameters differ.
    if has_firm_id(record) and not document.id_is_firm:
        changes["id_is_firm"] = True
    return changes


def _row(document: Stored) -> dict[str, Any]:
    row = {name: getattr(document, name) for name in _COLUMNS}
    for name in ("metadata", "given_mentions"):
        row[name] = None if row[name] is None else Jsonb(row[name])
    return row
