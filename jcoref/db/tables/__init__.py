"""The declared schema, one module for each area. The migrations must build exactly this."""

from jcoref.db.tables import clusters, documents, mentions, runs, stories
from jcoref.db.tables.columns import metadata

__all__ = ["clusters", "documents", "mentions", "metadata", "runs", "stories"]
