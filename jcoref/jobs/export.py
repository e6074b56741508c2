"""The archive as a stream of rows, for other tools."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, BinaryIO

from sqlalchemy import Connection

from jcoref.db.database import Database
from jcoref.db.queries import load_queries
from jcoref.errors import UsageError
from jcoref.history.lookup import find_story
from jcoref.jobs.listings import Row
from jcoref.jobs.sql import Rows

SUBJECTS = ("mentions", "events", "entities", "participants", "articles", "stories")

_MENTION_TYPES = {
    "mention_id": "int8",
    "cluster_id": "int8",
    "kind": "text",
    "document_id": "int8",
    "story_id": "int8",
    "start_char": "int4",
    "end_char": "int4",
    "head_char": "int4",
    "text": "text",
    "sentence": "text",
}
# Rows that hold whole articles are read and written a few at a time.
_ARTICLES_AT_ONCE, _ROWS_AT_ONCE = 100, 20_000


@contextmanager
def export(
    database: Database, subject: str = "mentions", *, story: int | None = None
) -> Iterator[Rows]:
    """Every mention, event, entity, participant, article or story, as one moment saw them."""
    if subject not in SUBJECTS:
        raise UsageError(f"Export one of {', '.join(SUBJECTS)}, not {subject!r}.")
    with database.read() as connection:
        if subject == "mentions":
            articles = _stream(connection, "marked_articles", story).rows
            yield Rows(_MENTION_TYPES, (row for found in articles for row in _mentions(found)))
        else:
            yield _stream(connection, subject, story)


def export_conll(database: Database, *, story: int | None = None) -> Iterator[str]:
    """The resolved articles as the lines of one CoNLL part, so that clusters cross articles."""
    from jcoref.evaluation.conll import MarkedText, conll_lines

    with database.read() as connection:
        texts = (
            MarkedText(
                str(article["document_id"]),
                article["text"],
                [(start, end, cluster) for _, cluster, _, start, end, *_ in article["mentions"]],
            )
            for article in _stream(connection, "marked_articles", story).rows
        )
        yield from conll_lines("jcoref", texts)


def write_parquet(file: BinaryIO, result: Rows) -> None:
    """Write an export in row groups, with the columns' own types even where all are NULL."""
    import pyarrow as pa
    from pyarrow import parquet

    types = {
        "int8": pa.int64(),
        "int4": pa.int32(),
        "bool": pa.bool_(),
        "date": pa.date32(),
        "timestamptz": pa.timestamp("us", "UTC"),
        "text[]": pa.list_(pa.string()),
    }
    schema = pa.schema((name, types.get(kind, pa.string())) for name, kind in result.types.items())
    nested = [name for name, kind in result.types.items() if kind == "jsonb"]
    size = _ARTICLES_AT_ONCE if nested else _ROWS_AT_ONCE
    with parquet.ParquetWriter(file, schema, compression="zstd") as writer:
        while rows := list(islice(result.rows, size)):
            for row in rows:
                row.update({name: json.dumps(row[name], ensure_ascii=False) for name in nested})
            writer.write_table(pa.Table.from_pylist(rows, schema))


def _stream(connection: Connection, query: str, story: int | None) -> Rows:
    story_id = None if story is None else find_story(connection, story).story_id
    size = _ARTICLES_AT_ONCE if query.endswith("articles") else _ROWS_AT_ONCE
    result: Any = connection.execute(
        load_queries("export")[query], {"story_id": story_id}, execution_options={"yield_per": size}
    )
    types = {column.name: column.type_display for column in result.cursor.description}
    return Rows(types, map(dict, result.mappings()))


def _mentions(article: Row) -> Iterator[Row]:
    text, place = article["text"], (article["document_id"], article["story_id"])
    for *identity, start, end, head, first, last in article["mentions"]:
        values = (*identity, *place, start, end, head, text[start:end], text[first:last])
        yield dict(zip(_MENTION_TYPES, values, strict=True))
