"""Training the default design: the encoder, then the affinity model, then the cluster regressor."""

import shutil
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import text

from jcoref.analysis.analyser import Analyser
from jcoref.analysis.encoder import NETWORK_FILE, TOKENIZER_FILE, Encoder
from jcoref.db.queries import load_queries
from jcoref.db.runs import Run
from jcoref.evaluation.corpora import LabelledDocument
from jcoref.evaluation.scratch import scratch_run, store_analysed, store_corpus
from jcoref.pipeline.batching import in_batches
from jcoref.progress import Progress, silent
from jcoref.resolve.affinity.model import load_affinity_model
from jcoref.resolve.feature_names import FEATURES, ROLE_FEATURES
from jcoref.resolve.model import (
    GROUPS,
    Model,
    Regressor,
    Scorer,
    load_model,
    register_model,
    save_model,
)
from jcoref.resolve.settling import pair_documents, set_state
from jcoref.stories.assignments import assign
from jcoref.stories.neighbours import contexts
from jcoref.stories.placement import place_documents
from jcoref.training.affinity import PairExamples, fit_affinity, story_examples
from jcoref.training.encoders import folds, train_encoder
from jcoref.training.labelled import (
    LabelledAnalysis,
    analyse_record,
    with_gold_mentions,
    with_own_mentions,
)
from jcoref.training.news import NewsStory, news_examples
from jcoref.training.regression import train_scorer

EPOCHS = 3
# Added to the biases. The affinities are wary, and a merge that is missed is missed for good.
LENIENCY = {"event": 0.06, "proper": 0.07, "common": 0.07}
MENTIONS_PER_BATCH = 20_000
_LEFT_OUT = {"granularity": ("granularity", "name_inside", "dates_")}  # Prefixes of pair features.

Stories = dict[int, list[LabelledAnalysis]]


def train_joint(
    base: Model,
    documents: Sequence[LabelledDocument],
    folder: Path,
    *,
    finetune: bool = False,
    news: Sequence[NewsStory] = (),
    without: Collection[str] = (),
    progress: Progress = silent,
) -> None:
    """Write a model. Each document counts twice: with its gold mentions, and whole with its own."""
    tokenizer = base.folder / TOKENIZER_FILE
    with scratch_run("train") as run, TemporaryDirectory(prefix="jcoref-folds-") as scratch:
        sources, stories = gold_stories(run, base, documents, progress)
        everything = [one for story in stories.values() for one in story]
        parts = folds(list(stories.values())) if finetune else []
        if afresh := finetune or "finetuning" in without:
            encoder = train_encoder(
                everything, tokenizer, folder, stock=not finetune, progress=progress
            )
        else:
            for name in (NETWORK_FILE, TOKENIZER_FILE):
                shutil.copyfile(base.folder / name, folder / name)
            encoder = Encoder(folder)
        encoders = dict.fromkeys(sources, encoder)
        for number, (held, others) in enumerate(parts):
            own = train_encoder(others, tokenizer, Path(scratch, str(number)), progress=progress)
            encoders |= {one.analysis.document_id: own for one in held}
        stories |= own_stories(run, stories, sources, encoders, progress)
        examples = [*pair_examples(run, stories), *_news(news, encoder, progress)]
        left_out = [prefix for part in without for prefix in _LEFT_OUT.get(part, ())]
        old = load_affinity_model(base)
        fit_affinity(examples, old, afresh=afresh, without=left_out).save(folder)
        save_model(folder, base.settings, first_scorer(without))
        save_model(folder, base.settings, fit_scorer(run, load_model(folder), stories, progress))


