"""What analysis finds. The columns mirror the records in `jcoref.analysis.records`."""

from sqlalchemy import (
    REAL,
    BigInteger,
    Boolean,
    Column,
    Date,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    text,
)
from sqlalchemy.dialects.postgresql import ARRAY

from jcoref.db.tables.columns import metadata, one_of, reference, required_text

mentions = Table(
    "mentions",
    metadata,
    Column("mention_id", BigInteger, primary_key=True, autoincrement=False),
    reference("document_id", "documents.document_id", index=True, ondelete="CASCADE"),
    Column("added_run_id", BigInteger, nullable=False),
    Column("retired_run_id", BigInteger),
    Column("start_char", Integer, nullable=False),
    Column("end_char", Integer, nullable=False),
    Column("head_char", Integer, nullable=False),
    Column("sentence_start", Integer, nullable=False),
    Column("sentence_end", Integer, nullable=False),
    Column("quantity", REAL),
    Column("date", Date),
    Column("given", Boolean, nullable=False),
    required_text("text"),
    required_text("head"),
    required_text("lemma"),
    Column("words", ARRAY(Text), nullable=False),
    required_text("form"),
    required_text("kind"),
    required_text("slot"),
    Column("name", Text),
    Column("name_type", Text),
    Column("number", Text),
    Column("number_clue", Text),
    Column("gender", Text),
    Column("animacy", Text),
    Column("granularity", Text),
    Column("factuality", Text),
    Column("date_precision", Text),
    one_of("form", "verbal", "proper", "common", "pronoun"),
    one_of("kind", "event", "entity"),
    # For rolling back a run. Neither costs much to keep up.
    Index("mentions_added_run_id_idx", "added_run_id", postgresql_using="brin"),
    Index(
        "mentions_retired_run_id_idx",
        "retired_run_id",
        postgresql_where=text("retired_run_id IS NOT NULL"),
    ),
)

arguments = Table(
    "arguments",
    metadata,
    Column("predicate_id", BigInteger, primary_key=True),
    Column("argument_id", BigInteger, primary_key=True, index=True),
    Column("role", Text, primary_key=True),
    one_of("role", "arg0", "arg1", "arg2", "time", "location", "left", "right"),
)

constructs = Table(
    "constructs",
    metadata,
    Column("mention_id", BigInteger, primary_key=True),
    Column("other_id", BigInteger, primary_key=True),
    Column("relation", Text, primary_key=True),
)

# A cache: one row of int8 values for each of the mentions, kept while the story is live.
vectors = Table(
    "vectors",
    metadata,
    reference("document_id", "documents.document_id", primary_key=True, ondelete="CASCADE"),
    Column("mention_ids", ARRAY(BigInteger), nullable=False),
    Column("data", LargeBinary, nullable=False),
)
