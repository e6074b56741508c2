"""Getting documents analysed by the workers, and storing what they find."""

from collections.abc import Callable, Collection, Sequence
from concurrent.futures import Future
from typing import Any

from sqlalchemy import Connection

from jcoref.analysis.records import Analysis, GivenMention
from jcoref.db.queries import load_queries
from jcoref.db.runs import Run
from jcoref.history.replay import decide_again, retire_mentions
from jcoref.pipeline import tasks
from jcoref.pipeline.batching import in_batches
from jcoref.pipeline.carrying import carried_ids, copied_part, renumbered, with_copied_part
from jcoref.pipeline.tasks import Brief, Failure, Text
from jcoref.pipeline.workers import Workers
from jcoref.resolve.stored import forget, load_analyses, store_analyses

CHARACTERS_PER_TASK = 20_000
CHARACTERS_PER_COMMIT = 60_000
CHARACTERS_IN_FLIGHT = 2_000_000


class Analysing:
    """Analysis needs no database, so the workers can do it ahead, while the run is busy."""

    def __init__(self, brief: Brief, workers: Workers, report: Callable[[int], None]) -> None:
        """`report` is told of each number of documents that were stored."""
        self._brief, self._workers, self._report = brief, workers, report
        self._begun: dict[int, tuple[list[Text], Future[list[Analysis | Failure]]]] = {}
        self._ready: dict[int, Analysis | Failure] = {}

    def look_ahead(
        self, connection: Connection, story_ids: Collection[int] | None, characters: int
    ) -> None:
        """Begin on the admitted originals of these stories, or of any."""
        rows = _to_analyse(connection, story_ids, characters)
        self._begin([_text(row, None) for row in rows if row.copy_of is None])

    def finish(self, story_ids: Collection[int]) -> None:
        """Take these stories' documents from `admitted` to `analysed`, originals before copies."""
        run = self._brief.run
        while True:
            with run.begin() as connection:
                rows = _to_analyse(connection, story_ids, CHARACTERS_IN_FLIGHT)
                originals = load_analyses(connection, {row.original_id for row in rows} - {None})
            if not rows:
                return
            copied = {
                row.document_id: copied_part(originals[row.original_id], row.text)
                for row in rows
                if row.original_id is not None
            }
            self._begin([_text(row, copied.get(row.document_id)) for row in rows])
            for batch in in_batches(rows, lambda row: len(row.text), CHARACTERS_PER_COMMIT):
                results = [self._result(row.document_id) for row in batch]
                with run.begin() as connection:
                    _store(connection, run, results, copied)
                self._report(len(results))

    def _begin(self, texts: Sequence[Text]) -> None:
        known = {*self._begun, *self._ready}
        texts = [text for text in texts if text.document_id not in known]
        size = min(CHARACTERS_PER_TASK, sum(len(one.text) for one in texts) / self._workers.count)
        for batch in in_batches(texts, lambda text: len(text.text), size):
            task = (batch, self._submit(batch))
            self._begun |= {text.document_id: task for text in batch}

    def _submit(self, texts: list[Text]) -> Future[list[Analysis | Failure]]:
        return self._workers.executor().submit(tasks.analyse, self._brief, texts)

    def _result(self, document_id: int) -> Analysis | Failure:
        if document_id not in self._ready:
            texts, future = self._begun[document_id]
            for text in texts:
                del self._begun[text.document_id]
            try:
                results = future.result()
            except self._workers.death:
                results = [self._alone(text) for text in texts]
                self._repeat_lost()
            self._ready |= {result.document_id: result for result in results}
        return self._ready.pop(document_id)

    def _alone(self, text: Text) -> Analysis | Failure:
        """After a worker has died, find out whether this text killed it."""
        self._submit([]).result()  # A death with no text in hand fails the run, not the document.
        try:
            return self._submit([text]).result()[0]
        except self._workers.death:
            reason = "Analysis killed its worker, by a crash or for lack of memory."
            return Failure(text.document_id, reason)

    def _repeat_lost(self) -> None:
        """One death ends all the tasks of a local pool."""
        lost = {
            text.document_id: text
            for texts, future in self._begun.values()
            if future.done() and isinstance(future.exception(), self._workers.death)
            for text in texts
        }
        self._begun = {key: task for key, task in self._begun.items() if key not in lost}
        self._begin(list(lost.values()))


def _to_analyse(
    connection: Connection, story_ids: Collection[int] | None, characters: int
) -> Sequence[Any]:
    wanted = {"story_ids": story_ids if story_ids is None else [*story_ids], "limit": characters}
    return connection.execute(load_queries("waves")["to_analyse"], wanted).all()


def _text(row: Any, copied: Analysis | None) -> Text:
    given = row.given_mentions and [GivenMention(*mention) for mention in row.given_mentions]
    skip = {(one.sentence_start, one.sentence_end) for one in copied.mentions} if copied else set()
    return Text(row.document_id, row.text, row.published, given, sorted(skip))


def _store(
    connection: Connection,
    run: Run,
    results: Sequence[Analysis | Failure],
    copied: dict[int, Analysis],
) -> None:
    queries, fresh = load_queries("waves"), []
    for result in results:
        wanted = {"document_id": result.document_id, "run_id": run.run_id}
        if isinstance(result, Failure):
            connection.execute(queries["fail"], wanted | {"reason": result.reason})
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
