"""The features of Lee's Table 2 that compare the words of two clusters."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, eye_array

from jcoref.lexicon.words import load_lexicon
from jcoref.resolve.feature_names import WORD_FEATURES
from jcoref.resolve.names.spelling import acronyms, name_words, usual_name

_WELL_NAMED = 2  # Mentions by name, from which a cluster is known by it.
_RELATED_NAMES = 0.15  # The cosine of two clusters' name words, which a stray mention stays under.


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

        self._names = TermCounts(map(_name_terms, mentions)).counts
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
        found = {}
        for name, counts in self._counts.items():
            summed = members @ counts
            found[name] = _cosines(summed, summed, left, right)
        lemmas, sizes = members @ self._lemmas, members.sum(axis=1)
        # An event noun counts as its verb (section 3.2).
        found["event_lemmas"] = _cosines(lemmas @ self._derived, lemmas, left, right).clip(max=1)
        synonyms = (lemmas @ self._synonyms)[left].multiply(lemmas[right]).sum(axis=1)
        found["synonym_links"] = synonyms / (sizes[left] * sizes[right])
        return np.column_stack([found[name] for name in WORD_FEATURES])

    def named_apart(
        self, members: csr_array, left: NDArray[np.intp], right: NDArray[np.intp]
    ) -> NDArray[np.bool_]:
        """Whether each of two clusters goes by a name, and the names have nothing in common.

        Such clusters may have strong links all the same, through "the company" or one wrong merge.
        """
        named = members @ (self._names.sum(axis=1) > 0).astype(float) >= _WELL_NAMED
        names = members @ self._names
        unrelated = _cosines(names, names, left, right) < _RELATED_NAMES
        return np.asarray(named[left] & named[right] & unrelated)


def _cosines(
    mine: csr_array, theirs: csr_array, left: NDArray[np.intp], right: NDArray[np.intp]
) -> NDArray[np.float64]:
    """The products of pairs of rows, over the lengths of those rows of `theirs`."""
    lengths = np.sqrt(theirs.multiply(theirs).sum(axis=1))
    products = mine[left].multiply(theirs[right]).sum(axis=1)
    return products / np.maximum(lengths[left] * lengths[right], 1.0)


def _name_terms(mention: Any) -> Iterable[str]:
    """A nationality or a party describes many, so it is no name of its bearer."""
    is_named = mention.name and mention.kind == "entity" and mention.name_type != "NORP"
    return _terms_of(mention.name) if is_named else ()


@lru_cache(50_000)
def _terms_of(name: str) -> frozenset[str]:
    words = name_words(name)
    return frozenset((*usual_name(words), *acronyms(words))) if words else frozenset()
