"""Stories, which documents were put in them, and the terms by which documents find them."""

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, LargeBinary, Table, text
from sqlalchemy.dialects.postgresql import ARRAY

from jcoref.db.tables.columns import identity, metadata, reference, run_reference
from jcoref.db.tables.documents import documents

stories = Table(
    "stories",
    metadata,
    identity("story_id"),
    reference("model_id", "models.model_id", nullable=True),
    run_reference("added_run_id"),
)

# The history of documents.story_id. A pinned assignment is a person's, and binds later runs:
# its story is never joined with those in `apart_from`, which a person took the document out of.
story_assignments = Table(
    "story_assignments",
    metadata,
    identity("assignment_id"),
    reference("document_id", "documents.document_id", index=True, ondelete="CASCADE"),
    reference("story_id", "stories.story_id"),
    Column("pinned", Boolean, nullable=False, server_default="false"),
    Column("apart_from", ARRAY(BigInteger), nullable=False, server_default="{}"),
    run_reference("added_run_id"),
    run_reference("retired_run_id", nullable=True),
    Index("story_assignments_story_id_idx", "story_id", "added_run_id"),
    Index("story_assignments_added_run_id_idx", "added_run_id"),
    Index(
        "story_assignments_retired_run_id_idx",
        "retired_run_id",
        postgresql_where=text("retired_run_id IS NOT NULL"),
    ),
    Index("story_assignments_pinned_idx", "story_id", postgresql_where=text("pinned")),
)

# The hashes of a document's terms with their weights, packed by `jcoref.stories.terms`.
document_terms = Table(
    "document_terms",
    metadata,
    reference("document_id", "documents.document_id", primary_key=True, ondelete="CASCADE"),
    Column("terms", LargeBinary, nullable=False),
)

# The few most telling terms of each document. `day` counts from the year 1, and is 0 if unknown.
key_terms = Table(
    "key_terms",
    metadata,
    Column("term", Integer, primary_key=True),
    Column("day", Integer, primary_key=True),
    reference(
        "document_id", "documents.document_id", primary_key=True, index=True, ondelete="CASCADE"
    ),
)

# Finds the members of a story around a date, however many it has.
Index(
    "documents_story_timeline_idx",
    documents.c.story_id,
    documents.c.published_at,
    documents.c.document_id,
    postgresql_where=text("copy_of IS NULL AND story_id IS NOT NULL"),
)
