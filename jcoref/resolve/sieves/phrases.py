"""A document's entity mentions, with what the sieves read off their words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from jcoref.analysis.records import Analysis, Mention
from jcoref.analysis.syntax import word_set
from jcoref.lexicon.words import load_lexicon
from jcoref.resolve.names.spelling import (
    PLACE_TYPES,
    Person,
    Words,
    name_words,
    person,
    usual_name,
)
from jcoref.resolve.names.vocabulary import COURTESY_GENDERS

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
_LAST_WORD = re.compile(r"\b(\w+) ?\.? ?$")
_NAME_FRONT = re.compile(r"\b(?:(?:[A-Z][\w.]*|(?:north|south|east|west)\w*|central) ){1,4}$")
_NAME_BACK = re.compile(r" \d[\w.]*")
_CONJUNCT = re.compile(r"(?:,[^,]{1,30}){0,3},? (?:and|or) ")
_NOT_NAMES = frozenset({"DATE", "TIME", "MONEY", "PERCENT", "CARDINAL", "ORDINAL", "QUANTITY"})
_LOOK_BACK_CHARS = 50
_LOOK_BACK_WORDS = 4


@dataclass(slots=True, kw_only=True)
class Phrase:
    """An entity mention. `core` runs from after the determiner to the head; `tail` is the rest."""

    mention: Mention
    mention_id: int
    in_headline: bool
    is_pronoun: bool
    determiner: Determiner = "bare"
    core: Words = ()
    tail: Words = ()
    gender: str | None = None
    coordinated: bool = False
    person: Person | None = None
    name: Words = ()  # The usual name of anything but a person.
    written: Words = ()  # The name as it stands here, a person's too.
    word_before: str = ""  # The word before the name, which is often a title.
    modifiers: frozenset[str] = frozenset()

    @property
    def has_own_name(self) -> bool:
        """ "Democrats" and "a Russian" are names too, but of different people each time."""
        return bool(self.written) and self.mention.name_type != "NORP"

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


def read_phrases(analysis: Analysis, *, nouns: bool = True) -> list[Phrase]:
    """The document's entity mentions in the order of the text. `nouns` reads their words too."""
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
            is_pronoun=mention.form == "pronoun",
            gender=mention.gender,
            coordinated=mention.mention_id in coordinations,
        )
        if nouns and mention.form == "common":
            _read_words(phrase, analysis.text)
        if mention.form == "proper" and not phrase.coordinated:
            _read_name(phrase, analysis.text)
        if nouns and mention.form == "proper" and not phrase.person:
            _read_words(phrase, analysis.text)
        phrases.append(phrase)
    _retag_surnames(phrases, {c.mention_id for c in analysis.constructs if c.relation == "title"})
    return phrases


def _read_words(phrase: Phrase, text: str) -> None:
    mention = phrase.mention
    cut = mention.head_char - mention.start_char + len(mention.head)
    core = _TOKEN.findall(mention.text[:cut].lower())
    if cut < len(mention.text):
        phrase.tail = tuple(_TOKEN.findall(mention.text[cut:].lower()))
    phrase.modifiers = frozenset(mention.words) - {mention.lemma}
    if len(core) > 1 and core[0] in _DETERMINERS:
        phrase.determiner = _DETERMINERS[core.pop(0)]
    elif mention.given:
        # A corpus may mark the noun alone, and leave its article and adjectives outside.
        outside: list[str] = []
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
    start = max(mention.text.find(mention.name), 0)
    before, after = mention.text[:start], mention.text[start + len(mention.name) :]
    if _CONJUNCT.match(after) or not name_words(mention.name):
        return
    if mention.name_type != "PERSON":
        if _is_adjective(mention, text):
            return
        # "The Israeli Defense Ministry", "northern Syria" and "Flight 17" are names of their own.
        front, back = _NAME_FRONT.search(before), _NAME_BACK.match(after)
        is_first_word = front and mention.start_char + front.start() == mention.sentence_start
        extension = front[0] if front and not (is_first_word and _is_no_name(front[0])) else ""
        phrase.written = name_words(extension + mention.name + (back[0] if back else ""))
        phrase.name = usual_name(phrase.written)
        return
    position = mention.start_char + start
    title = _LAST_WORD.search(text, max(mention.sentence_start, position - 20), position)
    phrase.word_before = title[1].lower() if title else ""
    phrase.written, phrase.person = name_words(mention.name), person(mention.name)
    courtesy = COURTESY_GENDERS.get(phrase.word_before) or COURTESY_GENDERS.get(phrase.written[0])
    phrase.gender = courtesy or (mention.gender if phrase.person.first else None)


def _is_adjective(mention: Mention, text: str) -> bool:
    """Whether the tagger took the "Chilean" of "Chilean miners" for a place or a body."""
    if mention.name_type == "NORP" or mention.text.lower() != mention.head:
        return False
    is_modifier = text[mention.end_char : mention.end_char + 2].islower()
    return is_modifier and bool(load_lexicon().pertainym(mention.head))


def _is_no_name(words: str) -> bool:
    word = words.strip().lower()
    return word in _DETERMINERS or word in _PHRASE_BREAKS


def _retag_surnames(phrases: list[Phrase], titles: set[int]) -> None:
    """Read one capitalised word as a surname where the document has a person of that name.

    Taggers often take a bare "Ford" for a company or a common noun. A place stays a place, and
    the "Judge" of "Judge Keller" a title.
    """
    surnames = {p.person.last for p in phrases if p.person and p.person.first}
    for phrase in phrases:
        mention = phrase.mention
        if mention.head not in surnames or phrase.person or phrase.mention_id in titles:
            continue
        if phrase.is_place and mention.slot == "location":
            continue
        if phrase.written == (mention.head,) or mention.text == mention.head.capitalize():
            phrase.written, phrase.person = (mention.head,), person(mention.head)
            phrase.name, phrase.gender = (), None
