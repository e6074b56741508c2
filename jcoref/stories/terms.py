"""A document as a bag of hashed terms: its word stems, and pairs of neighbouring stems."""

import re
import zlib
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Terms: TypeAlias = NDArray[np.void]
"""Records of `TERM`. `name`: a proper name or part of one. `lead`: in the opening words."""

TERM = np.dtype([("hash", "<i4"), ("weight", "<f2"), ("name", "?"), ("lead", "?")])
BACKGROUND = Path(__file__).with_name("background.npz")

CHARACTERS_READ = 6000
TERMS_KEPT = 200
LEAD_TOKENS = 30
HALF_WEIGHT_TOKENS = 500  # A word this far into the text counts half as much as the first.
NAME_WEIGHT = 1.5
HEADLINE_WEIGHT = 1.5
RAREST_SHARE = 0.002  # Terms rarer than this are all about equally telling.

_TOKEN = re.compile(r"[^\W_]+|[.,;:!?\n]")
_ENDING = re.compile(r"(?<=[a-z]{3})(ies|ied|ings?|ed|es|e|y|(?<!s)s)$")
_STOP_WORDS = frozenset(
    """a about after all also an and any are as at be been before being but by can could did do
    does for from had has have he her here him his how i if in into is it its just me more most my
    no not of off on one only or other our out over s said say says she should so some such t than
    that the their them then there these they this those to up us very was we were what when where
    which while who will with would you your""".split()  # noqa: SIM905
)


def read_terms(text: str) -> Terms:
    """The terms that say most about a document, the most telling first."""
    terms = count_terms(text)
    telling = terms["weight"] * rarity(background_shares(terms["hash"]))
    return terms[np.argsort(-telling, kind="stable")[:TERMS_KEPT]]


def count_terms(text: str) -> Terms:
    """Weigh every term by how often and how early it stands in the text. Names and the
    headline count more."""
    counts: dict[int, float] = defaultdict(float)
    halves: dict[int, tuple[int, int]] = {}
    lead_terms = 0
    capitalised, opening, lower = set[int](), set[int](), set[int]()
    previous, opens = None, True
    # A capital says little at the start of a sentence, and in a headline.
    in_headline = "\n" in text[:200].strip()
    for place, token in enumerate(_TOKEN.findall(text[:CHARACTERS_READ])):
        stem = stem_hash(token)
        if stem is not None:
            worth = HALF_WEIGHT_TOKENS / (HALF_WEIGHT_TOKENS + place)
            worth *= HEADLINE_WEIGHT if in_headline else 1
            counts[stem] += worth
            if previous is not None:
                pair = (previous * 1_000_003 + stem) % 2**31
                counts[pair] += worth
                halves[pair] = previous, stem
            if token.islower():
                lower.add(stem)
            elif token[0].isalpha():
                (opening if opens or in_headline else capitalised).add(stem)
            if place < LEAD_TOKENS:
                lead_terms = len(counts)
        previous, opens = stem, token in ".:!?\n"
        in_headline = in_headline and token != "\n"

    unsure = np.array(list(opening), np.int32)
    names = capitalised.union(unsure[background_shares(unsure) < RAREST_SHARE].tolist()) - lower
    names.update([pair for pair, stems in halves.items() if names.issuperset(stems)])
    terms = np.zeros(len(counts), TERM)
    terms["hash"] = list(counts)
    terms["name"] = [term in names for term in counts]
    terms["lead"][:lead_terms] = True
    terms["weight"] = np.log1p(list(counts.values())) * np.where(terms["name"], NAME_WEIGHT, 1)
    return terms


def rarity(shares: NDArray[np.float64]) -> NDArray[np.float64]:
    """The inverse document frequency of terms that stand in these shares of all documents."""
    return np.log((1 + 2 * RAREST_SHARE) / (shares + RAREST_SHARE))


def background_shares(hashes: NDArray[np.int32]) -> NDArray[np.float64]:
    """The share of general news articles in which each term stands."""
    known, shares = _background()
    places = np.minimum(np.searchsorted(known, hashes), len(known) - 1)
    return np.where(known[places] == hashes, shares[places], 0.0)


@cache
def _background() -> tuple[NDArray[np.int32], NDArray[np.float64]]:
    with np.load(BACKGROUND) as stored:
        return stored["hashes"], stored["shares"].astype(float)


@lru_cache(maxsize=100_000)
def stem_hash(token: str) -> int | None:
    """The term of one word, or None for a stop word or a mark."""
    word = token.casefold()
    if word in _STOP_WORDS or not token.isalnum():
        return None
    return zlib.crc32(_ENDING.sub("", word).encode()) % 2**31
