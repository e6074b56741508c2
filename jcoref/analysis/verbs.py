"""Phrasal verbs and light verbs."""

from jcoref.analysis.syntax import VERB_TAGS, Word, word_set
from jcoref.lexicon.words import load_lexicon

PARTICLES = word_set("up down out off over away back")
REPORTING_VERBS = word_set(
    """say tell add write tweet ask reply respond explain state declare insist argue continue note
    warn recall announce claim admit testify shout yell joke post conclude answer acknowledge
    complain remark promise vow suggest stress"""
)
# Verbs that leave it to their object to say what happened: "made an offer", "carried out a raid".
LIGHT_VERBS = word_set("make take give do have conduct commit perform carry hold stage undergo")
# Verbs that leave it to their subject: "the attack took place".
HAPPENING_VERBS = word_set("happen occur")


def particle_of(verb: Word) -> Word | None:
    for child in verb.children:
        if child.dep == "prt":
            return child
        if (
            child.lower in PARTICLES
            and child.index == verb.index + 1
            and (child.dep == "advmod" or not child.children)
            and load_lexicon().has(f"{verb.lemma} {child.lower}", "v")
        ):
            return child
    return None


def is_plea(word: Word) -> bool:
    """The "guilty" of "pleaded not guilty" is a part of its verb, and no event of its own."""
    return word.lower in ("guilty", "innocent") and word.parent.lemma == "plead"


def light_verb_of(noun: Word) -> Word | None:
    """The verb that only lends tense and a subject to this event noun."""
    verb = noun.parent
    if verb.tag not in VERB_TAGS:
        return None
    if noun.dep in ("dobj", "nsubjpass") and verb.lemma in LIGHT_VERBS:
        particle = verb.child("prt")
        is_light = (particle.lower if particle else "") == ("out" if verb.lemma == "carry" else "")
        return verb if is_light else None
    if noun.dep == "nsubj":
        thing = verb.child("dobj")
        takes_place = verb.lemma == "take" and thing is not None and thing.lower == "place"
        return verb if takes_place or verb.lemma in HAPPENING_VERBS else None
    return None
