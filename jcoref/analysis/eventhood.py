"""Which words name events: by the lexicon, by the encoder's tags, or as Lee et al. have it."""

from collections.abc import Mapping

from jcoref.analysis.syntax import Word, word_set
from jcoref.lexicon.words import Lexicon

COPULAS = word_set("be have seem")
AUXILIARIES = word_set("aux auxpass")


class Eventhood:
    """Lee et al. (2012), section 3.2: all verbs but have, be and seem, and no noun."""

    def of_verb(self, word: Word) -> bool:
        return word.lemma not in COPULAS and word.dep not in AUXILIARIES

    def of_noun(self, word: Word) -> bool:
        return False

    def of_modifier(self, word: Word) -> bool:
        """For a word that heads no noun phrase: "murder" charges, found "dead"."""
        return False

    def of_named_event(self) -> bool:
        return False


class LexicalEventhood(Eventhood):
    """A noun is an event if it mostly is one in WordNet."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def of_verb(self, word: Word) -> bool:
        if word.dep in ("prep", "amod", "compound") or not word.text[0].isalpha():
            return False  # "according to", "the suspected boss".
        if word.lower == "going" and word.child("xcomp"):
            return False
        return super().of_verb(word)

    def of_noun(self, word: Word) -> bool:
        return word.tag != "CD" and self._lexicon.event_share(word.lemma) >= 0.5

    def of_modifier(self, word: Word) -> bool:
        return word.tag == "NN" and self._lexicon.event_share(word.lemma) >= 0.8

    def of_named_event(self) -> bool:
        return True


class TaggedEventhood(LexicalEventhood):
    """The encoder's probability that a word heads an event decides, with the syntax as a prior."""

    def __init__(self, lexicon: Lexicon, probabilities: Mapping[int, float]) -> None:
        super().__init__(lexicon)
        self._probabilities = probabilities

    def of_verb(self, word: Word) -> bool:
        if word.dep in AUXILIARIES:
            return False
        return self._probabilities[word.start] >= (0.2 if super().of_verb(word) else 0.6)

    def of_noun(self, word: Word) -> bool:
        return self._probabilities[word.start] >= (0.3 if super().of_noun(word) else 0.6)

    def of_modifier(self, word: Word) -> bool:
        return word.tag[:2] in ("NN", "JJ") and self._probabilities[word.start] >= 0.6
