"""Clusters with the attributes of all their mentions, so that a merge must suit every one."""

import datetime
from collections.abc import Hashable, Iterable, Set
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from jcoref.resolve.names.spelling import Person, Words, names_related
from jcoref.resolve.partition import Partition
from jcoref.resolve.sieves.phrases import Phrase

# How many clusters are kept under one key of an index. It bounds the work for each mention.
NEAREST = 6


_UNKNOWN: frozenset[Any] = frozenset()
_SETS = ("numbers", "genders", "animacies", "quantities", "dates", "types", "pronouns")


@dataclass(slots=True, kw_only=True)
class Profile:
    """What a cluster's mentions say. An empty set means unknown. Pronouns add only `pronouns`."""

    numbers: frozenset[str] = _UNKNOWN
    genders: frozenset[str] = _UNKNOWN
    animacies: frozenset[str] = _UNKNOWN
    quantities: frozenset[float] = _UNKNOWN
    dates: frozenset[datetime.date] = _UNKNOWN
    types: frozenset[str] = _UNKNOWN
    pronouns: frozenset[str] = _UNKNOWN
    words: set[str] = field(default_factory=set)
    persons: dict[Person, int] = field(default_factory=dict)  # How often each name is used.
    names: dict[Words, int] = field(default_factory=dict)
    size: int = 1
    nouns: int = 1  # Mentions that are no pronouns.

    @classmethod
    def of(cls, phrase: Phrase) -> "Profile":
        mention = phrase.mention
        if phrase.is_pronoun:
            return cls(pronouns=_only(mention.head), nouns=0)
        profile = cls(
            numbers=_only("singular" if phrase.person else mention.number),
            genders=_only(phrase.gender if phrase.gender != "neuter" else None),
            animacies=_only("animate" if phrase.person else mention.animacy),
            quantities=_only(mention.quantity),
            dates=_only(mention.date),
            words={*mention.words, *phrase.modifiers, *phrase.written},
        )
        if phrase.person:
            profile.persons[phrase.person], profile.types = 1, _only("PERSON")
        elif phrase.name:
            profile.names[phrase.name], profile.types = 1, _only(mention.name_type)
        return profile

    def absorb(self, other: "Profile") -> None:
        for name in _SETS:
            if not (theirs := getattr(other, name)) <= (mine := getattr(self, name)):
                setattr(self, name, mine | theirs)
        self.words |= other.words
        for person, count in other.persons.items():
            self.persons[person] = self.persons.get(person, 0) + count
        for words, count in other.names.items():
            self.names[words] = self.names.get(words, 0) + count
        self.size += other.size
        self.nouns += other.nouns

    def contradicts(self, other: "Profile") -> bool:
        """Whether the two are different things, whatever their words have in common."""
        return (
            _differ(self.genders, other.genders)
            or _differ(self.quantities, other.quantities)
            or _differ(self.dates, other.dates)
            or not all(
                mine.may_be(theirs)
                for mine in self.persons
                for theirs in other.persons
                if mine.first and theirs.first
            )
        )

    def agrees(self, other: "Profile") -> bool:
        """Whether number, animacy and names also allow a merge that no name vouches for."""
        if self.contradicts(other) or _differ(self.numbers, other.numbers):
            return False
        if self.persons and other.persons:
            return any(mine.may_be(theirs) for mine in self.persons for theirs in other.persons)
        if self.names and other.names:
            return any(names_related(mine, theirs) for mine in self.names for theirs in other.names)
        if (self.persons and other.names) or (self.names and other.persons):
            return False
        # An organisation is animate in one sentence and a thing in the next.
        return "ORG" in self.types | other.types or not _differ(self.animacies, other.animacies)


@lru_cache(maxsize=1000)
def _only(value: Hashable) -> frozenset[Any]:
    return _UNKNOWN if value is None else frozenset((value,))


def _differ(mine: Set[object], theirs: Set[object]) -> bool:
    return bool(mine) and bool(theirs) and mine.isdisjoint(theirs)


class Clusters:
    """A partition seen through its phrases. Every merge must touch a pending document."""

    def __init__(self, phrases: Iterable[Phrase], pending: Set[int], partition: Partition) -> None:
        self.partition = partition
        self.phrases = {phrase.mention_id: phrase for phrase in phrases}
        self._pending = pending
        self._profiles: dict[int, Profile] = {}

    def of(self, phrase: Phrase) -> int:
        return self.partition.cluster_of(phrase.mention_id)

    def profile(self, phrase: Phrase) -> Profile:
        cluster_id = self.partition.cluster_of(phrase.mention_id)
        profile = self._profiles.get(cluster_id)
        if profile is None:
            profile = self._profiles[cluster_id] = Profile.of(phrase)
            for mention_id in self.partition.members(phrase.mention_id):
                if mention_id != phrase.mention_id and mention_id in self.phrases:
                    profile.absorb(Profile.of(self.phrases[mention_id]))
        return profile

    def is_all_pronouns(self, phrase: Phrase) -> bool:
        """Whether the cluster is known to hold nothing but pronouns."""
        profile = self.profile(phrase)
        is_whole = profile.size == len(self.partition.members(phrase.mention_id))
        return is_whole and not profile.nouns and self.of(phrase) in self.phrases

    def contradict(self, one: Phrase, other: Phrase) -> bool:
        return self.profile(one).contradicts(self.profile(other))

    def agree(self, one: Phrase, other: Phrase) -> bool:
        return self.profile(one).agrees(self.profile(other))

    def join(self, one: Phrase, other: Phrase, rule: str) -> bool:
        """Merge two phrases' clusters if nothing contradicts it. True if they are now one."""
        kept_id, absorbed_id = sorted((self.of(one), self.of(other)))
        if kept_id == absorbed_id:
            return True
        if self._pending.isdisjoint((one.mention.document_id, other.mention.document_id)):
            return False
        if self.contradict(one, other):
            return False
        if not self.partition.join(one.mention_id, other.mention_id, rule):
            return False
        larger, smaller = self._profiles[kept_id], self._profiles.pop(absorbed_id)
        if larger.size < smaller.size:
            larger, smaller = smaller, larger
        larger.absorb(smaller)
        self._profiles[kept_id] = larger
        return True


class Antecedents:
    """The phrases seen so far under each key: the latest one of each of the nearest clusters."""

    def __init__(self, clusters: Clusters) -> None:
        self._cluster_of = clusters.partition.cluster_of
        self._seen: dict[Hashable, list[Phrase]] = {}

    def add(self, key: Hashable, phrase: Phrase) -> None:
        cluster_of = self._cluster_of
        cluster_id = cluster_of(phrase.mention_id)
        others = [p for p in self._seen.get(key, ()) if cluster_of(p.mention_id) != cluster_id]
        self._seen[key] = [phrase, *others[: NEAREST - 1]]

    def nearest(self, key: Hashable) -> list[Phrase]:
        """One phrase of each cluster, the latest first."""
        latest: dict[int, Phrase] = {}
        for phrase in self._seen.get(key, ()):
            latest.setdefault(self._cluster_of(phrase.mention_id), phrase)
        return list(latest.values())
