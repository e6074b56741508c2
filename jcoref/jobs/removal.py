"""Retracting an article, and pruning old stories."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from jcoref.db.database import Database
from jcoref.db.queries import load_queries
from jcoref.db.runs import start_run
from jcoref.errors import JcorefError
from jcoref.history.lookup import find_document
from jcoref.history.outcome import Correction, correction, require_whole_waves
from jcoref.history.removing import delete_documents, retract_document
from jcoref.pipeline.batching import in_batches
from jcoref.progress import Progress, silent

ARTICLES_PRUNED_AT_ONCE = 200


@dataclass(frozen=True)
class Pruning:
    """What `prune` deleted, or with `dry_run` would delete."""

    dry_run: bool
    stories: int
    articles: int


def retract(
    database: Database,
    document_id: int,
    *,
    purge: bool = False,
    reason: str | None = None,
    dry_run: bool = False,
) -> Correction:
    """Withdraw an article for good. With `purge`, its text leaves the database too."""
    arguments = {"document_id": document_id, "purge": purge}
    this = correction(database, "retract", arguments, reason=reason, dry_run=dry_run)
    with this as (connection, run_id, outcome):
        if find_document(connection, document_id).state == "retracted" and not purge:
            raise JcorefError(f"Article {document_id} is retracted already.")
        if copy_ids := retract_document(connection, run_id, document_id, purge=purge):
            outcome.notes.append(f"Its copy, article {copy_ids[0]}, stays and takes its place.")
            if purge:
                listed = ", ".join(map(str, copy_ids))
                outcome.notes.append(f"Copies keep their text until each is purged: {listed}.")
    return outcome


def prune(
    database: Database,
    before: datetime.date,
    *,
    reason: str | None = None,
    dry_run: bool = False,
    progress: Progress = silent,
) -> Pruning:
    """Delete the stories whose articles are all from before a day (UTC). This cannot be undone.

    Articles as old that are in no story, being foreign, failed or held, go too.
    """
    query, wanted = load_queries("removal")["old_stories"], {"before": before}
    if dry_run:
        with database.read() as connection:
            return Pruning(True, **_counts(connection.execute(query, wanted).all()))
    with start_run(database, "prune", arguments={"before": str(before)}, reason=reason) as run:
        with run.begin() as connection:
            require_whole_waves(connection)
            old = connection.execute(query, wanted).all()
        total = _counts(old)
        for batch in in_batches(old, lambda row: len(row.document_ids), ARTICLES_PRUNED_AT_ONCE):
            with run.begin() as connection:
                document_ids = [one for row in batch for one in row.document_ids]
                delete_documents(connection, run.run_id, document_ids)
            run.counts.update(_counts(batch))
            progress("Pruning articles", run.counts["articles"], total["articles"])
    return Pruning(False, **total)


def _counts(rows: Sequence[Any]) -> dict[str, int]:
    return {
        "stories": sum(row.story_id is not None for row in rows),
        "articles": sum(len(row.document_ids) for row in rows),
    }
