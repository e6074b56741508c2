"""Where a document's entity mentions stand: in which sentence and quotation, and in which role."""

import re
from bisect import bisect_right
from dataclasses import dataclass

from jcoref.analysis.records import Analysis
from jcoref.analysis.syntax import word_set
from jcoref.analysis.verbs import REPORTING_VERBS
from jcoref.resolve.sieves.clusters import Clusters
from jcoref.resolve.sieves.constructs import related
from jcoref.resolve.sieves.phrases import Phrase

_POSSESSIVES = word_set("his her its their my our your")
_QUOTATION = re.compile(r"“[^“”\n]*|\"[^\"\n]*\"?")
_PREPOSITIONS = word_set("about against as at by for from in like of on to with")


@dataclass(slots=True)
class Place:
    """A phrase in its sentence. Only sentences with a mention are counted."""

    phrase: Phrase
    position: int
    sentence: int
    quotation: int | None
    word_before: str
    verbs: frozenset[int] = frozenset()  # The heads of the verbs of which it is an argument.
    is_subject: bool = False
    is_opener: bool = False  # The first subject of its sentence.
    is_nested: bool = False
    is_possessor: bool = False
    reports: bool = False

    @property
    def is_reflexive(self) -> bool:
        return self.phrase.mention.head.endswith(("self", "selves"))

    @property
    def has_preposition(self) -> bool:
        return self.word_before in _PREPOSITIONS


class Reading:
    """The places of a document's phrases, with its verbs and speakers."""

    def __init__(self, analysis: Analysis, clusters: Clusters) -> None:
        self.text = analysis.text
        self.verbs = sorted(m.head_char for m in analysis.mentions if m.form == "verbal")
        self.speakers = {
            quoted.mention_id: speaker
            for quoted, speaker in related(analysis.constructs, "speaker", clusters)
        }
        self.openers: dict[int, Place] = {}
        self.places = self._locate(analysis, list(clusters.phrases.values()))
        self._read_roles(analysis)
        self._read_nesting()

    def _locate(self, analysis: Analysis, phrases: list[Phrase]) -> list[Place]:
        starts = sorted({mention.sentence_start for mention in analysis.mentions})
        sentences = {start: number for number, start in enumerate(starts)}
        edges = [edge for match in _QUOTATION.finditer(self.text) for edge in match.span()]
        places = []
        for position, phrase in enumerate(phrases):
            start, sentence = phrase.mention.start_char, sentences[phrase.mention.sentence_start]
            edge = bisect_right(edges, start)
            before = self.text[max(start - 9, 0) : start].split()
            word = before[-1].lower() if before else ""
            places.append(Place(phrase, position, sentence, edge if edge % 2 else None, word))
        return places

    def _read_roles(self, analysis: Analysis) -> None:
        verbs = {m.mention_id: m for m in analysis.mentions if m.form == "verbal"}
        places = {place.phrase.mention_id: place for place in self.places}
        for verb_id, mention_id, role in analysis.arguments:
            if role in ("arg0", "arg1", "arg2") and verb_id in verbs and mention_id in places:
                place, verb = places[mention_id], verbs[verb_id]
                place.verbs |= {verb.head_char}
                if role == "arg0" or place.phrase.mention.head_char < verb.head_char:
                    place.is_subject = True
                    place.reports |= verb.lemma in REPORTING_VERBS

    def _read_nesting(self) -> None:
        reach = 0
        for place in sorted(
            self.places, key=lambda p: (p.phrase.mention.start_char, -p.phrase.mention.end_char)
        ):
            mention = place.phrase.mention
            place.is_nested = mention.end_char <= reach
            place.is_possessor = self.text.startswith(("'s", "’s"), mention.end_char)
            if place.phrase.is_pronoun:
                place.is_possessor = mention.head in _POSSESSIVES and not place.verbs
            is_aside = place.is_nested or place.is_possessor or mention.slot == "time"
            if not (is_aside or place.sentence in self.openers or place.has_preposition):
                self.openers[place.sentence], place.is_opener = place, True
            reach = max(reach, mention.end_char)
