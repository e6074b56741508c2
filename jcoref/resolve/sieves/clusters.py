"""Clusters with the attributes of all their mentions, so that a merge must suit every one."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Set
from dataclasses import dataclass, field

from jcoref.resolve.names.spelling import Person, Words, names_related
from jcoref.resolve.partition import Partition
from jcoref.resolve.sieves.phrases import Phrase

# How many clusters are kept under one key of an index. It bounds the work for each mention.
NEAREST = 6


@dataclass(slots=True)
class Profile:
    """What a cluster's mentions say. An empty set means unknown. Pronouns add only `pronouns`."""

    numbers: set[str] = field(default_factory=set)
    genders: set[str] = field(default_factory=set)
    animacies: set[str] = field(default_factory=set)
    quantities: set[float] = field(default_factory=set)
    dates: set[object] = field(default_factory=set)
    types: set[str] = field(default_factory=set)
    words: set[str] = field(default_factory=set)
    pronouns: Counter[str] = field(default_factory=Counter)
    persons: Counter[Person] = field(default_factory=Counter)
    names: Counter[Words] = field(default_factory=Counter)
    nouns: int = 0  # Mentions that are no pronouns.

    def add(self, phrase: Phrase) -> None:
        mention = phrase.mention
        if phrase.is_pronoun:
            self.pronouns[mention.head] += 1
            return
        self.nouns += 1
        self.words.update(mention.words, phrase.modifiers, phrase.written)
        if phrase.gender in ("male", "female"):
            self.genders.add(phrase.gender)
        if phrase.person:
            self.persons[phrase.person] += 1
            self.types.add("PERSON")
            self.numbers.add("singular")
            self.animacies.add("animate")
            return
        if phrase.name:
            self.names[phrase.name] += 1
        for held, value in (
            (self.numbers, mention.number),
            (self.animacies, mention.animacy),
            (self.types, mention.name_type if phrase.name else None),
        ):
            if value is not None:
                held.add(value)
        if mention.quantity is not None:
            self.quantities.add(mention.quantity)
        if mention.date is not None:
            self.dates.add(mention.date)

    def absorb(self, other: "Profile") -> None:
        for name in self.__slots__:
            if name != "nouns":
                getattr(self, name).update(getattr(other, name))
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
        cluster_id = self.of(phrase)
        if cluster_id not in self._profiles:
            profile = self._profiles[cluster_id] = Profile()
            for mention_id in self.partition.members(phrase.mention_id):
                if mention_id in self.phrases:
                    profile.add(self.phrases[mention_id])
        return self._profiles[cluster_id]

    def is_all_pronouns(self, phrase: Phrase) -> bool:
        """Whether the cluster is known to hold nothing but pronouns."""
        profile = self.profile(phrase)
        size = len(self.partition.members(phrase.mention_id))
        return self.of(phrase) in self.phrases and profile.pronouns.total() == size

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
        if larger.nouns < smaller.nouns:
            larger, smaller = smaller, larger
        larger.absorb(smaller)
        self._profiles[kept_id] = larger
        return True


class Antecedents:
    """The phrases seen so far under each key: the latest one of each of the nearest clusters."""

    def __init__(self, clusters: Clusters) -> None:
        self._clusters = clusters
        self._seen: dict[Hashable, list[Phrase]] = {}

    def add(self, key: Hashable, phrase: Phrase) -> None:
        cluster_id = self._clusters.of(phrase)
        others = [p for p in self._seen.get(key, ()) if self._clusters.of(p) != cluster_id]
        self._seen[key] = [phrase, *others[: NEAREST - 1]]

    def nearest(self, key: Hashable) -> Iterator[Phrase]:
        """One phrase of each cluster, the latest first."""
        cluster_ids = set()
        for phrase in self._seen.get(key, ()):
            if (cluster_id := self._clusters.of(phrase)) not in cluster_ids:
                cluster_ids.add(cluster_id)
                yield phrase
