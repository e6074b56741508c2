"""Pair features from what stands around the two mentions: words, sentences and documents."""

import numpy as np

from jcoref.resolve.affinity import words
from jcoref.resolve.affinity.bags import Bags, Rows, distinct_pairs
from jcoref.resolve.affinity.table import MentionTable
from jcoref.resolve.affinity.wording import Features, Wording, extremes

# In words.
LEAD_LENGTH = 80  # The headline and the first sentences.
_OPENING_LENGTH = 400
_NEARBY = 4
_SLOTS = ("action", "time", "location", "human", "nonhuman")


class Surroundings:
    def __init__(self, table: MentionTable, wording: Wording) -> None:
        self._table = table
        self._tokens = tokens = wording.tokens
        self._sentences, self._sentence_terms = wording.sentences, wording.sentence_terms
        starts, ends = wording.sentence_ranges
        count, (rows, places) = len(starts), tokens.between(starts, ends)
        kinds = {
            "numbers": tokens.where(words.is_number)[places],
            "weekdays": tokens.where(lambda word: word.lower() in words.WEEKDAYS)[places],
            "capitals": tokens.where(str.istitle)[places] & (places > starts[rows]),
        }
        self._sentence_bags = {
            name: tokens.bags(count, rows[chosen], places[chosen]) for name, chosen in kinds.items()
        }
        # Cybulska and Vossen's template: the fillers of each slot in the whole sentence.
        telling = ~table.is_pronoun & ~wording.is_reporting
        fillers = {slot: (wording.slots == slot, wording.lemmas) for slot in _SLOTS}
        names = wording.name_codes
        fillers["places"] = ((wording.slots == "location") & (names > 0), names)
        for name, (chosen, terms) in fillers.items():
            own = chosen & telling
            self._sentence_bags[f"sentence_{name}"] = Bags(count, self._sentences[own], terms[own])

        heads = tokens.heads
        self._before = tokens.ranges(np.maximum(heads - _NEARBY, tokens.sentence_starts), heads)
        self._after = tokens.ranges(
            heads + 1, np.minimum(heads + 1 + _NEARBY, tokens.sentence_ends)
        )
        starts, ends = tokens.documents[:-1], tokens.documents[1:]
        self._document_bags = {
            name: tokens.ranges(starts, np.minimum(starts + length, ends), weighed=True)
            for name, length in (("leads", LEAD_LENGTH), ("openings", _OPENING_LENGTH))
        }
        rows = np.arange(len(heads))
        self._values = {
            "depth": np.log1p(np.minimum(tokens.sentence_chars, 10_000) / 200),
            "in_lead": self._in_lead_of(rows, rows),
            "sentence_length": np.log1p(self._sentence_terms.counts)[self._sentences],
        }

    def features(self, left: Rows, right: Rows) -> Features:
        table, tokens = self._table, self._tokens
        same_document = table.documents[left] == table.documents[right]
        gap = np.minimum(np.abs(tokens.head_chars[left] - tokens.head_chars[right]), 10_000)
        yield "same_document", same_document
        yield "same_sentence", self._sentences[left] == self._sentences[right]
        yield "nearness", same_document / (1 + gap / 200)
        starts, ends = tokens.start_chars, tokens.end_chars
        yield "nested", same_document & (starts[left] < ends[right]) & (starts[right] < ends[left])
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
        yield "sentence_cosine", table.sentence_vectors.cosines(left, right) * apart[places]
        for name, bags in self._sentence_bags.items():
            agree, differ = bags.agreement(mine, theirs)
            yield f"{name}_same", (agree & apart)[places]
            yield f"{name}_differs", differ[places]
        mine, theirs, places = distinct_pairs(table.documents[left], table.documents[right])
        for name, bags in self._document_bags.items():
            alike = np.sqrt(bags.overlaps(mine, theirs)[0])
            yield name, np.where(mine == theirs, 0.7, alike)[places]

    def _in_lead_of(self, rows: Rows, others: Rows) -> Rows:
        heads = self._tokens.terms[self._tokens.heads[rows]]
        return self._document_bags["leads"].holds(self._table.documents[others], heads).astype(int)
