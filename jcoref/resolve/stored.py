"""Analyses in the database."""

from collections.abc import Collection, Sequence
from dataclasses import fields
from operator import attrgetter

import numpy as np
from sqlalchemy import Connection, bindparam, select, update

from jcoref.analysis.records import MENTIONS_PER_DOCUMENT, Analysis, Argument, Construct, Mention
from jcoref.db.copy import copy_rows
from jcoref.db.queries import fetch_rows, load_queries
from jcoref.db.tables.mentions import mentions as mentions_table

_COLUMNS = tuple(field.name for field in fields(Mention))
_values = attrgetter(*_COLUMNS)


def store_analyses(
    connection: Connection, run_id: int, analyses: Sequence[Analysis], known: Collection[int] = ()
) -> None:
    """Store analyses. Each mention starts a cluster, but those `known` are rewritten in place."""
    mentions = [mention for analysis in analyses for mention in analysis.mentions]
    new = [mention for mention in mentions if mention.mention_id not in known]
    copy_rows(
        connection,
        "mentions",
        ("added_run_id", "document_id", *_COLUMNS),
        ((run_id, mention.document_id, *_values(mention)) for mention in new),
    )
    singletons = ((mention.mention_id, mention.mention_id) for mention in new)
    copy_rows(connection, "memberships", ("mention_id", "cluster_id"), singletons)
    if known:
        connection.execute(
            update(mentions_table).where(mentions_table.c.mention_id == bindparam("known_id")),
            [
                {"known_id": mention.mention_id}
                | dict(zip(_COLUMNS[1:], _values(mention)[1:], strict=True))
                for mention in mentions
                if mention.mention_id in known
            ],
        )
    arguments = (argument for analysis in analyses for argument in analysis.arguments)
    copy_rows(connection, "arguments", Argument._fields, arguments)
    constructs = (construct for analysis in analyses for construct in analysis.constructs)
    copy_rows(connection, "constructs", Construct._fields, constructs)
    for analysis in analyses:
        store_vectors(connection, analysis)


def store_vectors(connection: Connection, analysis: Analysis) -> None:
    if analysis.vectors is not None and analysis.mentions:
        row = {
            "document_id": analysis.document_id,
            "mention_ids": [mention.mention_id for mention in analysis.mentions],
            "data": analysis.vectors.tobytes(),
        }
        connection.execute(load_queries("analyses")["store_vectors"], row)


def load_analyses(
    connection: Connection, document_ids: Collection[int], *, vectors: bool = False
) -> dict[int, Analysis]:
    """The live mentions of some documents, with the text that their offsets count in."""
    queries, wanted = load_queries("analyses"), {"document_ids": list(document_ids)}
    analyses = {
        document_id: Analysis(document_id=document_id, text=text, published=published)
        for document_id, text, published in connection.execute(queries["analysed_texts"], wanted)
    }
    table = mentions_table.c
    query = (
        select(*(table[name] for name in _COLUMNS))
        .where(table.document_id.in_(analyses), table.retired_run_id.is_(None))
        .order_by(table.document_id, table.sentence_start, table.mention_id)
    )
    live = set()
    for row in fetch_rows(connection, query):
        mention = Mention(**row._asdict())
        analyses[mention.document_id].mentions.append(mention)
        live.add(mention.mention_id)
    for one, other, role in fetch_rows(connection, queries["arguments"], wanted):
        if one in live and other in live:
            analyses[one // MENTIONS_PER_DOCUMENT].arguments.append(Argument(one, other, role))
    for one, other, relation in connection.execute(queries["constructs"], wanted).all():
        if one in live and (other in live or relation == "copy"):
            construct = Construct(one, other, relation)
            analyses[one // MENTIONS_PER_DOCUMENT].constructs.append(construct)
    if vectors:
        for document_id, mention_ids, data in connection.execute(queries["vectors"], wanted):
            rows = {mention_id: row for row, mention_id in enumerate(mention_ids)}
            analysis = analyses[document_id]
            order = [rows[mention.mention_id] for mention in analysis.mentions]
            analysis.vectors = np.frombuffer(data, np.int8).reshape(len(rows), -1)[order]
    return analyses


def live_mentions(connection: Connection, document_ids: Collection[int]) -> list[int]:
    wanted = {"document_ids": list(document_ids)}
    return list(connection.scalars(load_queries("analyses")["clusters"], wanted))


def forget(connection: Connection, document_ids: Collection[int], *parts: str) -> None:
    """Delete these documents' `candidates`, `arguments`, `constructs` or `vectors`."""
    for part in parts:
        query = load_queries("analyses")[f"forget_{part}"]
        connection.execute(query, {"document_ids": list(document_ids)})
