"""Telling apart the people, bodies and places that bear one name."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from jcoref.resolve.names.ambiguity import COMMON_SURNAMES, PUBLIC_LIFE, is_shared_place
from jcoref.resolve.names.choice import Name
from jcoref.resolve.names.spelling import Words, middle_names_agree

# How many of a name's latest anchors are compared, besides those that define a bearer.
LATEST = 30

# How many other names two articles must share to speak for one bearer, and to outweigh a calling.
_SOME_CONTEXT = 2
_STRONG_CONTEXT = 4


@dataclass(slots=True, kw_only=True)
class Anchor:
    """The mention that stands for a cluster under its link name, and what is known of it."""

    mention_id: int
    name: Name
    name_key: int
    listed: bool = False
    defining: bool = False
    sense_key: int | None = None
    callings: frozenset[str] = frozenset()
    context: frozenset[int] = frozenset()

    @property
    def middle(self) -> Words:
        return self.name.person.middle if self.name.type == "person" else ()


@dataclass(slots=True)
class Bearer:
    """One entity of a name: the anchors that are linked to each other, in sum."""

    first_id: int
    middles: set[Words] = field(default_factory=set)
    sense_keys: set[int | None] = field(default_factory=set)
    callings: set[str] = field(default_factory=set)
    contexts: list[frozenset[int]] = field(default_factory=list)

    def add(self, anchor: Anchor) -> None:
        self.first_id = min(self.first_id, anchor.mention_id)
        self.middles.add(anchor.middle)
        self.sense_keys.add(anchor.sense_key)
        self.callings |= anchor.callings
        self.contexts.append(anchor.context)
        if len(self.contexts) > 2 * LATEST:
            del self.contexts[LATEST]

    def learns_from(self, anchor: Anchor) -> bool:
        return not (
            anchor.middle in self.middles
            and anchor.sense_key in self.sense_keys
            and anchor.callings <= self.callings
        )


def find_bearer(anchor: Anchor, bearers: Sequence[Bearer]) -> Bearer | None:
    """The earliest bearer that something speaks for, else the earliest that nothing rules out."""
    possible = None
    for bearer in sorted(bearers, key=lambda bearer: bearer.first_id):
        verdict = _judge(anchor, bearer)
        if verdict:
            return bearer
        if verdict is None:
            possible = possible or bearer
    return possible


def _judge(anchor: Anchor, bearer: Bearer) -> bool | None:
    """Whether the anchor is this bearer's. None if the name is all there is, and is enough."""
    if anchor.listed:
        return True
    senses = bearer.sense_keys - {None}
    if anchor.sense_key is not None and senses:
        return anchor.sense_key in senses
    if not all(middle_names_agree(anchor.middle, middle) for middle in bearer.middles):
        return False
    shared = max(len(anchor.context & context) for context in bearer.contexts)
    if anchor.callings and bearer.callings:
        if anchor.callings & bearer.callings:
            return True
        if not (anchor.callings & PUBLIC_LIFE and bearer.callings & PUBLIC_LIFE):
            return shared >= _STRONG_CONTEXT
    if shared >= _SOME_CONTEXT or (anchor.middle and anchor.middle in bearer.middles):
        return True
    return False if _needs_evidence(anchor, bearer) else None


def _needs_evidence(anchor: Anchor, bearer: Bearer) -> bool:
    name = anchor.name
    if name.type == "person":
        return name.person.last in COMMON_SURNAMES
    # "Paris, Texas" is not the Paris that needs no state.
    return name.type == "place" and (
        is_shared_place(name.usual) or anchor.sense_key not in bearer.sense_keys
    )
