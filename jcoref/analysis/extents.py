"""Where a noun phrase starts and ends, and which word of a stretch is its head."""

from jcoref.analysis.names import SUFFIXES
from jcoref.analysis.syntax import NOUN_TAGS, TIME_LABELS, VERB_TAGS, Word, word_set

LONGEST = 12
WIDEST_GAP = 40
PREMODIFIERS = word_set("det predet amod compound nummod nmod poss quantmod")
QUANTIFIERS = word_set(
    """one some many most several all each both few any none half dozen hundred thousand million
    couple lot number score handful majority"""
)
EDGE_TAGS = word_set("`` '' , . : HYPH -LRB- -RRB- CC NFP POS")


def left_edge(head: Word, words: list[Word], first: int) -> int:
    """Take in the determiner and modifiers before the word at `first`."""
    edge = first
    for child in reversed(head.children):
        if child.index >= edge or child.dep == "punct":
            continue
        if child.dep not in PREMODIFIERS and not (child.dep == "advmod" and head.tag == "CD"):
            if child.dep in ("advmod", "npadvmod", "cc", "conj"):
                continue
            break
        while child.children and child.children[0].index < child.index:
            child = child.children[0]
        if head.index - child.index >= LONGEST:
            break
        edge = child.index
    while edge < first and words[edge].tag in EDGE_TAGS:
        edge += 1
    return edge


def right_edge(head: Word, words: list[Word], last: int) -> int:
    """Take in a number ("Flight 17") and short "of" phrases, but no clause."""
    word = head
    while last + 1 < len(words):
        after = words[last + 1]
        if after.parent is word and after.dep == "nummod" and after.name is None:
            last += 1
            continue
        if after.lower != "of" or after.parent is not word:
            break
        inner = after.child("pobj")
        if (
            inner is None
            or inner.index < after.index
            or inner.index - head.index > LONGEST // 2 + 1
        ):
            break
        word, last = inner, (inner.name.last if inner.name else inner.index)
    return last


def unbroken(words: list[Word], first: int, head: int, last: int) -> tuple[int, int]:
    """Stop a span at text that was left out, and end it with a whole word and a closed quote."""
    for place in range(first, last):
        if words[place + 1].start - words[place].end > WIDEST_GAP:
            if place >= head:
                return first, place
            first = place + 1
    while first < head and words[first].tag in EDGE_TAGS:
        first += 1
    while _is_hyphenated(words, last) and not words[last].name and last - head < LONGEST:
        last += 2
    if last > first and last + 1 < len(words) and words[last + 1].text in ('"', "'"):
        after = words[last + 1]
        is_open = sum(word.text == after.text for word in words[first:last]) % 2
        last += is_open and after.start == words[last].end
    return first, last


def _is_hyphenated(words: list[Word], place: int) -> bool:
    """Whether a hyphen joins this word to the next."""
    return (
        0 <= place < len(words) - 2
        and words[place + 1].text == "-"
        and words[place].end + 1 == words[place + 2].start
    )


def is_inside_compound(word: Word, words: list[Word]) -> bool:
    """The "law" of "daughter-in-law" and the "hit" of "hit-and-run" mention nothing themselves."""
    place, parent = word.index, word.parent.index
    if parent > place:
        return _is_hyphenated(words, place) and (
            _is_hyphenated(words, parent - 2) or word.dep in PREMODIFIERS
        )
    return (
        parent < place <= parent + 4
        and _is_hyphenated(words, place - 2)
        and (_is_hyphenated(words, parent) or _is_hyphenated(words, parent - 2))
    )


def partitive_head(word: Word) -> Word | None:
    """For the "one" of "one of the bosses", the "bosses"."""
    if word.tag != "CD" and word.lemma not in QUANTIFIERS:
        return None
    if word.name or (word.lemma == "number" and word.tag == "NN" and not _is_indefinite(word)):
        return None
    whole = word.object_of(("of",))
    if whole is None or whole.tag not in ("NNS", "NNPS") or whole.parent.index != word.index + 1:
        return None
    return whole if 0 < whole.index - word.index <= LONGEST else None


def _is_indefinite(word: Word) -> bool:
    article = word.child("det")
    return article is not None and article.lower in ("a", "an")


def anchor_of(words: list[Word]) -> Word:
    """The word by which a stretch hangs in its sentence."""
    first, last = words[0].index, words[-1].index
    tops = [word for word in words if word.parent is word or not first <= word.parent.index <= last]
    if len(tops) == 1:
        return tops[0]
    content = [word for word in tops if word.tag in NOUN_TAGS or word.tag in VERB_TAGS]
    content = content or [word for word in tops if word.tag not in EDGE_TAGS] or tops
    standing = [word for word in content if word.dep not in PREMODIFIERS]
    return standing[0] if standing else content[-1]


def head_of_name(words: list[Word], anchor: Word, label: str | None) -> Word:
    """A person's surname, a time's most telling word, and otherwise the anchor."""
    if label == "PERSON":
        return next((word for word in reversed(words) if word.lower not in SUFFIXES), anchor)
    if label in TIME_LABELS:
        proper = [word for word in words if word.tag == "NNP"]
        nouns = [word for word in words if word.tag in NOUN_TAGS]
        return proper[0] if proper else nouns[-1] if nouns else anchor
    return anchor
