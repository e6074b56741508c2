"""The main job: take articles in, and resolve them."""

import datetime
import time
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

from jcoref.db.database import Database
from jcoref.db.queries import load_queries
from jcoref.db.runs import Run, start_run
from jcoref.errors import JcorefError, UsageError
from jcoref.ingest.records import ReadOptions
from jcoref.ingest.sources import Paths, check_paths
from jcoref.progress import Progress, silent
from jcoref.resolve.model import Model, load_model, register_model


@dataclass(frozen=True, kw_only=True)
class RunSummary:
    """What a run did. `held` counts all the articles that a rollback has set aside."""

    run_id: int
    added: int
    edited: int
    corrected: int
    unchanged: int
    withdrawn: int
    copies: int
    foreign: int
    rejected: int
    feeds_failed: int
    failed: int
    resolved: int
    stories: int
    mentions: int
    merges: int
    held: int
    seconds: float

    @property
    def complete(self) -> bool:
        """Whether every input was taken and every feed answered."""
        return not (self.rejected or self.feeds_failed or self.failed)


def run(
    database: Database,
    paths: Paths = (),
    *,
    options: ReadOptions | None = None,
    model: str | Path = "default",
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> RunSummary:
    """Ingest the paths, or with none fetch the feeds, and then resolve all that waits.

    The work goes to so many local `workers`, or to those of the Dask `scheduler` at an address.
    """
    started, loaded, options = time.monotonic(), load_model(model), options or ReadOptions()
    names = check_paths(paths, options)
    with start_run(database, "run", arguments={"paths": names}) as this:
        if names:
            from jcoref.jobs.ingest import ingest_paths

            ingest_paths(this, names, options=options, progress=progress)
        else:
            from jcoref.jobs.feeds import fetch_feeds

            fetch_feeds(this, progress=progress)
        return _resolve(this, loaded, workers, scheduler, progress, started)


def resolve(
    database: Database,
    *,
    held: bool = False,
    again: bool = False,
    stories: Sequence[int] = (),
    since: datetime.date | None = None,
    until: datetime.date | None = None,
    model: str | Path = "default",
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> RunSummary:
    """Resolve the stored articles that wait.

    `held` also takes up those that a rollback set aside, and those whose analysis failed.
    `again` resolves anew the `stories`, or those with an article from `since` to `until`, or all.
    """
    if not again and (stories or since or until):
        raise UsageError("A story or a date only chooses what --again resolves.")
    if since and until and since > until:
        raise UsageError(f"--since {since} is after --until {until}.")
    loaded, started, queries = load_model(model), time.monotonic(), load_queries("run")
    chosen = {"story_ids": list(stories) or None, "since": since, "until": until}
    arguments = {"held": held, "again": again, "stories": stories, "since": since, "until": until}
    given = {name: str(value) for name, value in arguments.items() if value}
    with start_run(database, "resolve", arguments=given) as this:
        with this.begin() as connection:
            for story_id in connection.scalars(queries["unknown_stories"], chosen):
                raise JcorefError(f"There is no story {story_id}. `jcoref stories` lists them.")
            if held:
                connection.execute(queries["release_held"])
            if again:
                connection.execute(queries["reopen_stories"], chosen)
        return _resolve(this, loaded, workers, scheduler, progress, started)


def _resolve(
    this: Run,
    model: Model,
    workers: int | None,
    scheduler: str | None,
    progress: Progress,
    started: float,
) -> RunSummary:
    queries = load_queries("run")
    with this.begin() as connection:
        model_id = register_model(connection, model).model_id
        connection.execute(queries["record_model"], {"run_id": this.run_id, "model_id": model_id})
        waiting = connection.scalar(queries["anything_waits"])
    if waiting:
        from jcoref.pipeline.waves import resolve_waiting  # Slow, and a quiet night can skip it.

        resolve_waiting(this, model, worker_count=workers, scheduler=scheduler, progress=progress)
    with this.begin() as connection:
        totals = connection.execute(queries["totals"], {"run_id": this.run_id}).mappings().one()
    this.counts.update({name: count for name, count in totals.items() if count})
    counts = {field.name: this.counts[field.name] for field in fields(RunSummary)[1:-1]}
    return RunSummary(run_id=this.run_id, seconds=round(time.monotonic() - started, 1), **counts)
