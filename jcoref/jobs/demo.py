"""The demo: invented news, resolved in a throw-away database."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from jcoref.db.database import Database, scratch_database
from jcoref.db.queries import load_queries
from jcoref.demo import ARTICLES
from jcoref.jobs.run import run
from jcoref.progress import Progress, silent


@dataclass(frozen=True)
class Highlights:
    """The stories, the events that several sources report, and the names in several stories."""

    stories: list[dict[str, Any]]
    events: list[dict[str, Any]]
    shared_entities: list[dict[str, Any]]


@contextmanager
def demo(*, progress: Progress = silent) -> Iterator[Database]:
    """A database of the sample news, resolved, which is gone when the block ends."""
    with scratch_database() as database:
        run(database, [ARTICLES], workers=1, progress=progress)
        yield database


def highlights(database: Database) -> Highlights:
    """What the demo shows."""
    with database.read() as connection:
        return Highlights(
            **{
                name: [dict(row) for row in connection.execute(query).mappings()]
                for name, query in load_queries("demo").items()
            }
        )
