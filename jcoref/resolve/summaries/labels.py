"""An event in a few words, as a headline would put it: "AMD acquires ATI"."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

_LONGEST_PHRASE = 80
_ENOUGH = 30  # Characters after the verb, beyond which no further argument is added.
_IRREGULAR = {"be": ("is", "are"), "have": ("has", "have")}
_DETERMINER = re.compile(r"(?:the|an?|any|no|this|that|these|those|such)\s+", re.IGNORECASE)
_PREPOSITIONS = re.compile(
    r"(?:\b(?:about|across|against|as|at|for|from|in|inside|into|near|of|off|on|onto|out|outside"
    r"|over|through|to|towards?|under|with)\s+){1,2}$",
    re.IGNORECASE,
)
_CLAUSE = re.compile(r"(?:[^,;:.!?—–()\n]|(?<=\w)[,.](?=\w)|(?<=[A-Z])\.|(?<=\b[DM][rs])\.)*")
_QUOTES = re.compile(r"[\"“”]|``|''")


def shorten(phrase: str) -> str:
    """One line of a length that fits a table, cut between words."""
    phrase = " ".join(phrase.split())
    if len(phrase) <= _LONGEST_PHRASE:
        return phrase
    return phrase[:_LONGEST_PHRASE].rsplit(" ", 1)[0].rstrip(",;: ") + "…"


def name_of(argument: Any) -> str:
    """The entity's name where it has one, else the argument's own words, but no pronoun."""
    if argument.is_named or (argument.label and argument.form == "pronoun"):
        return argument.label
    return shorten(argument.text)


def verb_label(mention: Any, arguments: Sequence[Any], factuality: str, text: str) -> str:
    """Word an event after a verb in `text`. What is denied or only possible says so."""
    first = {it.role: it for it in reversed(arguments) if it.form != "verbal"}
    agent, patient = first.get("arg0"), first.get("arg1")
    fronted = name_of(patient) if patient and patient.start_char < mention.start_char else None
    rest = " ".join(_complements(mention, arguments, text))
    if agent:
        verb = _conjugate(mention.lemma, factuality, plural=_is_plural(agent))
        return _headline(name_of(agent), verb, fronted, shorten(rest))
    hedge = {"denied": "not", "possible": "possibly"}.get(factuality)
    verb = " ".join([mention.head, *mention.lemma.split()[1:]])
    return _headline(fronted, hedge, verb, shorten(rest))


def noun_label(mention: Any, cast: Mapping[str, str], factuality: str) -> str:
    """Word an event after a noun. A bare one gets the names in `cast`, which is by role."""
    words = shorten(mention.text)
    if determiner := _DETERMINER.match(words):
        words = words[determiner.end() :]
    hedge = {"denied": "no", "possible": "possible"}.get(factuality)
    if hedge and not mention.name:
        words = words if words[1:].lower() != words[1:] else words.lower()
    if hedge and hedge in words.lower().split():
        hedge = None
    if len(words.split()) > 2 or mention.name:
        return _headline(hedge, words)
    joined = {"arg1": "of", "arg0": "by"} if cast.keys() - {"location"} else {"location": "in"}
    names = [f"{word} {cast[role]}" for role, word in joined.items() if role in cast]
    return _headline(hedge, words, *(it for it in names if it.split()[-1] not in words))


def _headline(*phrases: str | None) -> str:
    label = " ".join(filter(None, phrases))
    return label[0].upper() + label[1:] if label.split(" ", 1)[0].islower() else label


def _complements(mention: Any, arguments: Sequence[Any], text: str) -> Iterator[str]:
    """What follows a verb, with its prepositions: "Vessary", "with bribery"; "to buy Orrin"."""
    following = [it for it in arguments if it.start_char >= mention.end_char]
    roles = {"arg1", "arg2"} & {it.role for it in following} or {"location"}
    particles, done, length = mention.lemma.split()[1:], mention.end_char, 0
    for argument in sorted(following, key=lambda it: it.start_char):
        if argument.start_char < done:
            continue
        gap, done = text[done : argument.start_char], argument.end_char
        if argument.role not in roles or length > _ENOUGH:
            continue
        if argument.form == "verbal":
            # The whole clause, since its verb alone would lose a "not" or a "may".
            end = _CLAUSE.match(text, argument.end_char, argument.end_char + 100).end()  # type: ignore[union-attr]
            clause = gap.lstrip(" ,:") + text[argument.start_char : end]
            yield _QUOTES.sub("", clause)
            return
        lead = found[0].lower().split() if (found := _PREPOSITIONS.search(gap[-30:])) else []
        phrase = " ".join([*(word for word in lead if word not in particles), name_of(argument)])
        length += len(phrase)
        yield phrase


def _is_plural(agent: Any) -> bool:
    """A firm that a pronoun calls "they" is singular again under its name."""
    if agent.is_named and agent.form != "proper":
        return agent.number == "plural" and (agent.label.endswith("s") or " and " in agent.label)
    return agent.number == "plural" or name_of(agent).lower() in ("i", "you")


def _conjugate(lemma: str, factuality: str, *, plural: bool) -> str:
    if factuality == "possible":
        return f"may {lemma}"
    verb, _, particle = lemma.partition(" ")
    if factuality == "denied" and verb != "be":
        return f"{'do' if plural else 'does'} not {lemma}"
    if verb in _IRREGULAR:
        verb = _IRREGULAR[verb][plural]
    elif not plural:
        verb = re.sub(r"(?<=[^aeiou])y$", "ie", verb)
        verb += "es" if re.search(r"([sxz]|[cs]h|[^o]o)$", verb) else "s"
    return " ".join(filter(None, (verb, factuality == "denied" and "not", particle)))
