"""The pronoun sieve: the most salient antecedent that agrees, or none when two are close.

Salience follows Lappin and Leass (1994) in outline: recent subjects count most.
"""

import re
from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

from jcoref.analysis.records import Analysis
from jcoref.analysis.syntax import word_set
from jcoref.resolve.partition import Partition
from jcoref.resolve.sieves.clusters import Clusters, Profile
from jcoref.resolve.sieves.constructs import FIRST_PERSON, FIRST_PERSON_PLURAL, related
from jcoref.resolve.sieves.phrases import Phrase, read_phrases

_FAMILIES = {
    **dict.fromkeys(FIRST_PERSON, "i"),
    **dict.fromkeys(FIRST_PERSON_PLURAL, "we"),
    **dict.fromkeys(("you", "your", "yours", "yourself", "yourselves"), "you"),
    **dict.fromkeys(("he", "him", "his", "himself"), "he"),
    **dict.fromkeys(("she", "her", "hers", "herself"), "she"),
    **dict.fromkeys(("it", "its", "itself"), "it"),
    **dict.fromkeys(("they", "them", "their", "theirs", "themselves"), "they"),
}
_POSSESSIVES = frozenset({"his", "her", "its", "their"})
_MOST_CANDIDATES = 40


class _Demands(NamedTuple):
    """How far back a pronoun may look, and how clear its antecedent must be."""

    sentences: int
    salience: float
    lead: float


_DEMANDS = {
    "he": _Demands(4, 0.0, 0.7),
    "she": _Demands(4, 0.0, 0.7),
    "they": _Demands(1, 2.0, 1.0),
    "it": _Demands(1, 2.5, 1.5),
}

# "It is clear that", "it took years to", "it seems": an "it" that stands for nothing.
_EMPTY_IT = re.compile(
    r"\s*(?:(?:would|will|may|might|could|should|must|has|had|also|now|not|never|just)\s+)*"
    r"(?:(?:seem|appear|happen|turn|remain|look|rain|snow|take|took|come|came|sound|feel)"
    r"|(?:['’]s|is|was|be|been|became|becomes?|makes?)(?:\W+\w+){0,5}?"
    r"\W+(?:that|to|whether|if|how|when|why|what|who|since|time)\b"
    r"|(?:clear|easier|easy|hard|harder|difficult|possible|impossible)\b)"
)
_EITHER_SEX = re.compile(r"\b(?:s?he|his|him|her)(?: or |/)(?:s?he|his|him|her)\b", re.IGNORECASE)
_QUOTATION = re.compile(r"“[^“”\n]*|\"[^\"\n]*\"?")
_PREPOSITIONS = word_set("about against as at by for from in like of on to with")


def resolve_pronouns(analysis: Analysis, partition: Partition) -> None:
    """Attach the document's pronouns that are still alone, or with other pronouns only."""
    phrases = [p for p in read_phrases(analysis, nouns=False) if p.mention_id in partition]
    clusters = Clusters(phrases, {analysis.document_id}, partition)
    text = _Text(analysis, phrases, clusters)
    conversation: dict[object, Phrase] = {}
    for position, phrase in enumerate(phrases):
        family = _FAMILIES.get(phrase.mention.head) if phrase.is_pronoun else None
        if family is None or not clusters.is_all_pronouns(phrase):
            continue
        if family in _DEMANDS:
            antecedent = text.antecedent(position, family)
        else:
            antecedent = conversation.setdefault((family, text.voice(phrase)), phrase)
            speaker = text.speakers.get(phrase.mention_id)
            if family == "we" and speaker and "ORG" in clusters.profile(speaker).types:
                antecedent = speaker
        if antecedent:
            clusters.join(antecedent, phrase, "pronoun")


