"""Cut a text into the passages that are parsed: paragraphs, without boilerplate."""

import bisect
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from jcoref.analysis.boilerplate import is_boilerplate
from jcoref.analysis.syntax import word_set

LONGEST_PASSAGE = 3000
LONGEST_HEADLINE = 250
WRAP_WIDTHS = range(30, 133)

LINE = re.compile(r"\S(?:[^\n\r\v\f\x85\u2028\u2029]*\S)?")
ONE_BREAK = re.compile(r"[ \t]*(?:\r\n|\n|\r)[ \t]*")
SENTENCE_END = re.compile(r"(?<=[a-z\d]{3}[.!?])[\"”’]?\s+(?=[\"“]?[A-Z])")
SPACE = re.compile(r"\s+")
NEVER_LAST = word_set("a an the of and or to by with from that mr. mrs. ms. dr.")

Stretch = tuple[int, int]


class Passage(NamedTuple):
    """A stretch of text that no sentence crosses."""

    start: int
    end: int
    paragraph: int
    is_headline: bool


def find_passages(
    text: str, *, mentions: Sequence[Stretch] | None = None, skip: Sequence[Stretch] = ()
) -> list[Passage]:
    """The passages outside `skip`. With `mentions`: those that hold one, and none is cut."""
    paragraphs = list(_paragraphs(text))
    skipped = _union(skip)
    has_lower_case = not text.isupper()
    passages = []
    for place, (start, end) in enumerate(paragraphs):
        is_optional = mentions is None and place > 0
        if is_optional and is_boilerplate(text[start:end], among_lower_case=has_lower_case):
            continue
        is_headline = place == 0 and end - start <= LONGEST_HEADLINE and text[end - 1] != "."
        for rest in _without(start, end, skipped):
            passages += [Passage(*piece, start, is_headline) for piece in _pieces(text, *rest)]
    return passages if mentions is None else _holding(passages, _union(mentions))


def _paragraphs(text: str) -> Iterator[Stretch]:
    """Lines, joined again where they were only wrapped."""
    lines = list(LINE.finditer(text))
    if not lines:
        return
    adjacent = [bool(ONE_BREAK.fullmatch(text, a.end(), b.start())) for a, b in pairwise(lines)]
    runs_on = [
        touches and _runs_on(a[0], b[0])
        for touches, (a, b) in zip(adjacent, pairwise(lines), strict=True)
    ]
    width = _wrap_width(lines, runs_on)
    start = lines[0].start()
    for place, (line, following) in enumerate(pairwise(lines)):
        # The first line may be a headline that happens to be as wide as the text.
        is_full = place > 0 and len(line[0]) + len(following[0].split(None, 1)[0]) >= 0.9 * width
        if not (runs_on[place] or (width and adjacent[place] and is_full)):
            yield start, line.end()
            start = following.start()
    yield start, lines[-1].end()


def _runs_on(line: str, following: str) -> bool:
    last = line.rsplit(None, 1)[-1]
    if last[-1] == "," or last.lower() in NEVER_LAST:
        return len(line) <= WRAP_WIDTHS[-1]
    first = following.split(None, 1)[0]
    is_plain_word = first[0].islower() and first.islower() and not first.startswith(("http", "www"))
    return is_plain_word and len(line) <= WRAP_WIDTHS[-1] and last[-1] not in "!?:"


def _wrap_width(lines: list[re.Match[str]], runs_on: list[bool]) -> int:
    """The column at which the text was wrapped, or 0 if it was not."""
    widths = [len(line[0]) for line, broken in zip(lines, runs_on, strict=False) if broken]
    width = max(widths, default=0)
    wider = sum(len(line[0]) > width + 20 for line in lines[1:])
    return width if width in WRAP_WIDTHS and wider * 10 <= len(widths) else 0


def _union(stretches: Sequence[Stretch]) -> list[Stretch]:
    joined: list[Stretch] = []
    for start, end in sorted(stretches):
        if joined and start < joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return joined


def _without(start: int, end: int, holes: list[Stretch]) -> Iterator[Stretch]:
    place = bisect.bisect_right(holes, start, key=lambda hole: hole[1])
    while place < len(holes) and holes[place][0] < end:
        if start < holes[place][0]:
            yield start, holes[place][0]
        start = holes[place][1]
        place += 1
    if start < end:
        yield start, end


def _pieces(text: str, start: int, end: int) -> Iterator[Stretch]:
    """Cut an overlong paragraph after a sentence, else after a word, else anywhere."""
    while end - start > LONGEST_PASSAGE:
        window = (start + LONGEST_PASSAGE // 2, start + LONGEST_PASSAGE)
        gap = SENTENCE_END.search(text, *window) or SPACE.search(text, *window)
        cut = gap.end() if gap else window[1]
        yield start, cut
        start = cut
    yield start, end


def _holding(passages: list[Passage], mentions: list[Stretch]) -> list[Passage]:
    held: list[Passage] = []
    for start, end in mentions:
        first = bisect.bisect_right(passages, start, key=lambda passage: passage.end)
        last = bisect.bisect_left(passages, end, key=lambda passage: passage.start) - 1
        passage = Passage(start, end, start, False)
        if first <= last:
            passage = passages[first]._replace(
                start=min(start, passages[first].start), end=max(end, passages[last].end)
            )
        if held and passage.start < held[-1].end:
            held[-1] = held[-1]._replace(end=max(passage.end, held[-1].end))
        else:
            held.append(passage)
    return held
