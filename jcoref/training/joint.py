"""Training the default design: the encoder, then the affinity model, then the cluster regressor."""

import shutil
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, groupby
from pathlib import Path

from sqlalchemy import text

from jcoref.analysis.analyser import Analyser
from jcoref.analysis.encoder import NETWORK_FILE, TOKENIZER_FILE, Encoder
from jcoref.db.queries import load_queries
from jcoref.db.runs import Run
from jcoref.errors import UsageError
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
from jcoref.training.encoders import LEAST_TOPICS, share_out, train_encoder
from jcoref.training.labelled import (
    LabelledAnalysis,
    with_gold_mentions,
    with_own_mentions,
)
from jcoref.training.news import News
from jcoref.training.regression import train_scorer

EPOCHS = 3
# Added to the biases. Events get none: on raw news too many of their close calls are wrong.
LENIENCY = {"event": 0.0, "proper": 0.09, "common": 0.09}
MENTIONS_PER_BATCH = 20_000
_LEFT_OUT = {"granularity": ("granularity", "name_inside", "dates_")}  # Prefixes of pair features.

Stories = dict[int, list[LabelledAnalysis]]


def train_joint(
    base: Model,
    corpora: Sequence[Sequence[LabelledDocument]],
    folder: Path,
    *,
    news: News,
    finetune: bool = False,
    without: Collection[str] = (),
    progress: Progress = silent,
) -> None:
    """Write a model. The pair models see a corpus with its gold mentions, and with their own."""
    shares = [share_out(one) if finetune else ([], [*one]) for one in corpora]
    taught, held = ([*chain(*parts)] for parts in zip(*shares, strict=True))
    if finetune:
        _check_lessons([*taught, *news.encoder], [*taught, *held])
    with scratch_run("train") as run:
        sources, stories = gold_stories(run, base, held, progress)
        if afresh := finetune or "finetuning" in without:
            tags = [replace(one, clusters={}) for one in chain(*stories.values())]
            found = partial(with_own_mentions, Analyser(encoder=Encoder(base.folder)))
            encoder = train_encoder(
                tags + _analyse(partial(with_gold_mentions, Analyser()), taught, progress),
                _analyse(found, news.encoder if finetune else [], progress),
                base.folder / TOKENIZER_FILE,
                folder,
                stock=not finetune,
                progress=progress,
            )
        else:
            for name in (NETWORK_FILE, TOKENIZER_FILE):
                shutil.copyfile(base.folder / name, folder / name)
            encoder = Encoder(folder)
        for one in chain(*stories.values()):
            one.analysis.vectors = encoder.vectors(one.analysis)
        again = [[sources[one.analysis.document_id] for one in own] for own in stories.values()]
        again += [[*story] for _, story in groupby(news.pairs, lambda document: document.story)]
        for done, story in enumerate(again, 1):
            stories |= own_story(run, story, encoder)
            progress("Analysing whole stories", done, len(again))
        fit_pairs(run, base, stories, folder, afresh=afresh, without=without, progress=progress)


def fit_pairs(
    run: Run,
    base: Model,
    stories: Stories,
    folder: Path,
    *,
    afresh: bool,
    without: Collection[str],
    progress: Progress,
) -> None:
    """Write the affinity model and the cluster regressor, from analyses with their vectors."""
    left_out = [prefix for part in without for prefix in _LEFT_OUT.get(part, ())]
    examples, old = [*pair_examples(run, stories)], load_affinity_model(base)
    fit_affinity(examples, old, afresh=afresh, without=left_out).save(folder)
    save_model(folder, base.settings, first_scorer(without, None if afresh else base.scorer))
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


def own_story(run: Run, documents: Sequence[LabelledDocument], encoder: Encoder) -> Stories:
    """Store documents as one more story, and analyse them with the system's own mentions."""
    ids = store_corpus(run, [document.record for document in documents])
    with run.begin() as connection:
        story_id = assign(connection, run.run_id, ids, None)
        place_documents(connection, run.run_id, ids)
    analyser = Analyser(encoder=encoder)
    return {story_id: [*map(partial(with_own_mentions, analyser), ids, documents)]}


def _check_lessons(taught: Sequence[LabelledDocument], corpora: Sequence[LabelledDocument]) -> None:
    """A new encoder starts from stock MiniLM, which knows neither clusters nor heads."""
    if not taught:
        raise UsageError(f"--finetune needs --news, or a corpus of {LEAST_TOPICS} stories or more.")
    if all(mention.kind == "event" for one in corpora for mention in one.mentions):
        raise UsageError("--finetune needs documents that mark all their events and entities.")


def _analyse(
    analyse: Callable[[int, LabelledDocument], LabelledAnalysis],
    documents: Sequence[LabelledDocument],
    progress: Progress,
) -> list[LabelledAnalysis]:
    found, step = [], f"Analysing {len(documents):,} articles for the encoder"
    for number, document in enumerate(documents):
        found.append(analyse(number, document))
        progress(step, len(found), len(documents))
    return found


def pair_examples(run: Run, stories: Stories) -> Iterator[PairExamples]:
    for story_id, story in stories.items():
        if gold := _gold(story):
            analyses = [one.analysis for one in story]
            with run.begin() as connection:
                near = contexts(connection, story_id, [one.document_id for one in analyses])
            yield story_examples(analyses, near, gold)


def first_scorer(without: Collection[str], old: Scorer | None = None) -> Scorer:
    """Where Algorithm 2 starts: from an `old` scorer, or else average link over the affinities."""
    unused = ROLE_FEATURES if "roles" in without else ("shared_roles", "same_left", "same_right")
    names = tuple(name for name in FEATURES if name not in unused)
    scorer = {}
    for group in GROUPS:
        bias, weights = 0.0, {"affinity_mean": 1.0}
        if old:
            bias = old[group].bias - LENIENCY[group]
            weights = dict(zip(old[group].features, old[group].weights, strict=True))
        scorer[group] = Regressor(bias, names, tuple(weights.get(name, 0.0) for name in names))
    return scorer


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


def _gold(documents: Sequence[LabelledAnalysis]) -> dict[int, str]:
    return {mention_id: name for one in documents for mention_id, name in one.clusters.items()}
