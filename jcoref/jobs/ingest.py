"""Files become documents."""

import logging
from collections import Counter
from dataclasses import dataclass

from jcoref.db.database import Database
from jcoref.db.runs import Run, start_run
from jcoref.ingest.records import ReadOptions, Rejection
from jcoref.ingest.sources import Paths, check_paths, read_paths
from jcoref.ingest.store import batches, store_records
from jcoref.progress import Progress, silent

log = logging.getLogger(__name__)

_REJECTIONS_SHOWN = 10


@dataclass(frozen=True, slots=True, kw_only=True)
class Ingested:
    """What became of the records. docs/inputs.md explains each count."""

    run_id: int
    added: int = 0
    edited: int = 0
    corrected: int = 0
    unchanged: int = 0
    withdrawn: int = 0
    rejected: int = 0
    copies: int = 0
    foreign: int = 0
    teasers: int = 0


def ingest(
    database: Database,
    paths: Paths,
    *,
    options: ReadOptions | None = None,
    progress: Progress = silent,
) -> Ingested:
    """Store the articles in files, folders or standard input (`-`), without resolving them."""
    names = check_paths(paths, options)
    with start_run(database, "ingest", arguments={"paths": names}) as run:
        counts = ingest_paths(run, names, options=options, progress=progress)
    return Ingested(run_id=run.run_id, **counts)


def ingest_paths(
    run: Run, paths: Paths, *, options: ReadOptions | None = None, progress: Progress = silent
) -> Counter[str]:
    """Do so as part of a run, to whose counts these are added. Each batch is one transaction."""
    counts: Counter[str] = Counter()
    done = shown = 0
    for batch in batches(read_paths(paths, options=options)):
        with run.begin() as connection:
            stored = store_records(connection, run.run_id, batch)
        counts += stored
        run.counts.update(stored)
        rejections = [item for item in batch if isinstance(item, Rejection)]
        for rejection in rejections[: _REJECTIONS_SHOWN - shown]:
            log.warning("Rejected %s: %s", *rejection)
            shown += 1
        done += len(batch)
        progress("Storing articles", done, None)
    if counts["rejected"] > shown:
        log.warning("%d more are in the view rejected_inputs.", counts["rejected"] - shown)
    progress("Storing articles", done, done)
    return counts
