"""Text becomes mentions, roles, constructs and vectors."""

from __future__ import annotations

import datetime
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from jcoref.analysis.attributes import describe
from jcoref.analysis.constructs import find_constructs
from jcoref.analysis.dating import date_mentions
from jcoref.analysis.eventhood import Eventhood, LexicalEventhood, TaggedEventhood
from jcoref.analysis.factuality import factuality_of
from jcoref.analysis.finding import Finder
from jcoref.analysis.given import place_mentions
from jcoref.analysis.parser import load_parser
from jcoref.analysis.quotations import find_speakers
from jcoref.analysis.records import MENTIONS_PER_DOCUMENT, Analysis, GivenMention
from jcoref.analysis.roles import find_arguments, find_neighbours, find_possessors
from jcoref.analysis.sentences import read_sentences
from jcoref.analysis.syntax import Sentence
from jcoref.lexicon.granularity import Granularity

if TYPE_CHECKING:
    from jcoref.analysis.encoder import Encoder, Reading


class Analyser:
    """Analyses one document at a time. No result depends on an earlier document.

    With `mentions="untyped"`, as in Lee et al. (2012), verbs are events and noun phrases entities.
    """

    def __init__(
        self,
        *,
        encoder: Encoder | None = None,
        mentions: Literal["typed", "untyped"] = "typed",
        granularity: Granularity | None = None,
    ) -> None:
        self._encoder = encoder
        self._typed = mentions == "typed"
        self._granularity = granularity or Granularity.shipped()
        self._parser = load_parser()

    def analyse(
        self,
        document_id: int,
        text: str,
        *,
        published: datetime.date | None = None,
        given: Sequence[GivenMention] | None = None,
        skip: Sequence[tuple[int, int]] = (),
    ) -> Analysis:
        """Find the mentions outside the sentences of `skip`, or describe exactly those `given`."""
        stretches = None if given is None else [(each.start, each.end) for each in given]
        sentences = read_sentences(self._parser, text, mentions=stretches, skip=skip)
        if given is not None:
            place_mentions(text, sentences, given)
        reading = None
        if self._encoder is not None:
            read = [each for each in sentences if given is None or each.spans]
            reading = self._encoder.read(text, [(each.start, each.end) for each in read])
        if given is None:
            eventhood = self._eventhood(sentences, reading)
            for sentence in sentences:
                Finder(sentence, eventhood).find()
        analysis = Analysis(document_id=document_id, text=text, published=published)
        for sentence in sentences:
            self._add_sentence(analysis, sentence, is_given=given is not None)
        analysis.constructs += find_speakers(sentences, text)
        analysis.constructs = list(dict.fromkeys(analysis.constructs))
        if reading is not None:
            analysis.vectors = reading.vectors(analysis.mentions)
        return analysis

    def _eventhood(self, sentences: list[Sentence], reading: Reading | None) -> Eventhood:
        if not self._typed:
            return Eventhood()
        if reading is None:
            return LexicalEventhood()
        starts = [word.start for sentence in sentences for word in sentence.words]
        probabilities = reading.tags(starts)[:, 1].tolist()
        return TaggedEventhood(dict(zip(starts, probabilities, strict=True)))

    def _add_sentence(self, analysis: Analysis, sentence: Sentence, *, is_given: bool) -> None:
        sentence.spans.sort(key=lambda span: (span.start, -span.end, span.head.start))
        first_id = analysis.document_id * MENTIONS_PER_DOCUMENT + len(analysis.mentions)
        mentions = []
        for mention_id, span in enumerate(sentence.spans, first_id):
            span.mention_id = mention_id
            mention = describe(span, sentence, analysis.text)
            span.slot = mention.slot
            mention.given = is_given
            mention.granularity = self._granularity.of_mention(
                mention.slot, mention.lemma, mention.text, mention.name_type, mention.quantity
            )
            if span.kind == "event":
                mention.factuality = factuality_of(span, sentence)
            mentions.append(mention)
        arguments = find_arguments(sentence)
        if not self._typed:
            arguments += [*find_neighbours(sentence), *find_possessors(sentence)]
        date_mentions(sentence, mentions, arguments, analysis.published)
        analysis.mentions += mentions
        analysis.arguments += arguments
        analysis.constructs += find_constructs(sentence)
