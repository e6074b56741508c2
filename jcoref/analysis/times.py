"""Find time expressions, and resolve them against the date of publication."""

import datetime
import re
from typing import Literal, NamedTuple, TypeAlias

from jcoref.analysis.numbers import NUMBER_WORDS, read_number
from jcoref.analysis.syntax import Name, Sentence, Word, word_set

Precision: TypeAlias = Literal["day", "week", "month", "season", "year"]
Tense: TypeAlias = Literal["past", "future"] | None

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTH_NAMES = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
)  # fmt: skip
MONTHS = {
    spelling: number
    for number, name in enumerate(MONTH_NAMES, 1)
    for spelling in (name, name[:3], name[:3] + ".")
} | {"sept": 9, "sept.": 9}
SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
NEAR_DAYS = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}
DAY_PARTS = word_set("morning afternoon evening night")
UNITS = word_set("minute hour day week weekend month year decade century")
SHIFTS = {"last": -1, "past": -1, "this": 0, "next": 1}
ANCHORED = word_set("that previous following the")
YEAR_LEADS = word_set("in since until during the his her its their , -")
MONTH_LEADS = word_set("in since until by from of before after during through to between a")
AMBIGUOUS_MONTHS = word_set("march april may june august")  # They are also names and words.

# Each word of a sentence becomes a letter, so that the grammar of times is a short pattern.
LETTERS = (
    dict.fromkeys(NUMBER_WORDS, "n")
    | dict.fromkeys(["a", "an", "several", "few", "many"], "a")
    | dict.fromkeys(WEEKDAYS, "W")
    | dict.fromkeys(MONTHS, "M")
    | dict.fromkeys(SEASONS, "S")
    | dict.fromkeys(NEAR_DAYS, "T")
    | dict.fromkeys(DAY_PARTS, "P")
    | dict.fromkeys([*UNITS, *(unit + "s" for unit in UNITS), "seconds", "centuries"], "U")
    | dict.fromkeys(["a.m.", "p.m.", "a.m", "p.m", "am", "pm", "o'clock", "gmt"], "C")
    | dict.fromkeys(["noon", "midnight"], "N")
    | dict.fromkeys([*SHIFTS, "that", "recent", "coming", "previous", "following"], "l")
    | dict.fromkeys(["early", "late", "mid"], "e")
    | dict.fromkeys(["earlier", "later"], "r")
    | {"ago": "g", ",": ",", "of": "o", "the": "t", "-": "-", "old": "x"}
)
EXPRESSION = re.compile(
    r"""
      (?P<DATE>
        [er]?(?: (?:W,?)? (?: Md(?:,?Y)? | do?M(?:,?Y)? ) | l?M(?:o?Y|o?lU)? | l?WP?(?:lU)? | TP?
               | (?:tSo)?Y | t?l[nda]?[US] | t?lP )
      | (?:a{1,2}|[nd]{1,3})?U[gr] | (?:a{1,2}|[nd]{1,3})U(?!-?x) )
    | (?P<TIME> [dn]C | N )
    """,
    re.VERBOSE,
)
NEEDED = re.compile("[WMSTPUCNY]")
DAY_NUMBER = re.compile(r"(0?[1-9]|[12]\d|3[01])(?:st|nd|rd|th)?")
YEAR = re.compile(r"1[6-9]\d\d|20\d\d")


class Time(NamedTuple):
    """The first day of the period that an expression names, and the period's length."""

    date: datetime.date
    precision: Precision


def mark_times(sentence: Sentence) -> None:
    words = sentence.words
    letters = "".join(
        [
            _letter(word, sentence) if word.lower in LETTERS or word.text[0].isdigit() else " "
            for word in words
        ]
    )
    if NEEDED.search(letters):
        for match in EXPRESSION.finditer(letters):
            name = Name(match.start(), match.end() - 1, match.lastgroup)
            for word in words[match.start() : match.end()]:
                word.name = name


def _letter(word: Word, sentence: Sentence) -> str:
    letter = LETTERS.get(word.lower, "n")
    if letter not in "nMWT":
        return letter
    words = sentence.words
    before, after = words[max(word.index - 1, 0)], words[min(word.index + 1, len(words) - 1)]
    if letter == "n":
        if YEAR.fullmatch(word.lower):
            counts = word.dep == "nummod" and word.parent.tag == "NNS"  # "2000 people"
            is_year = before.lower in YEAR_LEADS or before.lower in MONTHS or not counts
            return "Y" if is_year and before.text not in "$£€" else "n"
        return "d" if DAY_NUMBER.fullmatch(word.lower) else "n"
    if letter == "M":
        is_dated = before.text[0].isdigit() or after.text[0].isdigit()
        is_led = before.lower in MONTH_LEADS or LETTERS.get(before.lower) in ("l", "e", "-")
        is_alone = word.lower in MONTH_NAMES and (is_led or word.lower not in AMBIGUOUS_MONTHS)
        return "M" if word.text[0].isupper() and (is_dated or is_alone) else " "
    # "USA Today", "Saturday Night Live"
    is_in_name = (
        letter == "T" and before.tag == "NNP" and before is not word
    ) or after.text == "Night"
    return " " if is_in_name and word.text[0].isupper() and not sentence.is_headline else letter


