"""An event in a few words, as a headline would put it: "AMD acquires ATI"."""

import re
from collections.abc import Sequence
from typing import Any

_LONGEST_PHRASE = 80
_IRREGULAR = {"be": ("is", "are"), "have": ("has", "have")}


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


def event_label(mention: Any, arguments: Sequence[Any], factuality: str) -> str:
    """Word an event after one of its mentions. What is denied or only possible says so."""
    first = {argument.role: argument for argument in reversed(arguments)}
    agent, patient = first.get("arg0"), first.get("arg1")
    if mention.form != "verbal":
        words = [{"denied": "no", "possible": "possible"}.get(factuality), shorten(mention.text)]
    elif agent:
        verb = _conjugate(mention.lemma, factuality, plural=agent.number == "plural")
        words = [name_of(agent), verb, patient and name_of(patient)]
    else:
        hedge = {"denied": "not", "possible": "possibly"}.get(factuality)
        words = [hedge, shorten(mention.text).lower()]
        if patient:
            words.insert(0 if patient.start_char < mention.start_char else 2, name_of(patient))
    label = " ".join(filter(None, words))
    return label[0].upper() + label[1:] if label.split(" ", 1)[0].islower() else label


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
