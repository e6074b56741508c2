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


def foreign_language(text: str, declared: str | None = None) -> str | None:
    """The ISO 639 code of a text's language, or None if it may well be English."""
    middle = max(_SAMPLE, (len(text) - _SAMPLE) // 2)
    sample = f"{text[:_SAMPLE]} {text[middle : middle + _SAMPLE]}"
    words = sample.lower().split()
    # Nearly all English passes here, which spares loading the classifier.
    english = sum(map(_ENGLISH.__contains__, words))
    if english >= 0.07 * len(words) and 150 * english >= len(sample):
        return None
    words = [word for word in sample.split() if "://" not in word]
    language, lead = _lead_over_english(words)
    if lead > 0 and language == (declared or "")[:2].lower():
        return language
    # Foreign names make no foreign text, so the other words must lean the same way.
    plain = [word for word in words if not word[0].isupper() and re.search(r"[^\W\d]", word)]
    is_foreign = lead > _MARGIN and (not plain or _lead_over_english(plain)[1] > _MARGIN / 3)
    return language if is_foreign else None


def _lead_over_english(words: list[str]) -> tuple[str, float]:
    import py3langid

    ranking = py3langid.rank(" ".join(words))
    # Nigerian Pidgin is mostly English words, and wins on many English headlines.
    english = max(score for language, score in ranking if language in ("en", "pcm"))
    return ranking[0][0], ranking[0][1] - english
