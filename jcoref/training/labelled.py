"""Labelled documents as analysis sees them, with their gold mentions or with its own."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from jcoref.analysis.records import Analysis, GivenMention
from jcoref.evaluation.protocol import Found, match_by_head

if TYPE_CHECKING:
    from jcoref.analysis.analyser import Analyser
    from jcoref.evaluation.corpora import LabelledDocument
    from jcoref.ingest.records import Record


@dataclass(slots=True, kw_only=True)
class LabelledAnalysis:
    analysis: Analysis
    story: str
    topic: str
    clusters: dict[int, str]  # By mention ID. A mention that is missing here has no label.
    sentences: list[tuple[int, int]]  # Those in which every event and entity is marked.


def with_gold_mentions(
    analyser: Analyser, document_id: int, document: LabelledDocument, *, slots: bool = False
) -> LabelledAnalysis:
    given = [
        GivenMention(m.start, m.end, m.kind, m.slot if slots else None) for m in document.mentions
    ]
    analysis = analyse_record(analyser, document_id, document.record, given=given)
    gold = {mention[:2]: mention.cluster for mention in document.mentions}
    clusters = {m.mention_id: gold[m.start_char, m.end_char] for m in analysis.mentions}
    has_entities = any(mention.kind == "entity" for mention in document.mentions)
    return _labelled(document, analysis, clusters, document.sentences if has_entities else [])


def with_own_mentions(
    analyser: Analyser, document_id: int, document: LabelledDocument
) -> LabelledAnalysis:
    """Find the mentions in the whole text. Those that match a gold one take its label."""
    analysis = analyse_record(analyser, document_id, document.record)
    return _labelled(document, analysis, matched_labels(analysis, document), [])


def _labelled(
    document: LabelledDocument,
    analysis: Analysis,
    clusters: dict[int, str],
    sentences: list[tuple[int, int]],
) -> LabelledAnalysis:
    story, topic = document.story or "", document.topic or document.record.origin
    return LabelledAnalysis(
        analysis=analysis, story=story, topic=topic, clusters=clusters, sentences=sentences
    )


def matched_labels(analysis: Analysis, document: LabelledDocument) -> dict[int, str]:
    """The gold cluster of each found mention that has a gold one's head."""
    found = [Found(m.start_char, m.end_char, m.head_char, m.kind, None) for m in analysis.mentions]
    return {
        analysis.mentions[one].mention_id: document.mentions[other].cluster
        for one, other in match_by_head(document.mentions, found).items()
    }


def analyse_sentences(
    analyser: Analyser, document_id: int, record: Record, sentences: Sequence[tuple[int, int]]
) -> Analysis:
    """Find the mentions in these sentences alone."""
    edges = [0, *(edge for sentence in sorted(set(sentences)) for edge in sentence)]
    gaps = zip(edges[::2], [*edges[1::2], len(record.text)], strict=True)
    skip = [(start, end) for start, end in gaps if start < end]
    return analyse_record(analyser, document_id, record, skip=skip)


def analyse_record(
    analyser: Analyser,
    document_id: int,
    record: Record,
    *,
    given: Sequence[GivenMention] | None = None,
    skip: Sequence[tuple[int, int]] = (),
) -> Analysis:
    published = record.published and record.published.date()
    return analyser.analyse(document_id, record.text, published=published, given=given, skip=skip)
