"""Correct the parser's commonest mistake: a verb's phrase hung on the verb's object."""

from jcoref.analysis.nouns import look_up
from jcoref.analysis.syntax import TIME_LABELS, Sentence, Word, word_set

ACCUSING = word_set("accuse acquit charge clear convict indict suspect")


def reattach(sentence: Sentence) -> None:
    """As in "arrested a man in Ohio" and "accused the clerk of theft". Names are marked by now."""
    for word in sentence.words:
        if word.dep == "prep" and word.parent.dep == "dobj" and _belongs_to_verb(word):
            noun = word.parent
            noun.children.remove(word)
            word.parent = noun.parent
            word.parent.children.append(word)
            word.parent.children.sort(key=lambda child: child.index)


def _belongs_to_verb(preposition: Word) -> bool:
    """Only after a person: "a meeting in Ohio" has a place of its own."""
    noun = preposition.parent
    is_person = noun.name.label == "PERSON" if noun.name else look_up(noun.lemma).is_animate
    if not is_person or preposition.index < noun.index:
        return False
    if preposition.lower in ("of", "with"):
        is_named = any(child.name for child in preposition.children)  # "the mayor of Paris"
        return noun.parent.lemma in ACCUSING and not is_named
    inner = preposition.child("pobj")
    label = inner.name.label if inner and inner.name else None
    return preposition.lower in ("in", "on", "at", "near") and label in {"GPE", *TIME_LABELS}
