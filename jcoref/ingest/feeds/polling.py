"""One fetch of all feeds. They wait for the network together, and take turns for the rest."""

import logging
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import as_completed
from functools import partial
from typing import Any, TypeVar

import anyio
import httpx
from anyio.from_thread import start_blocking_portal
from sqlalchemy import Row

from jcoref.credentials import storable
from jcoref.db.failures import describe_error
from jcoref.db.queries import load_queries
from jcoref.db.runs import Run
from jcoref.ingest.feeds.client import Client
from jcoref.ingest.feeds.credentials import public_link, with_credentials
from jcoref.ingest.feeds.download import Reply
from jcoref.ingest.feeds.failure import Postponed, Unavailable
from jcoref.ingest.feeds.guard import Guard
from jcoref.ingest.feeds.items import Entry, item_digest, plan_entries, store_entries
from jcoref.ingest.formats.feed import Feed, read_feed
from jcoref.ingest.records import InputError, Item, Record, Rejection
from jcoref.progress import Progress

log = logging.getLogger(__name__)

FEEDS_AT_ONCE = 16
PAGES_SECONDS = 600.0  # For all pages of one feed. The rest are left to the next fetch.

_QUERIES = load_queries("feeds")

T = TypeVar("T")


def poll_feeds(run: Run, feeds: Sequence[Row[Any]], progress: Progress) -> Counter[str]:
    """Fetch and store each feed in a transaction of its own. A failure is noted on its feed."""
    counts: Counter[str] = Counter()
    progress("Fetching feeds", 0, len(feeds))
    with start_blocking_portal() as portal:
        poller = portal.call(_Poller, run)
        futures = [portal.start_task_soon(poller.poll, feed) for feed in feeds]
        for done, future in enumerate(as_completed(futures), 1):
            counts.update(future.result())
            run.counts.update(future.result())
            progress("Fetching feeds", done, len(feeds))
    return counts


class _Poller:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._client = Client()
        self._slots = anyio.Semaphore(FEEDS_AT_ONCE)
        self._one_thread = anyio.CapacityLimiter(1)

    async def poll(self, feed: Row[Any]) -> Counter[str]:
        if feed.retry_after:
            until = f"{feed.retry_after:%F %R} UTC"
            log.info(
                "Feed %d (%s) asked for a pause until %s.", feed.feed_id, feed.shown_url, until
            )
            return Counter(feeds_paused=1)
        async with self._slots:
            try:
                return await self._fetch(feed)
            except Exception as error:  # Whatever one feed does, the others go on.
                return await self._in_turn(self._note_failure, feed, error)

    async def _fetch(self, feed: Row[Any]) -> Counter[str]:
        guard = Guard(httpx.URL(feed.url))
        reply = await self._client.feed(guard, feed.etag, feed.last_modified)
        parsed = await self._in_turn(_parse, feed, reply) if reply.response.is_success else None
        items = parsed.items if parsed else []
        # A rejection of the whole feed: it is cut short. The items before the cut are good.
        damage = items.pop() if items and items[-1].origin == feed.shown_url else None
        listed, entries = await self._in_turn(self._plan, feed, items)
        await self._fetch_pages(feed, entries, guard)
        return await self._in_turn(self._store, feed, reply, parsed, listed, entries, damage)

    async def _fetch_pages(self, feed: Row[Any], entries: list[Entry], guard: Guard) -> None:
        deadline = anyio.current_time() + PAGES_SECONDS
        for entry in entries:
            if not (entry.wants_page and isinstance(teaser := entry.item, Record)):
                continue
            try:
                with anyio.CancelScope(deadline=deadline) as scope:
                    link = with_credentials(teaser.url or "", feed.url)
                    reply = await self._client.page(link, guard)
                if scope.cancelled_caught:
                    raise Postponed("there was no time left for it")
                entry.item = await self._in_turn(_extract, teaser, reply)
            except Exception as error:
                entry.page_failed(error, _cause(error))

    async def _in_turn(self, work: Callable[..., T], *arguments: Any) -> T:
        """Parse or write, one feed at a time, while the downloads of the others go on."""
        return await anyio.to_thread.run_sync(partial(work, *arguments), limiter=self._one_thread)

    def _plan(self, feed: Row[Any], items: list[Item]) -> tuple[list[int], list[Entry]]:
        listed = {item_digest(item): item for item in items}
        with self._run.database.read() as connection:
            return list(listed), plan_entries(connection, feed.feed_id, listed)

    def _store(
        self,
        feed: Row[Any],
        reply: Reply,
        parsed: Feed | None,
        listed: list[int],
        entries: list[Entry],
        damage: Item | None,
    ) -> Counter[str]:
        this_feed = {"feed_id": feed.feed_id}
        with self._run.begin() as connection:
            counts = store_entries(connection, self._run.run_id, feed.feed_id, entries)
            if parsed and not damage:
                news = {
                    "title": parsed.title,
                    "etag": _validator(reply, "ETag"),
                    "last_modified": _validator(reply, "Last-Modified"),
                    "has_new_items": not all(e.is_stored for e in entries),
                }
                connection.execute(_QUERIES["note_items"], this_feed | news)
                connection.execute(_QUERIES["forget_items"], this_feed | {"listed": listed})
            if not damage:
                connection.execute(_QUERIES["note_success"], this_feed)
        rejections = [entry.item for entry in entries if isinstance(entry.item, Rejection)]
        for rejection in rejections[:3]:
            log.warning("Rejected %s: %s", *rejection)
        counts["unchanged"] += len(set(listed) - {entry.digest for entry in entries})
        counts["pages_fetched"] = sum(e.wants_page and not e.page_error for e in entries)
        counts["pages_failed"] = sum(bool(entry.page_error) for entry in entries)
        if isinstance(damage, Rejection):
            return counts + self._note_failure(feed, InputError(damage.reason))
        return counts + Counter(["feeds_fetched" if parsed else "feeds_unchanged"])

    def _note_failure(self, feed: Row[Any], error: Exception) -> Counter[str]:
        cause = storable(public_link(_cause(error), feed.url))
        pause = error.pause if isinstance(error, Unavailable) else None
        with self._run.begin() as connection:
            failure = {"feed_id": feed.feed_id, "error": cause, "pause": pause}
            connection.execute(_QUERIES["note_failure"], failure)
        log.warning("Feed %d (%s) failed: %s.", feed.feed_id, feed.shown_url, cause)
        return Counter(feeds_failed=1)


def _parse(feed: Row[Any], reply: Reply) -> Feed:
    content_type = reply.response.headers.get("Content-Type")
    parsed = read_feed(reply.body, feed.shown_url, url=str(reply.url), content_type=content_type)
    for item in parsed.items:
        if isinstance(item, Record):
            item.url = item.url and public_link(item.url, feed.url)
            item.external_id = item.external_id and public_link(item.external_id, feed.url)
    return parsed


def _extract(teaser: Record, reply: Reply) -> Record:
    from jcoref.ingest.formats.page import with_page  # Slow to import, and often not needed.

    content_type = reply.response.headers.get("Content-Type")
    return with_page(teaser, reply.body, content_type=content_type, found_at=str(reply.url))


def _validator(reply: Reply, header: str) -> str | None:
    """An ETag or a date, if it can be sent back as it came."""
    value = reply.response.headers.get(header, "")
    return value if value and value.isascii() and value.isprintable() else None


def _cause(error: Exception) -> str:
    return f"it {error}" if isinstance(error, InputError) else describe_error(error)[:500]
