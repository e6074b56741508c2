"""A document's entity mentions, with what the sieves read off their words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from jcoref.analysis.records import Analysis, Mention
from jcoref.resolve.names.spelling import (
    PLACE_TYPES,
    Person,
    Words,
    name_words,
    person,
    usual_name,
)
from jcoref.resolve.names.vocabulary import COURTESY_GENDERS, word_set

Determiner: TypeAlias = Literal["definite", "possessive", "indefinite", "bare"]

_DETERMINERS: dict[str, Determiner] = {
    **dict.fromkeys(word_set("the this that these those"), "definite"),
    **dict.fromkeys(word_set("my your his her its our their whose 's ’s"), "possessive"),
    **dict.fromkeys(
        word_set("""
            a an all another any each either every few fewer many more most much neither no one
            other several some such what which
        """),
        "indefinite",
    ),
}
_PHRASE_BREAKS = word_set("""
    about after against and are as at be been before but by for from had has have in into is of on
    or over said than to under was were when who with , . : ; ( ) " “ ” — ? !
""")
_TOKEN = re.compile(r"['’]s\b|\w+(?:[-.,]\w+)*|[^\w\s]")
_NOT_NAMES = frozenset({"DATE", "TIME", "MONEY", "PERCENT", "CARDINAL", "ORDINAL", "QUANTITY"})
_LOOK_BACK_CHARS = 50
_LOOK_BACK_WORDS = 4


@dataclass(slots=True, kw_only=True)
class Phrase:
    """An entity mention. `core` runs from after the determiner to the head; `tail` is the rest."""

    mention: Mention
    mention_id: int
    in_headline: bool
    determiner: Determiner = "bare"
    core: Words = ()
    tail: Words = ()
    gender: str | None = None
    coordinated: bool = False
    person: Person | None = None
    name: Words = ()  # The usual name of anything but a person.
    written: Words = ()  # The name as it stands here, a person's too.
    word_before: str = ""  # The word before the name, which is often a title.
    modifiers: frozenset[str] = field(default_factory=frozenset)

    @property
    def is_pronoun(self) -> bool:
        return self.mention.form == "pronoun"

    @property
    def is_place(self) -> bool:
        return bool(self.name) and self.mention.name_type in PLACE_TYPES

    def overlaps(self, other: "Phrase") -> bool:
        """Whether one lies inside the other, as "Ohio" does in "the governor of Ohio"."""
        mine, theirs = self.mention, other.mention
        return (
            mine.document_id == theirs.document_id
            and mine.start_char < theirs.end_char
            and theirs.start_char < mine.end_char
        )


def read_phrases(analysis: Analysis) -> list[Phrase]:
    """The document's entity mentions, in the order of the text."""
    coordinations = {c.other_id for c in analysis.constructs if c.relation == "member"}
    headline_end = analysis.text.find("\n")
    phrases = []
    for mention in sorted(analysis.mentions, key=lambda m: (m.start_char, m.mention_id)):
        if mention.kind != "entity" or mention.form == "verbal":
            continue
        phrase = Phrase(
            mention=mention,
            mention_id=mention.mention_id,
            in_headline=mention.end_char <= headline_end,
            gender=mention.gender,
            coordinated=mention.mention_id in coordinations,
        )
        if not phrase.is_pronoun:
            _read_words(phrase, analysis.text)
        if mention.form == "proper" and not phrase.coordinated:
            _read_name(phrase, analysis.text)
        phrases.append(phrase)
    _retag_surnames(phrases)
    return phrases


def _read_words(phrase: Phrase, text: str) -> None:
    mention = phrase.mention
    cut = mention.head_char - mention.start_char + len(mention.head)
    core = _TOKEN.findall(mention.text[:cut].lower())
    phrase.tail = tuple(_TOKEN.findall(mention.text[cut:].lower()))
    phrase.modifiers = frozenset(mention.words) - {mention.lemma}
    if len(core) > 1 and core[0] in _DETERMINERS:
        phrase.determiner = _DETERMINERS[core.pop(0)]
    elif mention.given:
        # A corpus may mark the noun alone, and leave its article and adjectives outside.
        outside = []
        for word in _words_before(text, mention.start_char, mention.sentence_start):
            if word in _DETERMINERS:
                phrase.determiner = _DETERMINERS[word]
                phrase.modifiers |= frozenset(outside)
            if word in _DETERMINERS or word in _PHRASE_BREAKS:
                break
            outside.append(word)
    phrase.core = tuple(core)


def _words_before(text: str, position: int, sentence_start: int) -> Iterator[str]:
    """The few words before a position, nearest first."""
    window = text[max(sentence_start, position - _LOOK_BACK_CHARS) : position]
    return reversed(_TOKEN.findall(window.lower())[-_LOOK_BACK_WORDS:])


def _read_name(phrase: Phrase, text: str) -> None:
    mention = phrase.mention
    if not mention.name or mention.name_type in _NOT_NAMES:
        return
    phrase.written = name_words(mention.name)
    if not phrase.written:
        return
    start = mention.start_char + max(mention.text.find(mention.name), 0)
    before = [word for word in _words_before(text, start, mention.sentence_start) if word != "."]
    phrase.word_before = before[0] if before else ""
    courtesy = COURTESY_GENDERS.get(phrase.word_before) or COURTESY_GENDERS.get(phrase.written[0])
    if mention.name_type == "PERSON":
        phrase.person = person(mention.name)
        phrase.gender = courtesy or (mention.gender if phrase.person.first else None)
    else:
        phrase.name = usual_name(phrase.written)


def _retag_surnames(phrases: list[Phrase]) -> None:
    """Read a one-word name as a surname where the document has a person of that name.

    Taggers often take a bare "Trump" or "Ford" for a company. A place stays a place.
    """
    surnames = {p.person.last for p in phrases if p.person and p.person.first}
    for phrase in phrases:
        is_surname = len(phrase.written) == 1 and phrase.written[0] in surnames
        if phrase.name and is_surname and phrase.mention.slot != "location":
            phrase.person, phrase.name, phrase.gender = person(phrase.written[0]), (), None
