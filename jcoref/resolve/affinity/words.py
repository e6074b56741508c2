"""What the affinity model knows about single words."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from jcoref.analysis.syntax import word_set
from jcoref.lexicon.words import load_lexicon
from jcoref.stories.terms import background_shares, rarity, stem_hash

WEEKDAYS = word_set("monday tuesday wednesday thursday friday saturday sunday")
NUMBER_WORDS = {
    word: str(number)
    for number, word in enumerate(
        "two three four five six seven eight nine ten eleven twelve".split(),  # noqa: SIM905
        2,
    )
}
REPORTING_VERBS = word_set("""
    accord acknowledge add argue ask believe call cite claim comment continue describe explain
    insist know note quote recall reply report respond say speak state suggest tell think tweet warn
    write
""")
DEFINITE = word_set("the this that these those his her its their our my your s")
INDEFINITE = word_set("a an another other some any no many several every each more most few such")
# They tell one thing from another of its kind.
CONTRASTS = word_set("""
    again another earlier first former last later next other previous previously second separate
    similar third
""")

_CACHED_WORDS = 100_000


@lru_cache(_CACHED_WORDS)
def term(word: str) -> int | None:
    """The hash of a word's stem, or None for a stop word."""
    return stem_hash(NUMBER_WORDS.get(word.lower(), word))


def rarities(hashes: Sequence[int]) -> NDArray[np.float64]:
    """The inverse document frequency of terms in general news: at most 6.2."""
    return rarity(background_shares(np.array(hashes, np.int32)))


@lru_cache(_CACHED_WORDS)
def derivations(lemma: str) -> frozenset[str]:
    return load_lexicon().derivations(lemma) | {lemma}


@lru_cache(_CACHED_WORDS)
def synsets(lemma: str) -> frozenset[int]:
    return frozenset(load_lexicon().synsets(lemma))


@lru_cache(_CACHED_WORDS)
def similar(lemma: str) -> frozenset[str]:
    return frozenset((lemma, *load_lexicon().similar(lemma)))


@lru_cache(_CACHED_WORDS)
def trigrams(word: str) -> frozenset[str]:
    padded = f" {word[:40]} "
    return frozenset(padded[start : start + 3] for start in range(len(padded) - 2))


@lru_cache(_CACHED_WORDS)
def first_synset(lemma: str) -> int | None:
    return next(iter(load_lexicon().synsets(lemma)), None)


@lru_cache(_CACHED_WORDS)
def may_be_event(noun: str) -> bool:
    return load_lexicon().event_share(noun) >= 0.2


@lru_cache(_CACHED_WORDS)
def is_number(word: str) -> bool:
    return word[0].isdecimal() or word.lower() in NUMBER_WORDS
