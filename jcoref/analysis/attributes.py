"""Describe a span: lemmas, name, agreement, quantity and slot."""

from typing import Literal

from jcoref.analysis.extents import QUANTIFIERS
from jcoref.analysis.names import FEMALE_HONORIFICS, MALE_HONORIFICS
from jcoref.analysis.nouns import TIMES, gender_of, look_up
from jcoref.analysis.numbers import read_number
from jcoref.analysis.pronouns import PRONOUNS, Agreement
from jcoref.analysis.records import Mention, Slot
from jcoref.analysis.syntax import (
    NOUN_TAGS,
    SUBJECTS,
    TIME_LABELS,
    VERB_TAGS,
    Sentence,
    Span,
    Word,
    word_set,
)
from jcoref.analysis.verbs import particle_of
from jcoref.lexicon.number import number_clue

CONTENT_TAGS = NOUN_TAGS | VERB_TAGS | word_set("JJ JJR JJS CD FW")
PLURAL_TAGS = word_set("NNS NNPS")
PLACE_PREPOSITIONS = word_set(
    "in at near inside outside across throughout off within aboard around along onto into"
)
THINGS = word_set("which that")
TIME_ADVERBS = word_set("now then again twice earlier later recently annual overnight")
SLOT_OF_LABEL: dict[str | None, Slot] = {
    "PERSON": "human", "NORP": "human", "ORG": "human", "GPE": "location", "LOC": "location",
    "FAC": "location", "DATE": "time", "TIME": "time", "PRODUCT": "nonhuman", "LAW": "nonhuman",
    "WORK_OF_ART": "nonhuman", "LANGUAGE": "nonhuman",
}  # fmt: skip


def describe(span: Span, sentence: Sentence, text: str) -> Mention:
    head = span.head
    words = sentence.words[span.first : span.last + 1] or [head]
    lemma = head.lemma
    if span.form == "verbal" and (particle := particle_of(head)):
        lemma = f"{lemma} {particle.lower}"
    mention = Mention(
        mention_id=span.mention_id,
        start_char=span.start,
        end_char=span.end,
        head_char=max(head.start, span.start),
        sentence_start=min(sentence.start, span.start),
        sentence_end=max(sentence.end, span.end),
        text=text[span.start : span.end],
        head=head.lower,
        lemma=lemma,
        words=[word.lemma for word in words if word.tag in CONTENT_TAGS or word is head],
        form=span.form,
        kind=span.kind,
        slot="action",
        number_clue=number_clue([(word.text, word.tag) for word in words]),
    )
    if span.form != "verbal":
        if head.name and not span.members:
            mention.name_type = head.name.label
            if span.form == "proper":
                start = max(sentence.words[head.name.first].start, span.start)
                end = min(sentence.words[head.name.last].end, span.end)
                mention.name = " ".join(text[start:end].split())
        if span.form != "pronoun":
            mention.quantity = _quantity(span, words)
        mention.number, mention.gender, mention.animacy = _agreement(span, mention, words)
    if span.slot:
        mention.slot = span.slot
    elif span.kind == "entity":
        mention.slot = _slot(span, mention)
    return mention


def _quantity(span: Span, words: list[Word]) -> float | None:
    counter = span.anchor
    name = span.head.name
    if name is not None and name.label in TIME_LABELS:  # "48 hours", but not "May 3".
        is_length = span.head.lemma in TIMES
        return read_number(word.lower for word in words) if is_length else None
    if counter.tag != "CD":
        for child in counter.children:
            if child.dep == "nummod" and child.index < counter.index and child.name is None:
                counter = child
                break
        else:
            return None
    if not span.first <= counter.index <= span.last or span.members:
        return None
    last = first = counter.index - span.first
    while first and words[first - 1].tag in ("CD", "HYPH") and words[first - 1].name is None:
        first -= 1
    if first and words[first - 1].lower in ("several", "few", "many"):
        return None
    return read_number(word.lower for word in words[first : last + 1])


def _agreement(span: Span, mention: Mention, words: list[Word]) -> Agreement:
    head = span.head
    if span.members:
        return Agreement("plural", None, None)
    if span.form == "pronoun":
        return PRONOUNS.get(head.lower, Agreement(None, None, None))
    number = _number(span, mention)
    if mention.name_type == "PERSON":
        return Agreement(number, _gender_of_name(mention, words), "animate")
    if mention.name_type == "NORP":
        return Agreement(number, None, "animate")
    if mention.name_type or span.kind == "event":
        return Agreement(number, "neuter", "inanimate")
    noun = look_up(head.lemma)
    animate = None if span.form == "proper" else noun.is_animate
    if animate:
        return Agreement(number, noun.gender, "animate")
    if animate is None:
        return Agreement(number, None, None)
    return Agreement(number, "neuter", "inanimate")


def _number(span: Span, mention: Mention) -> Literal["singular", "plural"] | None:
    if mention.quantity is not None:
        return "singular" if mention.quantity == 1 else "plural"
    if span.anchor is not span.head and span.anchor.lemma in QUANTIFIERS:
        return "singular" if span.anchor.lemma == "each" else "plural"
    if mention.name_type in ("PERSON", "GPE"):
        return "singular"
    if span.head.tag in PLURAL_TAGS:
        return "plural"
    return "singular" if span.head.tag in NOUN_TAGS else None


def _gender_of_name(mention: Mention, words: list[Word]) -> Literal["male", "female"] | None:
    for word in words:
        if word.lower in MALE_HONORIFICS:
            return "male"
        if word.lower in FEMALE_HONORIFICS:
            return "female"
    parts = (mention.name or "").title().split()
    return gender_of(parts[0]) if len(parts) > 1 else None


def _slot(span: Span, mention: Mention) -> Slot:
    head, anchor = span.head, span.anchor.first_conjunct()
    if head.lower in ("where", "there", "here"):
        return "location"
    if span.form == "pronoun":
        return "nonhuman" if mention.gender == "neuter" or head.lower in THINGS else "human"
    preposition = anchor.parent.lower if anchor.dep == "pobj" else anchor.lower
    is_placed = preposition in PLACE_PREPOSITIONS
    label = head.name.label if head.name else None
    if label in SLOT_OF_LABEL:
        # A country that acts is its government or its people.
        return "human" if label == "GPE" and anchor.dep == "nsubj" else SLOT_OF_LABEL[label]
    if span.form == "proper":
        return "location" if is_placed else "human"
    if head.lemma in TIMES or head.lower in TIME_ADVERBS:
        return "time"
    noun = look_up(head.lemma)
    if noun.person_share >= (0.2 if anchor.dep in SUBJECTS else 0.5):
        return "human"
    if noun.place_share >= 0.6 or (noun.site_share >= 0.5 and (is_placed or preposition == "on")):
        return "location"
    is_counted = head.tag == "CD" and anchor.dep in SUBJECTS  # "Three were hurt."
    return "human" if noun.person_share + noun.group_share >= 0.5 or is_counted else "nonhuman"
