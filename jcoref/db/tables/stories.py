"""Stories, and which documents were put in them."""

from sqlalchemy import Boolean, Column, Table

from jcoref.db.tables.columns import identity, metadata, reference, run_reference

stories = Table(
    "stories",
    metadata,
    identity("story_id"),
    reference("model_id", "models.model_id", nullable=True),
    run_reference("added_run_id"),
)

# The history of documents.story_id. A pinned assignment is a person's, and binds later runs.
story_assignments = Table(
    "story_assignments",
    metadata,
    identity("assignment_id"),
    reference("document_id", "documents.document_id", index=True, ondelete="CASCADE"),
    reference("story_id", "stories.story_id", index=True),
    Column("pinned", Boolean, nullable=False, server_default="false"),
    run_reference("added_run_id"),
    run_reference("retired_run_id", nullable=True),
)