def gold_stories(
    run: Run, base: Model, documents: Sequence[LabelledDocument], progress: Progress
) -> tuple[dict[int, LabelledDocument], Stories]:
    """Store the documents, find their stories as `run` would, and analyse their gold mentions."""
    ids = store_corpus(run, [document.record for document in documents])
    sources = dict(zip(ids, documents, strict=True))
    with run.begin() as connection:
        place_documents(connection, run.run_id, ids, method=base.settings.stories)
        members = connection.execute(load_queries("evaluation")["stories"]).all()
    analyser, labelled = Analyser(), {}
    for document_id, document in sources.items():
        labelled[document_id] = with_gold_mentions(analyser, document_id, document)
        progress("Analysing labelled mentions", len(labelled), len(sources))
    return sources, {story_id: [labelled[one] for one in own] for story_id, own in members}


def own_stories(
    run: Run,
    stories: Stories,
    sources: dict[int, LabelledDocument],
    encoders: dict[int, Encoder],
    progress: Progress,
) -> Stories:
    """Give the gold mentions their vectors, and store each story again with the system's own."""
    found: Stories = {}
    done = 0
    for story in stories.values():
        encoder = encoders[story[0].analysis.document_id]
        analyser = Analyser(encoder=encoder)
        documents = [sources[one.analysis.document_id] for one in story]
        ids = store_corpus(run, [document.record for document in documents])
        with run.begin() as connection:
            story_id = assign(connection, run.run_id, ids, None)
            place_documents(connection, run.run_id, ids)
        found[story_id] = []
        for one, document_id, document in zip(story, ids, documents, strict=True):
            one.analysis.vectors = encoder.vectors(one.analysis)
            found[story_id].append(with_own_mentions(analyser, document_id, one, document))
            progress("Analysing articles", done := done + 1, len(sources))
    return found


def pair_examples(run: Run, stories: Stories) -> Iterator[PairExamples]:
    for story_id, story in stories.items():
        if gold := _gold(story):
            analyses = [one.analysis for one in story]
            with run.begin() as connection:
                near = contexts(connection, story_id, [one.document_id for one in analyses])
            yield story_examples(analyses, near, gold)


def first_scorer(without: Collection[str]) -> Scorer:
    """Where Algorithm 2 starts: average link over the affinities."""
    unused = {"shared_roles", *(ROLE_FEATURES if "roles" in without else ())}
    names = tuple(name for name in FEATURES if name not in unused)
    weights = tuple(float(name == "affinity_mean") for name in names)
    return dict.fromkeys(GROUPS, Regressor(0.0, names, weights))


def fit_scorer(run: Run, model: Model, stories: Stories, progress: Progress) -> Scorer:
    everything = [one for story in stories.values() for one in story]
    store_analysed(run, [one.analysis for one in everything])
    with run.begin() as connection:
        for done, story_id in enumerate(stories, 1):
            while paired := pair_documents(connection, run.run_id, model, [story_id]):
                set_state(connection, [one.document_id for one in paired], "settled")
            progress("Pairing mentions", done, len(stories))
        connection.execute(text("ANALYZE"))
        mention_ids = (
            [mention.mention_id for one in story for mention in one.analysis.mentions]
            for story in stories.values()
        )
        batches = in_batches(mention_ids, len, MENTIONS_PER_BATCH)
        scorer = train_scorer(
            connection,
            run.run_id,
            register_model(connection, model),
            [[one for story in batch for one in story] for batch in batches],
            _gold(everything),
            epochs=EPOCHS,
            progress=progress,
        )
    return {g: replace(one, bias=round(one.bias + LENIENCY[g], 6)) for g, one in scorer.items()}


def _news(news: Sequence[NewsStory], encoder: Encoder, progress: Progress) -> list[PairExamples]:
    analyser, examples = Analyser(encoder=encoder), []
    for story in news:
        analyses = [analyse_record(analyser, *numbered) for numbered in enumerate(story.articles)]
        examples.append(news_examples(story, analyses))
        progress("Analysing the labelled news", len(examples), len(news))
    return examples


def _gold(documents: Sequence[LabelledAnalysis]) -> dict[int, str]:
    return {mention_id: name for one in documents for mention_id, name in one.clusters.items()}
