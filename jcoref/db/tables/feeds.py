"""Feeds, their health, and what each listed when it was last fetched."""

from sqlalchemy import BigInteger, Column, DateTime, Integer, LargeBinary, Table, Text, func

from jcoref.db.tables.columns import identity, metadata, reference, required_text

feeds = Table(
    "feeds",
    metadata,
    identity("feed_id"),
    required_text("shown_url"),
    Column("title", Text),
    Column("added_at", DateTime(timezone=True), nullable=False, server_default=func.now()),
    Column("etag", Text),
    Column("last_modified", Text),
    Column("last_attempt_at", DateTime(timezone=True)),
    Column("last_success_at", DateTime(timezone=True)),
    Column("last_new_item_at", DateTime(timezone=True)),
    Column("failures", Integer, nullable=False, server_default="0"),
    Column("last_error", Text),
    Column("retry_after", DateTime(timezone=True)),
)

# The URLs with their credentials, apart from all that a query or a view may show.
feed_secrets = Table(
    "feed_secrets",
    metadata,
    reference("feed_id", "feeds.feed_id", primary_key=True, ondelete="CASCADE"),
    Column("key", LargeBinary, nullable=False, unique=True),
    required_text("url"),
)

# Items that are in their feed now, or whose page is still to be fetched. They hold no text, so a
# purge has nothing to remove here.
feed_items = Table(
    "feed_items",
    metadata,
    reference("feed_id", "feeds.feed_id", primary_key=True, ondelete="CASCADE"),
    Column("digest", BigInteger, primary_key=True),
    reference(
        "document_id", "documents.document_id", nullable=True, ondelete="SET NULL", index=True
    ),
    Column("page_attempts", Integer, nullable=False, server_default="0"),
    Column("page_error", Text),
    Column("page_due_at", DateTime(timezone=True)),
)
