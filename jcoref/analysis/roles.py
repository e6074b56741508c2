"""Semantic roles, read off the dependency parse."""

import bisect
from collections.abc import Iterator

from jcoref.analysis.attributes import PLACE_PREPOSITIONS
from jcoref.analysis.pronouns import RELATIVE_PRONOUNS
from jcoref.analysis.records import Argument, Role
from jcoref.analysis.syntax import NOUN_TAGS, SUBJECTS, VERB_TAGS, Sentence, Span, Word, word_set
from jcoref.analysis.verbs import REPORTING_VERBS

FARTHEST_CONTROLLER = 6
OBLIQUE_PREPOSITIONS = word_set("to for with from into against of on as over about at toward")
WHERE_PREPOSITIONS = PLACE_PREPOSITIONS | {"on"}
WHEN_PREPOSITIONS = word_set("on in at during around over by for of")
# Their subject does what the infinitive says, even when they have an object.
SUBJECT_CONTROL = word_set("promise vow threaten offer pledge use spend take")
# "his arrest": he is arrested. In "his resignation" he resigns.
PATIENT_NOUNS = word_set(
    """arrest murder killing assassination conviction sentencing sentence trial indictment firing
    dismissal ouster impeachment execution release nomination appointment election confirmation
    detention capture kidnapping abduction removal suspension deportation extradition acquittal
    rescue injury destruction slaying prosecution defeat burial funeral"""
)
# "the death of a man": he dies. In "the purchase of ATI" it is purchased.
INTRANSITIVE_NOUNS = word_set(
    """death suicide resignation arrival departure collapse crash fall rise return retirement
    eruption explosion escape disappearance testimony visit speech statement decision victory"""
)

Roles = list[tuple[Role, Word]]


def find_arguments(sentence: Sentence) -> list[Argument]:
    """The roles of a sentence's events. Its spans are in text order and have their slots."""
    found: dict[Argument, None] = {}
    for event in sentence.spans:
        if event.kind != "event":
            continue
        for role, word in _roles(event):
            for span in _spans_of(word):
                if span is not event and (role == "time") == (span.slot == "time"):
                    found[Argument(event.mention_id, span.mention_id, role)] = None
    return list(found)


def find_neighbours(sentence: Sentence) -> Iterator[Argument]:
    """The nearest entity on each side of an event, which Lee et al. (3.2) count among its roles."""
    entities = [span for span in sentence.spans if span.kind == "entity" and not span.members]
    by_head = sorted(entities, key=lambda span: span.head.index)
    heads = [span.head.index for span in by_head]
    for event in sentence.spans:
        if event.kind == "event":
            if place := bisect.bisect_left(heads, event.head.index):
                yield Argument(event.mention_id, by_head[place - 1].mention_id, "left")
            if (place := bisect.bisect_right(heads, event.head.index)) < len(heads):
                yield Argument(event.mention_id, by_head[place].mention_id, "right")


def find_possessors(sentence: Sentence) -> Iterator[Argument]:
    """Where any noun may turn out to be an event, its possessor is its Arg0 (Lee et al., 3.2)."""
    for span in sentence.spans:
        owner = span.head.child("poss")
        if owner and owner.span and owner.span is not span and span.kind == "entity":
            yield Argument(span.mention_id, owner.span.mention_id, "arg0")


def _spans_of(word: Word) -> Iterator[Span]:
    """The mentions that fill a role: one for each conjunct."""
    if word.lower in RELATIVE_PRONOUNS and (noun := antecedent_of(word)) and noun.span:
        word = noun
    for conjunct in word.conjuncts() if word.tag not in VERB_TAGS else [word]:
        if conjunct.span:
            yield conjunct.span
        elif (inner := conjunct.object_of(("of",)) or conjunct.child("appos")) and inner.span:
            yield inner.span


def antecedent_of(pronoun: Word) -> Word | None:
    """The noun that a relative pronoun stands for."""
    clause = pronoun
    for _ in range(FARTHEST_CONTROLLER):
        clause = clause.parent
        if clause.dep == "relcl":
            noun = clause.parent
            # "the pleas of a man who", where the parser chose the pleas.
            inner = noun.object_of(("of", "from", "by", "with", "for"))
            is_misplaced = pronoun.lower == "who" and noun.span and noun.span.slot != "human"
            return inner if is_misplaced and inner and inner.index < pronoun.index else noun
    return None


def _roles(event: Span) -> Roles:
    word = event.anchor
    if word.tag in VERB_TAGS and word.dep != "compound":
        roles = _verb_roles(word)
    elif word.tag in NOUN_TAGS or event.head is not word:
        roles = _noun_roles(event.head)
    else:
        roles = _adjective_roles(word)
    if verb := event.light_verb:
        roles += [
            (role, other)
            for role, other in _verb_roles(verb)
            if other is not word and other.lower != "place"
        ]
        if verb.lemma == "undergo":
            roles = [("arg1" if role == "arg0" else role, other) for role, other in roles]
    return roles


def _verb_roles(verb: Word) -> Roles:
    roles: Roles = []
    passive = _is_passive(verb)
    subject = subject_of(verb)
    if subject is not None:
        roles.append(("arg1" if passive else "arg0", subject))
    has_object = passive
    for child in verb.children:
        dep = child.dep
        if dep == "dobj":
            roles.append(("arg2" if passive else "arg1", child))
            has_object = True
        elif dep == "agent" and (agent := child.child("pobj")):
            roles.append(("arg0", agent))
        elif dep in ("dative", "oprd", "attr"):
            roles.append(("arg2", child.child("pobj") or child))
    if not has_object and (shared := _missing_object(verb, subject)):
        roles.append(("arg1", shared))
        has_object = True
    clause = verb.child("ccomp", "xcomp")
    # The parser also hangs a clause that merely comes first on the verb of the next.
    if clause and (clause.index > verb.index or verb.lemma in REPORTING_VERBS):
        roles.append(("arg2" if has_object else "arg1", clause))
        has_object = True
    roles += _adjuncts(verb, has_object)
    if verb.dep == "conj" and not verb.child(*SUBJECTS) and verb.parent.tag in VERB_TAGS:
        # "On Monday he was arrested and charged": a fronted time holds for both.
        roles += [
            (role, word)
            for role, word in _adjuncts(verb.parent, True)
            if role == "time" and word.index < verb.parent.index
            if all(mine != "time" for mine, _ in roles)
        ]
    return roles


