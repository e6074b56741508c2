"""Runs, and the models that they used."""

from sqlalchemy import Column, DateTime, Table, Text, func
from sqlalchemy.dialects.postgresql import JSONB

from jcoref.db.tables.columns import (
    identity,
    metadata,
    one_of,
    reference,
    required_text,
    run_reference,
)

# The settings and the merge scorer of every model that was ever run here, so that its merges can
# be explained and decided again after the model itself is gone.
models = Table(
    "models",
    metadata,
    identity("model_id"),
    required_text("name"),
    required_text("fingerprint", unique=True),
    Column("settings", JSONB, nullable=False),
    Column("scorer", JSONB, nullable=False),
)

runs = Table(
    "runs",
    metadata,
    identity("run_id"),
    required_text("command"),
    Column("arguments", JSONB, nullable=False, server_default="{}"),
    required_text("status", server_default="running"),
    Column("started_at", DateTime(timezone=True), nullable=False, server_default=func.now()),
    Column("finished_at", DateTime(timezone=True)),
    required_text("actor"),
    Column("reason", Text),
    required_text("version"),
    reference("model_id", "models.model_id", nullable=True),
    Column("counts", JSONB, nullable=False, server_default="{}"),
    Column("error", Text),
    run_reference("undone_by_run_id", nullable=True),
    one_of("status", "running", "finished", "failed", "interrupted"),
)
