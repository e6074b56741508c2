"""Names taken apart, so that two spellings of one name can be told from two names."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from jcoref.resolve.names.vocabulary import (
    COMPANY_FORMS,
    FIRST_NAMES,
    GENERATIONS,
    JOINING_WORDS,
    PARTICLES,
    REGIONS,
    TITLES,
    USUAL_NAMES,
)

Words: TypeAlias = tuple[str, ...]

PLACE_TYPES = frozenset({"GPE", "LOC"})

_NICKNAME = re.compile(r"\s(?:[\"“(][^\"”)]{1,30}[\"”)])\s")
_POSSESSIVE = re.compile(r"\s?['’]s?$")
_INITIALS = re.compile(r"\b(\w)\. ?(?=\w\b)")
_HYPHENATED = re.compile(r"\b\w+(?: ?- ?\w+)+")
_WORD = re.compile(r"[^\W_]+")


class Person(NamedTuple):
    """A personal name. With no first name it is short: a surname, or a first name used alone."""

    first: str
    middle: Words
    last: str
    generation: str

    @property
    def key(self) -> Words:
        """What all the full spellings of this name have in common."""
        return (FIRST_NAMES.get(self.first, self.first), self.last, self.generation)

    def may_be(self, other: "Person") -> bool:
        """Whether one person could bear both names."""
        if not self.first or not other.first:
            short, long = (other, self) if self.first else (self, other)
            if short.generation not in ("", long.generation):
                return False
            return short.last in (long.first, *long.middle, long.last) or (
                FIRST_NAMES.get(short.last) == long.key[0]
            )
        if (self.last, self.generation) != (other.last, other.generation):
            return False
        if self.key == other.key or _same_or_initial(self.first, other.first):
            return middle_names_agree(self.middle, other.middle)
        # Some go by their middle name.
        return self.first in other.middle or other.first in self.middle


def middle_names_agree(mine: Words, theirs: Words) -> bool:
    """Whether neither is given, one is left out, or they are the same as far as they go."""
    return all(_same_or_initial(one, other) for one, other in zip(mine, theirs, strict=False))


def _same_or_initial(one: str, other: str) -> bool:
    return one == other or (one[0] == other[0] and 1 in (len(one), len(other)))


@lru_cache(maxsize=50_000)
def name_words(name: str) -> Words:
    """A name's words without case, accents, punctuation or an article: "the U.S." is ("us",)."""
    short = (name.replace(".", "").lower(),)
    if short in REGIONS and name.count(".") == len(REGIONS[short]):
        return REGIONS[short]  # "Calif." and "N.C.", but not "L.A.".
    name = _POSSESSIVE.sub("", _NICKNAME.sub(" ", name.strip())).replace("&", " and ")
    name = re.sub("['’]", "", _INITIALS.sub(r"\1", name))
    letters = unicodedata.normalize("NFKD", name.casefold())
    words = tuple(_WORD.findall("".join(c for c in letters if not unicodedata.combining(c))))
    return words[1:] if len(words) > 1 and words[0] == "the" else words


@lru_cache(maxsize=50_000)
def person(name: str) -> Person:
    """Read a name that has at least one word as a person's, without its titles."""
    words, generation = name_words(name), ""
    if len(words) > 1 and words[-1] in GENERATIONS:
        words, generation = words[:-1], words[-1]
    while len(words) > 1 and words[0] in TITLES:
        words = words[1:]
    is_compound = any(name_words(part) == words for part in _HYPHENATED.findall(name))
    if len(words) == 1 or is_compound or words[0] in PARTICLES:
        return Person("", words[:-1], words[-1], generation)  # "Ocasio-Cortez", "de Blasio"
    return Person(words[0], words[1:-1], words[-1], generation)


def usual_name(words: Words) -> Words:
    """The name of an organisation, place or thing, without "Inc." and in its usual form."""
    if words in USUAL_NAMES:
        return USUAL_NAMES[words]
    while len(words) > 1 and (words[-1] in COMPANY_FORMS or words[-1] == "and"):
        words = words[:-1]
    return USUAL_NAMES.get(words, words)


def acronyms(words: Words) -> set[str]:
    """The ways to shorten a name of several words to its initials."""
    content = [word for word in words if word not in JOINING_WORDS]
    if len(content) < 2:
        return set()
    spellings = (words, content, [word for word in words if word not in ("and", "the")])
    return {"".join(word[0] for word in spelling) for spelling in spellings}


def names_related(mine: Words, theirs: Words) -> bool:
    """Whether one name of an organisation, place or thing could be short for the other."""
    short, long = sorted((mine, theirs), key=len)
    return set(short) - JOINING_WORDS <= set(long) or "".join(short) in acronyms(long)
