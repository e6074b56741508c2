"""The decision tree that scores pairs of sentence templates, and the candidates that it gives."""

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter, ValidationError

from jcoref.analysis.records import Analysis
from jcoref.errors import JcorefError
from jcoref.resolve.model import MERGE_BAR, Model
from jcoref.resolve.stored_candidates import Candidates
from jcoref.resolve.templates import TEMPLATE_FEATURES, Templates

TREE_FILE = "tree.json"


@dataclass(frozen=True)
class Node:
    """The share of training pairs here that corefer, and unless it is a leaf, a question."""

    share: float
    feature: str | None = None
    threshold: float | None = None
    at_most: "Node | None" = None
    above: "Node | None" = None


@dataclass(frozen=True)
class Tree:
    """`imputed` names the features, each with the value that stands in where a slot is empty."""

    imputed: dict[str, float]
    depth: int
    root: Node

    def __post_init__(self) -> None:
        if unknown := sorted(self.imputed.keys() - TEMPLATE_FEATURES):
            raise ValueError(f"this jcoref has no feature {', '.join(unknown)}")
        if not self.imputed:
            raise ValueError("it names no features")
        for node in self.questions():
            if node.feature not in self.imputed or node.threshold is None:
                raise ValueError(f"a node asks for the feature {node.feature}")

    def questions(self) -> Iterator[Node]:
        """The nodes that are not leaves."""
        nodes = [self.root]
        for node in nodes:
            if node.at_most and node.above:
                nodes += [node.at_most, node.above]
                yield node

    def shares(
        self, features: NDArray[np.float32], depth: int | None = None
    ) -> NDArray[np.float32]:
        """Each row's share at its leaf, or at the node that it reaches at a lesser depth."""
        columns = dict(zip(self.imputed, impute(features, self.imputed).T, strict=True))
        found = np.empty(len(features), np.float32)
        pending = [(self.root, np.arange(len(features)), 0)]
        while pending:
            node, rows, level = pending.pop()
            if node.feature and node.at_most and node.above and level != depth and len(rows):
                low = columns[node.feature][rows] <= np.float64(node.threshold)
                pending += [
                    (node.at_most, rows[low], level + 1),
                    (node.above, rows[~low], level + 1),
                ]
            else:
                found[rows] = node.share
        return found

    def save(self, folder: Path) -> None:
        content = asdict(self, dict_factory=lambda items: {k: v for k, v in items if v is not None})
        (folder / TREE_FILE).write_text(json.dumps(content) + "\n", encoding="utf-8")


def impute(features: NDArray[np.float32], values: Mapping[str, float]) -> NDArray[np.float32]:
    return np.where(np.isnan(features), np.array([*values.values()], np.float32), features)


def load_tree(folder: Path) -> Tree:
    path = folder / TREE_FILE
    try:
        return TypeAdapter(Tree).validate_json(path.read_bytes())
    except (OSError, ValidationError) as error:
        cause = error.strerror if isinstance(error, OSError) else error.errors()[0]["msg"]
        raise JcorefError(f"{path} cannot be used ({cause}). Train the model again.") from None


def template_candidates(
    analyses: Mapping[int, Analysis], pending: Collection[int], model: Model
) -> Candidates:
    """The pairs of events, one of them in a pending document, that the tree says corefer."""
    tree = load_tree(model.folder)
    templates = Templates(analyses.values(), list(tree.imputed))
    ids = np.array([event.mention_id for event in templates.events], dtype=np.int64)
    rows = np.flatnonzero([event.document_id in pending for event in templates.events])
    ends, affinities = [np.empty((2, 0), np.int64)], [np.empty(0, np.float32)]
    for left, right, features in templates.pairs(rows):
        shares = tree.shares(features)
        ends.append(np.sort([ids[left], ids[right]], axis=0)[:, shares > MERGE_BAR])
        affinities.append(shares[shares > MERGE_BAR])
    return Candidates(np.hstack(ends).T, np.concatenate(affinities))
