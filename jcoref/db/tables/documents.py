"""Documents, their earlier versions, and the inputs that were not taken."""

from sqlalchemy import BigInteger, Boolean, Column, DateTime, Index, Integer, Table, Text, text
from sqlalchemy.dialects.postgresql import JSONB

from jcoref.db.tables.columns import (
    identity,
    metadata,
    one_of,
    reference,
    required_text,
    run_reference,
)

# A run takes a document through these states, in this order.
WAITING = ("new", "admitted", "analysed", "paired", "settled")
SET_ASIDE = ("held", "foreign", "failed", "retracted")

documents = Table(
    "documents",
    metadata,
    identity("document_id"),
    Column("external_id", Text),
    # The ID was given in a file, so no record with another ID is this document. A GUID is not.
    Column("id_is_firm", Boolean, nullable=False, server_default="false"),
    Column("url", Text),
    Column("title", Text),
    Column("source", Text),
    Column("published_at", DateTime(timezone=True)),
    Column("utc_offset_minutes", Integer),  # NULL if the input named no time zone.
    Column("updated_at", DateTime(timezone=True)),  # As the publisher gives it.
    required_text("text"),
    Column("is_teaser", Boolean, nullable=False, server_default="false"),
    Column("metadata", JSONB, nullable=False, server_default="{}"),
    Column("given_mentions", JSONB(none_as_null=True)),
    Column("version", Integer, nullable=False, server_default="1"),
    # The version that the mentions' offsets count in.
    Column("analysed_version", Integer),
    reference("copy_of", "documents.document_id", nullable=True, index=True),
    reference("story_id", "stories.story_id", nullable=True, index=True),
    required_text("state", server_default="new"),
    Column("state_reason", Text),
    run_reference("added_run_id"),
    run_reference("stored_run_id"),  # The run that stored the current version.
    run_reference("retracted_run_id", nullable=True),
    one_of("state", *WAITING, "resolved", *SET_ASIDE),
    Index("documents_unresolved_idx", "state", postgresql_where=text("state <> 'resolved'")),
)

document_versions = Table(
    "document_versions",
    metadata,
    reference("document_id", "documents.document_id", primary_key=True, ondelete="CASCADE"),
    Column("version", Integer, primary_key=True),
    Column("title", Text),
    required_text("text"),
    run_reference("replaced_run_id"),
)

# Hashes of every ID, URL and text that a document ever came with. They outlive a purge, as the
# tombstone that keeps a withdrawn document from coming back.
document_keys = Table(
    "document_keys",
    metadata,
    Column("key", BigInteger, primary_key=True, autoincrement=False),
    reference(
        "document_id", "documents.document_id", primary_key=True, index=True, ondelete="CASCADE"
    ),
)

# MinHash bands of the originals' texts. A copy almost surely shares one with its original.
fingerprints = Table(
    "fingerprints",
    metadata,
    Column("band", BigInteger, primary_key=True, autoincrement=False),
    reference(
        "document_id", "documents.document_id", primary_key=True, index=True, ondelete="CASCADE"
    ),
)

rejections = Table(
    "rejections",
    metadata,
    identity("rejection_id"),
    run_reference("run_id"),
    required_text("origin"),
    required_text("reason"),
)
