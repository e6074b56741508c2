"""Find the mentions of a sentence."""

from jcoref.analysis.eventhood import Eventhood
from jcoref.analysis.extents import (
    LONGEST,
    anchor_of,
    head_of_name,
    is_inside_compound,
    left_edge,
    partitive_head,
    right_edge,
    unbroken,
)
from jcoref.analysis.names import HONORIFICS, TITLES
from jcoref.analysis.nouns import look_up
from jcoref.analysis.pronouns import PRONOUNS, is_pleonastic
from jcoref.analysis.records import Form, Kind
from jcoref.analysis.syntax import (
    NOUN_TAGS,
    TIME_LABELS,
    VERB_TAGS,
    Name,
    Sentence,
    Span,
    Word,
    word_set,
)
from jcoref.analysis.verbs import is_plea, light_verb_of, particle_of

TITLE_TAGS = word_set("NN NNP JJR")  # The tagger takes "rancher" for a comparative.
SILENT_TAGS = word_set("IN TO CC MD POS RB RP HYPH WDT WP WRB , . : `` '' -LRB- -RRB-")
MODIFIERS = word_set("compound nmod amod nummod quantmod")
ARGUMENTS = word_set("nsubj nsubjpass dobj pobj dative attr")
# Nouns that refer to nothing in a set phrase: "in addition", "on behalf of", "for example".
SET_PHRASES = word_set(
    """addition behalf example instance fact course spite order front case terms regard part
    general particular turn common charge favor favour place time least all face accident
    schedule"""
)
NOTHINGS = word_set(
    "something anything nothing everything someone anyone everyone nobody anybody everybody none"
)


