"""Make headlines readable to a parser that was trained on running text.

The parser is shown other spellings for some words. Mentions keep the text as it was written.
"""

import re
from collections import Counter

from jcoref.analysis.layout import Passage
from jcoref.analysis.nouns import is_mostly_name, look_up
from jcoref.analysis.parser import Parser
from jcoref.analysis.syntax import NOUN_TAGS, PROPER_TAGS, VERB_TAGS, Sentence, Word, word_set

FUNCTION_WORDS = word_set(
    """a an the and or but nor if as than that this these those of in on at to for from by with
    without into onto over under after before amid among against about during despite since until
    upon via is are was were be been has have had does did will would can could should might must
    not he she it we they you his her its our their your my him them me who whom whose what which
    when where why how while because"""
)
CLAUSE_BREAKS = word_set(", ; : as after when while but | – —")
# In a headline "Man killed" is passive, but "Man died" is not.
INTRANSITIVE = word_set("be have say die come go fall rise lie know win arrive happen resign")
# How much of an article is consulted for the spelling of its headline's words.
SAMPLE = 5000
LONGEST_HEADING = 40
MID_SENTENCE_WORD = re.compile(r"(?<=[^\W\d]\s|,\s)[^\W\d]+")


def restore_case(passages: list[list[Word]], text: str, parser: Parser) -> dict[int, str]:
    """Spellings by offset, for the passages whose capitals mark no names."""
    headings = [
        words
        for words in passages
        if len(words) <= LONGEST_HEADING and _is_capitalised([word.text for word in words])
    ]
    if not headings:
        return {}
    usual = Counter(
        word
        for line in text[:SAMPLE].splitlines()
        if not _is_capitalised(line.split())
        for word in MID_SENTENCE_WORD.findall(line)
    )
    spellings = {}
    for words in headings:
        is_shouted = all(word.text == word.text.upper() for word in words)
        for place, word in enumerate(words):
            if word.text[0].isupper():
                spelling = _spelling(word, usual, parser, is_shouted=is_shouted)
                spellings[word.start] = spelling if place else spelling[0].upper() + spelling[1:]
    return spellings


def _is_capitalised(words: list[str]) -> bool:
    content = [word for word in words if word[0].isalpha() and word.lower() not in FUNCTION_WORDS]
    capitals = sum(word[0].isupper() for word in content)
    # "Smith met Jones in Paris." has a verb in lower case, and "Smith is in Paris." a full stop.
    return len(content) > 1 and capitals > 0.9 * len(content) and words[-1] != "."


def _spelling(word: Word, usual: Counter[str], parser: Parser, *, is_shouted: bool) -> str:
    """As the article's body spells it, or else as the dictionary does."""
    title = word.text.capitalize() if is_shouted and word.text.isalpha() else word.text
    if word.lower in FUNCTION_WORDS and title.istitle():
        return word.lower
    if usual[word.text] or usual[title] or usual[word.lower]:
        return max(word.lower, title, word.text, key=usual.__getitem__)
    is_common = title.istitle() and title != "I" and parser.is_common_word(word.lower)
    return word.lower if is_common and not is_mostly_name(word.lower) else title


def repair(sentence: Sentence, spellings: dict[int, str], parser: Parser) -> Sentence:
    """Find a headline's verb where the parser saw a noun, and its passives without "is"."""
    if stand_ins := _missed_verbs(sentence.words, spellings, parser):
        line = Passage(sentence.start, sentence.end, sentence.paragraph, True)
        words = [Word(word.text, word.start) for word in sentence.words]
        again = parser.parse([(line, words)], spellings=spellings | stand_ins)
        sentence = again[0] if len(again) == 1 else sentence
    for word in sentence.words:
        if word.tag == "VBD" and word.lemma not in INTRANSITIVE:
            word.tag = "VBD" if word.child("dobj", "ccomp", "aux") else "VBN"
    return sentence


def _missed_verbs(words: list[Word], spellings: dict[int, str], parser: Parser) -> dict[int, str]:
    """Plain verbs to stand in for those that were parsed as nouns, one a clause at most.

    "Quake hits Java" is read as three nouns, but "Quake destroys Java" cannot be.
    """
    clauses: list[list[Word]] = [[]]
    for word in words:
        if word.lower in CLAUSE_BREAKS and len(clauses[-1]) > 1:
            clauses.append([])
        elif word.text[0].isalnum():
            clauses[-1].append(word)
    stand_ins = {}
    for clause in clauses:
        has_verb = any(map(_is_finite, clause))
        for before, word, after in zip(clause, clause[1:], [*clause[2:], None], strict=False):
            if _is_finite(before) or _is_finite(word):
                break
            lemma = parser.lemma(word.lower, "verb")
            is_lower = spellings.get(word.start, word.text).islower()
            if before.tag not in NOUN_TAGS or not is_lower or not parser.is_verb(lemma):
                continue
            is_plural = before.tag == "NNS" or before.lower == "police"
            if word.lower != lemma if is_plural else word.lower == lemma or word.lower[-1] != "s":
                continue
            # A word that is a noun too needs more: "Senate hearings open", "after tax cuts".
            if look_up(lemma).is_known and (
                after is None
                or ((has_verb or clause is not clauses[0]) and not _acts_on(before, word, after))
            ):
                continue
            verb = "arrive" if after is None or after.tag in ("IN", "TO") else "destroy"
            stand_ins[word.start] = verb if is_plural else f"{verb}s"
            break
    return stand_ins


def _is_finite(word: Word) -> bool:
    return word.tag == "MD" or (word.tag in VERB_TAGS and word.tag != "VBG" and word.dep != "amod")


def _acts_on(before: Word, word: Word, after: Word) -> bool:
    """Whether a word stands between a person and a name, as in "Mayor blasts Keller"."""
    is_person = before.text[0].isupper() or look_up(before.lemma).is_animate
    is_name = after.tag in PROPER_TAGS or (after.text[0].isupper() and word.text.islower())
    return bool(is_person) and is_name and word.dep != "pobj"
