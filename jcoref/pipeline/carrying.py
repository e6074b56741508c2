"""Carrying mentions from one text to another: to an edited version, or to a copy."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from jcoref.analysis.records import MENTIONS_PER_DOCUMENT, Analysis, Argument, Construct


def sentence_shifts(old_text: str, mentions: Iterable[Any], new_text: str) -> dict[int, int]:
    """How far each of the mentions' sentences moved, by its start, if the new text has it.

    No stretch of the new text is given to two sentences.
    """
    sentences = sorted({(mention.sentence_start, mention.sentence_end) for mention in mentions})
    if old_text == new_text:
        return {start: 0 for start, end in sentences if start < end}
    shifts, taken, position = {}, bytearray(len(new_text)), 0
    for start, end in sentences:
        sentence = old_text[start:end]
        found = _find(sentence, new_text, position, taken) if sentence else None
        if sentence and found is None:
            found = _find(sentence, new_text, 0, taken)
        if found is not None:
            shifts[start], position = found - start, found + len(sentence)
            taken[found:position] = b"\1" * len(sentence)
    return shifts


def _find(sentence: str, text: str, start: int, taken: bytearray) -> int | None:
    while (start := text.find(sentence, start)) >= 0:
        end = start + len(sentence)
        inside_word = text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()
        if not inside_word and 1 not in taken[start:end]:
            return start
        start += 1
    return None


def copied_part(original: Analysis, text: str) -> Analysis:
    """What an original's analysis says of the sentences that a copy repeats, at the copy's offsets.

    The mentions keep the original's IDs.
    """
    shifts = sentence_shifts(original.text, original.mentions, text)
    offsets = ("start_char", "end_char", "head_char", "sentence_start", "sentence_end")
    mentions = [
        replace(one, **{name: getattr(one, name) + shifts[one.sentence_start] for name in offsets})
        for one in original.mentions
        if one.sentence_start in shifts
    ]
    kept = {mention.mention_id for mention in mentions}
    return replace(
        original,
        text=text,
        mentions=mentions,
        arguments=[one for one in original.arguments if kept.issuperset(one[:2])],
        constructs=[one for one in original.constructs if kept.issuperset(one[:2])],
    )


def with_copied_part(own: Analysis, copied: Analysis) -> Analysis:
    """Add what a copy repeats to the analysis of its other sentences."""
    mentions = own.mentions + copied.mentions
    order = sorted(range(len(mentions)), key=lambda row: mentions[row].sentence_start)
    vectors = None
    if own.vectors is not None and own.mentions:
        vectors = np.pad(own.vectors, ((0, len(copied.mentions)), (0, 0)))[order]
    whole = replace(
        own,
        mentions=[mentions[row] for row in order],
        arguments=own.arguments + copied.arguments,
        constructs=own.constructs + copied.constructs,
        vectors=vectors,
    )
    first_id = own.document_id * MENTIONS_PER_DOCUMENT
    ids = {mention.mention_id: first_id + row for row, mention in enumerate(whole.mentions)}
    whole = renumbered(whole, ids)
    whole.constructs += [
        Construct(ids[m.mention_id], m.mention_id, "copy") for m in copied.mentions
    ]
    return whole


def carried_ids(old_text: str, old: Sequence[Any], analysis: Analysis) -> dict[int, int]:
    """Give each mention the ID of the old one with its head position, or else the next free ID."""
    shifts = sentence_shifts(old_text, old, analysis.text)
    unclaimed: dict[int, list[tuple[int, int]]] = {}
    for mention in old:
        if (shift := shifts.get(mention.sentence_start)) is not None:
            entry = (mention.end_char + shift, mention.mention_id)
            unclaimed.setdefault(mention.head_char + shift, []).append(entry)
    ids: dict[int, int] = {}
    for same_end in (True, False):  # A coordination has the head of its first conjunct.
        for mention in analysis.mentions:
            for entry in unclaimed.get(mention.head_char, []):
                if mention.mention_id not in ids and (entry[0] == mention.end_char or not same_end):
                    ids[mention.mention_id] = entry[1]
                    unclaimed[mention.head_char].remove(entry)
    next_id = max(mention.mention_id for mention in old) + 1
    new = [mention.mention_id for mention in analysis.mentions if mention.mention_id not in ids]
    return ids | dict(zip(new, range(next_id, next_id + len(new)), strict=True))


def renumbered(analysis: Analysis, ids: Mapping[int, int]) -> Analysis:
    """The same analysis under other mention IDs."""
    return replace(
        analysis,
        mentions=[replace(one, mention_id=ids[one.mention_id]) for one in analysis.mentions],
        arguments=[Argument(ids[one], ids[other], role) for one, other, role in analysis.arguments],
        constructs=[
            Construct(ids[one], other if relation == "copy" else ids[other], relation)
            for one, other, relation in analysis.constructs
        ],
    )
