"""What the syntax of one sentence says about two of its mentions."""

from collections.abc import Iterator

from jcoref.analysis.factuality import is_asserted
from jcoref.analysis.pronouns import RELATIVE_PRONOUNS
from jcoref.analysis.records import Construct
from jcoref.analysis.roles import antecedent_of
from jcoref.analysis.syntax import NOUN_TAGS, Sentence, Span, Word, word_set

NAMING_VERBS = word_set("identify name know")


def find_constructs(sentence: Sentence) -> Iterator[Construct]:
    for span in sentence.spans:
        mine = span.mention_id
        for member in span.members:
            yield Construct(member.mention_id, mine, "member")
        if span.members or span.form == "verbal":
            continue
        word = span.anchor
        if span.form == "pronoun" and word.lower in RELATIVE_PRONOUNS:
            if (noun := antecedent_of(word)) and noun.span and noun.span is not span:
                yield Construct(mine, noun.span.mention_id, "relative")
        elif other := _titled(span, sentence):
            yield Construct(mine, other.mention_id, "title")
        elif (other := _apposed(word, sentence)) and _can_be_same(span, other):
            yield Construct(mine, other.mention_id, "appositive")
        elif (other := _predicated(word)) and _can_be_same(span, other):
            yield Construct(mine, other.mention_id, "copula")


def _titled(span: Span, sentence: Sentence) -> Span | None:
    """The name that this noun stands before, as its title."""
    if span.form != "common" or span.kind == "event" or span.head.tag not in ("NN", "NNP"):
        return None
    if span.head.index != span.last or span.last + 1 >= len(sentence.words) or span.slot == "time":
        return None
    after = sentence.words[span.last + 1]
    other = after.span
    if other is None or other.form != "proper" or other.first != after.index or span.head.name:
        return None
    is_modifier = span.anchor.dep in ("compound", "nmod") and span.anchor.parent.span is other
    return other if is_modifier and other.slot != "location" else None


def _apposed(word: Word, sentence: Sentence) -> Span | None:
    other = word.parent
    if word.dep != "appos" or other.span is None or word.tag == "CD" or word.index < other.index:
        return None
    # A list is often parsed as appositions, and so is "Annapolis, Maryland".
    if word.child("appos") or (other.dep == "appos" and word.child("conj")):
        return None
    span = word.span
    if span is None or span.first == 0 or sentence.words[span.first - 1].text in (":", ";"):
        return None
    if span.form == "proper" and other.span.form == "proper":
        is_bracketed = sentence.words[span.first - 1].text == "("
        return other.span if is_bracketed and word.text.isupper() and len(word.text) > 1 else None
    if word.child("conj") and (other.tag in ("NNS", "NNPS") or span.form == "proper"):
        return None
    is_named = "proper" in (span.form, other.span.form)
    return other.span if is_named or _is_set_off(word, sentence) else None


def _is_set_off(word: Word, sentence: Sentence) -> bool:
    """Whether a phrase ends at a comma or a stop, which a main clause's subject does not."""
    while word.children and word.children[-1].index > word.index:
        word = word.children[-1]
    return any(not each.text[0].isalnum() for each in sentence.words[word.index : word.index + 2])


def _predicated(word: Word) -> Span | None:
    """The subject of "X is Y", "X became Y" or "X was identified as Y"."""
    if word.tag not in NOUN_TAGS:
        return None
    verb = word.parent
    if word.dep == "pobj" and verb.lower == "as" and verb.parent.lemma in NAMING_VERBS:
        verb = verb.parent
        subject = verb.child("dobj", "nsubjpass") or (verb.parent if verb.dep == "acl" else None)
    elif word.dep == "attr" and verb.lemma in ("be", "become", "remain"):
        subject = verb.child("nsubj")
    else:
        return None
    if subject is None or subject.child("conj"):
        return None
    if not is_asserted(verb) or subject.lower == "you":
        return None
    if any(child.lower == "no" for child in word.children):
        return None
    if subject.lower in RELATIVE_PRONOUNS:
        subject = antecedent_of(subject) or subject
    return subject.span


def _can_be_same(span: Span, other: Span) -> bool:
    if other is span or other.form == "verbal" or span.kind != other.kind:
        return False
    if (span.slot == "time") != (other.slot == "time"):
        return False
    is_person = any(each.head.name and each.head.name.label == "PERSON" for each in (span, other))
    return not is_person or span.slot == other.slot
