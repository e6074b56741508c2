"""Parsed sentences as plain objects: cheaper to walk than spaCy's, and they outlive its memory."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from jcoref.analysis.records import Form, Kind, Slot


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


NOUN_TAGS = word_set("NN NNS NNP NNPS")
PROPER_TAGS = word_set("NNP NNPS")
VERB_TAGS = word_set("VB VBD VBG VBN VBP VBZ")
SUBJECTS = ("nsubj", "nsubjpass")
TIME_LABELS = word_set("DATE TIME")


class Name(NamedTuple):
    """A proper name or a time expression: its first and last word's place, and its label."""

    first: int
    last: int
    label: str | None


class Word:
    """A token, with its Penn tag and its ClearNLP dependency. The root is its own parent."""

    __slots__ = (
        "children", "dep", "end", "index", "lemma", "lower", "name", "parent", "span", "start",
        "tag", "text",
    )  # fmt: skip

    def __init__(self, text: str, start: int) -> None:
        self.text = text
        self.lower = self.lemma = text.lower()
        self.start = start
        self.end = start + len(text)
        self.index = 0  # Its place in the sentence.
        self.tag = self.dep = ""
        self.parent = self
        self.children: list[Word] = []
        self.name: Name | None = None
        self.span: Span | None = None  # The mention that stands for it as an argument.

    def __repr__(self) -> str:
        return f"{self.text}/{self.tag}/{self.dep}"

    def child(self, *deps: str) -> "Word | None":
        """The first dependent with one of these labels."""
        for child in self.children:
            if child.dep in deps:
                return child
        return None

    def object_of(self, prepositions: Collection[str]) -> "Word | None":
        """The object of the first of these prepositions that depends on this word."""
        for child in self.children:
            if child.lower in prepositions and (found := child.child("pobj")):
                return found
        return None

    def conjuncts(self) -> "list[Word]":
        """This word, and those coordinated with it that follow."""
        found = [self]
        for word in found:
            found.extend(child for child in word.children if child.dep == "conj")
        return found

    def first_conjunct(self) -> "Word":
        word = self
        while word.dep == "conj":
            word = word.parent
        return word


@dataclass(slots=True, eq=False)
class Span:
    """A mention while it still has its parse.

    `head` carries the meaning and `anchor` the grammatical function. They differ in "one of the
    bosses", whose head is "bosses" and whose anchor is "one".
    """

    head: Word
    anchor: Word
    first: int
    last: int
    start: int
    end: int
    form: Form
    kind: Kind
    slot: Slot | None = None
    members: "list[Span]" = field(default_factory=list)
    light_verb: Word | None = None  # "made", for "made an offer".
    mention_id: int = 0


@dataclass(slots=True, eq=False)
class Sentence:
    words: list[Word]
    paragraph: int  # Where its paragraph starts.
    is_headline: bool = False
    spans: list[Span] = field(default_factory=list)

    @property
    def start(self) -> int:
        return self.words[0].start

    @property
    def end(self) -> int:
        return self.words[-1].end
