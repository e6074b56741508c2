"""The sieves for common nouns: the same words, or the same head with nothing new said."""

from collections.abc import Iterator, Sequence

from jcoref.resolve.names.vocabulary import word_set
from jcoref.resolve.sieves.clusters import Antecedents, Clusters
from jcoref.resolve.sieves.phrases import Phrase

# What follows a head without narrowing it down.
_ASIDES = word_set(", ( — who which whose")

# "The time", "the way" and "the case" come back in any text without meaning one thing.
_VAGUE_NOUNS = word_set("""
    amount answer area back beginning bottom case chance course day end example fact first front
    future ground hand idea issue kind last latter level line lot matter middle moment month morning
    night number one other part past people percent place point problem process question reason rest
    result right same second side situation sort subject thing time top type way week year
""")
_CONTRASTS = word_set("another different earlier first last latest new next other previous second")


def _nouns(phrases: Sequence[Phrase]) -> Iterator[Phrase]:
    return (phrase for phrase in phrases if not phrase.is_pronoun and not phrase.written)


def _points_back(phrase: Phrase) -> bool:
    """Whether the phrase takes its referent as known. "A man" and "police" bring in a new one."""
    mention = phrase.mention
    is_vague = mention.lemma in _VAGUE_NOUNS or mention.slot == "time"
    return phrase.determiner == "definite" and not is_vague


def match_strings(phrases: Sequence[Phrase], clusters: Clusters) -> None:
    """Join a definite phrase to the same words, unless another of its kind came in between."""
    by_head = Antecedents(clusters)
    by_words: dict[object, Phrase] = {}
    for phrase in _nouns(phrases):
        words = (phrase.core, phrase.tail, phrase.modifiers, phrase.mention.date)
        if _points_back(phrase) or phrase.mention.date:
            same = by_words.get(words)
            rival = next(by_head.nearest(phrase.mention.head), None)
            is_clear = phrase.modifiers or phrase.mention.date or rival is same
            if same and is_clear and clusters.agree(same, phrase):
                clusters.join(same, phrase, "exact_string")
            by_words[words] = phrase
        by_head.add(phrase.mention.head, phrase)


def match_strings_widely(phrases: Sequence[Phrase], clusters: Clusters) -> None:
    """Join any two phrases with the same words, as the paper does across a story."""
    seen = Antecedents(clusters)
    for phrase in _nouns(phrases):
        words = (phrase.determiner, phrase.core, phrase.tail)
        for same in seen.nearest(words):
            if clusters.agree(same, phrase) and clusters.join(same, phrase, "exact_string"):
                break
        seen.add(words, phrase)


def match_relaxed_strings(phrases: Sequence[Phrase], clusters: Clusters) -> None:
    """Join phrases that are the same but for an aside: "the mayor, who left" and "the mayor"."""
    latest: dict[str, Phrase] = {}
    for phrase in _nouns(phrases):
        other = latest.get(phrase.mention.head)
        if other and _points_back(other) and _points_back(phrase) and other.core == phrase.core:
            tails = [tail for tail in (phrase.tail, other.tail) if tail]
            is_aside = len(tails) == 1 and tails[0][0] in _ASIDES
            if is_aside and not phrase.overlaps(other) and clusters.agree(other, phrase):
                clusters.join(other, phrase, "relaxed_string")
        latest[phrase.mention.head] = phrase


def match_heads(phrases: Sequence[Phrase], clusters: Clusters) -> None:
    """Join a definite phrase to the only earlier cluster with its head that covers its words.

    The first pass wants the phrase's modifiers in the antecedent itself and all of its cluster's
    words in the antecedent's cluster. The second drops the first test, and the third the second.
    """
    for rule, in_phrase, in_cluster in (
        ("strict_head_1", True, True),
        ("strict_head_2", False, True),
        ("strict_head_3", True, False),
    ):
        seen = Antecedents(clusters)
        for phrase in phrases:
            head = phrase.mention.head
            if phrase.is_pronoun or phrase.person or phrase.coordinated:
                continue
            if not phrase.written and _points_back(phrase):
                fitting = [
                    other
                    for other in seen.nearest(head)
                    if not phrase.overlaps(other)
                    and _covers(other, phrase, clusters, in_phrase, in_cluster)
                    and clusters.agree(other, phrase)
                ]
                if len(fitting) == 1 and _is_particular(fitting[0], phrase):
                    clusters.join(fitting[0], phrase, rule)
            seen.add(head, phrase)


def _covers(
    antecedent: Phrase, phrase: Phrase, clusters: Clusters, in_phrase: bool, in_cluster: bool
) -> bool:
    if in_phrase and not phrase.modifiers <= antecedent.modifiers:
        return False
    return not in_cluster or clusters.profile(phrase).words <= clusters.profile(antecedent).words


def _is_particular(antecedent: Phrase, phrase: Phrase) -> bool:
    """Whether the antecedent is one known thing: not "any bill", "bills" or "the next bill"."""
    if (antecedent.modifiers - phrase.modifiers) & _CONTRASTS:
        return False
    mention = antecedent.mention
    if antecedent.determiner == "indefinite":
        return mention.given or mention.text.split()[0].lower() in ("a", "an")
    return antecedent.determiner != "bare" or bool(antecedent.name or mention.quantity)
