"""How an archive is doing, for a person or for a health check."""

import datetime
from collections import Counter
from dataclasses import dataclass
from typing import Any

from jcoref.db.database import Database
from jcoref.db.queries import fetch_rows, load_queries
from jcoref.db.tables.documents import WAITING


@dataclass(frozen=True, kw_only=True)
class Status:
    """A good run is a `run` or `resolve` that finished and was not rolled back.

    `problems` says why the archive fails the health check, if one was asked for.
    """

    last_good_run_id: int | None
    last_good_run_at: datetime.datetime | None
    last_run_id: int | None
    last_run_status: str | None
    last_run_error: str | None
    articles: int
    resolved: int
    backlog: int
    held: int
    foreign: int
    failed: int
    retracted: int
    stories: int
    feeds: int
    failing_feeds: list[dict[str, Any]]
    size_bytes: int
    problems: list[str]


def status(database: Database, *, max_age: datetime.timedelta | None = None) -> Status:
    """Report the last good run, the backlog, the failing feeds and the size.

    With `max_age`, check that within that time a run has ended well and some feed has answered.
    """
    queries = load_queries("status")
    with database.read() as connection:
        good = connection.execute(queries["last_good_run"]).first()
        last = connection.execute(queries["last_run"]).first()
        states = Counter[str](dict(fetch_rows(connection, queries["states"])))
        size = connection.execute(queries["size"]).one()
        feeds = connection.execute(queries["feeds"]).one()
        failing = [dict(row) for row in connection.execute(queries["failing_feeds"]).mappings()]

    problems = []
    if max_age is not None:
        if good is None:
            problems.append("No run has ended well yet.")
        elif good.age > max_age:
            problems.append(f"The last good run ended {_in_words(good.age)} ago.")
        if feeds.feeds and len(failing) == feeds.feeds and feeds.silence > max_age:
            problems.append(f"No feed has answered for {_in_words(feeds.silence)}.")
    return Status(
        last_good_run_id=good.run_id if good else None,
        last_good_run_at=good.finished_at if good else None,
        last_run_id=last.run_id if last else None,
        last_run_status=last.status if last else None,
        last_run_error=last.error if last else None,
        articles=states.total() - states["retracted"],
        resolved=states["resolved"],
        backlog=sum(states[state] for state in WAITING),
        held=states["held"],
        foreign=states["foreign"],
        failed=states["failed"],
        retracted=states["retracted"],
        stories=size.stories,
        feeds=feeds.feeds,
        failing_feeds=failing,
        size_bytes=size.size_bytes,
        problems=problems,
    )


def _in_words(age: datetime.timedelta) -> str:
    for unit in ("days", "hours", "minutes"):
        if (count := age // datetime.timedelta(**{unit: 1})) > 1:
            return f"{count} {unit}"
    return f"{age.total_seconds():.1f} seconds"
