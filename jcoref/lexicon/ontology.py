"""The granularity ontology of Cybulska and Vossen 2015, section 2.1, and its CSV format."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from jcoref.errors import JcorefError
from jcoref.lexicon.entries import read_entries
from jcoref.lexicon.words import DATA, load_lexicon

SHIPPED_ONTOLOGY = DATA / "granularity.csv"


class GrainClass(NamedTuple):
    """A class of the ontology. Within a slot, a higher level is coarser."""

    slot: str
    level: int
    description: str


CLASSES = {
    "gran_person": GrainClass("human", 1, "one or more individuals"),
    "gran_group": GrainClass("human", 2, "a group or an organisation"),
    "gran_street": GrainClass("location", 1, "a street, a building or less"),
    "gran_city": GrainClass("location", 2, "a city or a part of one"),
    "gran_country": GrainClass("location", 3, "a country or a large part of one"),
    "gran_continent": GrainClass("location", 4, "several countries"),
    "gran_second": GrainClass("time", 1, "under a minute"),
    "gran_min": GrainClass("time", 2, "minutes, under an hour"),
    "gran_hr": GrainClass("time", 3, "hours, under a day"),
    "gran_day": GrainClass("time", 4, "days, under a week"),
    "gran_week": GrainClass("time", 5, "weeks, under a month"),
    "gran_month": GrainClass("time", 6, "about a month"),
    "gran_season": GrainClass("time", 7, "several months"),
    "gran_year": GrainClass("time", 8, "a year or more"),
    "gran_thousands_years": GrainClass("time", 9, "millennia"),
}

_SYNSET = re.compile(r"eng-30-(\d{8})-n")
_FIRST_ENTRY = re.compile("|".join([r"\d{8}", "^eng-", *CLASSES]))  # Even a mistyped one.


def read_ontology(path: Path) -> dict[int, str]:
    """The class of each synset that a file lists: `eng-30-08160276-n,gran_group,"people_2"`."""
    known = {synset for pair in load_lexicon().taxonomy() for synset in pair}
    assigned: dict[int, str] = {}
    for place, (label, name, *_) in read_entries(path, first=_FIRST_ENTRY):
        match = _SYNSET.fullmatch(label)
        if not match or int(match[1]) not in known:
            raise JcorefError(f"{place}: {label[:40]!r} is not a noun synset of WordNet 3.0")
        if name not in CLASSES:
            raise JcorefError(f"{place}: {name[:40]!r} is not one of {', '.join(CLASSES)}")
        if assigned.setdefault(int(match[1]), name) != name:
            raise JcorefError(f"{place}: {label} is {assigned[int(match[1])]} already")
    if not assigned:
        raise JcorefError(f"{path}: no line like 'eng-30-08160276-n,gran_group'")
    return assigned


def expand(assigned: Mapping[int, str]) -> dict[int, int]:
    """Each synset at or under an assigned one, with the nearest of them: its class is that one's.

    Between two that are as near, the finer class wins.
    """
    hyponyms = defaultdict(list)
    for synset, hypernym in load_lexicon().taxonomy():
        hyponyms[hypernym].append(synset)
    order = list(CLASSES)
    queue = deque(sorted(assigned, key=lambda synset: (order.index(assigned[synset]), synset)))
    nearest = {synset: synset for synset in queue}
    while queue:
        parent = queue.popleft()
        for synset in hyponyms[parent]:
            if synset not in nearest:
                nearest[synset] = nearest[parent]
                queue.append(synset)
    return nearest


def ontology_lines(classes: Mapping[int, str]) -> Iterator[str]:
    """Write synsets and their classes as the paper's Figure 2 does."""
    names = defaultdict(list)
    for synset, lemma, number in load_lexicon().noun_senses():
        if synset in classes:
            names[synset].append(f"{lemma.replace(' ', '_')}_{number}")
    order = list(CLASSES)
    for synset in sorted(classes, key=lambda synset: (order.index(classes[synset]), synset)):
        yield f'eng-30-{synset:08}-n,{classes[synset]},"{",".join(names[synset])}"'
