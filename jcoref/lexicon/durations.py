"""How long events usually last, on the eight levels of Gusev et al. 2011."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from jcoref.errors import JcorefError
from jcoref.lexicon.entries import read_entries
from jcoref.lexicon.words import DATA

SHIPPED_DURATIONS = DATA / "durations.csv"
LEVELS = ("seconds", "minutes", "hours", "days", "weeks", "months", "years", "decades")

# Gusev's line, one with a level, or any two fields that are not a header.
_FIRST_ENTRY = re.compile(
    rf"^event=|^[^,]+[ ,]({'|'.join(LEVELS)})(,|$)"
    r"|^(?!(lemma|verb|word|event)s?,)[^,]+,(?!level|duration)[^,]"
)
_DISTRIBUTION = re.compile(r"distr=\[((?:\d+(?:\.\d+)?,){7}\d+(?:\.\d+)?),?\]")
_LEMMA = re.compile(r"[\w'’. -]{1,100}")


class Agreement(NamedTuple):
    """How two tables compare, over the lemmas that both have."""

    lemmas: int
    same_level: float
    within_one_level: float


def read_durations(path: Path) -> dict[str, str]:
    """Each lemma's level, from lines of `lemma,level` or from Gusev's lexicon.

    Of Gusev's, the likeliest level of the entry without an object counts, as in Cybulska and
    Vossen 2015, section 2.3.
    """
    levels: dict[str, str] = {}
    for place, fields in read_entries(path, first=_FIRST_ENTRY):
        lemma, level = fields[0].replace("_", " "), fields[1]  # WordNet writes "check_in".
        if lemma.startswith("event="):
            line = ",".join(fields)
            if ",obj=" in line or ",distr=" not in line:
                continue
            if not (found := _DISTRIBUTION.search(line)):
                raise JcorefError(f"{place}: DISTR must hold eight numbers")
            shares = [float(share) for share in found[1].split(",")]
            lemma = lemma.removeprefix("event=").removeprefix("to ")
            levels.setdefault(lemma, LEVELS[shares.index(max(shares))])
        elif level not in LEVELS:
            raise JcorefError(f"{place}: {level[:40]!r} is not one of {', '.join(LEVELS)}")
        elif levels.setdefault(lemma, level) != level:
            raise JcorefError(f"{place}: {lemma!r} lasts {levels[lemma]} already")
        if not _LEMMA.fullmatch(lemma):
            raise JcorefError(f"{place}: {lemma[:40]!r} is not a lemma")
    if not levels:
        raise JcorefError(f"{path}: no line like 'shoot,seconds', and none of Gusev's lexicon")
    return levels


def agreement(one: Mapping[str, str], other: Mapping[str, str]) -> Agreement:
    """How often two tables give a lemma the same level, or nearly."""
    gaps = [abs(LEVELS.index(one[w]) - LEVELS.index(other[w])) for w in one.keys() & other.keys()]
    count = len(gaps) or 1
    return Agreement(len(gaps), gaps.count(0) / count, sum(gap <= 1 for gap in gaps) / count)
