"""Make headlines readable to a parser that was trained on running text.

The parser is shown other spellings for some words. Mentions keep the text as it was written.
"""

from collections import Counter
from collections.abc import Iterable

from jcoref.analysis.parser import Parser
from jcoref.analysis.syntax import NOUN_TAGS, Sentence, Word, word_set

FUNCTION_WORDS = word_set(
    """a an the and or but nor if as than that this these those of in on at to for from by with
    without into onto over under after before amid among against about during despite since until
    upon via is are was were be been has have had does did will would can could should might must
    not he she it we they you his her its our their your my him them me who whom whose what which
    when where why how while because"""
)
OPENERS = word_set(". ! ? : \" ' ( - -- – — |")


def is_capitalised_throughout(words: list[Word]) -> bool:
    """Whether a passage is in Title Case or in capitals, so that its case marks no names."""
    if len(words) > 40:
        return False
    content = [
        word for word in words if word.text[0].isalpha() and word.lower not in FUNCTION_WORDS
    ]
    return len(content) > 1 and sum(word.text[0].isupper() for word in content) > 0.85 * len(
        content
    )


def count_spellings(passages: Iterable[list[Word]]) -> Counter[str]:
    """How running text spells its words where no rule of punctuation asks for a capital."""
    return Counter(
        word.text
        for words in passages
        for before, word in zip(words, words[1:], strict=False)
        if before.text not in OPENERS
    )


def restore_case(words: list[Word], usual: Counter[str], parser: Parser) -> dict[int, str]:
    """Spell each word as the article's body does, or else as the dictionary does."""
    spellings = {}
    shouting = not any(word.text != word.text.upper() for word in words)
    for place, word in enumerate(words):
        if not word.text[0].isupper():
            continue
        title = word.text.capitalize() if shouting and word.text.isalpha() else word.text
        if word.lower in FUNCTION_WORDS and (shouting or word.text == word.text.capitalize()):
            spelling = word.lower
        elif usual[word.text] or usual[title] or usual[word.lower]:
            spelling = max(word.lower, title, word.text, key=usual.__getitem__)
        elif title.istitle() and word.text != "I" and parser.is_common_word(word.lower):
            spelling = word.lower
        else:
            spelling = title
        spellings[word.start] = spelling if place else spelling[0].upper() + spelling[1:]
    return spellings


def missed_verb(sentence: Sentence, spellings: dict[int, str], parser: Parser) -> dict[int, str]:
    """In a headline parsed with no verb, a plain verb to stand in for the likeliest one.

    "Quake hits Java" is read as three nouns, but "Quake destroys Java" cannot be.
    """
    words = sentence.words
    if any(word.tag in ("VBZ", "VBP", "VBD", "MD") or word.dep == "aux" for word in words):
        return {}
    if any(word.dep == "ROOT" and word.tag in ("VBN", "VB") for word in words):
        return {}
    for before, word in zip(words, words[1:-1], strict=False):
        if before.tag not in NOUN_TAGS or not spellings.get(word.start, word.text).islower():
            continue
        lemma = parser.lemma(word.lower, "verb")
        if not parser.is_verb(lemma):
            continue
        if word.lower.endswith("s") and lemma != word.lower and before.tag != "NNS":
            return {word.start: "destroys"}
        if lemma == word.lower and (before.tag in ("NNS", "NNPS") or before.lower == "police"):
            return {word.start: "destroy"}
    return {}
