"""Rebuild the shipped table of how common each term is in general news.

    python -m jcoref.stories.background PATH...

The articles must be in order of date. Run it whenever `count_terms` changes what a term is.
"""

import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from jcoref.ingest.records import ReadOptions, Record
from jcoref.ingest.sources import read_paths
from jcoref.stories.terms import BACKGROUND, RAREST_SHARE, count_terms

PERIODS = 10


def write_background(texts: Iterable[str], path: Path) -> None:
    """Store each term's median share over periods, so that one season's big story stays rare."""
    bags = [count_terms(text)["hash"] for text in texts]
    hashes = np.unique(np.concatenate(bags))
    periods = []
    for rows in np.array_split(np.arange(len(bags)), PERIODS):
        places = np.searchsorted(hashes, np.concatenate([bags[row] for row in rows]))
        periods.append(np.bincount(places, minlength=len(hashes)) / len(rows))
    shares = np.median(periods, axis=0)
    common = shares >= RAREST_SHARE / 2
    np.savez_compressed(path, hashes=hashes[common], shares=shares[common].astype(np.float16))


if __name__ == "__main__":
    items = read_paths([Path(name) for name in sys.argv[1:]], options=ReadOptions())
    write_background((item.text for item in items if isinstance(item, Record)), BACKGROUND)