def resolve_time(words: list[str], published: datetime.date | None, tense: Tense) -> Time | None:
    """The period that the lower-case words of an expression name, if it can be known."""
    try:
        return _calendar_date(words, published, tense) or (
            _relative_date(words, published, tense) if published else None
        )
    except (ValueError, OverflowError):  # "February 30", "a million years ago".
        return None


def _calendar_date(words: list[str], published: datetime.date | None, tense: Tense) -> Time | None:
    month = next((MONTHS[word] for word in words if word in MONTHS), None)
    year = next((int(word) for word in words if YEAR.fullmatch(word)), None)
    shift = next((SHIFTS[word] for word in words if word in SHIFTS), None)
    if month and published and "year" in words and shift is not None:
        year = published.year + shift
    if month is None:
        season = next((SEASONS[word] for word in words if word in SEASONS), None)
        if year is None:
            return None
        return Time(datetime.date(year, season or 1, 1), "season" if season else "year")
    day = next((int(found[1]) for word in words if (found := DAY_NUMBER.fullmatch(word))), None)
    if year is None and published:
        year = _year_of(month, day, published, tense, shift)
    if year is None:
        return None
    return Time(datetime.date(year, month, day or 1), "day" if day else "month")


def _year_of(
    month: int, day: int | None, published: datetime.date, tense: Tense, shift: int | None
) -> int:
    """The year of a month or day that is named without one."""
    ahead = (month - published.month) * 30.5 + (day - published.day if day else 0)
    if shift == 0:
        return published.year
    if shift:
        return published.year + (shift if ahead * shift <= 0 else 0)
    if tense == "past":
        return published.year - (ahead > 1)  # A day's grace, for time zones.
    if tense == "future":
        return published.year + (ahead < -1)
    return published.year - (ahead > 183) + (ahead < -183)


def _relative_date(words: list[str], today: datetime.date, tense: Tense) -> Time | None:
    shift = next((SHIFTS[word] for word in words if word in SHIFTS), None)
    if any(word in ANCHORED or word in MONTHS for word in words):
        return None  # It counts from some other time in the article.
    for word in words:
        if word in NEAR_DAYS:
            return _shifted(today, "day", NEAR_DAYS[word])
        if word in WEEKDAYS:
            ahead = WEEKDAYS.index(word) - today.weekday()
            if "week" in words and shift is not None:
                return _shifted(today, "day", ahead + 7 * shift)
            if shift:
                return _shifted(today, "day", shift * ((shift * ahead) % 7 or 7))
            latest = {"past": 0, None: 2, "future": 6}[tense]
            return _shifted(today, "day", latest - (latest - ahead) % 7)
    if words[-1] == "ago" and len(words) > 2:
        count = 1 if words[:-2] in (["a"], ["an"]) else read_number(words[:-2])
        unit = words[-2].removesuffix("s")
        return _shifted(today, unit, -int(count)) if count and count % 1 == 0 else None
    if shift is None or words[-2:-1] not in (["last"], ["this"], ["next"], ["past"]):
        return None
    unit = words[-1]
    if unit in SEASONS:
        year = _year_of(SEASONS[unit], None, today, tense, shift)
        if SEASONS[unit] + 2 >= today.month + 12 * (today.year - year) and shift < 0:
            year -= 1  # The one that is still going on is not "last".
        elif unit == "winter" and shift == 0 and today.month < 6:
            year -= 1
        return Time(datetime.date(year, SEASONS[unit], 1), "season")
    return _shifted(today, "day" if unit in DAY_PARTS else unit, shift)


def _shifted(today: datetime.date, unit: str, count: int) -> Time | None:
    if unit == "day":
        return Time(today + datetime.timedelta(count), "day")
    if unit == "week":
        return Time(today + datetime.timedelta(7 * count - today.weekday()), "week")
    if unit == "month":
        year, month = divmod(today.year * 12 + today.month - 1 + count, 12)
        return Time(datetime.date(year, month + 1, 1), "month")
    if unit == "year":
        return Time(datetime.date(today.year + count, 1, 1), "year")
    return None
