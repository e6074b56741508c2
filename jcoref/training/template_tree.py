"""Fit the decision tree of Cybulska and Vossen 2015, section 3."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.tree import DecisionTreeClassifier

from jcoref.errors import JcorefError
from jcoref.progress import Progress, silent
from jcoref.resolve.affinity.bags import codes
from jcoref.resolve.model import MERGE_BAR
from jcoref.resolve.template_tree import Node, Tree, impute
from jcoref.resolve.templates import Templates
from jcoref.training.labelled import LabelledAnalysis

FOLDS = 10
DEPTHS = range(1, 21)
# Nearly all pairs are of unrelated events. One in this many stands for the rest, with that weight.
UNRELATED_PER_EXAMPLE = 50


class Examples(NamedTuple):
    features: NDArray[np.float32]
    corefer: NDArray[np.bool_]
    weights: NDArray[np.float64]
    folds: NDArray[np.intp]

    def where(self, rows: NDArray[np.bool_]) -> "Examples":
        return Examples(
            self.features[rows], self.corefer[rows], self.weights[rows], self.folds[rows]
        )


def fit_tree(
    documents: Sequence[LabelledAnalysis], names: Sequence[str], progress: Progress = silent
) -> Tree:
    """Fit on all pairs of events, at the depth with the fewest errors in cross-validation."""
    examples = _examples(documents, names)
    if not examples.corefer.any():
        raise JcorefError("No two event mentions of the training documents corefer.")
    known = ~np.isnan(examples.features)
    means = examples.weights @ np.nan_to_num(examples.features) / (examples.weights @ known + 1e-9)
    imputed = dict(zip(names, means.round(6).tolist(), strict=True))
    errors = np.zeros(len(DEPTHS))
    for fold in range(FOLDS):
        progress("Choosing the tree's depth", fold, FOLDS)
        held, rest = examples.where(examples.folds == fold), examples.where(examples.folds != fold)
        if len(held.weights) and len(rest.weights):
            # A tree grows greedily, so the deepest one holds all the shallower ones.
            tree = _grow(rest, imputed, max(DEPTHS))
            for place, depth in enumerate(DEPTHS):
                wrong = (tree.shares(held.features, depth) > MERGE_BAR) != held.corefer
                errors[place] += held.weights[wrong].sum()
    progress("Choosing the tree's depth", FOLDS, FOLDS)
    return _grow(examples, imputed, DEPTHS[int(errors.argmin())])


def _examples(documents: Sequence[LabelledAnalysis], names: Sequence[str]) -> Examples:
    """A pair's fold follows its first event's topic, so no chain is on both sides of a split."""
    templates = Templates((document.analysis for document in documents), names)
    by_id = {document.analysis.document_id: document for document in documents}
    owners = [(by_id[event.document_id], event.mention_id) for event in templates.events]
    clusters = codes(document.clusters.get(mention_id) for document, mention_id in owners)
    topics = codes(document.topic for document, _ in owners)
    lemmas = codes(event.lemma for event in templates.events)
    # With too few topics to hold one out, the events themselves are dealt into the folds.
    folds = (topics if len(set(topics)) >= FOLDS else np.arange(len(topics))) % FOLDS
    chance, parts = np.random.default_rng(0), []
    for left, right, features in templates.pairs(np.flatnonzero(clusters)):
        corefer = clusters[left] == clusters[right]
        related = corefer | (lemmas[left] == lemmas[right]) | (topics[left] == topics[right])
        kept = related | (chance.integers(UNRELATED_PER_EXAMPLE, size=len(left)) == 0)
        weights = np.where(related, 1.0, UNRELATED_PER_EXAMPLE)
        examples = Examples(features, corefer, weights, folds[left])
        parts.append(examples.where(kept & (clusters[right] > 0)))
    if not parts:
        raise JcorefError("The training documents have no labelled event mentions.")
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def _grow(examples: Examples, imputed: dict[str, float], depth: int) -> Tree:
    classifier = DecisionTreeClassifier(criterion="entropy", max_depth=depth, random_state=0)
    classifier.fit(impute(examples.features, imputed), examples.corefer, examples.weights)
    fitted, names = classifier.tree_, list(imputed)
    shares = fitted.value[:, 0] @ classifier.classes_

    def node(number: int) -> Node:
        share = round(float(shares[number]), 4)
        if fitted.children_left[number] < 0:
            return Node(share)
        return Node(
            share,
            names[fitted.feature[number]],
            float(fitted.threshold[number]),
            node(fitted.children_left[number]),
            node(fitted.children_right[number]),
        )

    return Tree(imputed, depth, node(0))
