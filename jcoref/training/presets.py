"""Training the papers' systems. A preset's folder says which settings and features it has."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path

from jcoref.analysis.analyser import Analyser
from jcoref.analysis.records import Analysis
from jcoref.db.queries import load_queries
from jcoref.errors import JcorefError
from jcoref.evaluation.corpora import LabelledDocument
from jcoref.evaluation.lee_protocol import is_fully_labelled
from jcoref.evaluation.scratch import scratch_run, store_analysed, store_corpus
from jcoref.pipeline.batching import in_batches
from jcoref.progress import Progress, silent
from jcoref.resolve.model import Model, Rules, Scorer, register_model, save_model
from jcoref.resolve.settling import pair_documents
from jcoref.resolve.template_tree import load_tree
from jcoref.stories.placement import place_documents
from jcoref.training.initial_weights import initial_scorer
from jcoref.training.labelled import (
    LabelledAnalysis,
    analyse_sentences,
    matched_labels,
    with_gold_mentions,
)
from jcoref.training.regression import train_scorer
from jcoref.training.template_tree import fit_tree

EPOCHS = 10
PAIRS_PER_BATCH = 300_000


def train_preset(
    model: Model,
    documents: Sequence[LabelledDocument],
    folder: Path,
    *,
    progress: Progress = silent,
) -> None:
    """Write a model with the settings and features of this one, learnt from these documents."""
    scorer: Scorer = {}
    if model.settings.candidates == "templates":
        features = list(load_tree(model.folder).imputed)
        tree = fit_tree(list(with_gold_slots(documents, progress)), features, progress)
        folder.mkdir(parents=True, exist_ok=True)
        tree.save(folder)
    elif model.settings.candidates == "all":
        scorer = _train_lee(model, documents, progress)
    save_model(folder, model.settings, scorer)


def with_gold_slots(
    documents: Sequence[LabelledDocument], progress: Progress = silent
) -> Iterator[LabelledAnalysis]:
    """Analyse the gold mentions, in the slots that the corpus gives them."""
    analyser = Analyser()
    for number, document in enumerate(documents, 1):
        yield with_gold_mentions(analyser, number, document, slots=True)
        progress("Analysing articles", number, len(documents))


def _train_lee(model: Model, documents: Sequence[LabelledDocument], progress: Progress) -> Scorer:
    """Algorithm 2, on the system's own stories, and its own mentions in the annotated sentences."""
    analyser, all_marked = Analyser(mentions=model.settings.mentions), is_fully_labelled(documents)
    with scratch_run("train") as run:
        ids = store_corpus(run, [document.record for document in documents])
        analyses: dict[int, Analysis] = {}
        gold: dict[int, str] = {}
        for document_id, document in zip(ids, documents, strict=True):
            analysis = analyse_sentences(analyser, document_id, document.record, document.sentences)
            analyses[document_id] = analysis
            if all_marked:  # Then any other mention is a cluster of one.
                gold |= {one: f"spurious {one}" for one in _mention_ids([analysis])}
            gold |= matched_labels(analysis, document)
            progress("Analysing articles", len(analyses), len(documents))
        with run.begin() as connection:
            place_documents(connection, run.run_id, ids, method=model.settings.stories)
        store_analysed(run, list(analyses.values()))
        with run.begin() as connection:
            query = load_queries("evaluation")["stories"]
            members: dict[int, list[int]] = dict(connection.execute(query).all())
            stories = [[analyses[one] for one in story] for story in members.values()]
            stories.sort(key=lambda story: len(_mention_ids(story)))  # Alike in number of rounds.
            _check_size(model, stories[-1], dict(zip(ids, documents, strict=True)))
            batches = in_batches(stories, lambda s: len(_mention_ids(s)) ** 2 // 2, PAIRS_PER_BATCH)
            rules = register_model(connection, model)
            start = initial_scorer(connection, run.run_id, rules, batches, gold, progress)
            pair_documents(connection, run.run_id, model, list(members))
            return train_scorer(
                connection,
                run.run_id,
                Rules(model.settings, dict(start), rules.model_id),
                [_mention_ids([*chain(*batch)]) for batch in batches],
                gold,
                epochs=EPOCHS,
                progress=progress,
            )


def _check_size(
    model: Model, story: Sequence[Analysis], documents: Mapping[int, LabelledDocument]
) -> None:
    count, limit = len(_mention_ids(story)), model.settings.max_story_mentions
    if limit is not None and count > limit:
        raise JcorefError(
            f"{documents[story[0].document_id].record.origin}: its story has {count:,} mentions. "
            f"{model.name} compares every pair, so it takes at most {limit:,} in a story."
        )


def _mention_ids(analyses: Sequence[Analysis]) -> list[int]:
    return [mention.mention_id for analysis in analyses for mention in analysis.mentions]
