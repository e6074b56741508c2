"""The pronoun sieve: rules say which clusters a pronoun may join, and a fitted ranker picks one."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TypeAlias

from jcoref.analysis.records import Analysis
from jcoref.resolve.partition import Partition
from jcoref.resolve.pronouns.agreement import FAMILIES, agrees
from jcoref.resolve.pronouns.features import Candidate, Choice, describe
from jcoref.resolve.pronouns.ranker import load_ranker
from jcoref.resolve.pronouns.reading import Place, Reading
from jcoref.resolve.sieves.clusters import Clusters
from jcoref.resolve.sieves.phrases import Phrase, read_phrases

Chooser: TypeAlias = Callable[[Choice], Phrase | None]

# How many sentences back a pronoun looks. The two bounds keep the work for each one constant.
_REACH = {"he": 8, "she": 8, "they": 3, "it": 2}
_MOST_CLUSTERS = 40
_MOST_CANDIDATES = 8

_EITHER_SEX = re.compile(r"\b(?:s?he|his|him|her)(?: or |/)(?:s?he|his|him|her)\b", re.IGNORECASE)


def resolve_pronouns(
    analysis: Analysis, partition: Partition, *, choose: Chooser | None = None
) -> None:
    """Attach the document's pronouns that are still alone, or with other pronouns only."""
    choose = choose or load_ranker().choose
    phrases = [p for p in read_phrases(analysis, nouns=False) if p.mention_id in partition]
    if not any(phrase.is_pronoun for phrase in phrases):
        return
    clusters = Clusters(phrases, {analysis.document_id}, partition)
    reading = Reading(analysis, clusters)
    conversation: dict[object, Phrase] = {}
    seen: dict[int, Candidate] = {}  # By cluster, the one mentioned last at the end.
    for place in reading.places:
        phrase = place.phrase
        mentions = seen.pop(clusters.of(phrase), [])
        family = FAMILIES.get(phrase.mention.head) if phrase.is_pronoun else None
        # A pronoun that joins other pronouns looks again, and may find a name for them all.
        while family and clusters.is_all_pronouns(phrase):
            if family not in _REACH:
                antecedent = _participant(place, conversation, reading, clusters)
            elif recent := list(islice(_recent(place, seen, reading, clusters), _MOST_CANDIDATES)):
                antecedent = choose(describe(place, recent, reading, clusters))
            else:
                break
            if antecedent is None or (other_id := clusters.of(antecedent)) == clusters.of(phrase):
                break
            if not clusters.join(antecedent, phrase, "pronoun"):
                break
            earlier = seen.pop(other_id, [])
            earlier += mentions
            mentions = earlier
        mentions.append(place)
        seen[clusters.of(phrase)] = mentions


def _participant(
    pronoun: Place, conversation: dict[object, Phrase], reading: Reading, clusters: Clusters
) -> Phrase | None:
    """For "I", "we" or "you", the same word where the same person is certainly talking."""
    family = FAMILIES[pronoun.phrase.mention.head]
    speaker = reading.speakers.get(pronoun.phrase.mention_id)
    if family == "we" and speaker and "ORG" in clusters.profile(speaker).types:
        return speaker
    sentence = pronoun.sentence if pronoun.quotation is None or family == "you" else None
    voice = (family, sentence, pronoun.quotation, speaker is None)
    return conversation.setdefault(voice, pronoun.phrase)


def _recent(
    pronoun: Place, seen: dict[int, Candidate], reading: Reading, clusters: Clusters
) -> Iterator[Candidate]:
    """The clusters that a third-person pronoun may join, the one mentioned last first."""
    mention = pronoun.phrase.mention
    if _EITHER_SEX.search(reading.text, max(mention.start_char - 8, 0), mention.end_char + 8):
        return
    family = FAMILIES[mention.head]
    speaker = reading.speakers.get(mention.mention_id)
    barred = {clusters.of(pronoun.phrase), speaker and clusters.of(speaker)}
    candidates = list(islice(reversed(seen.values()), _MOST_CLUSTERS))
    # "In her speech, Merkel said": the subject may come after the pronoun.
    opener = reading.openers.get(pronoun.sentence)
    if opener and opener.phrase.mention.start_char > mention.end_char:
        earlier = seen.get(clusters.of(opener.phrase), [])
        candidates.insert(0, [*earlier[-_MOST_CLUSTERS:], opener])
    for mentions in candidates:
        last = mentions[-1]
        if pronoun.sentence - last.sentence > _REACH[family]:
            return
        cluster_id = clusters.of(last.phrase)
        if cluster_id not in barred and agrees(family, last.phrase, clusters.profile(last.phrase)):
            barred.add(cluster_id)
            if not any(_is_bound_apart(other, pronoun) for other in mentions[-3:]):
                yield mentions


def _is_bound_apart(other: Place, pronoun: Place) -> bool:
    """ "Smith hit him" is not about one man, and "his wife" is not "he"."""
    mine, theirs = pronoun.phrase.mention, other.phrase.mention
    if theirs.start_char <= mine.start_char < theirs.head_char:
        return True
    return not pronoun.is_reflexive and not pronoun.verbs.isdisjoint(other.verbs)
