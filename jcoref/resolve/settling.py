"""Lee et al. 2012, Algorithm 1, for a batch of stories whose documents are analysed."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from pathlib import Path

from sqlalchemy import Connection

from jcoref.analysis.encoder import Encoder
from jcoref.analysis.records import Analysis
from jcoref.db.queries import load_queries
from jcoref.errors import JcorefError
from jcoref.resolve.candidates import find_candidates
from jcoref.resolve.merge_log import record_merges
from jcoref.resolve.model import Model, Rules, Settings
from jcoref.resolve.rounds import Begin, run_rounds
from jcoref.resolve.rule_steps import join_certain, join_pronouns, load_partition, twins
from jcoref.resolve.stored import forget, load_analyses, store_vectors
from jcoref.resolve.stored_candidates import store_candidates
from jcoref.resolve.template_tree import template_candidates
from jcoref.stories.neighbours import contexts

# A large story takes its new documents this many at a time, so that memory has a bound.
DOCUMENTS_PER_TURN = 30


def settle_stories(
    begin: Begin, run_id: int, model: Model, rules: Rules, story_ids: Sequence[int]
) -> None:
    """Take these stories' documents from `analysed` to `settled`, wherever they were left."""
    while True:
        with begin() as connection:
            analyses = pair_documents(connection, run_id, model, story_ids)
        if not analyses:
            return
        mention_ids = [mention.mention_id for one in analyses for mention in one.mentions]
        run_rounds(begin, run_id, rules, mention_ids)
        with begin() as connection:
            partition = load_partition(connection, analyses)
            join_pronouns(analyses, partition, model.settings)
            record_merges(connection, run_id, partition.merges)
            set_state(connection, [analysis.document_id for analysis in analyses], "settled")


def pair_documents(
    connection: Connection, run_id: int, model: Model, story_ids: Sequence[int]
) -> list[Analysis]:
    """Apply the sieves to each story's next documents and store their candidates.

    Returns the documents that are ready for the rounds, now or since an interrupted run.
    """
    settings = model.settings
    limit = None if settings.from_papers else DOCUMENTS_PER_TURN
    wanted = {"story_ids": list(story_ids), "limit": limit}
    turn = connection.execute(load_queries("waves")["next_turn"], wanted).all()
    pending: dict[int, list[int]] = defaultdict(list)
    for row in turn:
        if row.state == "analysed":
            pending[row.story_id].append(row.document_id)
    near = {
        story_id: _contexts(connection, settings, story_id, document_ids)
        for story_id, document_ids in pending.items()
    }
    originals = {row.document_id: row.original_id for row in turn if row.original_id}
    seen = {
        story_id: sorted(
            {*context, *chain(*context.values()), *filter(None, map(originals.get, context))}
        )
        for story_id, context in near.items()
    }
    needed = {row.document_id for row in turn}.union(*seen.values())
    analyses = load_analyses(connection, needed, vectors=settings.encoder)
    partition = load_partition(connection, list(analyses.values()))
    pending_ids = list(chain(*pending.values()))
    forget(connection, pending_ids, "candidates")
    for story_id, context in near.items():
        story = [analyses[document_id] for document_id in seen[story_id]]
        _check_size(settings, story_id, story)
        join_certain(story, set(context), partition, settings)
        if settings.candidates in ("nearest", "templates"):
            _store_candidates(connection, model, story, context)
    record_merges(connection, run_id, partition.merges)
    set_state(connection, pending_ids, "paired")
    return [analyses[row.document_id] for row in turn]


def set_state(connection: Connection, document_ids: Collection[int], state: str) -> None:
    row = {"document_ids": list(document_ids), "state": state}
    connection.execute(load_queries("waves")["set_state"], row)


@lru_cache(maxsize=1)
def load_encoder(folder: Path, fingerprint: str) -> Encoder:
    """A process's one encoder. The fingerprint tells a retrained folder from what it was."""
    return Encoder(folder)


def _contexts(
    connection: Connection, settings: Settings, story_id: int, pending: list[int]
) -> dict[int, list[int]]:
    if not settings.from_papers:
        return contexts(connection, story_id, pending)
    paired = connection.scalars(load_queries("waves")["paired_in_story"], {"story_id": story_id})
    everyone = sorted([*paired, *pending])
    return {one: [other for other in everyone if other != one] for one in pending}


def _check_size(settings: Settings, story_id: int, story: Sequence[Analysis]) -> None:
    count, limit = sum(len(analysis.mentions) for analysis in story), settings.max_story_mentions
    if limit is not None and count > limit:
        raise JcorefError(
            f"Story {story_id} has {count:,} mentions in {len(story)} articles. This model "
            f"compares every pair, so it takes at most {limit:,} in a story. Nothing is lost: "
            "`jcoref resolve` finishes the work with the default model."
        )


def _store_candidates(
    connection: Connection, model: Model, story: Sequence[Analysis], near: Mapping[int, list[int]]
) -> None:
    own: dict[int, Analysis] = {}
    for analysis in story:
        if len(twins(analysis)) < len(analysis.mentions):
            if model.settings.encoder and analysis.vectors is None:
                _restore_vectors(connection, model, analysis)
            own[analysis.document_id] = _without_twins(analysis)
    near = {
        one: [other for other in others if other in own]
        for one, others in near.items()
        if one in own
    }
    if near:
        find = template_candidates if model.settings.candidates == "templates" else find_candidates
        store_candidates(connection, find(own, near, model))


def _restore_vectors(connection: Connection, model: Model, analysis: Analysis) -> None:
    analysis.vectors = load_encoder(model.folder, model.fingerprint).vectors(analysis)
    store_vectors(connection, analysis)


def _without_twins(analysis: Analysis) -> Analysis:
    """What a copy says that its original does not."""
    if not (copied := twins(analysis)):
        return analysis
    rows = [row for row, one in enumerate(analysis.mentions) if one.mention_id not in copied]
    return replace(
        analysis,
        mentions=[analysis.mentions[row] for row in rows],
        arguments=[one for one in analysis.arguments if copied.keys().isdisjoint(one[:2])],
        constructs=[one for one in analysis.constructs if copied.keys().isdisjoint(one[:2])],
        vectors=None if analysis.vectors is None else analysis.vectors[rows],
    )
