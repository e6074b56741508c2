"""The granularity ontology and the event durations that analysis uses."""

from sqlalchemy import Column, ForeignKey, Integer, Table, Text

from jcoref.db.tables.columns import SCHEMA, metadata, one_of, required_text, run_reference

granularity_classes = Table(
    "granularity_classes",
    metadata,
    Column("class", Text, primary_key=True),
    required_text("slot"),
    Column("level", Integer, nullable=False),
    required_text("description"),
)

# A synset is its offset in WordNet 3.0. It has the class that was assigned to `hypernym`.
granularity_synsets = Table(
    "granularity_synsets",
    metadata,
    Column("synset", Integer, primary_key=True, autoincrement=False),
    Column("hypernym", Integer, nullable=False),
    Column("class", Text, ForeignKey(f"{SCHEMA}.granularity_classes.class"), nullable=False),
)

durations = Table(
    "durations",
    metadata,
    Column("lemma", Text, primary_key=True),
    required_text("level"),
    one_of("level", "seconds", "minutes", "hours", "days", "weeks", "months", "years", "decades"),
)

# Where the two came from: a user's import, or jcoref's own file, known by its checksum.
granularity_sources = Table(
    "granularity_sources",
    metadata,
    Column("part", Text, primary_key=True),
    Column("shipped_checksum", Text),
    run_reference("imported_run_id", nullable=True),
    one_of("part", "ontology", "durations"),
)
