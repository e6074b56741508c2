"""Which words name events: by the lexicon, by the encoder's tags, or as Lee et al. have it."""

from collections.abc import Mapping

from jcoref.analysis.nouns import BODIES, look_up
from jcoref.analysis.syntax import Word, word_set

COPULAS = word_set("be have seem")
AUXILIARIES = word_set("aux auxpass")
# The corpus that the encoder learnt from marks states too. These never happen at a time and place.
ABSTRACTIONS = word_set(
    """ability advantage agenda approach attention cause clout clue confidence duty evidence example
    freedom goal history idea independence information interest issue job knowledge life loyalty
    means memoir memory message mind opportunity policy politics position power problem provision
    purpose rating record relationship responsibility right role safety security story strategy term
    view way"""
)
OUTCOMES = word_set(
    "bankrupt dead drunk fatal guilty homeless hurt ill missing pregnant unconscious"
)


class Eventhood:
    """Lee et al. (2012), section 3.2: all verbs but have, be and seem, and no noun."""

    def of_verb(self, word: Word) -> bool:
        return word.lemma not in COPULAS and word.dep not in AUXILIARIES

    def of_noun(self, word: Word) -> bool:
        return False

    def of_modifier(self, word: Word) -> bool:
        """For a word that heads no noun phrase: "murder" charges, found "dead"."""
        return False

    def of_name(self, head: Word, label: str | None) -> bool:
        return False


class LexicalEventhood(Eventhood):
    """A noun is an event if it mostly is one in WordNet."""

    def of_verb(self, word: Word) -> bool:
        if word.dep in ("prep", "amod", "compound") or not word.text[0].isalpha():
            return False  # "according to", "the suspected boss".
        if word.lower == "going" and word.child("xcomp"):
            return False
        if word.lemma == "do" and not word.child("dobj", "nsubjpass"):
            return False  # "No, he didn't."
        return super().of_verb(word)

    def of_noun(self, word: Word) -> bool:
        is_possible = word.tag != "CD" and word.lemma not in ABSTRACTIONS
        return is_possible and look_up(word.lemma).event_share >= 0.5

    def of_modifier(self, word: Word) -> bool:
        is_possible = word.tag == "NN" and word.lemma not in ABSTRACTIONS
        return is_possible and look_up(word.lemma).event_share >= 0.8

    def of_name(self, head: Word, label: str | None) -> bool:
        return label == "EVENT"


class TaggedEventhood(LexicalEventhood):
    """The encoder's probability that a word heads an event decides, with the syntax as a prior."""

    def __init__(self, probabilities: Mapping[int, float]) -> None:
        self._probabilities = probabilities

    def of_verb(self, word: Word) -> bool:
        if word.dep in AUXILIARIES:
            return False
        return self._probabilities[word.start] >= (0.2 if super().of_verb(word) else 0.6)

    def of_noun(self, word: Word) -> bool:
        if word.lemma in BODIES or word.lemma in ABSTRACTIONS:
            return False
        return self._probabilities[word.start] >= (0.3 if super().of_noun(word) else 0.6)

    def of_modifier(self, word: Word) -> bool:
        if word.tag[:2] == "JJ":  # "found dead" is news, and "is important" is not.
            is_possible = word.lower in OUTCOMES or (word.lower[-2:] == "ed" and word.dep != "amod")
        else:
            is_possible = word.tag[:2] == "NN" and word.lemma not in ABSTRACTIONS
        bar = 0.4 if super().of_modifier(word) else 0.6
        return is_possible and self._probabilities[word.start] >= bar

    def of_name(self, head: Word, label: str | None) -> bool:
        if label in ("GPE", "NORP", "LOC", "PERSON"):
            return False
        return self._probabilities[head.start] >= (0.3 if label == "EVENT" else 0.7)
