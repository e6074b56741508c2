"""Stories, events and entities, filtered and ranked."""

import datetime
import re
from typing import Any, Literal, NamedTuple, TypeAlias, TypedDict, Unpack

from sqlalchemy import Connection

from jcoref.db.database import Database
from jcoref.db.queries import load_queries
from jcoref.errors import NotFoundError, UsageError
from jcoref.history.lookup import find_cluster, find_story

Row: TypeAlias = dict[str, Any]

ORDERS = ("top", "newest", "oldest")
# Postgres takes no NUL, and reads a line of hyphens as more negations than it has room for.
_NO_WORDS = re.compile(r"\x00|-(?:[^\w-]*-)+")


class Filters(TypedDict, total=False):
    """What a listing holds. A row must pass every filter that is given.

    `text` is searched for by its words. `entity` is an ID or a name. `since` and `until` are days,
    both included. `after_run` keeps what later runs made or changed. `everything` adds
    reporting verbs, times and one-off mentions. `limit` is 50 unless given; None lifts it.
    """

    text: str | None
    entity: int | str | None
    story: int | None
    since: datetime.date | None
    until: datetime.date | None
    min_sources: int | None
    after_run: int | None
    everything: bool
    order: Literal["top", "newest", "oldest"]
    limit: int | None
    offset: int


class Listing(NamedTuple):
    columns: list[str]
    rows: list[Row]


def stories(database: Database, **filters: Unpack[Filters]) -> list[Row]:
    """Stories, those with the most independent sources first."""
    return listing(database, "stories", **filters).rows


def events(database: Database, **filters: Unpack[Filters]) -> list[Row]:
    """Events, those with the most independent sources first."""
    return listing(database, "events", **filters).rows


def entities(database: Database, **filters: Unpack[Filters]) -> list[Row]:
    """Entities, those in the most articles first. With `entity`, those that share its events."""
    return listing(database, "entities", **filters).rows


def listing(database: Database, name: str, **filters: Unpack[Filters]) -> Listing:
    """One of the three by its name, with its columns even if it has no rows."""
    for unknown in filters.keys() - Filters.__annotations__.keys():
        raise TypeError(f"{name}() got an unexpected keyword argument {unknown!r}")
    order, since, until = filters.get("order", "top"), filters.get("since"), filters.get("until")
    if order not in ORDERS:
        raise UsageError(f"The order is one of {', '.join(ORDERS)}, not {order!r}.")
    if since and until and since > until:
        raise UsageError(f"No day is both since {since} and until {until}.")
    text, entity, story = _words(filters.get("text")), filters.get("entity"), filters.get("story")
    searching = bool(filters.get("everything") or text)
    queries, run = load_queries("listings"), {"after_run": filters.get("after_run")}
    with database.read() as connection:
        parameters = {
            "text": text,
            "entity_ids": _find_entities(connection, entity),
            "story_id": None if story is None else find_story(connection, story).story_id,
            "since": since,
            "until": until,
            "min_sources": filters.get("min_sources"),
            "many_changes": connection.scalar(queries["many_changes"], run),
            # One who asks for something by name wants it even if it was mentioned once.
            "one_offs": searching or bool(entity),
            "background": searching,
            "order": order,
            "limit": filters.get("limit", 50),
            "offset": filters.get("offset", 0),
        }
        if parameters["one_offs"] and parameters["limit"] and order == "top" and name != "stories":
            # One-off mentions rank last, and a well-known name is in very many of them.
            ranks_last = text and name == "events"  # In a search, so do reporting verbs.
            repeated = {"one_offs": False, "background": searching and not ranks_last}
            found = _fetch(connection, name, parameters | run | repeated)
            if len(found.rows) == parameters["limit"]:
                return found
        return _fetch(connection, name, parameters | run)


def _fetch(connection: Connection, name: str, parameters: dict[str, Any]) -> Listing:
    rows = connection.execute(load_queries("listings")[name], parameters).mappings()
    return Listing(list(rows.keys()), [dict(row) for row in rows])


def _words(text: str | None) -> str | None:
    return " ".join(_NO_WORDS.sub(" ", text or "").split()) or None


def _find_entities(connection: Connection, entity: int | str | None) -> list[int] | None:
    name = None if entity is None else _words(str(entity))
    if name is None:
        return None
    if name.isascii() and name.isdigit() and len(name) > 6:  # No ID is as short as a year.
        return [find_cluster(connection, int(name[:20]))]
    found = connection.scalars(load_queries("listings")["entities_called"], {"name": name}).all()
    if not found:
        raise NotFoundError(f"No entity is called {name!r}.")
    return list(found)