class _Text:
    """Where a document's mentions stand: in which sentence and quotation, and in which role."""

    def __init__(self, analysis: Analysis, phrases: list[Phrase], clusters: Clusters) -> None:
        self._text, self._phrases, self._clusters = analysis.text, phrases, clusters
        self._starts = sorted({mention.sentence_start for mention in analysis.mentions})
        self._sentences = {start: number for number, start in enumerate(self._starts)}
        self._quotations = [match.span() for match in _QUOTATION.finditer(analysis.text)]
        self.speakers = {
            quoted.mention_id: speaker
            for quoted, speaker in related(analysis.constructs, "speaker", clusters)
        }
        self._read_roles(analysis)

    def _read_roles(self, analysis: Analysis) -> None:
        verbs = {m.mention_id: m for m in analysis.mentions if m.form == "verbal"}
        self._subjects: set[int] = set()
        self._verbs: dict[int, set[int]] = {}
        for verb_id, mention_id, role in analysis.arguments:
            phrase = self._clusters.phrases.get(mention_id)
            if phrase and verb_id in verbs and role in ("arg0", "arg1", "arg2"):
                self._verbs.setdefault(mention_id, set()).add(verb_id)
                if role == "arg0" or phrase.mention.head_char < verbs[verb_id].head_char:
                    self._subjects.add(mention_id)
        self._nested: set[int] = set()
        self._openers: dict[int, Phrase] = {}  # Each sentence's first subject.
        reach = 0
        for phrase in sorted(
            self._phrases, key=lambda p: (p.mention.start_char, -p.mention.end_char)
        ):
            mention = phrase.mention
            before = self._text[max(mention.start_char - 9, 0) : mention.start_char].split()
            if mention.end_char <= reach or (before and before[-1].lower() in _PREPOSITIONS):
                self._nested.add(phrase.mention_id)
            elif mention.slot != "time" and mention.head not in _POSSESSIVES:
                self._openers.setdefault(mention.sentence_start, phrase)
            reach = max(reach, mention.end_char)

    def quotation(self, phrase: Phrase) -> int | None:
        start = phrase.mention.start_char
        index = bisect_right(self._quotations, (start, 0)) - 1
        return index if index >= 0 and start < self._quotations[index][1] else None

    def voice(self, phrase: Phrase) -> object:
        """Something that is the same wherever the same person is certainly talking."""
        quotation = self.quotation(phrase)
        if quotation is None or _FAMILIES[phrase.mention.head] == "you":
            return ("sentence", phrase.mention.sentence_start, quotation)
        return quotation

    def antecedent(self, position: int, family: str) -> Phrase | None:
        pronoun, demands = self._phrases[position], _DEMANDS[family]
        if pronoun.mention.head == "it" and self._is_vague(pronoun):
            return None
        start, end = pronoun.mention.start_char, pronoun.mention.end_char
        if _EITHER_SEX.search(self._text, max(start - 8, 0), end + 8):
            return None
        best: dict[int, tuple[float, Phrase]] = {}
        barred = {self._clusters.of(pronoun)}
        if speaker := self.speakers.get(pronoun.mention_id):
            barred.add(self._clusters.of(speaker))
        for other in self._candidates(position, demands.sentences):
            fit = _fit(family, other, self._clusters.profile(other))
            if fit is not None:
                cluster_id = self._clusters.of(other)
                if self._is_barred(other, pronoun):
                    barred.add(cluster_id)
                salience = fit + self._salience(other, pronoun)
                if cluster_id not in best or salience > best[cluster_id][0]:
                    best[cluster_id] = (salience, other)
        ranked = sorted((v for k, v in best.items() if k not in barred), key=lambda v: -v[0])
        if not ranked or ranked[0][0] < demands.salience:
            return None
        if len(ranked) > 1 and ranked[0][0] - ranked[1][0] < demands.lead:
            return None
        found = ranked[0][1]
        if family not in ("he", "she"):
            return found if self._is_close(found, pronoun) else None
        # In "They asked Lund if he knew", a man from an earlier sentence is too great a leap.
        has_rival = any(
            other.person and self._distance(other, pronoun) == 0 for _, other in ranked[1:]
        )
        return None if has_rival and self._distance(found, pronoun) > 0 else found

    def _is_vague(self, it: Phrase) -> bool:
        """An "it" that is no subject mostly stands for a clause, if for anything."""
        end = it.mention.end_char
        return it.mention_id not in self._subjects or bool(
            _EMPTY_IT.match(self._text, end, end + 80)
        )

    def _is_close(self, other: Phrase, pronoun: Phrase) -> bool:
        """ "It" and "they" fit so much that they are only trusted near their antecedent."""
        distance = self._distance(other, pronoun)
        if self.quotation(other) != self.quotation(pronoun):
            return False
        if _FAMILIES[pronoun.mention.head] == "they":
            return distance <= 0 or other.mention_id in self._subjects or other.is_pronoun
        if distance > 0:
            opens = self._openers.get(pronoun.mention.sentence_start) is pronoun
            return opens and self._openers.get(other.mention.sentence_start) is other
        return pronoun.mention.head != "it" or other.mention_id in self._subjects

    def _candidates(self, position: int, sentences: int) -> list[Phrase]:
        pronoun = self._phrases[position]
        earlier = self._phrases[max(position - _MOST_CANDIDATES, 0) : position]
        reach = self._starts[max(self._sentences[pronoun.mention.sentence_start] - sentences, 0)]
        found = [phrase for phrase in reversed(earlier) if phrase.mention.sentence_start >= reach]
        # "In her speech, Merkel said": the subject may come after the pronoun.
        opener = self._openers.get(pronoun.mention.sentence_start)
        if opener and opener.mention.start_char > pronoun.mention.end_char:
            found.append(opener)
        return found

    def _distance(self, earlier: Phrase, later: Phrase) -> int:
        sentences = self._sentences
        return sentences[later.mention.sentence_start] - sentences[earlier.mention.sentence_start]

    def _share_a_verb(self, one: Phrase, other: Phrase) -> bool:
        mine = self._verbs.get(one.mention_id)
        return mine is not None and not mine.isdisjoint(self._verbs.get(other.mention_id, ()))

    def _is_barred(self, other: Phrase, pronoun: Phrase) -> bool:
        """ "Smith hit him" is not about one man, and "his wife" is not "he"."""
        if other.mention.start_char <= pronoun.mention.start_char < other.mention.head_char:
            return True
        return not _is_reflexive(pronoun) and self._share_a_verb(other, pronoun)

    def _salience(self, other: Phrase, pronoun: Phrase) -> float:
        distance = self._distance(other, pronoun)
        is_bound = distance == 0 and pronoun.mention.head in _POSSESSIVES
        is_quoted = self.quotation(other) is not None
        return (
            2.0
            - 1.2 * distance
            + 1.2 * (other.mention_id in self._subjects)
            + 1.0 * (self._openers.get(other.mention.sentence_start) is other)
            - 0.8 * (other.mention_id in self._nested and not other.is_pronoun)
            + 1.0 * (other.is_pronoun and _FAMILIES.get(other.mention.head) in _DEMANDS)
            + 0.5 * is_bound
            + 4.0 * (_is_reflexive(pronoun) and self._share_a_verb(other, pronoun))
            + 0.25 * min(self._clusters.profile(other).nouns, 4)
            - 1.5 * (is_quoted and self.quotation(pronoun) is None)
        )


