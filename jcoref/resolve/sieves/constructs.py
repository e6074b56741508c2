"""The sieves that rest on syntax and on how a name is formed: speakers and precise constructs."""

import re
from collections.abc import Iterator, Mapping, Sequence

from jcoref.analysis.records import Construct
from jcoref.analysis.syntax import word_set
from jcoref.lexicon.words import load_lexicon
from jcoref.resolve.names.spelling import acronyms, name_words, usual_name
from jcoref.resolve.sieves.clusters import Clusters
from jcoref.resolve.sieves.phrases import Phrase

FIRST_PERSON = word_set("i me my mine myself")
FIRST_PERSON_PLURAL = word_set("we us our ours ourselves")

_CAPITALS = re.compile(r"[A-Z.&]+")
_APPOSITIVE_CHARS = 60
_NO_APPOSITION = re.compile(r"[/;:]|\b(?:not|and|or)\b")

_RULES = {
    "title": "role_title",
    "appositive": "appositive",
    "relative": "relative_pronoun",
    "copula": "predicate_nominative",
}


def related(
    constructs: Sequence[Construct], relation: str, clusters: Clusters
) -> Iterator[tuple[Phrase, Phrase]]:
    """The pairs of entity mentions that stand in one relation."""
    for mention_id, other_id, _ in sorted(c for c in constructs if c.relation == relation):
        if mention_id in clusters.phrases and other_id in clusters.phrases:
            yield clusters.phrases[mention_id], clusters.phrases[other_id]


def match_speakers(constructs: Sequence[Construct], clusters: Clusters) -> None:
    """In a quotation, "I" is the speaker, and each "we" is the same group."""
    groups: dict[int, Phrase] = {}
    for quoted, speaker in related(constructs, "speaker", clusters):
        if not quoted.is_pronoun:
            continue
        if quoted.mention.head in FIRST_PERSON and _is_one_person(speaker, clusters):
            clusters.join(speaker, quoted, "speaker")
        elif quoted.mention.head in FIRST_PERSON_PLURAL:
            clusters.join(groups.setdefault(speaker.mention_id, quoted), quoted, "speaker")


def _is_one_person(speaker: Phrase, clusters: Clusters) -> bool:
    if speaker.is_pronoun:
        return speaker.mention.head in ("he", "she", "i", "who")
    profile = clusters.profile(speaker)
    is_thing = profile.names and profile.types != {"NORP"}  # "The Ohio Democrat" is a person.
    return "animate" in profile.animacies and "plural" not in profile.numbers and not is_thing


def match_constructs(
    constructs: Sequence[Construct], clusters: Clusters, texts: Mapping[int, str], *, wary: bool
) -> None:
    """Join what titles, appositives, relative pronouns and "X is Y" say is one thing.

    `wary` leaves "Keller is a lawyer" to the scorer.
    """
    for relation, rule in _RULES.items():
        for one, other in related(constructs, relation, clusters):
            if relation == "title" and one.mention.slot != "human":  # "The state Assembly".
                continue
            if relation == "copula" and not _identifies(one, other, clusters):
                continue
            if relation == "copula" and wary and not _singles_out(one, other):
                continue
            if relation == "appositive" and not _explains(one, other, texts):
                continue
            if clusters.agree(one, other):
                clusters.join(one, other, rule)


def _identifies(one: Phrase, other: Phrase, clusters: Clusters) -> bool:
    """ "Lee is the mayor" says who someone is. "Safety is a concern" only makes a remark."""
    if _is_one_person(one, clusters) or _is_one_person(other, clusters):
        return one.mention.animacy == other.mention.animacy == "animate"
    # "It is a mistake" mostly points at a clause, so a pronoun does not count either.
    return all(phrase.has_own_name or phrase.determiner == "definite" for phrase in (one, other))


def _singles_out(predicate: Phrase, subject: Phrase) -> bool:
    """Whether "X is Y" gives a name to something, or a definite description to someone."""
    is_definite = predicate.determiner in ("definite", "possessive")
    is_known = subject.has_own_name or subject.is_pronoun
    return predicate.has_own_name or (is_definite and is_known)


def _explains(one: Phrase, other: Phrase, texts: Mapping[int, str]) -> bool:
    """Whether an appositive is more than the parser's guess at a list or a headline."""
    first, second = sorted((one, other), key=lambda phrase: phrase.mention.start_char)
    if first.in_headline or (first.is_place and second.is_place):
        return False
    between = texts[first.mention.document_id][first.mention.end_char : second.mention.start_char]
    if len(between) > _APPOSITIVE_CHARS or _NO_APPOSITION.search(between):
        return False
    if first.person or second.person or (first.has_own_name and second.has_own_name):
        return True
    # Without a person, the articles must tell it from a list: "Acme, a bank", "its rival, Acme".
    if second.has_own_name:
        is_known = first.determiner in ("definite", "possessive")
        return is_known and first.mention.slot == second.mention.slot
    if first.has_own_name:
        return between.strip() == "," and second.determiner in ("definite", "indefinite")
    is_described = second.determiner == "indefinite" != first.determiner
    return "," in between and is_described and first.mention.slot == second.mention.slot


def match_acronyms(phrases: Sequence[Phrase], clusters: Clusters) -> None:
    """Join a name in capitals to the only name that has those initials."""
    spelled_out: dict[str, dict[tuple[str, ...], Phrase]] = {}
    for phrase in phrases:
        if len(phrase.written) > 1 and phrase.name:
            for acronym in (acronyms(phrase.written) | acronyms(phrase.name)) - {*phrase.written}:
                spelled_out.setdefault(acronym, {}).setdefault(phrase.name, phrase)
    for phrase in phrases:
        if len(phrase.written) == 1 and _CAPITALS.fullmatch(phrase.mention.name or ""):
            names = spelled_out.get(phrase.written[0], {})
            if len(names) == 1:
                clusters.join(next(iter(names.values())), phrase, "acronym")


def match_demonyms(phrases: Sequence[Phrase], clusters: Clusters) -> None:
    """Join "Israeli" to "Israel", but not "an Israeli" or "Israelis", who are people."""
    places = {phrase.name: phrase for phrase in reversed(phrases) if phrase.is_place}
    for phrase in phrases:
        mention = phrase.mention
        if places and mention.name_type == "NORP" and phrase.core == (mention.head,):
            is_adjective = mention.number != "plural" and mention.slot != "human"
            place = load_lexicon().pertainym(mention.head) if is_adjective else None
            if place and (name := usual_name(name_words(place))) in places:
                clusters.join(places[name], phrase, "demonym")
