"""One cluster, story or article, with what surrounds it."""

import datetime
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import Connection

from jcoref.db.database import Database
from jcoref.db.queries import load_queries
from jcoref.errors import NotFoundError
from jcoref.history.lookup import find_cluster, find_story
from jcoref.jobs.listings import Row

ROLE_NAMES = {
    "arg0": "who",
    "arg1": "whom or what",
    "arg2": "also",
    "location": "where",
    "time": "when",
}
_LONGEST_PARAGRAPH = 2000


class Piece(NamedTuple):
    """A stretch of a sentence, which is a mention if it has an ID."""

    text: str
    mention_id: int | None = None


def show(database: Database, cluster_id: int, *, limit: int | None = 20, offset: int = 0) -> Row:
    """An event or an entity, with its `mentions` in `limit` of its articles.

    An old ID is followed. An event's articles come oldest first, an entity's newest first.
    """
    with database.read() as connection:
        id = find_cluster(connection, cluster_id)
        for cluster in read_rows(connection, "event", id=id) or read_rows(
            connection, "entity", id=id
        ):
            newest = cluster["kind"] == "entity"
            if not newest:
                cluster["participants"] = read_rows(connection, "participants", ids=[id])
            page = {"newest": newest, "limit": limit, "offset": offset}
            reports = read_rows(connection, "reports", id=id, **page)
            return cluster | {"mentions": [it for report in reports for it in _mentions(report)]}
    raise NotFoundError(f"The cluster {cluster_id} is not resolved yet.")


def _mentions(report: Row) -> Iterator[Row]:
    text, mentions = report.pop("text"), report.pop("mentions")
    for mention_id, start, end, first, last in mentions or ():
        place = {"start_char": start, "end_char": end, "text": text[start:end]}
        sentence = {"sentence_start": first, "sentence": text[first:last]}
        yield {"mention_id": mention_id} | report | place | sentence


def passages(mentions: Sequence[Row]) -> Iterator[tuple[Row, list[list[Piece]]]]:
    """Group the mentions of `show`: each article's first mention, with its sentences in pieces."""
    for _, in_article in groupby(mentions, itemgetter("document_id")):
        own = list(in_article)
        yield own[0], [mark(list(same)) for _, same in groupby(own, itemgetter("sentence_start"))]


def mark(mentions: Sequence[Row]) -> list[Piece]:
    """Cut one sentence at its mentions. A mention within an earlier one is part of that one."""
    sentence, origin = mentions[0]["sentence"], mentions[0]["sentence_start"]
    pieces, done = [], 0
    for mention in mentions:
        start, end = max(mention["start_char"] - origin, done), mention["end_char"] - origin
        if start < end:
            pieces += [
                Piece(sentence[done:start]),
                Piece(sentence[start:end], mention["mention_id"]),
            ]
            done = end
    return [*pieces, Piece(sentence[done:])]


@dataclass(frozen=True)
class Neighbours:
    """The events around a cluster and, for an entity, the `partners` that it acts with."""

    events: list[Row]
    partners: list[Row]


def neighbours(database: Database, cluster: Row) -> Neighbours:
    """What is next to a cluster that `show` returned."""
    id = cluster["cluster_id"]
    with database.read() as connection:
        if cluster["kind"] == "entity":
            events = read_rows(connection, "entity_events", id=id)
            return Neighbours(events, read_rows(connection, "entity_partners", id=id))
        cast = [
            row["entity_id"] for row in cluster["participants"] if row["role"] in ("arg0", "arg1")
        ]
        story_id = cluster["story_id"]
        return Neighbours(
            read_rows(connection, "related_events", id=id, story_id=story_id, entity_ids=cast), []
        )


def with_casts(database: Database, events: Sequence[Row]) -> list[Row]:
    """Add to listed events their `participants`, and their `sources` from the earliest on."""
    ids = [event["event_id"] for event in events]
    participants, sources = defaultdict(list), defaultdict(list)
    with database.read() as connection:
        for row in read_rows(connection, "participants", ids=ids):
            participants[row["event_id"]].append(row)
        never = datetime.datetime.max.replace(tzinfo=datetime.UTC)
        found = read_rows(connection, "event_sources", ids=ids)
        for row in sorted(found, key=lambda row: row["published_at"] or never):
            sources[row["event_id"]].append(row)
    return [
        event | {"participants": participants[id], "sources": sources[id]}
        for id, event in zip(ids, events, strict=True)
    ]


def story(database: Database, story_id: int, *, limit: int | None = 20, offset: int = 0) -> Row:
    """A story with its `cast` and a page of its `articles`, oldest first. An old ID is followed."""
    with database.read() as connection:
        id = find_story(connection, story_id).story_id
        articles = read_rows(connection, "story_articles", id=id, limit=limit, offset=offset)
        for found in read_rows(connection, "story", id=id):
            return found | {
                "articles": articles,
                "cast": read_rows(connection, "story_cast", id=id),
            }
    raise NotFoundError(f"The story {story_id} has no articles left.")


def in_order(events: Sequence[Row]) -> list[Row]:
    """Listed events as a timeline, with the undated ones last."""
    return sorted(events, key=lambda event: (event["day"] or datetime.date.max, event["event_id"]))


def article(database: Database, document_id: int, *, page: int, size: int) -> Row:
    """An article with the `mentions` from `start` to `end`: a page of about `size` characters."""
    with database.read() as connection:
        for found in read_rows(connection, "article", id=document_id):
            stretch = {
                "start": _page_break(found["text"], (page - 1) * size),
                "end": _page_break(found["text"], page * size),
            }
            mentions = read_rows(connection, "article_mentions", id=document_id, **stretch)
            return found | stretch | {"mentions": mentions}
    raise NotFoundError(f"There is no article {document_id}.")


def overview(database: Database) -> Row:
    """The size of the archive, its latest day of news, its last thirty `nights` and its `feeds`."""
    with database.read() as connection:
        lists = {name: read_rows(connection, name) for name in ("nights", "feeds")}
        return read_rows(connection, "latest_report")[0] | lists


def _page_break(text: str, offset: int) -> int:
    """The end of the paragraph, or failing that of the word, that an offset is in."""
    breaks = (text.find(gap, offset, offset + _LONGEST_PARAGRAPH) for gap in "\n ")
    return offset and next((found for found in breaks if found >= 0), min(offset, len(text)))


def read_rows(connection: Connection, query: str, **parameters: Any) -> list[Row]:
    """The rows of a query in sql/reading.sql."""
    rows = connection.execute(load_queries("reading")[query], parameters).mappings()
    return [dict(row) for row in rows]
