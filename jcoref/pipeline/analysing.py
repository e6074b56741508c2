"""Getting a wave's documents analysed by the workers, and storing what they find."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from functools import partial
from typing import Any

from sqlalchemy import Connection

from jcoref.analysis.records import Analysis, GivenMention
from jcoref.db.queries import load_queries
from jcoref.db.runs import Run
from jcoref.history.replay import decide_again, retire_mentions
from jcoref.lexicon.granularity import Granularity
from jcoref.pipeline import workers
from jcoref.pipeline.batching import in_batches
from jcoref.pipeline.carrying import carried_ids, copied_part, renumbered, with_copied_part
from jcoref.pipeline.workers import Failure, Text
from jcoref.progress import Progress
from jcoref.resolve.model import Model
from jcoref.resolve.stored import forget, load_analyses, store_analyses

CHARACTERS_PER_TASK = 20_000
CHARACTERS_IN_FLIGHT = 5_000_000


def analyse_admitted(run: Run, model: Model, worker_count: int, progress: Progress) -> None:
    """Take every document from `admitted` to `analysed`: originals first, then their copies."""
    queries, done = load_queries("waves"), 0
    with run.begin() as connection:
        task = partial(workers.analyse, model, pickle.dumps(Granularity.stored(connection)))
    while True:
        with run.begin() as connection:
            total = done + connection.execute(queries["count_admitted"]).scalar_one()
            rows = connection.execute(queries["to_analyse"], {"limit": CHARACTERS_IN_FLIGHT}).all()
            originals = load_analyses(connection, {row.original_id for row in rows} - {None})
        if not rows:
            return
        progress("Analysing articles", done, total)
        copied = {
            row.document_id: copied_part(originals[row.original_id], row.text)
            for row in rows
            if row.original_id is not None
        }
        texts = [_text(row, copied.get(row.document_id)) for row in rows]
        for results in _analysed(task, texts, worker_count):
            with run.begin() as connection:
                _store(connection, run, results, copied)
            done += len(results)
            progress("Analysing articles", done, total)


def _text(row: Any, copied: Analysis | None) -> Text:
    given = row.given_mentions and [GivenMention(*mention) for mention in row.given_mentions]
    skip = {(one.sentence_start, one.sentence_end) for one in copied.mentions} if copied else set()
    return Text(row.document_id, row.text, row.published, given, sorted(skip))


def _analysed(
    task: Callable[[list[Text]], list[Analysis | Failure]], texts: Sequence[Text], worker_count: int
) -> Iterator[list[Analysis | Failure]]:
    """The results in the order of the texts. After a worker dies, find out which text killed it."""
    batches = in_batches(texts, lambda text: len(text.text), CHARACTERS_PER_TASK)
    while batches:
        try:
            for results in workers.pool(worker_count).map(task, list(batches)):
                del batches[0]
                yield results
        except BrokenExecutor:
            for text in batches.pop(0):
                # A worker that dies with no text in hand fails the run, not the document.
                workers.pool(worker_count).submit(task, []).result()
                try:
                    yield workers.pool(worker_count).submit(task, [text]).result()
                except BrokenExecutor:
                    reason = "Analysis killed its worker, by a crash or for lack of memory."
                    yield [Failure(text.document_id, reason)]


def _store(
    connection: Connection,
    run: Run,
    results: Sequence[Analysis | Failure],
    copied: dict[int, Analysis],
) -> None:
    queries, fresh = load_queries("waves"), []
    for result in results:
        wanted = {"document_id": result.document_id}
        if isinstance(result, Failure):
            connection.execute(queries["fail"], result._asdict() | {"run_id": run.run_id})
            run.counts["failed"] += 1
            continue
        if part := copied.get(result.document_id):
            result = with_copied_part(result, part)
        if old := connection.execute(queries["old_mentions"], wanted).all():
            _revise(connection, run.run_id, result, old)
        else:
            fresh.append(result)
        connection.execute(queries["analysed"], wanted)
        run.counts["mentions"] += len(result.mentions)
    store_analyses(connection, run.run_id, fresh)


def _revise(connection: Connection, run_id: int, analysis: Analysis, old: Sequence[Any]) -> None:
    """Replace a document's analysis. Mentions that are still there keep their IDs and clusters."""
    queries, document_id = load_queries("waves"), analysis.document_id
    wanted = {"document_ids": [document_id]}
    _, old_text, _ = connection.execute(load_queries("analyses")["analysed_texts"], wanted).one()
    ids = carried_ids(old_text, old, analysis)
    known = {mention.mention_id for mention in old}.intersection(ids.values())
    lost = [mention.mention_id for mention in old if mention.mention_id not in known]
    decide_again(connection, run_id, retire_mentions(connection, run_id, lost))
    if old_text != analysis.text:
        connection.execute(queries["forget_positions"], {"mention_ids": lost})
    forget(connection, [document_id], "arguments", "constructs", "vectors")
    revived = {"run_id": run_id, "mention_ids": list(known)}
    connection.execute(load_queries("replay")["revive"], revived)
    store_analyses(connection, run_id, [renumbered(analysis, ids)], known)
    connection.execute(queries["readmit_copies"], {"document_id": document_id})
