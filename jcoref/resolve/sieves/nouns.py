"""The sieves for common nouns: the same words, or the same head with nothing new said."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from jcoref.analysis.syntax import word_set
from jcoref.resolve.sieves.clusters import Antecedents, Clusters
from jcoref.resolve.sieves.phrases import Phrase

# What follows a head without narrowing it down.
_ASIDES = word_set(", ( — who which whose")

# "The time", "the way" and "the case" come back in any text without meaning one thing.
_VAGUE_NOUNS = word_set("""
    amount answer area back beginning bottom case chance course day end example fact first front
    future ground hand head idea issue kind last latter level line lot matter middle moment month
    morning night number one other part past people percent person place point problem process
    question reason rest result right same second side situation sort subject thing time top type
    way week year
""")
_CONTRASTS = word_set("another different earlier first last latest new next other previous second")
_FRESH_CHARS = 600  # About four sentences.

# Each pass: whether the antecedent itself must have the phrase's modifiers, and whether its
# cluster must have all the words of the phrase's cluster.
_HEAD_PASSES = {
    "strict_head_1": (True, True),
    "strict_head_2": (False, True),
    "strict_head_3": (True, False),
}


def _points_back(phrase: Phrase) -> bool:
    """Whether a common noun takes its referent as known. "A man" and "police" bring in new ones."""
    if phrase.determiner != "definite" or phrase.written:
        return False
    return phrase.mention.lemma not in _VAGUE_NOUNS and phrase.mention.slot != "time"


def _is_repeatable(phrase: Phrase) -> bool:
    return _points_back(phrase) or phrase.mention.date is not None


def _by_head(phrases: Sequence[Phrase], wanted: Callable[[Phrase], bool]) -> Iterator[list[Phrase]]:
    """The phrases of each head noun that comes back in a wanted phrase."""
    groups: dict[str, list[Phrase]] = {}
    for phrase in phrases:
        if not phrase.is_pronoun and not phrase.person:
            groups.setdefault(phrase.mention.head, []).append(phrase)
    return (group for group in groups.values() if len(group) > 1 and any(map(wanted, group[1:])))


def match_strings(phrases: Sequence[Phrase], clusters: Clusters) -> None:
    """Join a definite phrase or a date to the same words.

    A noun with no modifier needs the last phrase with its head to be the same words: after "a
    second man", "the man" may be either.
    """
    for group in _by_head(phrases, _is_repeatable):
        by_words: dict[object, Phrase] = {}
        for previous, phrase in pairwise([None, *group]):
            if phrase and _is_repeatable(phrase):
                words = (phrase.core, phrase.tail, phrase.modifiers, phrase.mention.date)
                same = by_words.get(words)
                is_clear = phrase.modifiers or phrase.mention.date or previous is same
                if same and is_clear and clusters.agree(same, phrase):
                    clusters.join(same, phrase, "exact_string")
                by_words[words] = phrase


def match_strings_widely(phrases: Sequence[Phrase], clusters: Clusters) -> None:
    """Join any two phrases with the same words, as the paper does across a story."""
    seen = Antecedents(clusters)
    for phrase in phrases:
        if phrase.is_pronoun or phrase.has_own_name:
            continue
        words = (phrase.determiner, phrase.core, phrase.tail)
        for same in seen.nearest(words):
            if clusters.agree(same, phrase) and clusters.join(same, phrase, "exact_string"):
                break
        seen.add(words, phrase)


def match_relaxed_strings(phrases: Sequence[Phrase], clusters: Clusters) -> None:
    """Join phrases that are the same but for an aside: "the mayor, who left" and "the mayor"."""
    for group in _by_head(phrases, _points_back):
        for other, phrase in pairwise(group):
            tails = [tail for tail in (phrase.tail, other.tail) if tail]
            if len(tails) != 1 or tails[0][0] not in _ASIDES or other.core != phrase.core:
                continue
            is_known = _points_back(other) and _points_back(phrase)
            if is_known and not phrase.overlaps(other) and clusters.agree(other, phrase):
                clusters.join(other, phrase, "relaxed_string")


def match_heads(phrases: Sequence[Phrase], clusters: Clusters, *, wary: bool) -> None:
    """Join a definite phrase to the only earlier cluster with its head that covers its words.

    `wary` leaves all but the plain cases to the scorer.
    """
    groups = list(_by_head(phrases, _points_back))
    for rule in _HEAD_PASSES:
        groups = [group for group in groups if len(set(map(clusters.of, group))) > 1]
        for group in groups:
            seen = Antecedents(clusters)
            for phrase in group:
                if phrase.coordinated:
                    continue
                if _points_back(phrase):
                    fitting = [p for p in seen.nearest(rule) if _covers(p, phrase, clusters, rule)]
                    is_clear = len(fitting) == 1 and _is_particular(fitting[0], phrase)
                    if is_clear and (not wary or _is_plain(fitting[0], phrase)):
                        clusters.join(fitting[0], phrase, rule)
                seen.add(rule, phrase)


def _covers(antecedent: Phrase, phrase: Phrase, clusters: Clusters, rule: str) -> bool:
    in_phrase, in_cluster = _HEAD_PASSES[rule]
    if phrase.overlaps(antecedent) or (in_phrase and not phrase.modifiers <= antecedent.modifiers):
        return False
    if in_cluster and not clusters.profile(phrase).words <= clusters.profile(antecedent).words:
        return False
    return clusters.agree(antecedent, phrase)


def _is_plain(antecedent: Phrase, phrase: Phrase) -> bool:
    """Whether the antecedent is fresh, and no name like the "State" of "Secretary of State"."""
    gap = phrase.mention.start_char - antecedent.mention.end_char
    return gap <= _FRESH_CHARS and len(antecedent.written) != 1


def _is_particular(antecedent: Phrase, phrase: Phrase) -> bool:
    """Whether the antecedent is one known thing: not "any bill", "bills" or "the next bill"."""
    if (antecedent.modifiers - phrase.modifiers) & _CONTRASTS or "of" in antecedent.core:
        return False
    mention = antecedent.mention
    if antecedent.determiner == "indefinite":
        return mention.given or mention.text.split()[0].lower() in ("a", "an")
    return antecedent.determiner != "bare" or bool(antecedent.name or mention.quantity)
