"""Fine-tuning: mentions of one cluster get near vectors, and heads get their tags."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from jcoref.analysis.encoder import TAG_COUNT, Splitter
from jcoref.training.labelled import LabelledAnalysis
from jcoref.training.network import Network

TAG_LEARNING_RATE = 3e-3
SENTENCES_PER_STEP = 24
EVENT_WEIGHT = 2.0  # Against an entity, of which there are more, and many plain repeats.
SHARPNESS = 12.0
BAR = 0.45  # The cosine that pairs in one cluster should pass, and other pairs should not.
_TAGS = {"event": 1, "entity": 2}
_NO_TAG = -100


class Lesson(NamedTuple):
    """Labelled documents, and how many steps each of their short stories gets, on average."""

    documents: Sequence[LabelledAnalysis]
    passes: float


@dataclass(slots=True)
class _Sentence:
    ids: NDArray[np.int32]
    tags: NDArray[np.int64]
    ranges: NDArray[np.intp]  # As from `Pieces.of_mentions`.
    clusters: list[str]
    is_event: NDArray[np.bool_]


def finetune(
    network: Network,
    lessons: Sequence[Lesson],
    splitter: Splitter,
    learning_rate: float,
    report: Callable[[int, int], None],
) -> None:
    """Train a network further. A step sees one story, and is reported with the total."""
    torch.manual_seed(0)
    chance = random.Random(0)
    steps = [step for lesson in lessons for step in _steps(lesson, splitter, chance)]
    if not steps:
        return
    chance.shuffle(steps)
    trained = {name: weight for name, weight in network.weights.items() if weight.requires_grad}
    optimiser = torch.optim.AdamW(
        [
            {"params": [w for name, w in trained.items() if name.startswith(part)], "lr": rate}
            for part, rate in (("encoder.", learning_rate), ("tags.", TAG_LEARNING_RATE))
        ],
        fused=True,
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min(10 * (step + 1) / len(steps), 1.1 * (1 - step / len(steps)), 1)
    )
    network.training = True
    for done, sentences in enumerate(steps, 1):
        _loss(network, sentences).backward()
        torch.nn.utils.clip_grad_norm_(list(trained.values()), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        report(done, len(steps))
    network.training = False


def _steps(lesson: Lesson, splitter: Splitter, chance: random.Random) -> Iterator[list[_Sentence]]:
    stories: dict[str, list[_Sentence]] = defaultdict(list)
    for document in lesson.documents:
        stories[document.story] += _sentences(document, splitter)
    for story in filter(None, stories.values()):
        # A long story has more to teach than a short one, but not in proportion.
        count = lesson.passes * max(len(story) / SENTENCES_PER_STEP, 1) ** 0.7
        for _ in range(int(count + chance.random())):
            yield _sample(story, chance)


def _sample(story: list[_Sentence], chance: random.Random) -> list[_Sentence]:
    """Sentences that share events, which in a long story few random ones would."""
    places = defaultdict(list)
    for place, sentence in enumerate(story):
        for cluster in dict.fromkeys(compress(sentence.clusters, sentence.is_event)):
            places[cluster].append(place)
    shared = [own for own in places.values() if len(own) > 1]
    chance.shuffle(shared)
    linked = (place for own in shared for place in chance.sample(own, min(len(own), 3)))
    chosen = dict.fromkeys([*linked, *chance.sample(range(len(story)), len(story))])
    return [story[place] for place in list(chosen)[:SENTENCES_PER_STEP]]


def _sentences(document: LabelledAnalysis, splitter: Splitter) -> list[_Sentence]:
    mentions = document.analysis.mentions
    if not mentions:
        return []
    spans = sorted({(mention.sentence_start, mention.sentence_end) for mention in mentions})
    pieces = splitter.split(document.analysis.text, spans)
    ranges = pieces.of_mentions(mentions)
    tags = np.full(len(pieces.ids), _NO_TAG)
    starts_word = np.diff(pieces.word_starts, prepend=-1) > 0
    for start, end in document.sentences:
        tags[starts_word & (pieces.word_starts >= start) & (pieces.word_starts < end)] = 0
    for mention, head in zip(mentions, ranges[0], strict=True):
        if tags[head] != _NO_TAG:
            tags[head] = _TAGS[mention.kind]
    compared = [m.form != "pronoun" and m.mention_id in document.clusters for m in mentions]
    is_event = np.array([mention.kind == "event" for mention in mentions])
    sentences = []
    for start, end in pieces.windows:
        inside = np.flatnonzero((ranges[0] >= start) & (ranges[0] < end) & compared)
        clusters = [document.clusters[mentions[row].mention_id] for row in inside]
        own = np.clip(ranges[:, inside], start, end) - start
        if clusters or (tags[start:end] > 0).any():
            ids = pieces.ids[start:end]
            sentences.append(_Sentence(ids, tags[start:end], own, clusters, is_event[inside]))
    return sentences


def pooled(states: Tensor, ranges: NDArray[np.intp]) -> Tensor:
    """Mention vectors, pooled as `Reading.vectors` pools them."""
    places = np.arange(len(states))
    weights = sum(
        ((places >= starts[:, None]) & (places < ends[:, None])) / (ends - starts)[:, None]
        for starts, ends in (ranges[:2], ranges[2:])
    )
    return torch.tensor(weights, dtype=torch.float32) @ states


def _loss(network: Network, sentences: list[_Sentence]) -> Tensor:
    states = network.states([sentence.ids for sentence in sentences])
    vectors = torch.cat([pooled(own, s.ranges) for own, s in zip(states, sentences, strict=True)])
    clusters = np.array([cluster for sentence in sentences for cluster in sentence.clusters])
    loss = torch.zeros(())
    if len(clusters):
        same = torch.from_numpy(clusters[:, None] == clusters)
        readiness = vectors @ network.weights["tags.weight"][TAG_COUNT]
        is_event = torch.from_numpy(np.concatenate([sentence.is_event for sentence in sentences]))
        weights = torch.where(is_event, EVENT_WEIGHT, 1.0)
        loss = _contrastive_losses(vectors, readiness, same) @ weights / weights.sum()
    tags = torch.from_numpy(np.concatenate([sentence.tags for sentence in sentences]))
    if (tags != _NO_TAG).any():
        logits = network.linear("tags", torch.cat(states))[:, :TAG_COUNT]
        loss = loss + 2 * functional.cross_entropy(logits, tags, ignore_index=_NO_TAG)
    return loss


def _contrastive_losses(vectors: Tensor, readiness: Tensor, same: Tensor) -> Tensor:
    """Each mention's partners should beat the bar and all strangers; the bar, all strangers."""
    unit = functional.normalize(vectors, dim=1)
    lowered = functional.logsigmoid(readiness)
    margins = SHARPNESS * (unit @ unit.T - BAR) + lowered + lowered[:, None]
    strangers = functional.pad(margins.masked_fill(same, -1e4), (0, 1)).logsumexp(1)
    partners = same & ~torch.eye(len(same), dtype=torch.bool)
    missed = (functional.softplus(strangers[:, None] - margins) * partners).sum(1)
    return missed / partners.sum(1).clamp(min=1) + 0.5 * strangers
