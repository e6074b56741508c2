"""What is remembered of a feed's items, so that only new ones cost anything."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta, timezone
from typing import Any

from sqlalchemy import Connection, Row

from jcoref.credentials import storable
from jcoref.db.queries import load_queries
from jcoref.ingest.dates import instant
from jcoref.ingest.feeds.failure import Postponed, Refused, Unavailable
from jcoref.ingest.identity import Stored, find_documents, keys_of
from jcoref.ingest.likeness import digest
from jcoref.ingest.records import Item, Record
from jcoref.ingest.store import store_records
from jcoref.ingest.urls import address_of

# After each failure, how long until a page is tried again. Then its teaser stays.
PAGE_RETRY_HOURS = (0, 0, 1, 6, 24, 72)

_QUERIES = load_queries("feeds")


@dataclass
class Entry:
    """An item on its way into the database."""

    digest: int
    item: Item
    wants_page: bool = False
    is_stored: bool = False  # Its teaser is, from an earlier fetch.
    page_attempts: int = 0
    page_error: str | None = None
    page_wait: timedelta | None = None

    def page_failed(self, error: Exception, cause: str) -> None:
        """Keep the teaser, and decide when to try again."""
        self.page_error = storable(cause)
        self.page_attempts += not isinstance(error, Postponed)
        if not isinstance(error, Refused) and self.page_attempts <= len(PAGE_RETRY_HOURS):
            planned = timedelta(hours=PAGE_RETRY_HOURS[max(self.page_attempts - 1, 0)])
            asked = error.pause if isinstance(error, Unavailable) else None
            self.page_wait = max(planned, asked or planned)


def item_digest(item: Item) -> int:
    """Stays the same until the feed changes the item, or says that its page has changed."""
    if isinstance(item, Record):
        return digest(keys_of(item).whole, instant(item.updated))
    return digest(*item)


def plan_entries(connection: Connection, feed_id: int, listed: dict[int, Item]) -> list[Entry]:
    """The items that are new or changed, then those whose page is due to be tried again."""
    parameters = {"feed_id": feed_id}
    known = {row[0]: row[1] for row in connection.execute(_QUERIES["known_items"], parameters)}
    entries = [Entry(key, item) for key, item in listed.items() if key not in known]
    teasers = [(e, e.item) for e in entries if isinstance(e.item, Record) and _has_page(e.item)]
    documents = find_documents(connection, [record for _, record in teasers])
    listed_before = set(known.values())
    for (entry, record), document in zip(teasers, documents, strict=True):
        entry.wants_page = document is None or _is_worth_fetching(record, document, listed_before)

    links = {record.url for _, record in teasers}
    for row in connection.execute(_QUERIES["due_pages"], parameters):
        if row.url not in links:
            item = listed.get(row.digest) or _stored_teaser(row)
            entries.append(Entry(row.digest, item, True, True, row.page_attempts))
    return entries


def store_entries(
    connection: Connection, run_id: int, feed_id: int, entries: Sequence[Entry]
) -> Counter[str]:
    """Store the items, and remember them."""
    fresh = [entry for entry in entries if not (entry.is_stored and entry.page_error)]
    counts = store_records(connection, run_id, [entry.item for entry in fresh])
    records = {entry.digest: entry.item for entry in fresh if isinstance(entry.item, Record)}
    found = zip(records, find_documents(connection, list(records.values())), strict=True)
    document_ids = {key: document.document_id for key, document in found if document}
    rows = [
        vars(entry) | {"feed_id": feed_id, "document_id": document_ids.get(entry.digest)}
        for entry in entries
    ]
    if rows:
        connection.execute(_QUERIES["remember_item"], rows)
    return counts


def _has_page(record: Record) -> bool:
    """Whether a teaser's link leads to its own article, and not to a page that lists many."""
    if not (record.teaser and record.url) or record.shared_url:
        return False
    return not address_of(record.url).is_home_page


def _is_worth_fetching(teaser: Record, document: Stored, listed_before: set[int | None]) -> bool:
    """A page that another feed has already led to is fetched again only on a sign of an edit."""
    if document.state == "retracted":
        return False
    if document.is_teaser or document.document_id in listed_before:
        return True
    updated = instant(teaser.updated)
    is_later = updated and document.updated_at and updated > document.updated_at
    return bool(is_later) or teaser.title != document.title


def _stored_teaser(row: Row[Any]) -> Record:
    published = row.published_at
    if published and row.utc_offset_minutes is not None:
        published = published.astimezone(timezone(timedelta(minutes=row.utc_offset_minutes)))
    return Record(
        origin=row.url,
        text=row.teaser,
        title=row.title,
        external_id=row.external_id,
        url=row.url,
        source=row.source,
        published=published,
        metadata=row.metadata,
        teaser=True,
        from_feed=True,
    )
