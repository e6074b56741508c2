"""Which feeds are followed."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from sqlalchemy import Connection

from jcoref.db.queries import load_queries
from jcoref.errors import JcorefError, UsageError
from jcoref.ingest.feeds.credentials import clean_feed_url, feed_key, shown_url
from jcoref.ingest.limits import PIECE_BYTES, TOO_LARGE
from jcoref.ingest.markup import local_name, parse_xml
from jcoref.ingest.records import InputError, Rejection, one_line

_QUERIES = load_queries("feeds")


@dataclass(frozen=True)
class FeedChange:
    """What became of one feed. Its URL is shown without credentials."""

    feed_id: int
    url: str
    outcome: Literal["added", "unchanged", "new credentials", "removed"]


def subscribe(connection: Connection, url: str, title: str | None = None) -> FeedChange:
    """Follow the feed at a clean URL. One that is followed already takes a new password."""
    row = {"key": feed_key(url), "url": url, "shown_url": shown_url(url), "title": title}
    known = connection.execute(_QUERIES["find_feed"], row).first()
    if known is None:
        feed_id = connection.execute(_QUERIES["add_feed"], row).scalar_one()
        return FeedChange(feed_id, shown_url(url), "added")
    # The same URL without a password, as in a list of feeds, does not take the known one away.
    if known.url == url or "@" not in url.split("/")[2]:
        return FeedChange(known.feed_id, shown_url(known.url), "unchanged")
    connection.execute(_QUERIES["change_credentials"], row | {"feed_id": known.feed_id})
    return FeedChange(known.feed_id, shown_url(url), "new credentials")


def unsubscribe(connection: Connection, name: str) -> FeedChange:
    """Stop following the feed with this ID or URL."""
    key = None
    with suppress(UsageError):
        key = feed_key(clean_feed_url(name))
    found = connection.execute(_QUERIES["named_feeds"], {"name": name, "key": key}).all()
    if len(found) != 1:
        which = name if name.isdecimal() else "with that URL"
        problem = "Several feeds are shown with that URL" if found else f"There is no feed {which}"
        raise JcorefError(f"{problem}. `jcoref feeds list` gives their IDs. Nothing was changed.")
    connection.execute(_QUERIES["remove_feed"], {"feed_id": found[0].feed_id})
    return FeedChange(found[0].feed_id, found[0].shown_url, "removed")


def read_opml(path: Path) -> Iterator[tuple[str, str | None] | Rejection]:
    """The clean URL and the title of each feed in an OPML file, in whatever folder."""
    try:
        with path.open("rb") as file:
            data = file.read(PIECE_BYTES + 1)
        if len(data) > PIECE_BYTES:
            raise InputError(TOO_LARGE)
        root = parse_xml(data)
        if local_name(root).lower() != "opml":
            raise InputError(f"is not OPML: it starts with <{local_name(root)}>")
    except InputError as error:
        raise JcorefError(f"{path} {error}.") from None
    for outline in root.iter("{*}outline"):
        fields = {name.lower(): value for name, value in outline.attrib.items()}
        place = f"{path}, line {outline.sourceline}"
        if "xmlurl" in fields or fields.get("type", "").lower() in ("rss", "atom"):
            try:
                url = clean_feed_url(fields.get("xmlurl", ""))
            except UsageError:
                yield Rejection(place, "has no http or https URL as its xmlUrl")
            else:
                title = one_line(fields.get("title") or fields.get("text"))
                yield url, None if "://" in (title or "") else title  # Some repeat the URL there.
