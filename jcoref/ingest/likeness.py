"""How alike two texts are, and fingerprints that find alike texts through an index."""

import re
from bisect import bisect_left
from functools import cached_property
from hashlib import blake2b
from zlib import crc32

_WORD = re.compile(r"[^\W_]+")
_ASCII_WORDS = bytes(c if chr(c).isalnum() else 32 for c in range(128)).lower().ljust(256)
# Shorter texts are copies only word for word: a changed word may be all of their news.
_SHORT_WORDS = 40
# Texts that share 70% of their three-word runs share a band 99 times in 100.
_BANDS, _ROWS = 12, 3
_BOUNDS = [bound * 2**32 // (_BANDS * _ROWS) for bound in range(_BANDS * _ROWS)]


def digest(*parts: object) -> int:
    """A 64-bit hash that is the same on every machine."""
    joined = "\0".join(map(str, parts)).encode(errors="replace")
    return int.from_bytes(blake2b(joined, digest_size=8).digest(), signed=True)


def fingerprint(text: str) -> list[int]:
    """MinHash bands of a text's three-word runs, from one permutation (Li et al. 2012)."""
    words = text.encode("ascii", "replace").translate(_ASCII_WORDS).split()
    if len(words) < _SHORT_WORDS:
        return [digest(*words)]
    runs = map(b" ".join, zip(words, words[1:], words[2:], strict=False))
    hashes = sorted(map(float, map(crc32, runs)))  # Floats sort twice as fast as large integers.
    least = [int(hashes[bisect_left(hashes, bound) % len(hashes)]) for bound in _BOUNDS]
    return [digest(band, *least[band::_BANDS]) for band in range(_BANDS)]


class Wording:
    """A text, ready to be compared with others."""

    def __init__(self, text: str) -> None:
        self._written = _WORD.findall(text)
        self._words = [word.lower() for word in self._written]

    @cached_property
    def _pairs(self) -> set[tuple[str, ...]]:
        return set(zip(self._words, self._words[1:], strict=False))

    @cached_property
    def _triples(self) -> set[tuple[str, ...]]:
        return set(zip(self._words, self._words[1:], self._words[2:], strict=False))

    @cached_property
    def _particulars(self) -> set[str]:
        """Names and numbers: the words that are never written in lower case."""
        return set(self._words) - {word for word in self._written if word.islower()}

    def equals(self, other: "Wording") -> bool:
        """The same words, whatever the case, spacing and punctuation."""
        return self._words == other._words

    def overlaps(self, other: "Wording") -> bool:
        """Enough in common that one may be an edit of the other."""
        least = min(len(self._pairs), len(other._pairs))
        return least > 0 and 2 * len(self._pairs & other._pairs) >= least

    def nearly_equals(self, other: "Wording") -> bool:
        """One is the other, lightly edited or trimmed, and not a template filled in anew."""
        short, long = sorted((self, other), key=lambda wording: len(wording._words))
        if len(short._words) < _SHORT_WORDS:
            return self.equals(other)
        shared = len(short._triples & long._triples)
        if shared < 0.75 * len(short._triples) or shared < 0.5 * len(long._triples):
            return False
        replaced = min(
            len(short._particulars.difference(long._words)),
            len(long._particulars.difference(short._words)),
        )
        return replaced <= max(2, 0.15 * len(short._particulars))
