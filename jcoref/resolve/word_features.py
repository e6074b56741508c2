"""The features of Lee's Table 2 that compare the words of two clusters."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array

from jcoref.lexicon.words import load_lexicon
from jcoref.resolve.feature_names import WORD_FEATURES


class TermCounts:
    """A bag of terms for each of some items, as a matrix of counts."""

    def __init__(self, bags: Iterable[Iterable[Hashable]]) -> None:
        columns: defaultdict[Any, int] = defaultdict(lambda: len(columns))
        indices: list[int] = []
        ends = [0]
        for bag in bags:
            indices += [columns[term] for term in bag]
            ends.append(len(indices))
        self.terms = list(columns)
        shape = (len(ends) - 1, max(len(columns), 1))
        self.counts = csr_array((np.ones(len(indices)), indices, ends), shape=shape)

    def related(self, keys: Callable[[Any], Iterable[Hashable]]) -> csr_array:
        """1 for two terms that are the same or have a key in common."""
        keyed = TermCounts(map(keys, self.terms)).counts
        return csr_array((keyed @ keyed.T + eye_array(len(self.terms))) > 0, dtype=float)


class WordFeatures:
    """Holds the words of some mentions, and compares any clusters made of them."""

    def __init__(self, mentions: Sequence[Any]) -> None:
        lexicon = load_lexicon()
        lemmas = TermCounts([mention.lemma] for mention in mentions)
        words = TermCounts(
            mention.words if mention.kind == "entity" else () for mention in mentions
        )
        similar = TermCounts((word, *lexicon.similar(word)) for word in words.terms or [""])

        def values(attribute: str) -> csr_array:
            return TermCounts(
                filter(None, [getattr(mention, attribute)]) for mention in mentions
            ).counts

        self._lemmas = lemmas.counts
        self._derived = lemmas.related(lambda lemma: {lemma, *lexicon.derivations(lemma)})
        self._synonyms = lemmas.related(lexicon.synsets)
        self._counts = {
            "entity_heads": values("head"),
            "similar_words": words.counts @ similar.counts,
            **{name: values(name) for name in ("number", "gender", "animacy", "name_type")},
        }

    def compare(
        self, members: csr_array, left: NDArray[np.intp], right: NDArray[np.intp]
    ) -> NDArray[np.float64]:
        """A row of features for each pair of rows of `members`, which marks each one's mentions."""

        def dot(mine: csr_array, theirs: csr_array) -> NDArray[np.float64]:
            return mine[left].multiply(theirs[right]).sum(axis=1)

        def cosine(mine: csr_array, theirs: csr_array) -> NDArray[np.float64]:
            lengths = np.sqrt(theirs.multiply(theirs).sum(axis=1))
            return dot(mine, theirs) / np.maximum(lengths[left] * lengths[right], 1.0)

        found = {}
        for name, counts in self._counts.items():
            summed = members @ counts
            found[name] = cosine(summed, summed)
        lemmas, sizes = members @ self._lemmas, members.sum(axis=1)
        # An event noun counts as its verb (section 3.2).
        found["event_lemmas"] = np.minimum(cosine(lemmas @ self._derived, lemmas), 1.0)
        found["synonym_links"] = dot(lemmas @ self._synonyms, lemmas) / (sizes[left] * sizes[right])
        return np.column_stack([found[name] for name in WORD_FEATURES])
