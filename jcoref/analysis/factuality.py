"""Whether an event is reported as fact, denied or only possible, and whether it is past."""

from typing import Literal, TypeAlias

from jcoref.analysis.syntax import VERB_TAGS, Sentence, Span, Word, word_set
from jcoref.analysis.times import Tense

Factuality: TypeAlias = Literal["asserted", "denied", "possible"]

DEEPEST = 8
NEGATIVE = word_set("no neither nobody none nothing")
# What these govern did not happen, or is said not to have.
DENYING = word_set(
    """deny refuse decline fail avoid prevent cancel reject block avert foil thwart forget refrain
    denial refusal failure unable"""
)
# What these govern happened if they did.
IMPLYING = word_set(
    """manage begin start continue resume keep stop finish force help cause lead happen get go come
    admit regret remember able first prove see hear watch find leave make use"""
)
# What these govern is not known to have happened.
HEDGING = word_set(
    """plan hope want expect intend consider propose seek threaten promise vow predict fear suspect
    allege accuse demand urge request recommend suggest wish doubt wonder speculate mull weigh await
    face risk schedule postpone delay try attempt believe think possibility chance prospect threat
    rumor rumour allegation accusation suspicion possible likely unlikely unclear"""
)
# These put a clause in doubt but not a noun: "believes he lied", "believes the report".
CLAUSE_HEDGING = word_set("believe think suggest wonder doubt accuse try")
UNCERTAIN = word_set(
    """possible potential planned proposed alleged expected upcoming future likely rumored rumoured
    suspected pending imminent impending prospective purported allegedly possibly perhaps maybe
    probably potentially"""
)
# "reports that she quit" does not say that she did.
HEARSAY = word_set("report claim assertion contention suggestion speculation idea notion theory")
REBUTTING = word_set("deny reject dismiss dispute refute")
UNDONE = word_set("cancelled canceled foiled aborted almost nearly")
FUTURE_MODALS = word_set("will 'll wo shall would may might")
LOOKING_AHEAD = word_set("schedule set plan expect slate be go intend hope agree prepare")
CONDITIONS = word_set("if whether unless lest")


def factuality_of(event: Span, sentence: Sentence) -> Factuality:
    found = _factuality(event.anchor, event.light_verb, 0)
    if found == "asserted" and _is_questioned(event.light_verb or event.anchor, sentence):
        return "possible"
    return found


def is_asserted(verb: Word) -> bool:
    return _factuality(verb, None, 0) == "asserted"


def _factuality(word: Word, light_verb: Word | None, depth: int) -> Factuality:
    own = _own(word)
    if depth >= DEEPEST:
        return own
    if light_verb is not None:
        around = _factuality(light_verb, None, depth + 1)
    elif word.tag in VERB_TAGS or word.dep in ("acomp", "oprd", "attr"):
        around = _of_clause(word, depth + 1)
    else:
        around = _of_noun(word, depth + 1)
    if own == "denied":  # "may not resign" and "denied not paying" leave it open.
        return "denied" if around == "asserted" else "possible"
    return own if around == "asserted" else around


def _own(word: Word) -> Factuality:
    """What a word's own modifiers say."""
    negated = uncertain = False
    for child in word.children:
        lower = child.lower
        if child.dep == "neg":
            is_of_plea = word.lemma == "plead" and child.index > word.index
            negated = negated or not (is_of_plea or _is_not_only(child, word))
        elif child.tag == "MD":
            uncertain = True
            if lower in ("may", "might", "should", "must"):
                return "possible"
        elif lower in NEGATIVE and child.dep in ("det", "nsubj", "nsubjpass", "preconj"):
            negated = True
        elif child.dep in ("nsubj", "nsubjpass", "dobj") and word.tag in VERB_TAGS:
            negated = negated or any(each.lower in NEGATIVE for each in child.children[:1])
        elif child.dep == "mark" and lower in CONDITIONS:
            return "possible"
        elif child.dep in ("amod", "advmod"):
            uncertain = uncertain or lower in UNCERTAIN
            negated = negated or lower in UNDONE or (lower == "longer" and bool(child.child("neg")))
    return "denied" if negated else "possible" if uncertain else "asserted"


def _is_not_only(negation: Word, verb: Word) -> bool:
    return any(
        child.index == negation.index + 1 and child.lower in ("only", "just")
        for child in verb.children
    )


