"""A model's clusters for a labelled corpus, made by the pipeline that `run` uses."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from jcoref.db.queries import load_queries
from jcoref.errors import JcorefError
from jcoref.evaluation.corpora import LabelledDocument
from jcoref.evaluation.lee_protocol import keep_annotated
from jcoref.evaluation.protocol import Found, Protocol
from jcoref.evaluation.scratch import assign_gold_stories, scratch_run, store_corpus
from jcoref.pipeline.waves import resolve_waiting
from jcoref.progress import Progress, silent
from jcoref.resolve.model import Model


def predict(
    documents: Sequence[LabelledDocument],
    model: Model,
    protocol: Protocol,
    *,
    workers: int | None = None,
    progress: Progress = silent,
) -> list[list[Found]]:
    """Each document's mentions, in their clusters at the level of the story."""
    records = [
        document.with_mentions(slots=protocol.slots)
        if protocol.mentions == "gold"
        else document.record
        for document in documents
    ]
    stories = "none" if protocol.stories == "none" else model.settings.stories
    model = replace(model, settings=replace(model.settings, stories=stories, links=False))
    with scratch_run("evaluate") as run:
        stored = dict(zip(store_corpus(run, records), documents, strict=True))
        if protocol.stories in ("gold", "topics"):
            assign_gold_stories(run, stored, topics=protocol.stories == "topics")
        if protocol.lee:
            keep_annotated(run, stored, stories)
        resolve_waiting(run, model, worker_count=workers, progress=progress)
        with run.begin() as connection:
            for document_id, reason in connection.execute(load_queries("evaluation")["failures"]):
                raise JcorefError(f"{stored[document_id].record.origin}: {reason}")
            return read_clusters(connection, list(stored))


def read_clusters(connection: Connection, document_ids: Sequence[int]) -> list[list[Found]]:
    found = defaultdict(list)
    for document_id, *mention in connection.execute(load_queries("evaluation")["clusters"]):
        found[document_id].append(Found(*mention))
    return [found[document_id] for document_id in document_ids]
