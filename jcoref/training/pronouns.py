"""Fit the pronoun ranker on model-labelled news: `python -m jcoref.training.pronouns PATH...`."""

import random
import sys
from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from jcoref.analysis.analyser import Analyser
from jcoref.resolve.partition import Partition
from jcoref.resolve.pronouns import resolve_pronouns
from jcoref.resolve.pronouns.features import Choice
from jcoref.resolve.pronouns.ranker import FEATURES, Floats, Ranker, rows_of
from jcoref.resolve.sieves import apply_sieves
from jcoref.resolve.sieves.phrases import Phrase
from jcoref.training.labelled import LabelledAnalysis, with_own_mentions
from jcoref.training.news import read_news

_NETWORKS = 5
_UNITS = 10
_PENALTY = 12.0
_STEPS = 200
_FOUND_BY_ROUNDS = 0.3  # Of the right merges that the sieves leave.

Example = tuple[Floats, list[bool]]  # A pronoun's rows, and which of them are right.


def fit_ranker(documents: Sequence[LabelledAnalysis]) -> Ranker:
    """Fit on the clusters that the labels would build, and again on those the ranker builds."""
    first = _fit([example for document in documents for example in _examples(document, None)])
    examples = [example for document in documents for example in _examples(document, first)]
    # One small network depends much on where it started, so the ranker is the mean of several.
    networks = [_fit(examples, seed) for seed in range(_NETWORKS)]
    return Ranker(
        np.hstack([network.hidden for network in networks]),
        np.hstack([network.output for network in networks]) / _NETWORKS,
    )


def _examples(document: LabelledAnalysis, ranker: Ranker | None) -> list[Example]:
    labels, examples = document.clusters, []

    def choose(choice: Choice) -> Phrase | None:
        label = labels.get(choice.pronoun.mention_id)
        right = [bool(label) and labels.get(p.mention_id) == label for p in choice.antecedents]
        if label:
            examples.append((rows_of(choice), [not any(right), *right]))
        if ranker:
            return ranker.choose(choice)
        return choice.antecedents[right.index(True)] if any(right) else None

    resolve_pronouns(document.analysis, _before_pronouns(document), choose=choose)
    return examples


def _before_pronouns(document: LabelledAnalysis) -> Partition:
    """The clusters after the sieves, with some right merges that stand in for the rounds."""
    analysis = document.analysis
    partition = Partition.of_singletons(mention.mention_id for mention in analysis.mentions)
    apply_sieves([analysis], {analysis.document_id}, partition, scope="document")
    chance = random.Random(analysis.text)
    firsts: dict[str, int] = {}
    for mention in analysis.mentions:
        mention_id, label = mention.mention_id, document.clusters.get(mention.mention_id)
        if label and mention.form != "pronoun" and partition.cluster_of(mention_id) == mention_id:
            first = firsts.setdefault(label, mention_id)
            if chance.random() < _FOUND_BY_ROUNDS:
                partition.join(first, mention_id, "score")
    return partition


def _fit(examples: Sequence[Example], seed: int = 0) -> Ranker:
    """Maximise the probability of each pronoun's right rows, taken together."""
    rows = np.concatenate([rows for rows, _ in examples], dtype=np.float32)
    right = np.concatenate([right for _, right in examples])
    sizes = np.array([len(right) for _, right in examples])
    starts = sizes.cumsum() - sizes

    def loss(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(-1, _UNITS).astype(np.float32)
        units = np.maximum(rows @ weights[:-1], 0)
        scores = (units @ weights[-1]).astype(np.float64)
        odds = np.exp(scores - np.maximum.reduceat(scores, starts).repeat(sizes)) + 1e-30
        total, wanted = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        slope = (odds / total.repeat(sizes) - odds * right / wanted.repeat(sizes)).astype("float32")
        gradient = np.vstack([rows.T @ (np.outer(slope, weights[-1]) * (units > 0)), slope @ units])
        value = np.log(total / wanted).sum() + _PENALTY * flat @ flat / 2
        return value, gradient.ravel() + _PENALTY * flat

    start = np.random.default_rng(seed).normal(0, 0.2, (len(FEATURES) + 1) * _UNITS)
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS})
    weights = found.x.reshape(-1, _UNITS)
    return Ranker(weights[:-1], weights[-1])


def main(paths: Sequence[str]) -> None:
    news = read_news(paths)
    if not (news.encoder or news.pairs):
        sys.exit("Name files that hold the training stories of the AllSides articles.")
    analyser, documents = Analyser(), enumerate([*news.encoder, *news.pairs], 1)
    fit_ranker([with_own_mentions(analyser, *numbered) for numbered in documents]).save()


if __name__ == "__main__":
    main(sys.argv[1:])
