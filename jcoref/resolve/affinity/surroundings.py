"""Pair features from what stands around the two mentions: words, sentences and documents."""

import numpy as np

from jcoref.analysis.records import Mention
from jcoref.resolve.affinity import words
from jcoref.resolve.affinity.bags import Bags, Rows, codes, distinct_pairs
from jcoref.resolve.affinity.table import MentionTable
from jcoref.resolve.affinity.wording import Features, Wording, extremes

LEAD_LENGTH = 500  # The headline and the first sentences, in characters.
_OPENING_LENGTH = 2500
_LONGEST_SENTENCE = 1500
_NEARBY = 32
_SLOTS = ("action", "time", "location", "human", "nonhuman")


class Surroundings:
    def __init__(self, table: MentionTable, wording: Wording) -> None:
        self._table = table
        mentions, documents = table.mentions, table.documents.tolist()
        texts = [analysis.text for analysis in table.analyses]
        spans = [
            (document, m.sentence_start, min(m.sentence_end, m.sentence_start + _LONGEST_SENTENCE))
            for document, m in zip(documents, mentions, strict=True)
        ]
        self._sentences = codes(spans) - 1
        sentences = [
            words.WORD.findall(texts[d][start:end]) for d, start, end in dict.fromkeys(spans)
        ]
        self._sentence_terms = Bags(map(words.terms, sentences), words.weights)
        self._sentence_bags = {
            "numbers": Bags(words.terms(filter(words.is_number, s)) for s in sentences),
            "weekdays": Bags(words.WEEKDAYS & set(map(str.lower, s)) for s in sentences),
            "capitals": Bags(words.terms(filter(str.istitle, s[1:])) for s in sentences),
            **self._templates(mentions, len(sentences)),
        }
        self._before, self._after = (
            Bags(
                words.terms(_nearby(m, texts[d], after))
                for d, m in zip(documents, mentions, strict=True)
            )
            for after in (False, True)
        )
        leads = [words.terms(words.WORD.findall(text[:LEAD_LENGTH])) for text in texts]
        openings = [words.terms(words.WORD.findall(text[:_OPENING_LENGTH])) for text in texts]
        self._document_bags = {
            "leads": Bags(leads, words.weights),
            "openings": Bags(openings, words.weights),
        }
        heads = [words.term(mention.head) for mention in mentions]
        # The rows of the mentions' heads come first, and then those of the documents' leads.
        self._heads_and_leads = Bags([*({head} if head else () for head in heads), *leads])
        self._starts, self._ends, self._heads, sentence_starts = np.array(
            [(m.start_char, m.end_char, m.head_char, m.sentence_start) for m in mentions]
        ).T
        rows = np.arange(len(mentions))
        self._values = {
            "depth": np.log1p(np.minimum(sentence_starts, 10_000) / 200),
            "in_lead": self._in_lead_of(rows, rows),
            "sentence_length": np.log1p(self._sentence_terms.counts)[self._sentences],
        }

    def features(self, left: Rows, right: Rows) -> Features:
        table = self._table
        same_document = table.documents[left] == table.documents[right]
        gap = np.minimum(np.abs(self._heads[left] - self._heads[right]), 10_000)
        yield "same_document", same_document
        yield "same_sentence", self._sentences[left] == self._sentences[right]
        yield "nearness", same_document / (1 + gap / 200)
        overlap = (self._starts[left] < self._ends[right]) & (
            self._starts[right] < self._ends[left]
        )
        yield "nested", same_document & overlap
        for name, bags in (("before", self._before), ("after", self._after)):
            yield f"words_{name}", bags.overlaps(left, right)[0]
        yield "in_other_lead", self._in_lead_of(left, right) + self._in_lead_of(right, left)
        for name, values in self._values.items():
            yield from extremes(name, values, left, right)

        mine, theirs, places = distinct_pairs(self._sentences[left], self._sentences[right])
        apart = mine != theirs
        cosine, within = self._sentence_terms.overlaps(mine, theirs)
        yield "sentence_words", (np.sqrt(cosine) * apart)[places]
        yield "sentence_within", (within * apart)[places]
        yield "sentence_cosine", table.cosines(left, right, of_sentence=True) * apart[places]
        for name, bags in self._sentence_bags.items():
            agree, differ = bags.agreement(mine, theirs)
            yield f"{name}_same", (agree & apart)[places]
            yield f"{name}_differs", differ[places]
        mine, theirs, places = distinct_pairs(table.documents[left], table.documents[right])
        for name, bags in self._document_bags.items():
            yield (
                name,
                np.where(mine == theirs, 0.7, np.sqrt(bags.overlaps(mine, theirs)[0]))[places],
            )

    def _in_lead_of(self, rows: Rows, others: Rows) -> Rows:
        leads = len(self._sentences) + self._table.documents[others]
        return self._heads_and_leads.shared(rows, leads)

    def _templates(self, mentions: list[Mention], count: int) -> dict[str, Bags]:
        """Cybulska and Vossen's template: the fillers of each slot in the whole sentence."""
        fillers: dict[str, list[set[str]]] = {
            name: [set() for _ in range(count)] for name in (*_SLOTS, "places")
        }
        for sentence, mention in zip(self._sentences.tolist(), mentions, strict=True):
            if mention.form != "pronoun" and mention.lemma not in words.REPORTING_VERBS:
                fillers[mention.slot][sentence].add(mention.lemma)
                if mention.name and mention.slot == "location":
                    fillers["places"][sentence].add(mention.name.lower())
        return {f"sentence_{name}": Bags(sets) for name, sets in fillers.items()}


def _nearby(mention: Mention, text: str, after: bool) -> list[str]:
    if after:
        end = min(mention.sentence_end, mention.head_char + len(mention.head) + _NEARBY)
        return words.WORD.findall(text, mention.head_char, end)[1:5]
    start = max(mention.sentence_start, mention.head_char - _NEARBY)
    return words.WORD.findall(text, start, mention.head_char)[-4:]
