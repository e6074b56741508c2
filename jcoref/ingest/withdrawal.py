"""The document's side of a retraction."""

from sqlalchemy import Connection

from jcoref.db.queries import load_queries
from jcoref.errors import JcorefError
from jcoref.ingest.copies import hand_over
from jcoref.ingest.identity import tombstone_keys


def withdraw(connection: Connection, run_id: int, document_id: int, *, purge: bool) -> list[int]:
    """Mark a document as retracted, and return its copies, of which the first is now the original.

    Its keys stay, so that it is recognised and left out when it comes again. With `purge` they,
    which are hashes, are all that stays. A retracted document can still be purged.
    """
    queries = load_queries("ingest")
    document = connection.execute(
        queries["withdraw"], {"id": document_id, "run_id": run_id}
    ).first()
    if document is None:
        raise JcorefError(f"There is no document {document_id}.")
    if purge:
        keys = tombstone_keys(document.title, document.text) if document.text else []
        connection.execute(queries["purge"], {"id": document_id, "keys": keys})
    return hand_over(connection, document_id)