def _is_reflexive(pronoun: Phrase) -> bool:
    return pronoun.mention.head.endswith(("self", "selves"))


@lru_cache(maxsize=1000)
def _families(pronouns: frozenset[str]) -> frozenset[str]:
    return frozenset(_FAMILIES[word] for word in pronouns if word in _FAMILIES)


def _fit(family: str, phrase: Phrase, profile: Profile) -> float | None:
    """What agreement adds to a cluster's salience. None if the pronoun cannot stand for it."""
    used = _families(profile.pronouns)
    if phrase.mention.slot == "time" or not (profile.nouns or used):
        return None
    if family in ("he", "she"):
        return _personal_fit(family, used, profile)
    if profile.persons or used & {"he", "she", "i", "you"}:
        return None
    is_body = "ORG" in profile.types
    if family == "they":
        if "plural" in profile.numbers or phrase.coordinated or "they" in used:
            return 0.0 if "inanimate" in profile.animacies and not is_body else 0.7
        return -1.0 if is_body else None
    if is_body or "it" in used:
        return 0.7
    if "plural" in profile.numbers or "animate" in profile.animacies or used:
        return None
    return -1.0 if phrase.mention.slot == "location" else 0.0


def _personal_fit(family: str, used: frozenset[str], profile: Profile) -> float | None:
    gender = "male" if family == "he" else "female"
    if used - {family, "i"} or (profile.genders and gender not in profile.genders):
        return None
    if family in used:
        return 1.0
    if not profile.persons and (
        profile.names or "plural" in profile.numbers or "animate" not in profile.animacies
    ):
        return None
    return 0.5 * bool(profile.genders) + 0.5 * bool(profile.persons)
