"""What the views show of each cluster. All of it is derived, and refreshed when runs publish.

There is a row for every cluster, so these tables have no foreign keys, and their columns are in
order of width, which wastes no padding.
"""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Index,
    Integer,
    Table,
    Text,
    text,
)
from sqlalchemy.dialects.postgresql import ARRAY

from jcoref.db.tables.columns import metadata, required_text
from jcoref.db.tables.documents import documents


def _key(name: str) -> Column[int]:
    return Column(name, BigInteger, primary_key=True, autoincrement=False)


def _count(name: str) -> Column[int]:
    return Column(name, Integer, nullable=False)


def _reported() -> list[Column[Any]]:
    return [
        Column("story_id", BigInteger, index=True),
        Column("first_reported_at", DateTime(timezone=True)),
        Column("last_reported_at", DateTime(timezone=True)),
        _count("mention_count"),
    ]


def _keywords(table: str) -> Index:
    """The views' `keywords` column must repeat this expression to use the index."""
    words = text("to_tsvector('english'::regconfig, (label || ' '::text) || other_words)")
    return Index(f"{table}_keywords_idx", words, postgresql_using="gin")


def _repeated(table: str, column: str, *, newest_first: bool = False) -> Index:
    """An index that leaves out the one-off mentions, which are most of the rows."""
    name = f"{table}_{column}{'_desc' * newest_first}_idx"
    key = text(f"{column} DESC NULLS LAST") if newest_first else column
    return Index(name, key, postgresql_where=text("mention_count > 1"))


event_summaries = Table(
    "event_summaries",
    metadata,
    _key("event_id"),
    *_reported(),
    _count("article_count"),
    _count("source_count"),
    Column("happened_on", Date),
    Column("day", Date),
    Column("is_reporting", Boolean, nullable=False),
    required_text("label"),
    required_text("action", index=True),
    required_text("factuality"),
    Column("date_precision", Text),
    Column("granularity", Text),
    Column("place", Text),
    required_text("other_words"),
    _keywords("event_summaries"),
    _repeated("event_summaries", "day"),
    _repeated("event_summaries", "day", newest_first=True),
    Index("event_summaries_source_count_idx", "source_count", "mention_count"),
)

participants = Table(
    "participants",
    metadata,
    _key("entity_id"),  # First in the key, which alone then lists an entity's events and roles.
    _key("event_id"),
    _count("mention_count"),
    Column("role", Text, primary_key=True),
    Index("participants_event_id_idx", "event_id"),
)

entity_summaries = Table(
    "entity_summaries",
    metadata,
    _key("entity_id"),
    *_reported(),
    _count("article_count"),
    _count("source_count"),
    _count("story_count"),
    Column("is_named", Boolean, nullable=False),
    required_text("label", index=True),
    required_text("type"),
    Column("granularity", Text),
    Column("aliases", ARRAY(Text)),
    required_text("other_words"),
    _keywords("entity_summaries"),
    _repeated("entity_summaries", "article_count"),
    _repeated("entity_summaries", "first_reported_at"),
    _repeated("entity_summaries", "last_reported_at", newest_first=True),
)

# The story-level clusters that are linked to others. An entity that is in most of the archive is
# added up from these rows, not from its mentions.
linked_parts = Table(
    "linked_parts",
    metadata,
    _key("cluster_id"),
    Column("chain_id", BigInteger, nullable=False, index=True),
    *_reported(),
    Column("is_event", Boolean, nullable=False),
    required_text("wording"),
    required_text("type"),
    Column("granularity", Text),
    Column("document_ids", ARRAY(BigInteger), nullable=False),
    Column("sources", ARRAY(Text), nullable=False),
    Column("names", ARRAY(Text), nullable=False),
    Column("name_counts", ARRAY(Integer), nullable=False),
)

documents.append_constraint(
    Index(
        "documents_title_idx",
        text("to_tsvector('english'::regconfig, title)"),
        postgresql_using="gin",
    )
)
