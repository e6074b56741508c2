"""Which mention is in which cluster, and the merges and judgements that put it there.

The tables with a row or more for each mention have no foreign key to the mention or the run:
checking one costs as much as writing the row. `jcoref check` verifies them instead.
"""

from sqlalchemy import REAL, BigInteger, Column, Index, Integer, LargeBinary, Table, Text, text
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from jcoref.db.tables.columns import (
    identity,
    metadata,
    one_of,
    reference,
    required_text,
    run_reference,
)

# One row for each live mention. `cluster_id` is the story level, which the rounds work on.
# `chain_id` is the linked level, which users see: NULL until the mention is first published.
# Either ID is the lowest mention ID among its members.
memberships = Table(
    "memberships",
    metadata,
    Column("mention_id", BigInteger, primary_key=True, autoincrement=False),
    Column("cluster_id", BigInteger, nullable=False, index=True),
    Column("chain_id", BigInteger),
    Column("since_run_id", BigInteger),
    Index("memberships_chain_id_idx", "chain_id", postgresql_where=text("chain_id IS NOT NULL")),
)

past_memberships = Table(
    "past_memberships",
    metadata,
    Column("mention_id", BigInteger, primary_key=True),
    Column("until_run_id", BigInteger, primary_key=True),
    Column("chain_id", BigInteger, nullable=False, index=True),
    Column("since_run_id", BigInteger, nullable=False),
)

# Mentions whose clusters were taken apart since they were last published, with their chain then.
stale_mentions = Table(
    "stale_mentions",
    metadata,
    Column("mention_id", BigInteger, primary_key=True, autoincrement=False),
    Column("chain_id", BigInteger),
)

# See `jcoref.resolve.stored_candidates` for what `links` holds.
candidates = Table(
    "candidates",
    metadata,
    Column("left_document_id", BigInteger, primary_key=True),
    Column("right_document_id", BigInteger, primary_key=True, index=True),
    Column("links", LargeBinary, nullable=False),
)

# Append-only. The live merges join their two mentions, and the clusters are what hangs together.
merges = Table(
    "merges",
    metadata,
    identity("merge_id"),
    Column("run_id", BigInteger, nullable=False, index=True),
    Column("kept_cluster_id", BigInteger, nullable=False),
    Column("absorbed_cluster_id", BigInteger, nullable=False),
    Column("left_mention_id", BigInteger, nullable=False, index=True),
    Column("right_mention_id", BigInteger, nullable=False),
    Column("undone_by_run_id", BigInteger),
    Column("model_id", BigInteger),
    Column("round", Integer, nullable=False),
    Column("score", REAL),
    required_text("level"),
    required_text("kind"),
    required_text("rule"),
    # Which of the model's scorers gave the score, and the features' values in its order.
    Column("scorer", Text),
    Column("features", ARRAY(REAL)),
    Column("evidence", JSONB(none_as_null=True)),
    one_of("level", "story", "link"),
    one_of("kind", "event", "entity"),
    Index(
        "merges_undone_idx",
        "undone_by_run_id",
        postgresql_where=text("undone_by_run_id IS NOT NULL"),
    ),
)

# Pairs of clusters that fell just short of the bar, each by its strongest link, for `review`.
near_misses = Table(
    "near_misses",
    metadata,
    Column("left_id", BigInteger, primary_key=True),
    Column("right_id", BigInteger, primary_key=True),
    Column("score", REAL, nullable=False),
)

changes = Table(
    "changes",
    metadata,
    identity("change_id"),
    Column("run_id", BigInteger, nullable=False),
    Column("cluster_id", BigInteger, nullable=False),
    required_text("change"),
    one_of("change", "made", "grown", "merged", "split", "shrunk", "removed", "edited"),
    Index("changes_run_id_idx", "run_id"),
    Index("changes_cluster_id_idx", "cluster_id"),
)

judgements = Table(
    "judgements",
    metadata,
    identity("judgement_id"),
    required_text("verdict"),
    run_reference("run_id"),
    run_reference("retired_by_run_id", nullable=True),
    Column("merge_id", BigInteger),
    # Who made it and why, if it was imported or brought back. Otherwise its run says so.
    Column("actor", Text),
    Column("reason", Text),
    one_of("verdict", "same", "different"),
)

# The mentions on each side (0 or 1) of a judgement.
judged_mentions = Table(
    "judged_mentions",
    metadata,
    reference("judgement_id", "judgements.judgement_id", primary_key=True),
    reference(
        "mention_id", "mentions.mention_id", primary_key=True, index=True, ondelete="CASCADE"
    ),
    Column("side", Integer, nullable=False),
)
