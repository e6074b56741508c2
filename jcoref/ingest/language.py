"""Whether a text is English."""

import re

# Common in English, and no word of the languages near it.
_ENGLISH = frozenset(
    [
        "the",
        "and",
        "that",
        "with",
        "from",
        "this",
        "have",
        "has",
        "had",
        "were",
        "been",
        "said",
        "says",
        "would",
        "which",
        "their",
        "they",
        "after",
        "who",
        "his",
        "she",
        "its",
        "are",
        "about",
        "not",
        "but",
        "when",
    ]
)
_SAMPLE = 2_000
# How much likelier, as a log, another language must be. Headlines and names are weak evidence.
_MARGIN = 15.0


def foreign_language(text: str) -> str | None:
    """The ISO 639 code of a text's language, or None if it may well be English."""
    middle = max(_SAMPLE, (len(text) - _SAMPLE) // 2)
    sample = f"{text[:_SAMPLE]} {text[middle : middle + _SAMPLE]}"
    words = sample.lower().split()
    # Nearly all English passes here, which spares loading the classifier.
    english = sum(map(_ENGLISH.__contains__, words))
    if english >= 0.07 * len(words) and 150 * english >= len(sample):
        return None
    import py3langid

    ranking = py3langid.rank(re.sub(r"https?://\S+", "", sample))
    # Nigerian Pidgin is mostly English words, and wins on many English headlines.
    english_score = max(score for language, score in ranking if language in ("en", "pcm"))
    language, score = ranking[0]
    return language if score - english_score > _MARGIN else None
