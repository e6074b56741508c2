"""The one name under which a cluster may link to other stories."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from jcoref.resolve.names.ambiguity import is_generic
from jcoref.resolve.names.spelling import (
    PLACE_TYPES,
    Person,
    Words,
    name_words,
    names_related,
    person,
    usual_name,
)
from jcoref.resolve.names.vocabulary import USUAL_NAMES

NameType: TypeAlias = Literal["person", "organisation", "place"]

# The share of a cluster's named mentions that must fit its name. Below it, the cluster is muddled.
_DOMINANCE = 0.6


def key_of(*words: str) -> int:
    """A hash that fits a bigint."""
    digest = hashlib.blake2b(" ".join(words).encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


class Name(NamedTuple):
    """A name as one mention writes it. The type is None for a product, a law and the like."""

    text: str
    type: NameType | None

    @classmethod
    def tagged(cls, text: str, label: str | None) -> "Name":
        if label in PLACE_TYPES:
            return cls(text, "place")
        if label in ("ORG", "FAC"):
            return cls(text, "organisation")
        return cls(text, "person" if label == "PERSON" else None)

    @property
    def person(self) -> Person:
        return person(self.text)

    @property
    def usual(self) -> Words:
        return usual_name(name_words(self.text))

    @property
    def is_full_person(self) -> bool:
        return self.type == "person" and len(self.person.first) > 1

    @property
    def key(self) -> int | None:
        """What this name links under, or None if it says too little on its own."""
        if self.type == "person":
            return key_of("person", *self.person.key) if self.is_full_person else None
        if self.type is None or is_generic(self.usual):
            return None
        # A tagger cannot decide whether "the EU" is a place or an organisation.
        return key_of("usual" if self.usual in USUAL_NAMES else self.type, *self.usual)

    def fits(self, other: "Name") -> bool:
        """Whether the other may be a way to write this name."""
        if self.is_full_person:
            return self.person.may_be(other.person)
        return names_related(self.usual, other.usual)


def variants(names: Sequence[Name]) -> list[Name]:
    """A cluster's main name, then its other ways to write it. Empty if no name dominates."""
    counts = Counter(names)
    main = _main_person(counts) or _main_other(counts)
    fitting = [name for name, _ in counts.most_common() if main.fits(name)]
    if sum(counts[name] for name in fitting) < _DOMINANCE * len(names):
        return []
    # A bare surname stands for nobody in particular once the full name is known.
    others = [n for n in fitting if n != main and (n.is_full_person or not main.is_full_person)]
    return [main, *others]


def _main_person(counts: Counter[Name]) -> Name | None:
    full = [name for name in counts if name.is_full_person]
    keys: Counter[Words] = Counter()
    for name in full:
        keys[name.person.key] += counts[name]
    if not full:
        return None
    key = keys.most_common(1)[0][0]
    main = max((n for n in full if n.person.key == key), key=lambda n: len(n.person.middle))
    # The tagger takes "Morgan Stanley" for a person now and then, and "Trump" for a company.
    as_company = sum(c for n, c in counts.items() if n.type != "person" and n.usual == main.usual)
    fitting = sum(count for name, count in counts.items() if main.fits(name))
    # One slip, such as "Contact Equifax", does not make a person of what is mostly something else.
    as_person = sum(count for name, count in counts.items() if name.type == "person")
    if keys[key] == 1 and 3 * as_person < counts.total():
        return None
    return main if as_company <= keys[key] and 2 * fitting > counts.total() else None


def _main_other(counts: Counter[Name]) -> Name:
    spellings: Counter[Words] = Counter()
    for name, count in counts.items():
        spellings[name.usual] += count
    usual, most = spellings.most_common(1)[0]
    for longer, count in spellings.most_common():
        # "Fox" and "the Times" are short for the names that the article began with.
        if set(usual) < set(longer) and (4 * count >= most or is_generic(usual)):
            usual = longer
            break
    return next(name for name, _ in counts.most_common() if name.usual == usual)