def _is_passive(verb: Word) -> bool:
    while verb.tag in ("VBN", "VBD"):
        if verb.child("auxpass", "nsubjpass", "agent"):
            return True
        if verb.child("aux", "dobj", "ccomp"):
            return False
        if verb.child("nsubj") and _missing_object(verb, None):
            return False
        if verb.dep != "conj" or verb.child("nsubj"):
            return verb.tag == "VBN" or verb.dep in ("acl", "amod")
        verb = verb.parent
    return False


def subject_of(verb: Word) -> Word | None:
    """A verb's own subject, or the one that it shares or that controls it."""
    for _ in range(FARTHEST_CONTROLLER):
        if subject := verb.child(*SUBJECTS):
            return subject
        governor = verb.parent
        if verb.dep == "pcomp":  # "accused him of lying", "left after resigning"
            preposition, governor = governor, governor.parent
            if preposition.lower in ("of", "for", "from", "with", "into") and (
                patient := governor.child("dobj")
            ):
                return patient
            if governor.tag in NOUN_TAGS:
                return _doer(governor)
        elif verb.dep in ("acl", "relcl", "amod"):
            is_person = governor.span is not None and governor.span.slot == "human"
            # In "AMD's plan to buy ATI" it is not the plan that buys.
            return _doer(governor) if verb.tag == "VB" and not is_person else governor
        elif verb.dep == "xcomp":
            controller = governor.child("dobj")
            if controller and governor.lemma not in SUBJECT_CONTROL:
                return controller
        elif verb.dep not in ("conj", "advcl", "acomp", "oprd", "advmod"):
            return None
        verb = governor
    return None


def _doer(noun: Word) -> Word | None:
    if owner := noun.child("poss"):
        return owner
    return noun.parent.child(*SUBJECTS) if noun.dep == "dobj" else None


def _missing_object(verb: Word, subject: Word | None) -> Word | None:
    """As in "the firm AMD bought" and "shot and killed a man"."""
    if verb.dep == "relcl" and subject is not None and subject is not verb.parent:
        linked = any(child.tag in ("WDT", "WP", "WRB") for child in verb.children)
        is_object = not linked and not verb.child("ccomp", "xcomp") and not subject.child("poss")
        return verb.parent if is_object else None
    partner = verb.child("conj")
    if partner is not None and partner.index == verb.index + 2:
        return partner.child("dobj")
    return None


def _noun_roles(noun: Word) -> Roles:
    roles: Roles = []
    patient = noun.object_of(("of",))
    if patient is not None:
        roles.append(("arg0" if noun.lemma in INTRANSITIVE_NOUNS else "arg1", patient))
    if agent := noun.object_of(("by",)):
        roles.append(("arg0", agent))
    undergoes = patient is None and (agent is not None or noun.lemma in PATIENT_NOUNS)
    for child in noun.children:
        span = child.span
        if span is None or child.index > noun.index:
            continue
        if span.slot == "time":
            roles.append(("time", child))
        elif child.dep == "poss":
            roles.append(("arg1" if undergoes else "arg0", child))
        elif child.dep in ("compound", "nmod") and span.kind == "entity":
            if span.slot == "location":
                roles.append(("location", child))
            else:
                acts = span.slot == "human" and not undergoes
                roles.append(("arg0" if acts else "arg1", child))
    has_object = any(role == "arg1" for role, _ in roles)
    return roles + [each for each in _adjuncts(noun, has_object) if each[1] is not patient]


def _adjective_roles(word: Word) -> Roles:
    holder = word.parent if word.dep == "amod" else subject_of(word)
    roles: Roles = [("arg1", holder)] if holder is not None else []
    return roles + _adjuncts(word, True)


def _adjuncts(predicate: Word, has_object: bool, depth: int = 0) -> Roles:
    """Time, place, and the participants that a preposition brings in."""
    roles: Roles = []
    for child in predicate.children:
        if child.dep not in ("prep", "agent"):
            if child.span and child.span.slot == "time" and child.dep not in SUBJECTS:
                roles.append(("time", child))
            elif child.lower == "where" and predicate.dep == "relcl":
                roles.append(("location", predicate.parent))
            continue
        inner = child.child("prep") or child  # "out of", "from inside"
        noun = child.child("pobj") or inner.child("pobj")
        if noun is None:
            continue
        slot = noun.span.slot if noun.span else None
        if slot == "time":
            if child.lower in WHEN_PREPOSITIONS:
                roles.append(("time", noun))
        elif slot == "location" and child.lower in WHERE_PREPOSITIONS:
            roles.append(("location", noun))
        elif child.lower in OBLIQUE_PREPOSITIONS:
            roles.append(("arg2" if has_object else "arg1", noun))
            has_object = True
        if slot in ("location", "time") and depth < 2:
            roles += _trailing(noun, depth)
    return roles


def _trailing(noun: Word, depth: int) -> Roles:
    """In "at a school in Ohio on Monday" the parser hangs each phrase on the one before."""
    return [
        (role, word)
        for role, word in _adjuncts(noun, True, depth + 1)
        if role in ("time", "location") and word.index > noun.index
    ]
