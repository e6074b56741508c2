"""Model-labelled pairs of mentions in whole articles, which the corpora hardly show.

The shipped file names articles by a hash of their text and mentions by their heads' offsets.
"""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from jcoref.analysis.records import Analysis
from jcoref.errors import JcorefError
from jcoref.ingest.records import Record
from jcoref.ingest.sources import read_paths
from jcoref.resolve.affinity.table import MentionTable
from jcoref.training.affinity import PairExamples, describe_pairs

LABELS = Path(__file__).with_name("news_pairs.jsonl")
WEIGHT = 4.0  # Of one pair, against one of the corpora's, which are many and much alike.
# What a wrong merge costs against a missed one, since users take a cluster at its word.
EVENT_COST, ENTITY_COST = 13.0, 6.0


@dataclass(slots=True)
class NewsStory:
    articles: list[Record]
    # An article's place and a head's offset, the same for the other mention, and 1 if they corefer.
    pairs: list[list[int]]


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def read_news(paths: Sequence[str | Path], labels: Path = LABELS) -> list[NewsStory]:
    """The labelled stories all of whose articles are in these files."""
    if not paths:
        return []
    listed = [json.loads(line) for line in labels.read_text(encoding="utf-8").splitlines()]
    wanted = {article for story in listed for article in story["articles"]}
    records = (item for item in read_paths(paths) if isinstance(item, Record))
    found = {key: record for record in records if (key := text_hash(record.text)) in wanted}
    stories = [
        NewsStory([found[article] for article in story["articles"]], story["pairs"])
        for story in listed
        if all(article in found for article in story["articles"])
    ]
    if not stories:
        raise JcorefError(
            f"{', '.join(map(str, paths))}: holds none of the labelled stories. They come from the "
            "AllSides articles of Baly et al. (2020)."
        )
    return stories


def news_examples(story: NewsStory, analyses: Sequence[Analysis]) -> PairExamples:
    """The labelled pairs of which analysis, one for each article, still finds both mentions."""
    table = MentionTable(analyses)
    ids = {
        (place, mention.head_char): mention.mention_id
        for place, analysis in enumerate(analyses)
        for mention in sorted(analysis.mentions, key=lambda m: m.start_char - m.end_char)
    }
    pairs = [
        (ids[one, mine], ids[other, theirs], same)
        for one, mine, other, theirs, same in story.pairs
        if (one, mine) in ids and (other, theirs) in ids
    ]
    left, right, same = np.array(pairs, np.int64).reshape(-1, 3).T
    left, right = table.rows_of(left), table.rows_of(right)
    costs = np.where(table.is_event[left] | table.is_event[right], EVENT_COST, ENTITY_COST)
    return describe_pairs(table, left, right, same > 0, WEIGHT * np.where(same, 1, costs))
