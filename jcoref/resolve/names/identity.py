"""What a cluster's names rule out: no score merges two people, or a person and a place."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from jcoref.analysis.nouns import FAMILY_FIRST, gender_of
from jcoref.analysis.syntax import word_set
from jcoref.lexicon.words import load_lexicon
from jcoref.resolve.names.spelling import Words, name_words, person, usual_name
from jcoref.resolve.names.vocabulary import USUAL_NAMES
from jcoref.resolve.partition import Marks

# A committee is never a senate, whatever else their names say.
_BODIES = word_set("bureau committee congress court house party senate university")

_UNSTEADY = re.compile(r"(?<=.)[aeiouyh]|(.)(?=\1)")

# A mention's marks, each with a rank. The lower the rank, the more the name can be trusted.
_Claims = tuple[tuple[str, int, int | str], ...]


def identity_marks(clusters: Mapping[int, int], mentions: Iterable[Any]) -> dict[int, Marks]:
    """For each cluster, the marks of its most telling mentions.

    Each mark comes from one mention, so two clusters that merge keep the marks that they had,
    and an interrupted run finds the same ones.
    """
    best: dict[int, dict[str, tuple[int, int, int | str]]] = defaultdict(dict)
    for mention in mentions:
        for key, rank, value in _claims_of(mention):
            held, claim = best[clusters[mention.mention_id]], (rank, mention.mention_id, value)
            held[key] = min(held.get(key, claim), claim)
    return {
        cluster_id: {key: value for key, (*_, value) in held.items()}
        for cluster_id, held in best.items()
    }


def _claims_of(mention: Any) -> _Claims:
    if mention.kind == "event":
        return (("bearer", 3, "event"),)
    if mention.form == "common" and mention.number == "plural":
        return (("is_person", 3, 0),)  # "Keller's lawyers", "Keller and Lund".
    return _claims(mention.name, mention.name_type) if mention.name else ()


@lru_cache(50_000)
def _claims(name: str, label: str | None) -> _Claims:
    words = name_words(name)
    if not words:
        return ()
    bearer = person(name)
    is_given = len(bearer.first) > 2 and gender_of(bearer.first.title())
    if label == "PERSON":
        surname = _UNSTEADY.sub("", bearer.last)  # One for "Gaddafi" and "Gadhafi".
        if not bearer.first:  # "Hillary" is no surname, and the tagger may be wrong about "Nike".
            is_first = bearer.last in FAMILY_FIRST or gender_of(bearer.last.title())
            return () if is_first else (("bearer", 2, surname),)
        if not is_given and load_lexicon().has(bearer.first):  # "Red Sox"
            return (("bearer", 2, surname),)
        claims: _Claims = (("bearer", 0, surname), ("is_person", 0, 1))
        # Two letters, which "Katie" shares with "Kathryn".
        return (*claims, ("first_name", 0, bearer.key[0][:2])) if is_given else claims
    usual = usual_name(words)
    if label == "GPE" and (place := _place(" ".join(usual)) or _place(name)):
        return (("bearer", 1, f"place {place}"), ("is_person", 1, 0))
    # The tagger often takes a body for its building, or gives it no type.
    if (label != "ORG" and usual[-1] not in _BODIES) or (is_given and len(words) == 2):
        return ()
    claims = (("is_person", 1, 0),) if len(usual) > 1 or usual[0] in _BODIES else ()
    if usual in USUAL_NAMES:
        claims += (("bearer", 1, " ".join(usual)),)
    head = name_head(usual)
    return (*claims, ("body", 1, " ".join(head))) if head[-1] in _BODIES else claims


def name_head(name: Words) -> Words:
    """The words that say what a name's bearer is. The White House is no kind of house."""
    if "of" in name[1:]:
        name = name[: name.index("of", 1)]
    return name[-2:] if name[-2:] == ("white", "house") else name[-1:]


def _place(name: str) -> int | None:
    """The place that WordNet knows first by this name: one for "California" and "Calif."."""
    senses = load_lexicon().senses(name, "n")
    return senses[0].synset if senses and senses[0].supersense == "noun.location" else None
