"""A labelled corpus in a throw-away database, without its labels."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import insert, text

from jcoref.analysis.records import Analysis
from jcoref.db.database import scratch_database
from jcoref.db.queries import load_queries
from jcoref.db.runs import Run, start_run
from jcoref.db.tables.documents import documents as documents_table
from jcoref.errors import JcorefError
from jcoref.evaluation.corpora import LabelledDocument
from jcoref.ingest.records import Record
from jcoref.resolve.stored import store_analyses
from jcoref.stories.assignments import assign


@contextmanager
def scratch_run(command: str) -> Iterator[Run]:
    with scratch_database() as database, start_run(database, command) as run:
        yield run


def store_corpus(run: Run, records: Sequence[Record]) -> list[int]:
    """Store every record, since a corpus's repeats are scored too, and return their IDs."""
    statement = insert(documents_table).returning(
        documents_table.c.document_id, sort_by_parameter_order=True
    )
    with run.begin() as connection:
        return list(connection.scalars(statement, [_row(record, run.run_id) for record in records]))


def store_analysed(run: Run, analyses: Sequence[Analysis]) -> None:
    """Store what training has analysed itself, ready for the sieves."""
    rows = [{"document_id": one.document_id, "run_id": run.run_id} for one in analyses]
    with run.begin() as connection:
        store_analyses(connection, run.run_id, analyses)
        connection.execute(load_queries("waves")["analysed"], rows)
        connection.execute(text("ANALYZE"))


def assign_gold_stories(
    run: Run, documents: dict[int, LabelledDocument], *, topics: bool = False
) -> None:
    stories: dict[str, list[int]] = defaultdict(list)
    for document_id, document in documents.items():
        story = document.topic if topics else document.story
        if story is None:
            raise JcorefError(f"{document.record.origin}: has no gold `story`")
        stories[story].append(document_id)
    with run.begin() as connection:
        for document_ids in stories.values():
            assign(connection, run.run_id, document_ids, None, pinned=True)


def _row(record: Record, run_id: int) -> dict[str, Any]:
    published = record.published
    return {
        "text": record.text,
        "title": record.title,
        # As if in UTC, which keeps the day that the text calls today.
        "published_at": published and published.replace(tzinfo=None),
        "given_mentions": record.mentions,
        "added_run_id": run_id,
        "stored_run_id": run_id,
    }
