"""The order of the work. Each step leaves its mark in `documents.state`, so any run can go on."""

from collections.abc import Collection
from concurrent.futures import BrokenExecutor, as_completed

from sqlalchemy import Connection

from jcoref.db.queries import load_queries
from jcoref.db.runs import Run
from jcoref.errors import JcorefError
from jcoref.history.regrouping import MOVED_DOCUMENTS_PAIRED
from jcoref.history.replay import decide_again, retire_mentions, take_apart
from jcoref.pipeline import workers
from jcoref.pipeline.analysing import analyse_admitted
from jcoref.pipeline.batching import in_batches
from jcoref.progress import Progress, silent
from jcoref.resolve.model import Model, Rules, register_model
from jcoref.resolve.publish import mark_stale, publish
from jcoref.resolve.stored import live_mentions
from jcoref.stories.dormancy import dormant_story_ids
from jcoref.stories.placement import place_documents

DOCUMENTS_PER_WAVE = 1000
CHARACTERS_PER_BATCH = 200_000


def resolve_waiting(
    run: Run, model: Model, *, worker_count: int | None = None, progress: Progress = silent
) -> None:
    """Resolve every document that waits. An interrupted wave is finished first."""
    worker_count = workers.worker_count(worker_count)
    try:
        while rules := prepare_wave(run, model, worker_count=worker_count, progress=progress):
            _settle_wave(run, model, rules, worker_count, progress)
            progress("Linking and publishing", 0, 1)
            _publish_wave(run, model)
            progress("Linking and publishing", 1, 1)
    except BaseException:
        workers.stop(worker_count)  # Or the tasks in hand would hold up the exit.
        raise


def prepare_wave(
    run: Run, model: Model, *, worker_count: int, progress: Progress = silent
) -> Rules | None:
    """Give the next wave's documents their stories and their mentions. None if nothing waits."""
    queries = load_queries("waves")
    with run.begin() as connection:
        unfinished = connection.execute(queries["unfinished"]).scalar_one()
        limit = 0 if unfinished else DOCUMENTS_PER_WAVE
        admitted = connection.scalars(queries["admit"], {"limit": limit}).all()
        if not (unfinished or admitted):
            return None
        for _ in range(min(worker_count, len(admitted))):
            workers.pool(worker_count).submit(workers.load_models, model)
        rules = register_model(connection, model)
        connection.execute(queries["take_over"], {"run_id": run.run_id})
        if admitted:
            progress("Finding stories", 0, len(admitted))
            placed = place_documents(
                connection, run.run_id, admitted, method=model.settings.stories
            )
            connection.execute(
                queries["after_joins"],
                {
                    "absorbed_ids": list(placed.joined),
                    "heir_ids": list(placed.joined.values()),
                    "model_id": rules.model_id,
                    "moved_ids": placed.moved,
                    "limit": MOVED_DOCUMENTS_PAIRED,
                },
            )
            mark_stale(connection, live_mentions(connection, placed.moved))
            progress("Finding stories", len(admitted), len(admitted))
        others = connection.scalars(queries["adopt_stories"], {"model_id": rules.model_id}).all()
        start_over(connection, run.run_id, others)
    analyse_admitted(run, model, worker_count, progress)
    with run.begin() as connection:
        lapsed = connection.scalars(queries["mentions_set_aside"]).all()
        decide_again(connection, run.run_id, retire_mentions(connection, run.run_id, lapsed))
        connection.execute(queries["gather_statistics"])
    return rules


def start_over(connection: Connection, run_id: int, story_ids: Collection[int]) -> None:
    """Undo the merges within some stories, and have their documents analysed again."""
    queries = load_queries("waves")
    document_ids = connection.scalars(queries["readmit"], {"story_ids": list(story_ids)}).all()
    mention_ids = live_mentions(connection, document_ids)
    merge_ids = connection.scalars(
        load_queries("replay")["merges_among"], {"mention_ids": mention_ids}
    )
    take_apart(connection, run_id, mention_ids, undo=set(merge_ids))


def _settle_wave(
    run: Run, model: Model, rules: Rules, worker_count: int, progress: Progress
) -> None:
    with run.begin() as connection:
        stories = connection.execute(load_queries("waves")["stories_to_settle"]).all()
    limit = min(CHARACTERS_PER_BATCH, sum(story.characters for story in stories) / worker_count)
    batches = in_batches(stories, lambda story: story.characters, limit)
    pool = workers.pool(worker_count)
    tasks = {
        pool.submit(workers.settle, run, model, rules, [story.story_id for story in batch]): batch
        for batch in batches
    }
    done, total = 0, sum(story.documents for story in stories)
    progress("Merging", done, total)
    for task in as_completed(tasks):
        try:
            task.result()
        except BrokenExecutor:
            raise JcorefError(
                "A worker was killed, perhaps for lack of memory. Nothing is lost: the next run "
                "finishes the work, and with fewer --workers it needs less."
            ) from None
        done += sum(story.documents for story in tasks[task])
        progress("Merging", done, total)


def _publish_wave(run: Run, model: Model) -> None:
    queries = load_queries("waves")
    with run.begin() as connection:
        publish(connection, run.run_id, new_links="anywhere" if model.settings.links else "nowhere")
        run.counts["resolved"] += connection.execute(queries["finish"]).rowcount
        dormant = {"story_ids": dormant_story_ids(connection)}
        connection.execute(load_queries("removal")["drop_vectors"], dormant)
        connection.execute(queries["gather_statistics"])
