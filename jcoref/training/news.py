"""Model-labelled clusters in real news, where every mention counts and most corefer with nothing.

The shipped file has a line for each story. It names an article by a hash of its text and the
length that was read, and a mention by where its head starts in those texts, laid end to end.
"""

import hashlib
import json
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any, Literal

from jcoref.errors import JcorefError
from jcoref.evaluation.corpora import LabelledDocument, LabelledMention
from jcoref.ingest.records import Record
from jcoref.ingest.sources import read_paths
from jcoref.resolve.affinity.model import KINDS

LABELS = Path(__file__).with_name("news_clusters.jsonl")


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def read_news(
    paths: Sequence[str | Path], split: Literal["train", "dev"], labels: Path = LABELS
) -> list[LabelledDocument]:
    """The labelled stories all of whose articles are in these files. A mention is one letter."""
    if not paths:
        return []
    listed = [json.loads(line) for line in labels.read_text(encoding="utf-8").splitlines()]
    wanted = {key for story in listed if story["split"] == split for key in story["articles"]}
    records = (item for item in read_paths(paths) if isinstance(item, Record))
    found = {key: record for record in records if (key := text_hash(record.text)) in wanted}
    documents = [
        document
        for number, story in enumerate(listed)
        if story["articles"].keys() <= found.keys()
        for document in _documents(f"news/{number}", story, found)
    ]
    if not documents:
        raise JcorefError(
            f"{', '.join(map(str, paths))}: holds none of the labelled stories. They come from the "
            "AllSides articles of Baly et al. (2020)."
        )
    return documents


def _documents(
    name: str, story: Mapping[str, Any], records: Mapping[str, Record]
) -> Iterator[LabelledDocument]:
    starts = [0, *accumulate(story["articles"].values())]
    mentions: list[list[LabelledMention]] = [[] for _ in story["articles"]]
    for kind in KINDS:
        for heads in story[kind]:
            for head in heads:
                place = bisect_right(starts, head) - 1
                start, cluster = head - starts[place], f"{name}:{heads[0]}"
                mentions[place].append(LabelledMention(start, start + 1, kind, None, cluster))
    for (key, length), own in zip(story["articles"].items(), mentions, strict=True):
        yield LabelledDocument(
            record=replace(records[key], text=records[key].text[:length]),
            story=name,
            topic=name,
            mentions=sorted(own),
            sentences=[(0, length)],
        )
