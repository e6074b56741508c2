"""A document as a bag of hashed terms: its words, and pairs of neighbouring words."""

import re
import zlib
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Terms: TypeAlias = NDArray[np.void]
"""Records of `TERM`, the most telling first."""

TERM = np.dtype([("hash", "<i4"), ("weight", "<f2")])
BACKGROUND = Path(__file__).with_name("background.npz")

CHARACTERS_READ = 6000
TERMS_KEPT = 200

_TOKEN = re.compile(r"[^\W_]+|[.,;:!?\n]")
_STOP_WORDS = frozenset(
    """a about after all also an and any are as at be been before being but by can could did do
    does for from had has have he her here him his how i if in into is it its just me more most my
    no not of off on one only or other our out over s said say says she should so some such t than
    that the their them then there these they this those to up us very was we were what when where
    which while who will with would you your""".split()  # noqa: SIM905
)


@lru_cache(maxsize=200_000)
def _word_hash(token: str) -> int | None:
    word = token.casefold()
    if word in _STOP_WORDS or not word.isalnum():
        return None
    return zlib.crc32(word.encode())


def count_terms(title: str | None, text: str) -> Terms:
    """Weigh every term of a document by how often it stands there."""
    counts: dict[int, float] = defaultdict(float)
    previous = None
    for token in _TOKEN.findall(text[:CHARACTERS_READ]):
        word = _word_hash(token)
        if word is not None:
            counts[word] += 1
            if previous is not None:
                counts[(previous * 1_000_003 + word) & 0xFFFFFFFF] += 1
        previous = word
    terms = np.empty(len(counts), TERM)
    terms["hash"] = np.fromiter(counts, np.uint32, len(counts)).view(np.int32)
    terms["weight"] = 1 + np.log(np.fromiter(counts.values(), float, len(counts)))
    return terms


def read_terms(title: str | None, text: str) -> Terms:
    """The terms that say most about a document."""
    terms = count_terms(title, text)
    order = np.argsort(-terms["weight"] * rarity(terms["hash"]), kind="stable")
    return terms[order[:TERMS_KEPT]]


def rarity(hashes: NDArray[np.int32]) -> NDArray[np.float64]:
    """The inverse document frequency of terms in general news."""
    known, shares = _background()
    places = np.minimum(np.searchsorted(known, hashes), len(known) - 1)
    return -np.log(np.where(known[places] == hashes, shares[places], 0.0) + 0.002)


@cache
def _background() -> tuple[NDArray[np.int32], NDArray[np.float64]]:
    with np.load(BACKGROUND) as stored:
        return stored["hashes"], stored["counts"] / stored["documents"]
