"""Number and multiplication clues (Cybulska and Vossen 2015, section 2.2)."""

from collections.abc import Sequence
from typing import Literal

_PLURAL_PRONOUNS = {"we", "us", "they", "them", "ourselves", "yourselves", "themselves"}


def number_clue(tagged: Sequence[tuple[str, str]]) -> Literal["single", "multiple"] | None:
    """Whether a mention, as words with Penn Treebank tags, names one item or several.

    A number other than one makes it multiple. Else most of its nouns decide, or in a tie the last.
    """
    numbers = [word.lower() for word, tag in tagged if tag == "CD"]
    if any(number not in ("one", "1") for number in numbers):
        return "multiple"
    plurals = [
        word.lower() in _PLURAL_PRONOUNS if tag == "PRP" else tag.endswith("S")
        for word, tag in tagged
        if tag == "PRP" or tag.startswith("NN")
    ]
    if not plurals:
        return "single" if numbers else None
    balance = 2 * sum(plurals) - len(plurals)
    return "multiple" if balance > 0 or (balance == 0 and plurals[-1]) else "single"
