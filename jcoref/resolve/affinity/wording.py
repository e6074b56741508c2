"""Pair features from the two mentions' own words and attributes."""

from collections.abc import Iterator, Set
from functools import lru_cache
from operator import attrgetter
from typing import Any

import numpy as np

from jcoref.lexicon.words import load_lexicon
from jcoref.resolve.affinity import words
from jcoref.resolve.affinity.bags import Bags, Rows, Values, codes, distinct_pairs
from jcoref.resolve.affinity.table import MentionTable
from jcoref.resolve.affinity.tokens import Tokens
from jcoref.resolve.names.spelling import name_words, names_related, person, usual_name

Features = Iterator[tuple[str, Values]]

_COMPARED = (
    *("number", "gender", "animacy", "name_type", "slot"),
    *("quantity", "date", "granularity", "factuality"),
)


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
        mentions, count = table.mentions, len(table.mentions)

        def column(name: str) -> list[Any]:
            return list(map(attrgetter(name), mentions))

        self.tokens = tokens = Tokens(table)
        starts, first, self.sentences = np.unique(
            tokens.sentence_starts, return_index=True, return_inverse=True
        )
        self.sentence_ranges = starts, tokens.sentence_ends[first]
        self.sentence_terms = tokens.ranges(*self.sentence_ranges, weighed=True)
        self.slots = np.array(column("slot"))
        self.lemmas = codes(column("lemma")) - 1
        lemmas = list(dict.fromkeys(column("lemma")))
        self.is_reporting = np.array([w in words.REPORTING_VERBS for w in lemmas])[self.lemmas]
        self._lemma_bags = {
            relation.__name__: Bags.of(map(relation, lemmas))
            for relation in (words.derivations, words.synsets, words.similar, words.trigrams)
        }
        self._heads = codes(column("head"))
        self._texts = codes(map(str.lower, column("text")))
        self._coded = {name: codes(column(name)) for name in _COMPARED}
        self._head_terms = tokens.terms[tokens.heads]
        rows, places = tokens.between(tokens.starts, tokens.ends)
        self._words = tokens.bags(count, rows, places, weighed=True)
        other = tokens.terms[places] != self._head_terms[rows]
        self._modifiers = tokens.bags(count, rows[other], places[other])
        names = [(m.name, m.name_type == "PERSON") if m.name else None for m in mentions]
        self.name_codes = codes(names)
        self._names = [("", False), *dict.fromkeys(filter(None, names))]
        self._values = {
            "readiness": table.readiness,
            "rarity": tokens.rarities[self._head_terms],
            "reporting": self.is_reporting,
            "event": table.is_event,
            "modified": self._modifiers.counts > 0,
            "counted": self._coded["quantity"] > 0,
            "infinitive": tokens.where("to".__eq__)[tokens.heads - 1],
            "participle": tokens.where(lambda word: word.endswith("ing"))[tokens.heads],
            "bare": np.array([mention.head == mention.lemma for mention in mentions]),
            "named": self.name_codes > 0,
            "verbal": np.array([mention.form == "verbal" for mention in mentions]),
            "plural": np.array([mention.number == "plural" for mention in mentions]),
            "unreal": np.array([m.factuality in ("denied", "possible") for m in mentions]),
            "definite": _opens_with(tokens, words.DEFINITE),
            "indefinite": _opens_with(tokens, words.INDEFINITE),
            "contrast": _opens_with(tokens, words.CONTRASTS),
            **{slot: self.slots == slot for slot in ("time", "location", "human")},
        }

    def features(self, left: Rows, right: Rows) -> Features:
        yield "same_head", self._heads[left] == self._heads[right]
        yield "same_lemma", self.lemmas[left] == self.lemmas[right]
        mine, theirs, places = distinct_pairs(self.lemmas[left], self.lemmas[right])
        for name, bags in self._lemma_bags.items():
            yield name, np.sqrt(bags.overlaps(mine, theirs)[0])[places]
        yield from zip(("words", "words_within"), self._words.overlaps(left, right), strict=True)
        yield "same_text", self._texts[left] == self._texts[right]
        holds, heads = self._modifiers.holds, self._head_terms
        yield "head_modifies", holds(left, heads[right]) | holds(right, heads[left])
        modifiers = self._modifiers.agreement(left, right)
        yield from zip(("modifiers_same", "modifiers_differs"), modifiers, strict=True)
        mine, theirs, places = distinct_pairs(self.name_codes[left], self.name_codes[right])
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


def _opens_with(tokens: Tokens, wanted: Set[str]) -> Values:
    """Whether one of the words stands just before each head. Marked spans leave determiners out."""
    counts = np.append(0, np.cumsum(tokens.where(lambda word: word.lower() in wanted)))
    heads = tokens.heads
    starts = np.maximum(np.clip(tokens.starts, heads - 3, heads - 2), tokens.sentence_starts)
    return counts[heads] > counts[starts]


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
