"""Pair features from the two mentions' own words and attributes."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from jcoref.analysis.records import Mention
from jcoref.lexicon.words import load_lexicon
from jcoref.resolve.affinity import words
from jcoref.resolve.affinity.bags import Bags, Rows, Values, codes, distinct_pairs
from jcoref.resolve.affinity.table import MentionTable
from jcoref.resolve.names.spelling import name_words, names_related, person, usual_name

Features = Iterator[tuple[str, Values]]

_COMPARED = ("number", "gender", "animacy", "name_type", "slot", "quantity", "date", "granularity")
_LOOK_BACK = 16


def extremes(name: str, values: Values, left: Rows, right: Rows) -> Features:
    """The lower and the higher of two values: for a yes or no, "both" and "either"."""
    yield f"{name}_min", np.minimum(values[left], values[right])
    yield f"{name}_max", np.maximum(values[left], values[right])


def agreement(name: str, coded: Rows, left: Rows, right: Rows) -> Features:
    """Whether two known values are the same, and whether they differ."""
    mine, theirs = coded[left], coded[right]
    known = (mine > 0) & (theirs > 0)
    yield f"{name}_same", known & (mine == theirs)
    yield f"{name}_differs", known & (mine != theirs)


class Wording:
    def __init__(self, table: MentionTable) -> None:
        mentions = table.mentions
        texts = [table.analyses[document].text for document in table.documents.tolist()]
        self.lemmas = codes(mention.lemma for mention in mentions) - 1
        lemmas = list(dict.fromkeys(mention.lemma for mention in mentions))
        self._lemma_bags = {
            relation.__name__: Bags(map(relation, lemmas))
            for relation in (words.derivations, words.synsets, words.similar, words.trigrams)
        }
        self._heads = codes(mention.head for mention in mentions)
        self._coded = {name: codes(getattr(m, name) for m in mentions) for name in _COMPARED}
        self._coded["factuality"] = codes(mention.factuality for mention in mentions)
        self.terms = [words.terms(_content(mention)) for mention in mentions]
        self._words = Bags(self.terms, words.weights)
        self._modifiers = Bags(
            own - {words.term(mention.head), words.term(mention.lemma)}
            for own, mention in zip(self.terms, mentions, strict=True)
        )
        names = [(m.name, m.name_type == "PERSON") if m.name else None for m in mentions]
        self._name_codes = codes(names)
        self._names = [("", False), *dict.fromkeys(filter(None, names))]
        stems = [words.term(lemma.partition(" ")[0]) or 0 for lemma in lemmas]
        openings = list(map(_opening, mentions, texts))
        self._values = {
            "rarity": (words.rarities(stems) * (np.array(stems) > 0))[self.lemmas],
            "reporting": np.array([w in words.REPORTING_VERBS for w in lemmas])[self.lemmas],
            "event": table.is_event,
            "named": self._name_codes > 0,
            "verbal": np.array([mention.form == "verbal" for mention in mentions]),
            "plural": np.array([mention.number == "plural" for mention in mentions]),
            "unreal": np.array([m.factuality in ("denied", "possible") for m in mentions]),
            "definite": np.array([not words.DEFINITE.isdisjoint(o) for o in openings]),
            "indefinite": np.array([not words.INDEFINITE.isdisjoint(o) for o in openings]),
            "contrast": np.array([not words.CONTRASTS.isdisjoint(o) for o in openings]),
            **{
                slot: np.array([mention.slot == slot for mention in mentions])
                for slot in ("time", "location", "human")
            },
        }

    def features(self, left: Rows, right: Rows) -> Features:
        yield "same_head", self._heads[left] == self._heads[right]
        yield "same_lemma", self.lemmas[left] == self.lemmas[right]
        mine, theirs, places = distinct_pairs(self.lemmas[left], self.lemmas[right])
        for name, bags in self._lemma_bags.items():
            yield name, np.sqrt(bags.overlaps(mine, theirs)[0])[places]
        yield from zip(("words", "words_within"), self._words.overlaps(left, right), strict=True)
        modifiers = self._modifiers.agreement(left, right)
        yield from zip(("modifiers_same", "modifiers_differs"), modifiers, strict=True)
        mine, theirs, places = distinct_pairs(self._name_codes[left], self._name_codes[right])
        relations = np.array(
            [
                _name_relation(*self._names[one], *self._names[other]) if one and other else ""
                for one, other in zip(mine.tolist(), theirs.tolist(), strict=True)
            ]
        )
        for relation in ("same", "related", "inside", "differs"):
            yield f"name_{relation}", (relations == relation)[places]
        for name, coded in self._coded.items():
            yield from agreement(name, coded, left, right)
        for name, values in self._values.items():
            yield from extremes(name, values, left, right)


def _content(mention: Mention) -> list[str]:
    return [mention.head, *words.WORD.findall(mention.text[:200])]


def _opening(mention: Mention, text: str) -> list[str]:
    """The words before the head, and the two before them: marked spans leave determiners out."""
    start = max(mention.sentence_start, min(mention.start_char, mention.head_char - _LOOK_BACK))
    return words.WORD.findall(text[start : mention.head_char].lower())[-3:]


@lru_cache(100_000)
def _name_relation(one: str, one_is_person: bool, other: str, other_is_person: bool) -> str:
    mine, theirs = usual_name(name_words(one)), usual_name(name_words(other))
    if not mine or not theirs:
        return ""
    if mine == theirs:
        return "same"
    if one_is_person and other_is_person:
        return "related" if person(one).may_be(person(other)) else "differs"
    lexicon = load_lexicon()
    first, second = " ".join(mine), " ".join(theirs)
    if first in lexicon.holonyms(second) or second in lexicon.holonyms(first):
        return "inside"
    is_adjective = lexicon.pertainym(first) == second or lexicon.pertainym(second) == first
    return "related" if is_adjective or names_related(mine, theirs) else "differs"
