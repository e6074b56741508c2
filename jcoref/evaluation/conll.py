"""The CoNLL-2012 column format, in which coreference keys and responses are exchanged."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from jcoref.errors import JcorefError

_BEGIN = re.compile(r"#\s*begin document\b(.*)", re.IGNORECASE)
_END = re.compile(r"#\s*end document\b", re.IGNORECASE)
_BRACKET = re.compile(r"(\(?)([^()|]+)(\)?)\|?")
_TOKEN = re.compile(r"\w+|\S")


@dataclass(slots=True)
class Part:
    """What stands between `#begin document` and `#end document`. Clusters do not cross parts.

    A mention is the numbers of its first and last token.
    """

    clusters: dict[str, list[tuple[int, int]]] = field(default_factory=dict)
    token_count: int = 0


class MarkedText(NamedTuple):
    """A document to write. A mention is its start, its end and its cluster.

    `cuts` are further offsets to split tokens at: give a key the offsets of the response's
    mentions, and the reverse, so that both have the same tokens.
    """

    name: str
    text: str
    mentions: Iterable[tuple[int, int, Hashable]]
    cuts: Iterable[int] = ()


def read_conll(path: Path) -> dict[str, Part]:
    """Read the parts of a file by their names. Coreference is the last column."""
    parts: dict[str, Part] = {}
    part: Part | None = None
    unclosed: dict[str, list[tuple[int, int]]] = defaultdict(list)

    def check_closed() -> None:
        for cluster, starts in unclosed.items():
            for _, opened in starts:
                raise JcorefError(f"{path}, line {opened}: ({cluster} is never closed")

    for number, line in _lines(path):
        place = f"{path}, line {number}"
        if begin := _BEGIN.match(line):
            check_closed()
            name = " ".join(begin[1].split()).rstrip(";")
            if name in parts:
                raise JcorefError(f"{place}: the document {name} begins a second time")
            part = parts[name] = Part()
        elif _END.match(line):
            part = None
        elif line.startswith("#"):
            continue
        elif part is None:
            raise JcorefError(f"{place}: expected '#begin document'; is this a CoNLL file?")
        else:
            for opens, cluster, closes in _brackets(line.split()[-1], place):
                mentions = part.clusters.setdefault(cluster, [])
                if opens:
                    unclosed[cluster].append((part.token_count, number))
                if closes and not unclosed[cluster]:
                    raise JcorefError(f"{place}: {cluster}) closes a mention that is not open")
                if closes:
                    mentions.append((unclosed[cluster].pop()[0], part.token_count))
            part.token_count += 1
    check_closed()
    if not parts:
        raise JcorefError(f"{path}: no '#begin document' line; is this a CoNLL file?")
    return parts


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that hold something. Only the last column is read, so words may be any bytes."""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            for number, line in enumerate(file, 1):
                if stripped := line.strip():
                    yield number, stripped
    except OSError as error:
        raise JcorefError(f"{path}: {error.strerror}") from error


def _brackets(column: str, place: str) -> list[tuple[str, str, str]]:
    if column in ("-", "_", "*"):
        return []
    found = _BRACKET.findall(column)
    if _BRACKET.sub("", column) or not all(opens or closes for opens, _, closes in found):
        raise JcorefError(f"{place}: the last column is {column[:40]!r}, not '-' or like '(3)'")
    return found


def conll_lines(name: str, texts: Iterable[MarkedText]) -> Iterator[str]:
    """Write documents as one part, so that scorers follow clusters across them.

    The columns are the document, 0, the token's number in its line of text, the token and the
    coreference. Lines come without their newline.
    """
    numbers: dict[Hashable, int] = {}
    yield f"#begin document ({name}); part 000"
    for marked in texts:
        mentions = [
            (start, end, numbers.setdefault(cluster, len(numbers)))
            for start, end, cluster in marked.mentions
        ]
        cuts = {*marked.cuts, *(offset for mention in mentions for offset in mention[:2])}
        tokens = _tokens(marked.text, sorted(cuts))
        columns = _coreference(tokens, mentions)
        label = re.sub(r"^#|\s", "_", marked.name)
        place = previous_end = 0
        for (start, end), column in zip(tokens, columns, strict=True):
            if place and "\n" in marked.text[previous_end:start]:
                yield ""
                place = 0
            yield f"{label}\t0\t{place}\t{marked.text[start:end]}\t{column}"
            place, previous_end = place + 1, end
        yield ""
    yield "#end document"


def _tokens(text: str, cuts: list[int]) -> list[tuple[int, int]]:
    return [
        token.span()
        for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)
        for token in _TOKEN.finditer(text, start, end)
    ]


def _coreference(tokens: list[tuple[int, int]], mentions: list[tuple[int, int, int]]) -> list[str]:
    """Each token's last column: mentions close, then open, then stand alone."""
    starts = [start for start, _ in tokens]
    marks: list[list[tuple[int, str]]] = [[] for _ in tokens]
    for start, end, cluster in mentions:
        first, last = bisect_left(starts, start), bisect_left(starts, end) - 1
        if first == last:
            marks[first].append((2, f"({cluster})"))
        elif first < last:
            marks[first].append((1, f"({cluster}"))
            marks[last].append((0, f"{cluster})"))
    return ["|".join(mark for _, mark in sorted(held)) or "-" for held in marks]
