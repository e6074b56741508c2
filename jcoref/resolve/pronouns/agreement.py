"""Which clusters a pronoun can stand for, by person, number and gender."""

from functools import lru_cache

from jcoref.resolve.sieves.clusters import Profile
from jcoref.resolve.sieves.constructs import FIRST_PERSON, FIRST_PERSON_PLURAL
from jcoref.resolve.sieves.phrases import Phrase

FAMILIES = {
    **dict.fromkeys(FIRST_PERSON, "i"),
    **dict.fromkeys(FIRST_PERSON_PLURAL, "we"),
    **dict.fromkeys(("you", "your", "yours", "yourself", "yourselves"), "you"),
    **dict.fromkeys(("he", "him", "his", "himself"), "he"),
    **dict.fromkeys(("she", "her", "hers", "herself"), "she"),
    **dict.fromkeys(("it", "its", "itself"), "it"),
    **dict.fromkeys(("they", "them", "their", "theirs", "themselves"), "they"),
}


@lru_cache(maxsize=1000)
def families(pronouns: frozenset[str]) -> frozenset[str]:
    return frozenset(FAMILIES[word] for word in pronouns if word in FAMILIES)


def agrees(family: str, phrase: Phrase, profile: Profile) -> bool:
    """Whether a third-person pronoun can stand for a phrase, given its cluster's profile."""
    used = families(profile.pronouns)
    if phrase.mention.slot == "time" or not (profile.nouns or family in used):
        return False
    if family in ("he", "she"):
        return _is_person(family, used, profile)
    if profile.persons or not used.isdisjoint(("he", "she", "i", "you")):
        return False
    if family in used or "ORG" in profile.types:
        return True
    is_plural = "plural" in profile.numbers or phrase.coordinated
    if family == "they":
        return is_plural or phrase.mention.slot == "human" or "GPE" in profile.types
    return not is_plural


def _is_person(family: str, used: frozenset[str], profile: Profile) -> bool:
    gender = "male" if family == "he" else "female"
    if used - {family, "i"} or (profile.genders and gender not in profile.genders):
        return False
    if family in used or profile.persons:
        return True
    return not profile.names and "plural" not in profile.numbers and "animate" in profile.animacies
