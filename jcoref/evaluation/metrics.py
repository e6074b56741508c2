"""The coreference metrics, as the CoNLL reference scorer computes them (Pradhan et al. 2014).

Each is worked out from one sparse table: how many mentions a key cluster and a response cluster
have in common. The two sides need not hold the same mentions.
"""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, eye_array, hstack
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

Clusters: TypeAlias = Iterable[Iterable[Hashable]]
Numbers: TypeAlias = NDArray[np.float64]

METRICS = ("muc", "b3", "ceaf_m", "ceaf_e", "blanc", "lea")


class Score(NamedTuple):
    """One metric's result, as shares from 0 to 1."""

    recall: float
    precision: float
    f1: float


@dataclass(frozen=True, slots=True)
class Scores:
    """Every metric's result for one response."""

    muc: Score
    b3: Score
    ceaf_m: Score
    ceaf_e: Score
    blanc: Score
    lea: Score

    @property
    def conll_f1(self) -> float:
        return (self.muc.f1 + self.b3.f1 + self.ceaf_e.f1) / 3

    def rows(self) -> list[dict[str, str | float | None]]:
        """A row for each metric and a last one for CoNLL F1, in percent."""
        rows: list[dict[str, str | float | None]] = [
            {"metric": name}
            | {part: round(100 * value, 2) for part, value in getattr(self, name)._asdict().items()}
            for name in METRICS
        ]
        conll = round(100 * self.conll_f1, 2)
        return [*rows, {"metric": "conll", "recall": None, "precision": None, "f1": conll}]


def score(key: Clusters, response: Clusters) -> Scores:
    """Score a response against a key. A repeated mention counts in its first cluster only."""
    return score_parts([(key, response)])


def score_parts(parts: Iterable[tuple[Clusters, Clusters]]) -> Scores:
    """Score pairs of key and response that share no cluster, such as a CoNLL file's documents."""
    totals = sum((_tally(key, response) for key, response in parts), np.zeros((7, 4)))
    muc, b3, ceaf_m, ceaf_e, lea, links, non_links = (_ratios(*row) for row in totals)
    # BLANC averages over the kinds of link that the key has (Luo et al. 2014).
    kinds = [kind for kind, row in zip((links, non_links), totals[5:], strict=True) if row[1]]
    blanc = Score(*np.mean(kinds, axis=0).tolist()) if kinds else Score(0.0, 0.0, 0.0)
    return Scores(muc, b3, ceaf_m, ceaf_e, blanc, lea)


def _ratios(recalled: float, expected: float, right: float, answered: float) -> Score:
    recall = float(recalled / expected) if expected else 0.0
    precision = float(right / answered) if answered else 0.0
    f1 = 2 * recall * precision / (recall + precision) if recall else 0.0
    return Score(recall, precision, f1)


def _tally(key: Clusters, response: Clusters) -> Numbers:
    """For each metric, the numerator and denominator of recall, then those of precision."""
    keys, key_sizes = _number(key)
    responses, response_sizes = _number(response)
    cells = [(row, responses[mention]) for mention, row in keys.items() if mention in responses]
    table = coo_array(
        (np.ones(len(cells)), tuple(np.array(cells, dtype=np.int32).reshape(-1, 2).T)),
        shape=(len(key_sizes), len(response_sizes)),
    )
    table.sum_duplicates()
    shared = table.data
    in_key, in_response = key_sizes[table.row], response_sizes[table.col]

    muc = (shared - 1).sum()
    ceaf_m = _best_alignment(table, shared)
    ceaf_e = _best_alignment(table, 2 * shared / (in_key + in_response))
    links = _pairs(shared).sum()
    key_links, response_links = _pairs(key_sizes).sum(), _pairs(response_sizes).sum()
    linked_by_either = _pairs(table.sum(axis=0)).sum() + _pairs(table.sum(axis=1)).sum() - links
    non_links = _pairs(shared.sum()) - linked_by_either
    m, n = key_sizes.sum(), response_sizes.sum()
    return np.array(
        [
            [muc, m - len(key_sizes), muc, n - len(response_sizes)],
            [(shared**2 / in_key).sum(), m, (shared**2 / in_response).sum(), n],
            [ceaf_m, m, ceaf_m, n],
            [ceaf_e, len(key_sizes), ceaf_e, len(response_sizes)],
            [_lea(shared, in_key, in_response), m, _lea(shared, in_response, in_key), n],
            [links, key_links, links, response_links],
            [non_links, _pairs(m) - key_links, non_links, _pairs(n) - response_links],
        ]
    )


def _number(clusters: Clusters) -> tuple[dict[Hashable, int], Numbers]:
    """Each mention's cluster number, and the clusters' sizes. Empty clusters get no number."""
    numbers: dict[Hashable, int] = {}
    sizes: list[int] = []
    for cluster in clusters:
        before = len(numbers)
        for mention in cluster:
            numbers.setdefault(mention, len(sizes))
        if len(numbers) > before:
            sizes.append(len(numbers) - before)
    return numbers, np.array(sizes, dtype=np.float64)


def _pairs(sizes: Numbers) -> Numbers:
    return sizes * (sizes - 1) / 2


def _lea(shared: Numbers, own: Numbers, other: Numbers) -> float:
    """Size times the share of links found (Moosavi and Strube 2016). A singleton links itself."""
    found = np.where(own == 1, other == 1, _pairs(shared) / np.maximum(_pairs(own), 1))
    return float((own * found).sum())


def _best_alignment(table: coo_array, similarities: Numbers) -> float:
    """The highest total similarity of a one-to-one pairing of clusters (Luo 2005)."""
    if not len(similarities):
        return 0.0
    # The solver must match every row, so each gets a spare column. It takes 0 for no edge, so
    # every weight is raised by 1. Whole numbers keep rounding errors from making it cycle.
    unit = 2**24
    size = table.shape[0]
    weights = coo_array((np.rint((similarities + 1) * unit), table.coords), shape=table.shape)
    graph = hstack([weights, unit * eye_array(size)], format="csr")
    _, partners = min_weight_full_bipartite_matching(graph, maximize=True)
    return float(similarities[partners[table.row] == table.col].sum())
