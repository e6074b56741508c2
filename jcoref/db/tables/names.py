"""Where each name is borne in the archive, and the user's own list of names."""

from sqlalchemy import BigInteger, Boolean, Column, Index, Table, Text, text
from sqlalchemy.dialects.postgresql import ARRAY

from jcoref.db.tables.clusters import merges
from jcoref.db.tables.columns import (
    identity,
    metadata,
    one_of,
    reference,
    required_text,
    run_reference,
)

# At most one mention of each cluster: the one that links across stories start and end at.
# Names are held as hashes, so a purged article leaves no text here.
name_anchors = Table(
    "name_anchors",
    metadata,
    reference("mention_id", "mentions.mention_id", primary_key=True, ondelete="CASCADE"),
    Column("name_key", BigInteger, nullable=False),
    # What an acronym stands for, or the state that a town is in.
    Column("sense_key", BigInteger),
    Column("listed", Boolean, nullable=False),
    # It told something new about its entity, so it is compared however old it is.
    Column("defining", Boolean, nullable=False),
    Column("callings", ARRAY(Text), nullable=False),
    # The other names in its articles.
    Column("context", ARRAY(BigInteger), nullable=False),
    Index("name_anchors_listed_idx", "mention_id", postgresql_where=text("listed")),
    Index("name_anchors_name_key_idx", "name_key", "mention_id"),
    Index("name_anchors_defining_idx", "name_key", "mention_id", postgresql_where=text("defining")),
)

# One row for each name or alias of an entry. An import retires the rows that it replaces.
listed_names = Table(
    "listed_names",
    metadata,
    identity("listed_name_id"),
    required_text("list_id"),
    required_text("name"),
    Column("type", Text),
    Column("is_alias", Boolean, nullable=False),
    # The key of the entry's anchors, then those of the name read as a person's and as any other.
    Column("name_key", BigInteger, nullable=False, index=True),
    Column("person_key", BigInteger, nullable=False, index=True),
    Column("usual_key", BigInteger, nullable=False, index=True),
    run_reference("added_run_id"),
    run_reference("retired_run_id", nullable=True),
    one_of("type", "person", "organisation", "place"),
)

Index("merges_link_ends_idx", merges.c.right_mention_id, postgresql_where=text("level = 'link'"))
