"""The order of the work. Each step leaves its mark in `documents.state`, so any run can go on.

A wave is the documents that get their stories together. Its stories are then resolved and
published in groups, each about half of what is left, while the next group is analysed.
"""

import pickle
from collections.abc import Sequence
from concurrent.futures import Future, as_completed
from typing import Any

from jcoref.db.queries import load_queries
from jcoref.db.runs import Run
from jcoref.history.judging import uphold_links
from jcoref.history.replay import decide_again, retire_mentions
from jcoref.lexicon.granularity import Granularity
from jcoref.pipeline import tasks
from jcoref.pipeline.admission import adopt_stories, give_stories
from jcoref.pipeline.analysing import CHARACTERS_IN_FLIGHT, Analysing
from jcoref.pipeline.batching import in_batches
from jcoref.pipeline.tasks import Brief
from jcoref.pipeline.workers import Workers, start_workers
from jcoref.progress import Progress, silent
from jcoref.resolve.model import Model, register_model
from jcoref.resolve.publish import publish
from jcoref.stories.dormancy import dormant_story_ids

DOCUMENTS_PER_WAVE = 1000
# In characters of text.
LEAST_GROUP = 300_000
LARGEST_BATCH = 200_000
AHEAD_OF_STORIES = 400_000


def resolve_waiting(
    run: Run,
    model: Model,
    *,
    worker_count: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> None:
    """Resolve every document that waits. An interrupted wave is finished first."""
    with run.begin() as connection:
        granularity = pickle.dumps(Granularity.stored(connection))
        brief = Brief(run, model, register_model(connection, model), granularity)
    with tasks.rare_collections(), start_workers(brief, worker_count, scheduler) as workers:
        waves = _Waves(brief, workers, progress)
        while waves.admit():
            group, following = waves.next_groups()
            waves.analyse(group)
            waves.settle(following)
            waves.publish()


class _Waves:
    def __init__(self, brief: Brief, workers: Workers, progress: Progress) -> None:
        self._brief, self._run, self._workers = brief, brief.run, workers
        self._queries, self._progress = load_queries("waves"), progress
        self._analysing = Analysing(brief, workers, lambda count: self._report("analysed", count))
        self._done = {"analysed": 0, "settled": 0}
        self._totals = dict(self._done)

    def admit(self) -> bool:
        """Start a wave, unless one is under way. False if nothing waits."""
        queries, run_id, rules = self._queries, self._run.run_id, self._brief.rules
        with self._run.begin() as connection:
            unfinished = connection.execute(queries["unfinished"]).scalar_one()
            limit = 0 if unfinished else DOCUMENTS_PER_WAVE
            admitted = connection.scalars(queries["admit"], {"limit": limit}).all()
            if not (unfinished or admitted):
                return False
            connection.execute(queries["take_over"], {"run_id": run_id})
            if admitted:
                self._analysing.look_ahead(connection, None, AHEAD_OF_STORIES)
                give_stories(connection, run_id, rules, admitted)
            adopt_stories(connection, run_id, rules)
            waiting = connection.execute(queries["count_waiting"]).mappings().one()
        self._totals = {step: done + waiting[step] for step, done in self._done.items()}
        self._report("analysed", 0)
        return True

    def next_groups(self) -> tuple[list[int], list[int]]:
        """The stories to resolve now, and those after them. They follow from the database alone."""
        with self._run.begin() as connection:
            stories = connection.execute(self._queries["stories_in_wave"]).all()
        group = {*_larger_half(stories), *(story.story_id for story in stories if story.begun)}
        return sorted(group), _larger_half([one for one in stories if one.story_id not in group])

    def analyse(self, story_ids: Sequence[int]) -> None:
        self._analysing.finish(story_ids)
        run_id = self._run.run_id
        with self._run.begin() as connection:
            lapsed = connection.scalars(self._queries["mentions_set_aside"]).all()
            decide_again(connection, run_id, retire_mentions(connection, run_id, lapsed))
            connection.execute(self._queries["gather_statistics"])

    def settle(self, following: Sequence[int]) -> None:
        """Have the workers resolve what is analysed, and then analyse the `following` stories."""
        workers = self._workers
        with self._run.begin() as connection:
            stories = connection.execute(self._queries["stories_to_settle"]).all()
            limit = min(LARGEST_BATCH, sum(story.characters for story in stories) / workers.count)
            batches = in_batches(stories, lambda story: story.characters, limit)
            begun = {self._submit(batch): batch for batch in batches}
            self._analysing.look_ahead(connection, following, CHARACTERS_IN_FLIGHT)
        again = {}
        for task in as_completed(begun):
            if isinstance(task.exception(), workers.death):
                # One death ends all the tasks of a local pool, so the cause may be another's text.
                again[self._submit(begun[task])] = begun[task]
            else:
                self._collect(task, begun[task])
        for task in as_completed(again):
            self._collect(task, again[task])

    def publish(self) -> None:
        run, links = self._run, self._brief.model.settings.links
        with run.begin() as connection:
            uphold_links(connection, run.run_id)
            publish(connection, run.run_id, new_links="anywhere" if links else "nowhere")
            run.counts["resolved"] += connection.execute(self._queries["finish"]).rowcount
            dormant = {"story_ids": dormant_story_ids(connection)}
            connection.execute(load_queries("removal")["drop_vectors"], dormant)
            connection.execute(self._queries["gather_statistics"])

    def _submit(self, stories: Sequence[Any]) -> Future[None]:
        story_ids = [story.story_id for story in stories]
        return self._workers.executor().submit(tasks.settle, self._brief, story_ids)

    def _collect(self, task: Future[None], stories: Sequence[Any]) -> None:
        task.result()
        self._report("settled", sum(story.documents for story in stories))

    def _report(self, step: str, count: int) -> None:
        self._done[step] += count
        done = self._done[step]
        name = "Analysing articles" if step == "analysed" else "Merging"
        self._progress(name, done, max(done, self._totals[step]))


def _larger_half(stories: Sequence[Any]) -> list[int]:
    """The first stories, up to half of the text. The last group is small: nothing overlaps it."""
    total = sum(story.characters for story in stories)
    limit = total / 2 if total > 1.5 * LEAST_GROUP else total + 1
    batches = in_batches(stories, lambda story: story.characters, max(limit, LEAST_GROUP))
    return [story.story_id for batch in batches[:1] for story in batch]