def _of_clause(verb: Word, depth: int) -> Factuality:
    """What the words above a verb say of it."""
    governor = verb.parent
    auxiliary = verb.child("aux")
    is_infinitive = auxiliary is not None and auxiliary.tag == "TO"
    if verb.dep == "conj" and not verb.child("nsubj", "nsubjpass", "aux"):
        contrasts = any(child.lower == "but" for child in governor.children)
        shares = governor.tag in VERB_TAGS and (verb.tag != "VBD" or governor.tag == "VBD")
        return _factuality(governor, None, depth) if shares and not contrasts else "asserted"
    if verb.dep in ("acomp", "oprd", "attr"):
        return _factuality(governor, None, depth)
    if verb.dep == "pcomp":
        if governor.lower == "without" or (governor.child("advmod") and governor.lower == "of"):
            return "denied"
        if governor.lower not in ("of", "from", "on", "about", "to", "with"):
            return "asserted"
        governor = governor.parent
        if governor.lemma == "charge":
            return "possible"
        if governor.lemma in ("stop", "keep", "bar", "ban"):
            return "denied"
    elif verb.dep not in ("xcomp", "ccomp", "acl") or (
        verb.dep == "acl" and verb.tag == "VBN" and not verb.child("mark")
    ):
        return "possible" if is_infinitive else "asserted"
    if governor.lemma in HEARSAY and governor.tag not in VERB_TAGS:
        return "denied" if governor.parent.lemma in REBUTTING else "possible"
    if governor.lemma in DENYING and (verb.dep != "ccomp" or verb.index > governor.index):
        return "denied" if _factuality(governor, None, depth) == "asserted" else "possible"
    if governor.lemma in HEDGING or (governor.lower == "going" and is_infinitive):
        return "possible"
    if governor.lemma in IMPLYING and (verb.dep == "xcomp" or verb.tag in ("VB", "VBG")):
        return _factuality(governor, None, depth)
    return "possible" if is_infinitive or (verb.tag == "VB" and auxiliary is None) else "asserted"


def _of_noun(noun: Word, depth: int) -> Factuality:
    """A noun's event is taken for granted, unless it is the very thing denied or wished for."""
    noun = noun.first_conjunct()
    governor = noun.parent
    if noun.dep == "pobj":
        if governor.lower == "without":
            return "denied"
        if governor.lower not in ("of", "for", "with"):
            return "asserted"
        is_sought = governor.lower == "for" and governor.parent.lemma in ("call", "push", "ask")
        is_charged = governor.parent.lemma in ("accuse", "charge")
        is_hedged = governor.parent.lemma in HEDGING and governor.lower != "with"
        return "possible" if is_sought or is_charged or is_hedged else "asserted"
    if noun.dep not in ("dobj", "nsubjpass"):
        return "asserted"
    # "denied the allegations" and "rejected the offer" do not deny that they were made.
    if governor.lemma in ("avoid", "prevent", "cancel", "avert", "foil", "thwart") or (
        governor.lemma == "deny"
        and not any(each.lower == "the" for each in noun.children)
        and noun.tag != "NNS"
    ):
        return "denied" if _factuality(governor, None, depth) == "asserted" else "possible"
    is_hedged = governor.lemma in HEDGING and governor.lemma not in CLAUSE_HEDGING
    return "possible" if is_hedged else "asserted"


def _is_questioned(verb: Word, sentence: Sentence) -> bool:
    """The main verb of a question that is answered by yes or no."""
    if verb.tag not in VERB_TAGS or all(word.text != "?" for word in sentence.words[-2:]):
        return False
    is_main = verb.first_conjunct().dep == "ROOT"
    return is_main and not any(child.tag[0] == "W" for child in verb.children)


def tense_of(word: Word) -> Tense:
    """Whether the clause in which a word stands looks back or ahead."""
    for _ in range(2 * DEEPEST):
        if word.tag in VERB_TAGS:
            helpers = {child.lemma for child in word.children if child.dep in ("aux", "auxpass")}
            is_announced = "to" in helpers and (word.parent is word or word.dep in ("acl", "relcl"))
            if is_announced or (helpers & FUTURE_MODALS and "have" not in helpers):
                return "future"
            if word.lemma in LOOKING_AHEAD and (word.child("xcomp") or word.object_of(("for",))):
                return "future"
            if word.tag in ("VBD", "VBN") or any(
                each.tag == "VBD" for each in word.children if each.dep == "aux"
            ):
                return "past"
            if word.tag in ("VBZ", "VBP"):
                return None
        elif word.lemma == "due" or any(each.lower == "upcoming" for each in word.children):
            return "future"
        if word.parent is word:
            break
        word = word.parent
    return None
