"""A correction as one run in one transaction, and the account of what it changed."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection

from jcoref.db.database import Database
from jcoref.db.queries import load_queries
from jcoref.db.runs import single_run
from jcoref.errors import JcorefError


@dataclass(kw_only=True)
class Correction:
    """What a correction changed, or with `dry_run` would change. Then `run_id` is None."""

    run_id: int | None
    dry_run: bool
    # Each with cluster_id, change, kind, label and mention_count, which is None if it is gone.
    changes: list[dict[str, Any]] = field(default_factory=list)
    undone_merge_ids: list[int] = field(default_factory=list)
    merges_made: int = 0
    retired_judgement_ids: list[int] = field(default_factory=list)
    held_document_ids: list[int] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # The parts of an input that were not taken.


@contextmanager
def correction(
    database: Database,
    command: str,
    arguments: Mapping[str, Any],
    *,
    reason: str | None,
    dry_run: bool,
    amid_a_wave: bool = False,
) -> Iterator[tuple[Connection, int, Correction]]:
    """Give a block its transaction and its run's ID. When it has published, fill in the account."""
    queries = load_queries("corrections")
    this = single_run(database, command, arguments=arguments, reason=reason, dry_run=dry_run)
    with this as (run, connection):
        if not amid_a_wave:
            require_whole_waves(connection)
        outcome = Correction(run_id=None if dry_run else run.run_id, dry_run=dry_run)
        yield connection, run.run_id, outcome
        wanted = {"run_id": run.run_id}
        outcome.changes = list(map(dict, connection.execute(queries["changes"], wanted).mappings()))
        account = connection.execute(queries["account"], wanted).mappings().one()
        for name, value in account.items():
            setattr(outcome, name, value)
        counts = {
            "merges": outcome.merges_made,
            "undone": len(outcome.undone_merge_ids),
            "held": len(outcome.held_document_ids),
        }
        run.counts.update({name: count for name, count in counts.items() if count})


def require_whole_waves(connection: Connection) -> None:
    """A correction must not publish half of an interrupted run's work."""
    if connection.scalar(load_queries("waves")["unfinished"]):
        raise JcorefError(
            "An interrupted run has left work unfinished, so nothing was changed. Finish it with "
            "`jcoref resolve`, or take it back with `jcoref rollback run ID`, and try again."
        )
