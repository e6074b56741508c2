"""Personal pronouns, and the "it" that refers to nothing."""

from typing import Literal, NamedTuple

from jcoref.analysis.syntax import Word, word_set


class Agreement(NamedTuple):
    number: Literal["singular", "plural"] | None
    gender: Literal["male", "female", "neuter"] | None
    animacy: Literal["animate", "inanimate"] | None


PRONOUNS = {
    pronoun: agreement
    for pronouns, agreement in (
        ("i me my mine myself", Agreement("singular", None, "animate")),
        ("we us our ours ourselves", Agreement("plural", None, "animate")),
        ("you your yours yourself yourselves", Agreement(None, None, "animate")),
        ("he him his himself", Agreement("singular", "male", "animate")),
        ("she her hers herself", Agreement("singular", "female", "animate")),
        ("it its itself", Agreement("singular", "neuter", "inanimate")),
        ("they them their theirs themselves", Agreement("plural", None, None)),
    )
    for pronoun in pronouns.split()
}
RELATIVE_PRONOUNS = word_set("who whom whose which that where")
WEATHER = word_set("rain snow hail drizzle")
EXTRAPOSING = word_set("for whether like why how")
RAISING = word_set("be seem appear turn happen remain become look take matter mean")


def is_pleonastic(word: Word) -> bool:
    """As in "it is clear that", "it was reported that", "made it hard to" and "it rained"."""
    if word.lower != "it":
        return False
    verb = word.parent
    if word.dep not in ("nsubj", "nsubjpass"):
        return word.dep == "dobj" and verb.lemma == "make"
    if verb.lemma in WEATHER or verb.tag.startswith("JJ"):
        return True
    if word.dep == "nsubj" and verb.lemma not in RAISING:
        return False
    predicate = verb.child("acomp", "attr")
    if predicate is not None and predicate.lower in ("time", "unclear", "worth"):
        return True
    if predicate is not None and predicate.child("ccomp"):
        return True
    if verb.lemma in ("seem", "appear") or word.dep == "nsubjpass":
        clauses: tuple[str, ...] = ("ccomp",)
    else:
        clauses = ("ccomp", "xcomp")
    return any(
        child.index > verb.index
        and (child.dep in clauses or (child.dep == "advcl" and _is_extraposed(child)))
        for child in verb.children
    )


def _is_extraposed(clause: Word) -> bool:
    return any(child.lower in EXTRAPOSING for child in clause.children)
