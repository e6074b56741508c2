"""The grain of a mention: a class of the ontology, or an event's usual duration."""

import re
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from jcoref.lexicon.durations import SHIPPED_DURATIONS, read_durations
from jcoref.lexicon.ontology import CLASSES, SHIPPED_ONTOLOGY, expand, read_ontology
from jcoref.lexicon.words import load_lexicon

if TYPE_CHECKING:
    from sqlalchemy import Connection

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?\b"
# Dates and clock times, which WordNet cannot list. The finest that a mention has counts.
_WRITTEN_TIMES = {
    "gran_second": re.compile(r"\b\d\d?:\d\d:\d\d"),
    "gran_min": re.compile(r"\b\d\d?:\d\d|\b\d\d?\.\d\d ?[ap]\.? ?m\b|\b\d{4} ?(?:gmt|utc)\b"),
    "gran_hr": re.compile(r"\b\d\d? ?(?:[ap]\.? ?m\b|o['’]clock)|\bovernight\b"),
    "gran_day": re.compile(
        rf"\b{_MONTH} (?:the )?{_DAY}|\b{_DAY} (?:of )?{_MONTH}"
        r"|\b\d{1,4}([-/.])\d\d?\1\d{1,4}\b"
    ),
}
_WRITTEN_PERIODS = {
    "gran_month": re.compile(rf"\b{_MONTH}"),
    "gran_year": re.compile(r"\b(?:1\d|20)\d\d(?:s\b|\b)|['’]\d0s\b"),
}
# The length in seconds at which each class begins, and that of each unit.
_SPANS = {
    "gran_second": 0,
    "gran_min": 60,
    "gran_hr": 3600,
    "gran_day": 86400,
    "gran_week": 7 * 86400,
    "gran_month": 30 * 86400,
    "gran_season": 90 * 86400,
    "gran_year": 360 * 86400,
    "gran_thousands_years": 360_000 * 86400,
}
_UNITS = {
    "second": 1,
    "minute": 60,
    "hour": 3600,
    "day": 86400,
    "week": 7 * 86400,
    "month": 30 * 86400,
    "year": 360 * 86400,
    "decade": 3600 * 86400,
    "century": 36_000 * 86400,
}
# For a time whose head is no unit: "a year after", "earlier in the week".
_UNIT_WORDS = re.compile(r"\b(minute|hour|day|week|month|year|decade)s?\b")
_PERSONAL = re.compile(
    r"i|me|my|mine|we|us|ours?|you|yours?|he|him|his|she|hers?|they|them|theirs?|\w+sel(f|ves)"
    r"|who|whom|whose|(some|any|every|no ?)(one|body)"
)
# The class of a name that WordNet lacks. It has the countries and states, so a GPE is smaller.
_NAMED = {
    ("human", "PERSON"): "gran_person",
    ("human", "ORG"): "gran_group",
    ("human", "GPE"): "gran_group",
    ("nonhuman", "ORG"): "gran_group",
    ("location", "GPE"): "gran_city",
    ("location", "LOC"): "gran_city",
    ("location", "FAC"): "gran_street",
    ("location", "ORG"): "gran_street",
}
_LONGEST_NAME = 5


@dataclass(frozen=True)
class Granularity:
    """An ontology and a table of durations."""

    classes: dict[int, str]  # By synset, expanded.
    durations: dict[str, str]  # By lemma.

    @staticmethod
    @cache
    def shipped() -> "Granularity":
        """The model-labelled ones that come with jcoref."""
        assigned = read_ontology(SHIPPED_ONTOLOGY)
        classes = {synset: assigned[nearest] for synset, nearest in expand(assigned).items()}
        return Granularity(classes, read_durations(SHIPPED_DURATIONS))

    @staticmethod
    def stored(connection: "Connection") -> "Granularity":
        """Those of a database. It must be writable: unless a user's are there, ours are stored."""
        from jcoref.lexicon import storage

        storage.store_shipped(connection)
        return Granularity(storage.load_classes(connection), storage.load_durations(connection))

    def of_mention(
        self, slot: str, lemma: str, text: str, name_type: str | None, quantity: float | None = None
    ) -> str | None:
        """The class of a mention in a slot, or for the action slot its duration level."""
        if slot == "action":
            return self._duration(lemma)
        if slot == "time":
            return self._time(lemma, text.lower(), quantity)
        if slot == "location":
            return self._place(lemma, text, name_type)
        if named := _NAMED.get((slot, name_type or "")):
            return named
        if slot == "nonhuman":
            return None
        if lemma in ("it", "its", "itself"):
            return "gran_group"
        return "gran_person" if _PERSONAL.fullmatch(lemma) else self.of_noun(slot, lemma)

    def of_noun(self, slot: str, noun: str, *, proper: bool | None = None) -> str | None:
        """The class of the first sense that has one in this slot; `proper` picks names or not."""
        for sense in load_lexicon().senses(noun, "n"):
            name = self.classes.get(sense.synset)
            if name and CLASSES[name].slot == slot and proper in (None, sense.proper):
                return name
        return None

    def _duration(self, lemma: str) -> str | None:
        if lemma in self.durations:
            return self.durations[lemma]
        forms = [lemma.partition(" ")[0], *sorted(load_lexicon().derivations(lemma))]
        return next((self.durations[form] for form in forms if form in self.durations), None)

    def _time(self, lemma: str, text: str, quantity: float | None) -> str | None:
        if quantity and lemma in _UNITS:
            seconds = abs(quantity) * _UNITS[lemma]
            return next(name for name, start in reversed(_SPANS.items()) if seconds >= start)
        if text.removeprefix("the ") == "second":  # The ordinal.
            return None
        units = (self.of_noun("time", unit) for unit in _UNIT_WORDS.findall(text))
        return (
            next((name for name, form in _WRITTEN_TIMES.items() if form.search(text)), None)
            or self.of_noun("time", lemma)
            or next((name for name, form in _WRITTEN_PERIODS.items() if form.search(text)), None)
            or next(units, None)
        )

    def _place(self, lemma: str, text: str, name_type: str | None) -> str | None:
        """The longest name in WordNet that holds the head; else the head; else the name's type."""
        words = [word.strip(",;:()\"'") for word in text.split()[:50]]
        head = next((at for at, word in enumerate(words) if word.lower().startswith(lemma)), None)
        if head is not None and words[head][:1].isupper():
            for length in range(_LONGEST_NAME, 0, -1):
                for start in range(max(0, head - length + 1), head + 1):
                    name = " ".join(words[start : start + length])
                    if found := self.of_noun("location", name, proper=True):
                        return found
        named = _NAMED.get(("location", name_type or ""))
        if load_lexicon().supersense(lemma, "n") == "noun.body":  # "In the head" is no headland.
            return named
        common = self.of_noun("location", lemma, proper=False)
        return named if name_type in ("FAC", "ORG") else common or named
