"""The sieves that rest on syntax and on how a name is formed: speakers and precise constructs."""

from collections.abc import Iterator, Sequence

from jcoref.analysis.records import Construct
from jcoref.lexicon.words import load_lexicon
from jcoref.resolve.names.spelling import acronyms, name_words, usual_name
from jcoref.resolve.names.vocabulary import word_set
from jcoref.resolve.sieves.clusters import Clusters
from jcoref.resolve.sieves.phrases import Phrase

FIRST_PERSON = word_set("i me my mine myself")
FIRST_PERSON_PLURAL = word_set("we us our ours ourselves")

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
    return "animate" in profile.animacies and "plural" not in profile.numbers and not profile.names


def match_constructs(constructs: Sequence[Construct], clusters: Clusters) -> None:
    """Join what titles, appositives, relative pronouns and "X is Y" say is one thing."""
    for relation, rule in _RULES.items():
        for one, other in related(constructs, relation, clusters):
            if relation == "copula" and (one.is_pronoun or other.is_pronoun):
                # "It is a mistake" and "that is the plan" mostly point at a clause.
                pronoun, noun = (one, other) if one.is_pronoun else (other, one)
                if not (_is_one_person(pronoun, clusters) and noun.mention.animacy == "animate"):
                    continue
            if one.is_place and other.is_place:
                continue  # "Portland, Maine"
            if clusters.agree(one, other):
                clusters.join(one, other, rule)


def match_acronyms(phrases: Sequence[Phrase], clusters: Clusters) -> None:
    """Join a name in capitals to the only name that has those initials."""
    spelled_out: dict[str, dict[tuple[str, ...], Phrase]] = {}
    for phrase in phrases:
        if phrase.name:
            for acronym in acronyms(phrase.written) | acronyms(phrase.name):
                spelled_out.setdefault(acronym, {}).setdefault(phrase.name, phrase)
    for phrase in phrases:
        if len(phrase.written) == 1 and (phrase.mention.name or "").isupper():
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
