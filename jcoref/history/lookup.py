"""Finding what an ID from a user names, or saying why it names nothing."""

from typing import Any

from sqlalchemy import Connection

from jcoref.db.queries import load_queries
from jcoref.errors import JcorefError, NotFoundError

_LARGEST_ID = 2**63 - 1


def _find(connection: Connection, thing: str, given_id: int, advice: str) -> Any:
    row = None
    if 0 <= given_id <= _LARGEST_ID:
        row = connection.execute(load_queries("lookup")[thing], {"id": given_id}).first()
    if row is None:
        raise NotFoundError(f"There is no {thing} {given_id}. {advice}")
    return row


def find_mention(connection: Connection, mention_id: int) -> Any:
    """A published mention's `cluster_id`, `chain_id`, `story_id`, `model_id`, `form` and `kind`."""
    row = _find(connection, "mention", mention_id, "`jcoref show CLUSTER_ID` lists a cluster's.")
    if row.retired_run_id is not None:
        raise JcorefError(f"Mention {mention_id} was removed by run {row.retired_run_id}.")
    if row.chain_id is None:
        raise JcorefError(f"Mention {mention_id} is not resolved yet. Run `jcoref resolve`.")
    return row


def find_merge(connection: Connection, merge_id: int) -> Any:
    return _find(connection, "merge", merge_id, "`jcoref history CLUSTER_ID` lists a cluster's.")


def find_run(connection: Connection, run_id: int) -> Any:
    return _find(connection, "run", run_id, "`jcoref history` lists the runs.")


def find_document(connection: Connection, document_id: int) -> Any:
    return _find(connection, "document", document_id, "The view `articles` lists them.")


def find_story(connection: Connection, story_id: int) -> Any:
    """The story that an ID leads to today, with its `model_id`."""
    return _find(connection, "story", story_id, "`jcoref stories` lists them.")


def find_cluster(connection: Connection, cluster_id: int) -> int:
    """The cluster that an ID leads to today."""
    advice = "`jcoref events` and `jcoref entities` list them."
    return _find(connection, "cluster", cluster_id, advice).cluster_id
