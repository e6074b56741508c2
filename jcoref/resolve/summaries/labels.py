"""An event in a few words, as a headline would put it: "AMD acquires ATI"."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from jcoref.analysis.factuality import NEGATIVE, UNCERTAIN
from jcoref.analysis.nouns import look_up
from jcoref.lexicon.words import load_lexicon
from jcoref.resolve.summaries.phrases import (
    complement,
    name_of,
    rest_of_clause,
    shorten,
    unquoted,
)

_LONGEST_COMPLEMENT = 64
_OBJECTS = ("arg1", "arg2")
_IRREGULAR = {"be": ("is", "are"), "have": ("has", "have")}
_DETERMINER = re.compile(
    r"(?:the|an?|any|no|this|that|these|those|such|my|your|his|her|its|our|their)\s+", re.IGNORECASE
)
_SUBJECT_FORMS = {"me": "I", "him": "he", "her": "she", "us": "we", "them": "they"}
_OBJECT_FORMS = {subject.lower(): form for form, subject in _SUBJECT_FORMS.items()}
_BARE_NOUN = {"arg1": "{noun} of {name}", "arg0": "{name}'s {noun}", "location": "{noun} in {name}"}
_OWN_VERB = re.compile(r"\b(?:[a-z]+ed|found)\s+(not\s+)?$")
_POSSESSOR = re.compile(r"\w['’]s?\s")
_ACCUSED = re.compile(r"\b(?:accus|charg|suspect|suspicion)\w*\s[^,;]*?\b(?:of|with)\s+$")
_YET_TO_BE = re.compile(r"\b(?:be|being|get|if|unless|will|would)\b[^,;]{0,30}$", re.IGNORECASE)
_COPULA = re.compile(r"\b(?:is|are|was|were|be|been)\s+(?:not\s+)?$")


def verb_label(mention: Any, arguments: Sequence[Any], factuality: str, text: str) -> str:
    """Word an event after a verb in `text`. What is denied or only possible says so."""
    if phrase := _modified(mention, arguments):
        return _hedged(phrase, factuality)
    agent, patient = _first(arguments, "arg0"), _first(arguments, "arg1")
    fronted = patient if patient and patient.start_char < mention.start_char else None
    rest = complement(mention, arguments, text, _OBJECTS)
    is_turned = agent and (fronted or agent.start_char > mention.start_char)
    if not rest and not is_turned:  # "Shares fall" goes on: "4 percent".
        times = [it.start_char for it in arguments if it.role == "time"]
        rest = unquoted(rest_of_clause(text, mention.end_char, times))
    verb, _, particle = mention.lemma.partition(" ")
    rest = f"{mention.text.lower().partition(mention.head)[2]} {rest}"  # "took over", "pled guilty"
    if particle and particle not in rest.lower().split():
        rest = f"{particle} {rest}"
    rest = shorten(rest, _LONGEST_COMPLEMENT)
    if factuality == "denied" and any(_is_negative(it) for it in (agent, patient) if it):
        factuality = "asserted"  # "No one dies" needs no second negation.
    if agent:
        clause = _clause(agent, verb, factuality)
        if factuality == "possible" and _looks_back(mention, verb, text):
            present = _conjugate(verb, "asserted", plural=_is_plural(agent))
            clause = f"{_subject(agent)} possibly {present}"
        return _headline(clause, fronted and _object(fronted), rest)
    if factuality == "asserted":
        return _headline(fronted and _subject(fronted), mention.head, rest)
    if fronted:
        return _headline(_clause(fronted, "be", factuality), mention.head, rest)
    return _headline(_conjugate(verb, factuality, plural=False), rest)


def noun_label(
    mention: Any, arguments: Sequence[Any], factuality: str, text: str, cast: Mapping[str, str]
) -> str:
    """Word an event after a noun or an adjective. A bare noun gets a name from `cast`, by role."""
    words = shorten(unquoted(mention.text)) or mention.text
    is_first = mention.start_char == mention.sentence_start
    if is_first and words[1:].islower() and not (mention.name or _POSSESSOR.search(words)):
        words = words.lower()
    rest = shorten(complement(mention, arguments, text, ("arg0", *_OBJECTS)), _LONGEST_COMPLEMENT)
    before = text[max(mention.start_char - 30, 0) : mention.start_char]
    if mention.form == "common" and " " not in words and _is_adjective(mention.lemma, before):
        if phrase := _modified(mention, arguments):
            return _hedged(phrase, factuality)
        return _headline(_holder(mention, arguments, factuality, before), words, rest)
    if determiner := _DETERMINER.match(words):
        words = words[determiner.end() :]
    if not rest and len(words.split()) < 3 and not (mention.name or _POSSESSOR.search(words)):
        for role, form in _BARE_NOUN.items():
            if role in cast and cast[role].split()[-1] not in words:
                return _hedged(form.format(noun=words, name=cast[role]), factuality)
    return _hedged(f"{words} {rest}".strip(), factuality)


def _looks_back(mention: Any, verb: str, text: str) -> bool:
    """For "allegedly stole" or "accused of stealing", "may steal" would be a forecast."""
    before = text[max(mention.start_char - 80, mention.sentence_start) : mention.start_char]
    if mention.head.endswith("ing") and mention.head != verb:
        return bool(_ACCUSED.search(before))
    is_present = mention.head in (verb, _conjugate(verb, "asserted", plural=False))
    return not is_present and not _YET_TO_BE.search(before)


def _modified(mention: Any, arguments: Sequence[Any]) -> str | None:
    """The phrase in which the mention is only a modifier: "an endangered species"."""
    around = (it for it in arguments if it.start_char <= mention.start_char < it.end_char)
    return next((shorten(it.text) for it in around), None)


def _holder(mention: Any, arguments: Sequence[Any], factuality: str, before: str) -> str | None:
    """What leads up to an adjective: "Smith may be", or as written, "Smith pleaded not"."""
    holder = _first(arguments, "arg1")
    if not holder or holder.start_char > mention.start_char:
        return {"denied": "not", "possible": "possibly"}.get(factuality)
    verb = _OWN_VERB.search(before)
    if verb and factuality == ("denied" if verb[1] else "asserted"):
        return f"{_subject(holder)} {' '.join(verb[0].split())}"
    return _clause(holder, "be", factuality)


def _hedged(phrase: str, factuality: str) -> str:
    if factuality == "asserted" or (factuality == "possible" and UNCERTAIN & set(phrase.split())):
        return _headline(phrase)
    if _POSSESSOR.search(phrase) or _DETERMINER.match(phrase):
        return _headline(phrase, f"({factuality})")
    return _headline("no" if factuality == "denied" else "possible", phrase)


def _clause(subject: Any, verb: str, factuality: str) -> str:
    return f"{_subject(subject)} {_conjugate(verb, factuality, plural=_is_plural(subject))}"


def _subject(argument: Any) -> str:
    name = name_of(argument)
    return _SUBJECT_FORMS.get(name, name)


def _object(argument: Any) -> str:
    """The subject of a passive, once the clause is active."""
    name = name_of(argument)
    if argument.form == "common" and _DETERMINER.match(name):
        return name[0].lower() + name[1:]
    return _OBJECT_FORMS.get(name.lower(), name)


def _is_negative(argument: Any) -> bool:
    return argument.text.partition(" ")[0].lower() in NEGATIVE


def _first(arguments: Sequence[Any], role: str) -> Any:
    return next((it for it in arguments if it.role == role and it.form != "verbal"), None)


def _is_adjective(lemma: str, before: str) -> bool:
    return bool(_COPULA.search(before)) or not load_lexicon().has(lemma, "n")


def _headline(*phrases: str | None) -> str:
    label = " ".join(filter(None, phrases))
    return label[0].upper() + label[1:] if label.split(" ", 1)[0].islower() else label


def _is_plural(argument: Any) -> bool:
    """The Mariners are many, but General Motors is one, though a pronoun calls it "they"."""
    name = _subject(argument)
    if argument.number != "plural":
        return name.lower() in ("i", "you")
    if argument.name_type == "ORG":
        return bool(look_up(name.rpartition(" ")[2].lower().removesuffix("s")).is_animate)
    is_renamed = argument.form == "pronoun" and argument.is_named
    return not is_renamed or name.endswith("s") or " and " in name


def _conjugate(verb: str, factuality: str, *, plural: bool) -> str:
    if factuality == "possible":
        return f"may {verb}"
    if factuality == "denied" and verb != "be":
        return f"{'do' if plural else 'does'} not {verb}"
    if verb in _IRREGULAR:
        return _IRREGULAR[verb][plural] + " not" * (factuality == "denied")
    if plural:
        return verb
    verb = re.sub(r"(?<=[^aeiou])y$", "ie", verb)
    return verb + ("es" if re.search(r"([sxz]|[cs]h|[^o]o)$", verb) else "s")
