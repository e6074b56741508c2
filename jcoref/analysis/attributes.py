"""Describe a span: lemmas, name, agreement, quantity and slot."""

from typing import Literal

from jcoref.analysis.extents import QUANTIFIERS
from jcoref.analysis.names import FEMALE_HONORIFICS, MALE_HONORIFICS
from jcoref.analysis.numbers import read_number
from jcoref.analysis.pronouns import PRONOUNS, Agreement
from jcoref.analysis.records import Mention, Slot
from jcoref.analysis.syntax import NOUN_TAGS, TIME_LABELS, VERB_TAGS, Sentence, Span, Word, word_set
from jcoref.analysis.verbs import particle_of
from jcoref.lexicon.number import number_clue
from jcoref.lexicon.words import Lexicon

CONTENT_TAGS = NOUN_TAGS | VERB_TAGS | word_set("JJ JJR JJS CD FW")
PLURAL_TAGS = word_set("NNS NNPS")
PLACE_PREPOSITIONS = word_set(
    "in at near inside outside across throughout off within aboard around along onto into"
)
ACTING = word_set("nsubj")
SLOT_OF_LABEL: dict[str | None, Slot] = {
    "PERSON": "human", "NORP": "human", "ORG": "human", "GPE": "location", "LOC": "location",
    "FAC": "location", "DATE": "time", "TIME": "time", "PRODUCT": "nonhuman", "LAW": "nonhuman",
    "WORK_OF_ART": "nonhuman", "LANGUAGE": "nonhuman",
}  # fmt: skip
SLOT_OF_SUPERSENSE: dict[str | None, Slot] = {
    "noun.person": "human", "noun.group": "human", "noun.location": "location",
    "noun.time": "time",
}  # fmt: skip
PLACE_SUPERSENSES = word_set("noun.artifact noun.object noun.group")


def describe(span: Span, sentence: Sentence, text: str, lexicon: Lexicon) -> Mention:
    head = span.head
    words = sentence.words[span.first : span.last + 1] or [head]
    lemma = head.lemma
    if span.form == "verbal" and (particle := particle_of(head, lexicon)):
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
        if span.form != "pronoun" and mention.name_type not in TIME_LABELS:
            mention.quantity = _quantity(span, words)
        mention.number, mention.gender, mention.animacy = _agreement(span, mention, words, lexicon)
    if span.slot:
        mention.slot = span.slot
    elif span.kind == "entity":
        mention.slot = _slot(span, mention, lexicon)
    return mention


def _quantity(span: Span, words: list[Word]) -> float | None:
    counter = span.anchor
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
    return read_number(word.lower for word in words[first : last + 1])


def _agreement(span: Span, mention: Mention, words: list[Word], lexicon: Lexicon) -> Agreement:
    head = span.head
    if span.members:
        return Agreement("plural", None, None)
    if span.form == "pronoun":
        return PRONOUNS.get(head.lower, Agreement(None, None, None))
    number = _number(span, mention)
    if mention.name_type == "PERSON":
        return Agreement(number, _gender_of_name(mention, words, lexicon), "animate")
    if mention.name_type == "NORP":
        return Agreement(number, None, "animate")
    if mention.name_type or span.kind == "event":
        return Agreement(number, "neuter", "inanimate")
    animate = None if span.form == "proper" else lexicon.is_animate(head.lemma)
    if animate:
        return Agreement(number, _gender(lexicon.gender(head.lemma)), "animate")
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


def _gender(value: str | None) -> Literal["male", "female"] | None:
    return "male" if value == "male" else "female" if value == "female" else None


def _gender_of_name(
    mention: Mention, words: list[Word], lexicon: Lexicon
) -> Literal["male", "female"] | None:
    for word in words:
        if word.lower in MALE_HONORIFICS:
            return "male"
        if word.lower in FEMALE_HONORIFICS:
            return "female"
    parts = (mention.name or "").title().split()
    return _gender(lexicon.gender(parts[0])) if len(parts) > 1 else None


def _slot(span: Span, mention: Mention, lexicon: Lexicon) -> Slot:
    if span.form == "pronoun":
        return "nonhuman" if mention.gender == "neuter" or mention.head == "which" else "human"
    head, anchor = span.head, span.anchor.first_conjunct()
    label = head.name.label if head.name else None
    is_placed = anchor.dep == "pobj" and anchor.parent.lower in PLACE_PREPOSITIONS
    if label in SLOT_OF_LABEL:
        # A country that acts is its government or its people.
        return "human" if label == "GPE" and anchor.dep in ACTING else SLOT_OF_LABEL[label]
    if span.form == "proper":
        return "location" if is_placed else "human"
    if mention.animacy == "animate" and lexicon.supersense(head.lemma, "n") != "noun.animal":
        return "human"
    supersense = lexicon.supersense(head.lemma, "n")
    if is_placed and supersense in PLACE_SUPERSENSES:
        return "location"
    return SLOT_OF_SUPERSENSE.get(supersense, "nonhuman")
