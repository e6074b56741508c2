"""The declared schema, one module for each area. The migrations must build exactly this."""

from jcoref.db.tables import (
    clusters,
    documents,
    feeds,
    lexicon,
    mentions,
    names,
    runs,
    stories,
    summaries,
)
from jcoref.db.tables.columns import metadata

__all__ = [
    "clusters",
    "documents",
    "feeds",
    "lexicon",
    "mentions",
    "metadata",
    "names",
    "runs",
    "stories",
    "summaries",
]
