"""Read numbers, in digits or in words."""

import re
from collections.abc import Iterable

SMALL = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen",
    "nineteen",
)  # fmt: skip
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
ADDED = {word: value for value, word in enumerate(SMALL)} | {
    word: 10 * value for value, word in enumerate(TENS, 2)
}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9}
SCALES |= {"trillion": 1e12, "bn": 1e9}
NUMBER_WORDS = frozenset(ADDED | SCALES)
DIGITS = re.compile(r"\d{1,3}(?:,\d{3}){1,5}(?:\.\d{1,9})?|\d{1,15}(?:\.\d{1,9})?", re.ASCII)
LARGEST = 1e30


def read_number(words: Iterable[str]) -> float | None:
    """The first number among lower-case words: 5.4e9 for "about $ 5.4 billion"."""
    total, group = 0.0, None
    for word in words:
        if word in SCALES:
            group = (group or 1.0) * SCALES[word]
            if SCALES[word] >= 1000:
                total, group = total + group, 0.0
        elif group is None and DIGITS.fullmatch(word):
            group = float(word.replace(",", ""))
        elif word in ADDED and (not group or (group % 10 == 0 and ADDED[word] < group)):
            group = (group or 0.0) + ADDED[word]
        elif group is not None and word != "-":
            break
    return None if group is None or total + group > LARGEST else total + group
