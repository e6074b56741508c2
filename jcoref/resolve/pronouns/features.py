"""What the ranker knows about a pronoun and each cluster that it may join."""

import re
from bisect import bisect_left
from math import log1p
from typing import NamedTuple, TypeAlias

from jcoref.analysis.syntax import word_set
from jcoref.resolve.pronouns.agreement import FAMILIES, families
from jcoref.resolve.pronouns.reading import Place, Reading
from jcoref.resolve.sieves.clusters import Clusters, Profile
from jcoref.resolve.sieves.phrases import Phrase

Candidate: TypeAlias = list[Place]
"""A cluster's mentions so far, in the order in which they joined it."""

PRONOUN_FEATURES = """
    personal they it possessive object reflexive subject opener quoted reports after_preposition
    after_conjunction starts_sentence empty_it chained rivals
""".split()  # noqa: SIM905
CANDIDATE_FEATURES = """
    rank later_in_sentence soon_after
    same_sentence last_sentence sentences chars verbs_between comma_between paragraph_between
    subject_of_last_verb shares_verb follows contains same_quotation only_it_quoted
    was_subject was_opener was_nested was_possessor was_after_preposition was_pronoun was_name
    was_definite was_indefinite was_in_headline coordinated mentions
    lately lately_subject lately_opener lately_reports lately_pronoun lately_quoted_i
    size nameless same_family gendered person animate inanimate plural body place human
""".split()  # noqa: SIM905

# "It is clear that", "it took years to", "it seems": an "it" that stands for nothing.
_EMPTY_IT = re.compile(
    r"\s*(?:(?:would|will|may|might|could|should|must|has|had|also|now|not|never|just)\s+)*"
    r"(?:(?:seem|appear|happen|turn|remain|look|rain|snow|take|took|come|came|sound|feel)"
    r"|(?:['’]s|is|was|be|been|became|becomes?|makes?)(?:\W+\w+){0,5}?"
    r"\W+(?:that|to|whether|if|how|when|why|what|who|since|time)\b"
    r"|(?:clear|easier|easy|hard|harder|difficult|possible|impossible)\b)"
)
_CONJUNCTIONS = word_set("after and because before but if that until when whether while")
_LATEST = 5
_AHEAD = 14
_GAP_CHARS = 600


class Choice(NamedTuple):
    """A pronoun's candidates, each as its latest phrase and as a row of `features`."""

    pronoun: Phrase
    antecedents: list[Phrase]
    own_features: list[float]
    features: list[list[float]]


def describe(
    pronoun: Place, candidates: list[Candidate], reading: Reading, clusters: Clusters
) -> Choice:
    family = FAMILIES[pronoun.phrase.mention.head]
    ahead = {  # In how many sentences each cluster is next mentioned.
        clusters.of(place.phrase): place.sentence - pronoun.sentence
        for place in reversed(reading.places[pronoun.position + 1 : pronoun.position + _AHEAD])
    }
    rows = [
        [
            log1p(rank),
            (gap := ahead.get(clusters.of(mentions[-1].phrase))) == 0,
            bool(gap),
            *_between(mentions[-1], pronoun, reading),
            *_last_mention(mentions[-1]),
            *_history(mentions, pronoun, family),
            *_attributes(mentions[-1].phrase, clusters.profile(mentions[-1].phrase), family),
        ]
        for rank, mentions in enumerate(candidates)
    ]
    is_chained = clusters.profile(pronoun.phrase).size > 1
    own = [*_pronoun(pronoun, family, reading.text), is_chained, log1p(len(candidates))]
    return Choice(pronoun.phrase, [mentions[-1].phrase for mentions in candidates], own, rows)


def _pronoun(place: Place, family: str, text: str) -> tuple[float, ...]:
    mention = place.phrase.mention
    end = mention.end_char
    return (
        family in ("he", "she"),
        family == "they",
        family == "it",
        place.is_possessor,
        not (place.is_possessor or place.is_subject or mention.head in ("he", "she", "they")),
        place.is_reflexive,
        place.is_subject,
        place.is_opener,
        place.quotation is not None,
        place.reports,
        place.has_preposition,
        place.word_before in _CONJUNCTIONS,
        mention.start_char - mention.sentence_start < 2,
        mention.head == "it" and bool(_EMPTY_IT.match(text, end, end + 80)),
    )


def _between(other: Place, pronoun: Place, reading: Reading) -> tuple[float, ...]:
    mention, end = other.phrase.mention, pronoun.phrase.mention.start_char
    start = max(min(mention.end_char, end), end - _GAP_CHARS)
    sentences = pronoun.sentence - other.sentence
    verb = bisect_left(reading.verbs, end)
    return (
        sentences == 0,
        sentences == 1,
        log1p(sentences),
        log1p((end - start) / 40),
        log1p(verb - bisect_left(reading.verbs, start)),
        reading.text.find(",", start, end) >= 0,
        reading.text.find("\n", start, end) >= 0,
        other.is_subject and verb > 0 and reading.verbs[verb - 1] in other.verbs,
        not pronoun.verbs.isdisjoint(other.verbs),
        mention.start_char > end,
        mention.start_char <= end < mention.end_char,
        other.quotation == pronoun.quotation,
        other.quotation is not None and pronoun.quotation is None,
    )


def _last_mention(place: Place) -> tuple[float, ...]:
    phrase = place.phrase
    front = phrase.mention.text[:5].lower()
    return (
        place.is_subject,
        place.is_opener,
        place.is_nested,
        place.is_possessor,
        place.has_preposition,
        phrase.is_pronoun,
        phrase.mention.form == "proper",
        front.startswith(("the ", "this ", "that ", "these", "those")),
        front.startswith(("a ", "an ")),
        phrase.in_headline,
        phrase.coordinated,
    )


def _history(mentions: Candidate, pronoun: Place, family: str) -> tuple[float, ...]:
    """How often and how the cluster was mentioned. A mention counts half as much a sentence on."""
    lately = subject = opener = reports = same = first_person = 0.0
    for place in mentions[-_LATEST:]:
        weight = 0.5 ** (pronoun.sentence - place.sentence)
        lately += weight
        subject += weight * place.is_subject
        opener += weight * place.is_opener
        reports += weight * place.reports
        if place.phrase.is_pronoun:
            used = FAMILIES.get(place.phrase.mention.head)
            same += weight * (used == family)
            first_person += weight * (used == "i")
    return log1p(len(mentions)) / 2, log1p(lately), subject, opener, reports, same, first_person


def _attributes(phrase: Phrase, profile: Profile, family: str) -> tuple[float, ...]:
    return (
        log1p(profile.nouns) / 2,
        not profile.nouns,
        family in families(profile.pronouns),
        bool(profile.genders),
        bool(profile.persons),
        "animate" in profile.animacies,
        "inanimate" in profile.animacies,
        "plural" in profile.numbers,
        "ORG" in profile.types,
        phrase.mention.slot == "location",
        phrase.mention.slot == "human",
    )
