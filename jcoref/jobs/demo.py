"""The demo: invented news, resolved in a throw-away database."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import combinations

from jcoref.db.database import Database, scratch_database
from jcoref.db.queries import load_queries
from jcoref.demo import ARTICLES
from jcoref.jobs.listings import Row
from jcoref.jobs.run import run
from jcoref.progress import Progress, silent

_EVENTS_A_STORY = 3


@dataclass(frozen=True)
class Highlights:
    """The stories and their most reported events.

    `look_alikes` are two events of one kind in different stories, if there are any.
    `shared_entities` are the people and organisations in several stories.
    """

    stories: list[Row]
    events: list[Row]
    look_alikes: tuple[Row, ...]
    shared_entities: list[Row]


@contextmanager
def demo(*, progress: Progress = silent) -> Iterator[Database]:
    """A database of the sample news, resolved, which is gone when the block ends."""
    with scratch_database() as database:
        run(database, [ARTICLES], workers=1, progress=progress)
        yield database


def highlights(database: Database) -> Highlights:
    """What the demo shows."""
    with database.read() as connection:
        found = {
            name: [dict(row) for row in connection.execute(query).mappings()]
            for name, query in load_queries("demo").items()
        }
    alike = [
        (one, other)
        for one, other in combinations(found["events"], 2)
        if one["action"] == other["action"] and one["story_id"] != other["story_id"]
    ]
    closest = max(alike, key=lambda pair: min(it["mention_count"] for it in pair), default=())
    events = [event for event in found["events"] if event.pop("rank") <= _EVENTS_A_STORY]
    return Highlights(found["stories"], events, closest, found["shared_entities"])
