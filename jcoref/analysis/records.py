"""What analysis finds in a document."""

import datetime
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

if TYPE_CHECKING:  # A rollback reads these records, and need not wait for NumPy.
    import numpy as np
    from numpy.typing import NDArray

# A mention's ID is its document's ID times this, plus its place among the document's mentions.
# So IDs order mentions by document and offset, whichever worker stored them first.
MENTIONS_PER_DOCUMENT = 1_000_000

Kind: TypeAlias = Literal["event", "entity"]
Form: TypeAlias = Literal["verbal", "proper", "common", "pronoun"]
Slot: TypeAlias = Literal["action", "time", "location", "human", "nonhuman"]
Role: TypeAlias = Literal["arg0", "arg1", "arg2", "time", "location", "left", "right"]


class GivenMention(NamedTuple):
    """A mention that came with its document. `slot` is set only to reproduce Cybulska's tables."""

    start: int
    end: int
    kind: Kind
    slot: Slot | None = None


@dataclass(slots=True, kw_only=True)
class Mention:
    """A stretch of text that refers to an entity or an event. None means unknown."""

    mention_id: int
    start_char: int
    end_char: int
    head_char: int
    sentence_start: int
    sentence_end: int
    text: str
    head: str  # The head word, in lower case.
    lemma: str  # The head's lemma in lower case, with a phrasal verb's particle: "take over".
    words: list[str]  # The lemmas of the content words in the span, in lower case.
    form: Form
    kind: Kind
    slot: Slot
    given: bool = False  # It came with its document, so its kind is fixed.
    name: str | None = None  # The proper name alone, as written, without a title or an article.
    name_type: str | None = None  # An OntoNotes label: PERSON, ORG, GPE, DATE...
    number: Literal["singular", "plural"] | None = None
    gender: Literal["male", "female", "neuter"] | None = None
    animacy: Literal["animate", "inanimate"] | None = None
    number_clue: Literal["single", "multiple"] | None = None  # Cybulska and Vossen, section 2.2.
    quantity: float | None = None  # 3 in "three soldiers".
    granularity: str | None = None  # A class of the ontology, or an event's duration level.
    factuality: Literal["asserted", "denied", "possible"] | None = None  # Events only.
    date: datetime.date | None = None  # The day that a time names, or that an event's time names.
    date_precision: Literal["day", "week", "month", "season", "year"] | None = None

    @property
    def document_id(self) -> int:
        return self.mention_id // MENTIONS_PER_DOCUMENT


class Argument(NamedTuple):
    """A role in an event. Lee's system adds `left` and `right`, the nearest entity on each side."""

    predicate_id: int
    argument_id: int
    role: Role


class Construct(NamedTuple):
    """What the syntax says about two mentions, kept so that the sieves need no parse.

    `appositive`, `title`, `copula` and `relative`: the two name the same thing. `speaker`: the
    mention stands in a quotation by the other. `member`: it is one conjunct of the other.
    `copy`: its sentence was copied from another document, in which the other is its twin.
    """

    mention_id: int
    other_id: int
    relation: Literal["appositive", "title", "copula", "relative", "speaker", "member", "copy"]


@dataclass(slots=True, kw_only=True)
class Analysis:
    """A document with its mentions in text order, and one row of `vectors` for each of them."""

    document_id: int
    text: str
    published: datetime.date | None = None
    mentions: list[Mention] = field(default_factory=list)
    arguments: list[Argument] = field(default_factory=list)
    constructs: list[Construct] = field(default_factory=list)
    vectors: "NDArray[np.int8] | None" = None