class Finder:
    """Fills `sentence.spans`, and points each word at the span that stands for it."""

    def __init__(self, sentence: Sentence, eventhood: Eventhood) -> None:
        self.sentence = sentence
        self.words = sentence.words
        self.eventhood = eventhood

    def find(self) -> None:
        for word in self.words:
            if word.name and word.name.last == word.index:
                self._name(word.name)
        free = [word for word in self.words if word.name is None and word.tag not in SILENT_TAGS]
        free = [
            word for word in free if not is_inside_compound(word, self.words) and not is_plea(word)
        ]
        for word in free:
            if word.span is None and word.tag not in VERB_TAGS:
                self._nominal(word)
        for span in self.sentence.spans:
            if span.kind == "event":
                span.light_verb = light_verb_of(span.anchor)
        light = {span.light_verb: span for span in self.sentence.spans if span.light_verb}
        for word in free:
            if word.span is None and word.tag in VERB_TAGS:
                if word in light:
                    word.span = light[word]
                elif self.eventhood.of_verb(word):
                    self._verbal(word)
        for span in list(self.sentence.spans):
            if span.kind == "entity" and span.anchor.dep != "conj" and span.anchor.child("conj"):
                self._coordination(span)

    def _add(
        self, head: Word, anchor: Word, first: int, last: int, form: Form, kind: Kind = "entity"
    ) -> Span:
        words = self.words
        first, last = unbroken(words, first, head.index, last)
        span = Span(head, anchor, first, last, words[first].start, words[last].end, form, kind)
        self.sentence.spans.append(span)
        head.span = anchor.span = span
        return span

    def _verbal(self, verb: Word) -> None:
        particle = particle_of(verb)
        adjacent = particle is not None and particle.index == verb.index + 1
        pleas = (word.index for word in self.words[verb.index : verb.index + 3] if is_plea(word))
        last = next(pleas, None) if verb.lemma == "plead" else None
        self._add(verb, verb, verb.index, last or verb.index + adjacent, "verbal", "event")

    def _name(self, name: Name) -> None:
        words = self.words[name.first : name.last + 1]
        anchor = anchor_of(words)
        head = head_of_name(words, anchor, name.label)
        first, last = name.first, name.last
        if name.label in TIME_LABELS:
            span = self._add(head, anchor, first, last, "common")
        elif name.label in ("NORP", "LANGUAGE") and (
            anchor.dep in MODIFIERS or anchor.tag not in NOUN_TAGS
        ):
            return
        else:
            if anchor.dep not in MODIFIERS:
                first = left_edge(anchor, self.words, first)
            title = self._title(name)
            if title is not None:
                edge = min(first, left_edge(title, self.words, title.index))
                self._add(title, title, edge, title.index, "common")
                first = name.first
            elif first == name.first and first and self.words[first - 1].lower in HONORIFICS:
                first -= 1
            is_event = self.eventhood.of_name(head, name.label)
            span = self._add(head, anchor, first, last, "proper", "event" if is_event else "entity")
        for word in words:
            word.span = span

    def _title(self, name: Name) -> Word | None:
        """The noun that says what a name is: "President" Obama, "chipmaker" AMD."""
        if name.first == 0 or name.label not in ("PERSON", "ORG", None):
            return None
        word = self.words[name.first - 1]
        if word.tag not in TITLE_TAGS or word.name or word.span or word.lower in HONORIFICS:
            return None
        if word.dep not in MODIFIERS or not name.first <= word.parent.index <= name.last:
            return None
        if name.label == "PERSON":
            return word if word.lower in TITLES or look_up(word.lemma).is_animate else None
        return word if word.text.islower() and word.parent.dep not in MODIFIERS else None

    def _nominal(self, word: Word) -> None:
        tag = word.tag
        if tag in ("PRP", "PRP$"):
            if word.lower in PRONOUNS and not is_pleonastic(word):
                self._add(word, word, word.index, word.index, "pronoun")
            return
        is_noun = tag in NOUN_TAGS and word.lower not in NOTHINGS and word.lower not in HONORIFICS
        if word.dep in MODIFIERS or not (is_noun or word.dep in ARGUMENTS):
            if self.eventhood.of_modifier(word):
                self._add(word, word, word.index, word.index, "common", "event")
            return
        head = partitive_head(word) or word
        if head.span is not None:
            head = word
        if head is word and not (tag == "CD" or (is_noun and self._refers(word))):
            if not is_noun and self.eventhood.of_modifier(word):
                self._add(word, word, word.index, word.index, "common", "event")
            return
        first = left_edge(word, self.words, word.index)
        last = right_edge(head, self.words, head.index)
        kind: Kind = "event" if self.eventhood.of_noun(head) else "entity"
        self._add(head, word, first, last, "common", kind)

    def _refers(self, noun: Word) -> bool:
        if noun.lower in SET_PHRASES and noun.dep == "pobj" and noun.parent.index == noun.index - 1:
            return False
        if noun.lower == "lot" and not any(each.dep == "compound" for each in noun.children):
            return False
        if noun.lower == "place" and noun.parent.lemma == "take":
            return False
        if noun.dep == "npadvmod" and noun.parent.dep == "amod":
            return False  # The "year" of "a 40-year-old man".
        return (noun.text[0].isalnum() and "/" not in noun.text) or noun.text == "%"

    def _coordination(self, first: Span) -> None:
        """Such as "Smith and Jones", which a later "they" may mean."""
        conjuncts = first.anchor.conjuncts()
        members = list(dict.fromkeys(word.span for word in conjuncts if word.span))
        joined = any(child.lower in ("and", "&") for word in conjuncts for child in word.children)
        if not joined or len(members) < 2 or first.anchor.dep in MODIFIERS:
            return
        countries = {bool(each.head.name and each.head.name.label == "GPE") for each in members}
        if len(countries) > 1 or not all(self._can_act(member) for member in members):
            return
        last = max(member.last for member in members)
        is_whole = unbroken(self.words, first.first, first.first, last)[1] == last
        if first.last < last <= first.first + 2 * LONGEST and is_whole:
            end = self.words[last].end
            whole = Span(
                first.head, first.anchor, first.first, last, first.start, end, "common", "entity"
            )
            whole.members = members
            self.sentence.spans.append(whole)

    def _can_act(self, span: Span) -> bool:
        if span.kind == "event":
            return False
        return span.form != "common" or bool(look_up(span.head.lemma).is_animate)
