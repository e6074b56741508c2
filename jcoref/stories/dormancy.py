"""Which stories are over, so that their vectors can be dropped."""

from sqlalchemy import Connection

from jcoref.db.queries import load_queries
from jcoref.db.tables.documents import WAITING

QUIET_DAYS = 30


def dormant_story_ids(connection: Connection, *, days: int = QUIET_DAYS) -> list[int]:
    """The stories that still hold vectors, though all their documents are over `days` old.

    A document's age runs from its publication to the latest one in a live story. If it has no
    date, or one in the future, its age is the time since it was stored.
    """
    query = load_queries("stories")["dormant_stories"]
    return list(connection.scalars(query, {"days": days, "waiting": list(WAITING)}))
