"""Sentence templates and their features (Cybulska and Vossen 2015, section 3 and Table 3)."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from jcoref.analysis.records import Analysis, Mention
from jcoref.lexicon.words import load_lexicon
from jcoref.resolve.word_features import TermCounts

# Besides the event itself: the other events of its sentence, and its entities slot by slot.
_SLOTS = ("other_action", "time", "location", "human", "nonhuman")

# The paper's feature sets are the unions L, LG, LGD and LGDS.
FEATURE_SETS = {
    "L": tuple(f"{slot}_lemmas" for slot in ("action", *_SLOTS)),
    "G": ("action_duration", "time_grain", "location_grain", "human_grain"),
    "D": ("same_document", "same_sentence"),
    "S": tuple(f"{slot}_synsets" for slot in ("action", *_SLOTS)),
}
TEMPLATE_FEATURES = tuple(name for names in FEATURE_SETS.values() for name in names)

_PAIRS_AT_A_TIME = 200_000


class Templates:
    """The template of every event mention in some documents. `events` is in the order of IDs."""

    def __init__(self, analyses: Iterable[Analysis], features: Sequence[str]) -> None:
        sentences: dict[tuple[int, int], list[Mention]] = defaultdict(list)
        for analysis in analyses:
            for mention in analysis.mentions:
                sentences[analysis.document_id, mention.sentence_start].append(mention)
        events = (m for mentions in sentences.values() for m in mentions if m.kind == "event")
        self.events = sorted(events, key=lambda event: event.mention_id)
        self._terms = {
            name: TermCounts(
                _terms(name, event, sentences[event.document_id, event.sentence_start])
                for event in self.events
            ).counts
            for name in features
        }

    def pairs(
        self, rows: NDArray[np.intp]
    ) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.float32]]]:
        """Every pair of events with one of these places in it, once, and its features, in blocks.

        A feature is NaN where either template has nothing in its slot.
        """
        others = ~np.isin(np.arange(len(self.events)), rows)
        size = max(_PAIRS_AT_A_TIME // max(len(self.events), 1), 1)
        for start in range(0, len(rows), size):
            block = rows[start : start + size]
            wanted = others | (np.arange(len(self.events)) > block[:, None])
            mine, theirs = np.nonzero(wanted)
            columns = [self._compare(name, block)[wanted] for name in self._terms]
            yield block[mine], theirs, np.array(columns, dtype=np.float32).T

    def _compare(self, name: str, rows: NDArray[np.intp]) -> NDArray[np.float64]:
        """The cosine of two slots' grains; for other features, shared terms over all terms."""
        counts = self._terms[name]
        shared = (counts @ counts[rows].T).toarray().T
        squares = counts.multiply(counts).sum(axis=1)
        squares[squares == 0] = np.nan
        if name.endswith("_grain"):
            return shared / np.sqrt(squares[rows, None] * squares)
        return shared / (squares[rows, None] + squares - shared)


def _terms(feature: str, event: Mention, sentence: list[Mention]) -> Iterable[Hashable]:
    """What one feature compares of one template."""
    if feature == "same_document":
        return [event.document_id]
    if feature == "same_sentence":
        return [(event.document_id, event.sentence_start)]
    slot, _, aspect = feature.rpartition("_")
    if slot == "action":
        fillers = [event]
    else:
        fillers = [m for m in sentence if m.slot == slot.removeprefix("other_") and m is not event]
    if aspect == "duration":
        return filter(None, [event.granularity])
    if aspect == "grain":
        return [clue for m in fillers for clue in (m.granularity, m.number_clue) if clue]
    lemmas = {word for m in fillers if m.form != "pronoun" for word in m.words}
    if aspect == "lemmas":
        return lemmas
    return {synset for lemma in lemmas for synset in load_lexicon().synsets(lemma)}
