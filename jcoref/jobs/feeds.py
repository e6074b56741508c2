"""Follow feeds, and fetch them."""

import json
import logging
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jcoref.db.database import Database
from jcoref.db.queries import load_queries
from jcoref.db.runs import Run, single_run, start_run
from jcoref.errors import JcorefError
from jcoref.ingest.feeds.credentials import clean_feed_url, shown_url
from jcoref.ingest.feeds.subscriptions import FeedChange, read_opml, subscribe, unsubscribe
from jcoref.ingest.records import Rejection
from jcoref.ingest.store import store_records
from jcoref.jobs.ingest import Ingested
from jcoref.progress import Progress, silent

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True, kw_only=True)
class Fetched(Ingested):
    """What became of the feeds and of their items. docs/feeds.md explains each count."""

    feeds_fetched: int = 0
    feeds_unchanged: int = 0
    feeds_paused: int = 0
    feeds_failed: int = 0
    pages_fetched: int = 0
    pages_failed: int = 0


@dataclass(frozen=True)
class Imported:
    """The feeds of an OPML file, and its entries that name none."""

    feeds: list[FeedChange]
    rejected: list[Rejection]


def add_feeds(database: Database, urls: str | Iterable[str]) -> list[FeedChange]:
    """Follow feeds from the next fetch on."""
    clean = [clean_feed_url(url) for url in ([urls] if isinstance(urls, str) else urls)]
    arguments = {"urls": [shown_url(url) for url in clean]}
    with single_run(database, "feeds add", arguments=arguments) as (run, connection):
        changes = [subscribe(connection, url) for url in clean]
        run.counts["feeds_added"] = sum(change.outcome == "added" for change in changes)
    return changes


def import_feeds(database: Database, file: Path | str) -> Imported:
    """Follow every feed in an OPML file."""
    outlines = list(read_opml(Path(file)))
    if not outlines:
        raise JcorefError(f"{file} lists no feeds: none of its outlines has an xmlUrl.")
    rejected = [outline for outline in outlines if isinstance(outline, Rejection)]
    with single_run(database, "feeds import", arguments={"file": file}) as (run, connection):
        changes = [subscribe(connection, *o) for o in outlines if not isinstance(o, Rejection)]
        run.counts["feeds_added"] = sum(change.outcome == "added" for change in changes)
        run.counts.update(store_records(connection, run.run_id, rejected))
    return Imported(changes, rejected)


def remove_feeds(database: Database, feeds: int | str | Iterable[int | str]) -> list[FeedChange]:
    """Stop following feeds, each given by its ID or its URL. Their articles stay."""
    names = dict.fromkeys(map(str, [feeds] if isinstance(feeds, int | str) else feeds))
    with single_run(database, "feeds remove") as (run, connection):
        changes = [unsubscribe(connection, name.strip()) for name in names]
        removed = json.dumps({"urls": [change.url for change in changes]})
        connection.execute(
            load_queries("feeds")["log_removal"], {"run_id": run.run_id, "arguments": removed}
        )
        run.counts["feeds_removed"] = len(changes)
    return changes


def list_feeds(database: Database) -> list[dict[str, Any]]:
    """Each feed with its health: the rows of the view `feed_health`."""
    with database.read() as connection:
        return [dict(row) for row in connection.execute(load_queries("feeds")["health"]).mappings()]


def fetch(database: Database, *, progress: Progress = silent) -> Fetched:
    """Fetch the feeds and store their articles, without resolving them."""
    with start_run(database, "feeds fetch") as run:
        counts = fetch_feeds(run, progress=progress)
    return Fetched(run_id=run.run_id, **counts)


def fetch_feeds(run: Run, *, progress: Progress = silent) -> Counter[str]:
    """Do so as part of a run, to whose counts these are added."""
    with run.database.read() as connection:
        feeds = connection.execute(load_queries("feeds")["subscriptions"]).all()
    if not feeds:
        log.info("There are no feeds to fetch. Add one with `jcoref feeds add URL`.")
        return Counter()

    from jcoref.ingest.feeds.polling import poll_feeds

    return poll_feeds(run, feeds, progress)
