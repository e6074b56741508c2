"""The words that a label takes from a sentence: its participants, and what follows its verb."""

import re
from collections.abc import Sequence
from typing import Any

from jcoref.analysis.pronouns import PRONOUNS

_ENOUGH = 30  # Characters after the verb, beyond which no further argument is added.
_PREPOSITION = (
    "about|across|against|around|as|at|by|during|for|from|in|inside|into|near|of|off|on|onto|out"
    "|outside|over|through|to|towards?|under|until|with"
)
_LAST_LINK = re.compile(rf"(?:\b(?:{_PREPOSITION}|and|or)\s+){{1,2}}$", re.IGNORECASE)
_TIME_LINK = re.compile(
    r"(?:\b(?:about|around|at|by|during|early|for|in|late|on|over|until|up to|within)\s+)+$",
    re.IGNORECASE,
)
_PLAIN_GAP = re.compile(r"(?!\s*(?:and|or) \w)[\w\s'’$%-]{0,32}")
_SECOND_VERB = re.compile(r"\s*(?:and|or) \w+\s*")  # "shot and killed a man"
_OPENS_CLAUSE = re.compile(rf"\s*(?:that|whether|(?:not\s+)?(?:{_PREPOSITION}))\b", re.IGNORECASE)
_CLAUSE = re.compile(
    r"(?:[^,;:.!?—–()\n]|(?<=\w)[,.:](?=\w)|(?<=[A-Z])\.|(?<=\b[DM][rs])\.|(?<=\bMrs)\.)*"
)
_CONJUNCTION = re.compile(
    r"\s(?:-+|after|although|as(?= (?:he|it|she|they|we)\b)|because|before|but|if|since|though"
    r"|unless|when|where|which|(?<!\ba )while|who"
    r"|and(?= (?:an?|he|it|she|the|they|was|we|\w+ed)\b))(?!\S)"
)
_LOOSE_END = re.compile(rf"(?:[,;:]|\s(?:{_PREPOSITION}|an?|and|or|that|the))+$")
_QUOTES = re.compile(r"[\"“”]|``|''")


def shorten(phrase: str, longest: int = 80) -> str:
    """One line of a length that fits a table, cut between words."""
    phrase = " ".join(phrase.split())
    if len(phrase) <= longest:
        return phrase
    return _LOOSE_END.sub("", phrase[:longest].rsplit(" ", 1)[0]) + "…"


def unquoted(phrase: str) -> str:
    """A phrase is often cut from the middle of a quotation, and would keep one of its marks."""
    return _QUOTES.sub("", phrase)


def name_of(argument: Any) -> str:
    """The argument's own words. Only a pronoun or a short name gives way to the entity's label.

    So a wrong merge of "the driver" does not put a stranger's name into a headline.
    """
    own, label = argument.text.lower(), (argument.label or "").lower()
    if argument.form == "pronoun":
        gives_way = label and label not in PRONOUNS and not own.endswith(("self", "selves"))
    else:
        gives_way = argument.form == "proper" and argument.is_named
        gives_way = gives_way and own.split()[-1] == label.rpartition(" ")[2]
    return argument.label if gives_way else shorten(argument.text)


def complement(mention: Any, arguments: Sequence[Any], text: str, roles: Sequence[str]) -> str:
    """The words from a mention to the last of these roles: "not guilty to four counts".

    Names replace pronouns. Times, places and asides are left out.
    """
    doers = {it.entity_id for it in arguments if it.role == "arg0"} - {None}
    words, pending, done = "", "", mention.end_char
    for argument in sorted(arguments, key=lambda it: (it.start_char, -it.end_char)):
        if argument.start_char < done or len(words) > _ENOUGH:
            continue
        gap, done = text[done : argument.start_char], argument.end_char
        if argument.form == "verbal" and argument.role in roles:
            if not words or _OPENS_CLAUSE.match(gap):
                # The whole clause, since its verb alone would lose a "not" or a "may".
                words += f" {gap.lstrip(' ,:')}{argument.text}{rest_of_clause(text, done)}"
            break
        if not _PLAIN_GAP.fullmatch(gap := unquoted(gap)):
            if link := _LAST_LINK.search(gap[-30:]):
                gap = link[0]
            elif not words and _SECOND_VERB.fullmatch(gap):
                gap = ""
            else:
                continue
        if argument.role not in roles:
            pending += " " + _LAST_LINK.sub("", _TIME_LINK.sub("", gap))
            continue
        is_doer_again = argument.role != "arg0" and argument.entity_id in doers
        name = argument.text if is_doer_again else name_of(argument)
        words += f" {pending} {gap} {name}"
        pending = ""
    return unquoted(words).strip()


def rest_of_clause(text: str, start: int, times: Sequence[int] = ()) -> str:
    """The text up to the next stop, conjunction or start of a time."""
    end = min((start + 100, *(time for time in times if time >= start)))
    rest = _CLAUSE.match(text, start, end)[0]  # type: ignore[index]
    if conjunction := _CONJUNCTION.search(rest):
        return rest[: conjunction.start()]
    return _TIME_LINK.sub("", rest)
