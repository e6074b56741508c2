"""What the lexicon says of a noun, worked out once."""

from functools import lru_cache
from typing import Literal, NamedTuple

from jcoref.analysis.syntax import word_set
from jcoref.lexicon.words import load_lexicon

# WordNet lists the activity first, but the news means the people.
BODIES = word_set("administration management leadership authority opposition staff crew navy")
TIMES = word_set(
    """time moment period era date season offseason quarter morning afternoon evening night minute
    hour day week weekend month year decade century"""
)
# These come first in Korean and Chinese names, so "Kim Jong Un" is no woman.
FAMILY_FIRST = word_set("ban chen choi hu kim lee li lin liu mao moon park wang xi yang zhang")
NOMINALISING = ("tion", "sion", "ment", "ing", "al", "ance", "ure")


class Noun(NamedTuple):
    """The shares are of the noun's uses, from 0 to 1."""

    is_known: bool
    is_animate: bool | None
    gender: Literal["male", "female"] | None
    event_share: float
    person_share: float
    group_share: float
    place_share: float
    site_share: float  # Places, and things that one can be in or on.


@lru_cache(50_000)
def look_up(lemma: str) -> Noun:
    lexicon = load_lexicon()
    if lemma in BODIES:
        return Noun(True, None, None, 0.0, 0.0, 1.0, 0.0, 0.0)
    event_share = lexicon.event_share(lemma)
    if lemma.endswith(NOMINALISING) and lexicon.derivations(lemma):
        # WordNet files "announcement" under speech, "investigation" under thought.
        event_share += 0.6 * lexicon.share(lemma, ("noun.communication", "noun.cognition"))
        event_share += 0.6 * lexicon.share(lemma, ("noun.group",)) * lemma.endswith("ing")
    return Noun(
        lexicon.has(lemma, "n"),
        lexicon.is_animate(lemma),
        gender_of(lemma),
        event_share,
        lexicon.share(lemma, ("noun.person",)),
        lexicon.share(lemma, ("noun.group",)),
        lexicon.share(lemma, ("noun.location",)),
        lexicon.share(lemma, ("noun.location", "noun.artifact", "noun.object")),
    )


@lru_cache(50_000)
def gender_of(word: str) -> Literal["male", "female"] | None:
    """Of a noun in lower case, or of a first name with its capital."""
    gender = None if word.lower() in FAMILY_FIRST else load_lexicon().gender(word)
    return "male" if gender == "male" else "female" if gender == "female" else None


@lru_cache(50_000)
def label_of_name(name: str) -> str | None:
    """The type of a name that WordNet knows first as a place or as an organisation."""
    senses = load_lexicon().senses(name, "n")
    if senses and senses[0].supersense == "noun.location" and senses[0].proper:
        return "GPE"
    return "ORG" if senses and senses[0].supersense == "noun.group" else None


def can_be_surname(word: str) -> bool:
    """Whether a word is no noun at all, or first of all somebody's name."""
    senses = load_lexicon().senses(word, "n")
    return not senses or (senses[0].proper and senses[0].supersense == "noun.person")


def is_mostly_name(word: str) -> bool:
    """Whether WordNet's first sense of a word is a name: "Paris" and "Java", but not "bush"."""
    senses = load_lexicon().senses(word)
    return bool(senses) and senses[0].proper
