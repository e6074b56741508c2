"""Fit the mentions that came with a document to its parse."""

import bisect
from collections.abc import Sequence

from jcoref.analysis.extents import anchor_of, head_of_name, partitive_head
from jcoref.analysis.pronouns import PRONOUNS, RELATIVE_PRONOUNS
from jcoref.analysis.records import Form, GivenMention
from jcoref.analysis.syntax import NOUN_TAGS, TIME_LABELS, VERB_TAGS, Sentence, Span, Word
from jcoref.analysis.verbs import LIGHT_VERBS, light_verb_of


def place_mentions(text: str, sentences: list[Sentence], given: Sequence[GivenMention]) -> None:
    """Give each mention one span, in the sentence that holds it."""
    for mention in sorted(given, key=lambda mention: mention.end - mention.start):
        place = bisect.bisect_right(sentences, mention.start, key=lambda sentence: sentence.end)
        words = []
        if place < len(sentences):
            around = sentences[place].words
            first = bisect.bisect_right(around, mention.start, key=lambda word: word.end)
            words = around[first : bisect.bisect_left(around, mention.end, key=lambda w: w.start)]
        if words:
            sentence = sentences[place]
        else:  # Nothing but white space.
            words = [Word(text[mention.start : mention.end], mention.start)]
            sentence = Sentence(words, mention.start)
            if place < len(sentences) and sentences[place].start < mention.start:
                sentence = sentences[place]
                words[0].index = first
            else:
                sentences.insert(place, sentence)
        sentence.spans.append(_span(words, mention))
    for sentence in sentences:
        # A word that heads no mention belongs to the shortest one around it.
        for span in sentence.spans:
            for word in sentence.words[span.first : span.last + 1]:
                word.span = word.span or span
            if span.kind == "event" and (verb := light_verb_of(span.anchor)):
                span.light_verb = verb


def _span(words: list[Word], mention: GivenMention) -> Span:
    anchor = anchor_of(words)
    head = _head(words, anchor, mention)
    first, last = words[0].index, words[-1].index
    span = Span(
        head, anchor, first, last, mention.start, mention.end, _form(head, mention), mention.kind
    )
    span.slot = mention.slot
    if mention.kind == "entity":
        inner = [word.span for word in anchor.conjuncts() if word.span and word.index <= last]
        span.members = inner if len(set(inner)) > 1 else []
    head.span = head.span or span
    anchor.span = anchor.span or span
    return span


def _head(words: list[Word], anchor: Word, mention: GivenMention) -> Word:
    first, last = words[0].index, words[-1].index
    if len(words) == 1:
        return anchor
    inner = partitive_head(anchor)
    if anchor.tag in ("IN", "TO"):  # "on Tuesday"
        inner = anchor.child("pobj", "pcomp")
    elif mention.kind == "event" and (anchor.lemma in LIGHT_VERBS or anchor.lemma == "be"):
        inner = anchor.child("dobj", "acomp", "attr")
    head = inner if inner is not None and first <= inner.index <= last else anchor
    if head.name and mention.kind == "entity":
        named = [word for word in words if word.name is head.name]
        return head_of_name(named, head, head.name.label)
    return head


def _form(head: Word, mention: GivenMention) -> Form:
    if head.name and head.name.label not in TIME_LABELS:
        return "proper"
    if head.tag not in NOUN_TAGS and (head.lower in PRONOUNS or head.lower in RELATIVE_PRONOUNS):
        return "pronoun"
    return "verbal" if head.tag in VERB_TAGS and mention.kind == "event" else "common"
