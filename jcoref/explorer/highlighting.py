"""An article's text as paragraphs of plain stretches and links to clusters."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from jcoref.jobs.listings import Row

_COLOURS = 6
_WORD = re.compile(r"\w*")


class Stretch(NamedTuple):
    text: str
    mention: Row | None = None


def paragraphs(text: str, mentions: Sequence[Row], start: int, end: int) -> list[list[Stretch]]:
    """The lines of a part of the text. Links cannot nest, so each character has one mention."""
    owners: list[int | None] = [None] * (end - start)

    def claim(first: int, last: int, owner: int) -> None:
        first, last = max(first, start) - start, min(last, end) - start
        owners[first:last] = [owner] * (last - first)

    by_length = sorted(enumerate(mentions), key=lambda it: it[1]["start_char"] - it[1]["end_char"])
    for owner, mention in by_length:
        claim(mention["start_char"], mention["end_char"], owner)

    lines: list[list[Stretch]] = [[]]
    for words, linked in _links(text, mentions, owners, start):
        first, *further = re.split(r"\s*\n\s*", words)
        lines[-1].append(Stretch(first, linked))
        lines += [[Stretch(line, linked)] for line in further]
    return [line for line in lines if any(stretch.text for stretch in line)]


def leading_clusters(mentions: Sequence[Row], kind: str) -> list[Row]:
    """The clusters of one kind that recur most, each with its count `here` and its `colour`."""
    own = [it for it in mentions if it["kind"] == kind and not it["is_reporting"]]
    counts = Counter(it["cluster_id"] for it in own if it["mention_count"] > 1)
    firsts = {it["cluster_id"]: it for it in reversed(own)}
    ranked = sorted(counts, key=lambda id: (-counts[id], -firsts[id]["mention_count"], id))
    return [
        firsts[id] | {"here": counts[id], "colour": place}
        for place, id in enumerate(ranked[:_COLOURS], 1)
    ]


def _links(
    text: str, mentions: Sequence[Row], owners: Sequence[int | None], start: int
) -> Iterator[Stretch]:
    """Of the stretches that a mention is left with, the one with its head becomes its link."""
    runs, place = [], start
    for owner, same in groupby(owners):
        runs.append((owner, place, place := place + sum(1 for _ in same)))
    chosen: dict[int, tuple[int, int]] = {}
    for owner, first, last in runs:
        if owner is None or not text[first:last].strip():
            continue
        if owner not in chosen or first <= mentions[owner]["head_char"] < last:
            chosen[owner] = first, last
    done = start
    for owner, (first, last) in sorted(chosen.items(), key=lambda item: item[1]):
        head = mentions[owner]["head_char"]
        if last < mentions[owner]["end_char"] and first <= head < last:
            last = min(last, max(head + 1, _WORD.match(text, head).end()))  # type: ignore[union-attr]
        first += len(lead[0]) if (lead := re.match(r"['’]s\b\s*|\s+", text[first:last])) else 0
        yield Stretch(text[done:first])
        yield Stretch(text[first:last], mentions[owner])
        done = last
    yield Stretch(text[done:place])
