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
from typing import Any, NamedTuple, get_args

from jcoref.analysis.records import Kind
from jcoref.errors import JcorefError
from jcoref.evaluation.corpora import LabelledDocument, LabelledMention
from jcoref.ingest.records import Record
from jcoref.ingest.sources import read_paths

LABELS = Path(__file__).with_name("news_clusters.jsonl")


class News(NamedTuple):
    """The splits: what the encoder learns from, what the pair models do, and what neither does."""

    encoder: list[LabelledDocument]
    pairs: list[LabelledDocument]
    dev: list[LabelledDocument]


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def read_news(paths: Sequence[str | Path], labels: Path = LABELS) -> News:
    """The labelled stories all of whose articles are in these files. A mention is one letter."""
    news = News([], [], [])
    if not paths:
        return news
    listed = [json.loads(line) for line in labels.read_text(encoding="utf-8").splitlines()]
    wanted = {key for story in listed for key in story["articles"]}
    records = (item for item in read_paths(paths) if isinstance(item, Record))
    found = {key: record for record in records if (key := text_hash(record.text)) in wanted}
    for number, story in enumerate(listed):
        if story["articles"].keys() <= found.keys():
            getattr(news, story["split"]).extend(_documents(f"news/{number}", story, found))
    if not any(news):
        raise JcorefError(
            f"{', '.join(map(str, paths))}: holds none of the labelled stories. They come from the "
            "AllSides articles of Baly et al. (2020)."
        )
    return news


def _documents(
    name: str, story: Mapping[str, Any], records: Mapping[str, Record]
) -> Iterator[LabelledDocument]:
    starts = [0, *accumulate(story["articles"].values())]
    mentions: list[list[LabelledMention]] = [[] for _ in story["articles"]]
    for kind in get_args(Kind):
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
