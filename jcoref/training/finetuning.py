"""Fine-tuning: mentions of one cluster get near vectors, and heads get their tags."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from jcoref.analysis.encoder import Splitter
from jcoref.progress import Progress, silent
from jcoref.training.labelled import LabelledAnalysis
from jcoref.training.network import Network

EPOCHS = 6
LEARNING_RATE = 1e-4
TAG_LEARNING_RATE = 3e-3
SENTENCES_PER_STEP = 24
PARTLY_MARKED_SHARE = 0.25  # Of the stories in which only some mentions are marked, each epoch.
SHARPNESS = 12.0
BAR = 0.55  # The cosine that pairs in one cluster should pass, and other pairs should not.
_TAGS = {"event": 1, "entity": 2}
_NO_TAG = -100


@dataclass(slots=True)
class _Sentence:
    ids: NDArray[np.int32]
    tags: NDArray[np.int64]
    ranges: NDArray[np.intp]  # As from `Pieces.of_mentions`.
    clusters: list[str]


def finetune(
    documents: Sequence[LabelledAnalysis],
    checkpoint: Path,
    splitter: Splitter,
    progress: Progress = silent,
) -> Network:
    """Train on documents analysed with their gold mentions. A step sees one story."""
    torch.manual_seed(0)
    network = Network(checkpoint)
    steps = _steps(documents, splitter)
    trained = {name: weight for name, weight in network.weights.items() if weight.requires_grad}
    optimiser = torch.optim.AdamW(
        [
            {"params": [w for name, w in trained.items() if name.startswith(part)], "lr": rate}
            for part, rate in (("encoder.", LEARNING_RATE), ("tags.", TAG_LEARNING_RATE))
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
        progress("Fine-tuning the encoder", done, len(steps))
    network.training = False
    return network


def _steps(documents: Sequence[LabelledAnalysis], splitter: Splitter) -> list[list[_Sentence]]:
    stories: dict[str, list[_Sentence]] = defaultdict(list)
    for document in documents:
        stories[document.story] += _sentences(document, splitter)
    fully_marked = {document.story for document in documents if document.sentences}
    chance = random.Random(0)
    full = [story for name, story in stories.items() if story and name in fully_marked]
    partial = [story for name, story in stories.items() if story and name not in fully_marked]
    chance.shuffle(partial)
    share = round(len(partial) * PARTLY_MARKED_SHARE) if full else len(partial)
    steps = []
    for epoch in range(EPOCHS):
        chosen = full + [partial[(epoch * share + n) % len(partial)] for n in range(share)]
        chance.shuffle(chosen)
        steps += [chance.sample(story, min(len(story), SENTENCES_PER_STEP)) for story in chosen]
    return steps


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
    sentences = []
    for start, end in pieces.windows:
        inside = np.flatnonzero((ranges[0] >= start) & (ranges[0] < end))
        clusters = [document.clusters[mentions[row].mention_id] for row in inside]
        own = np.clip(ranges[:, inside], start, end) - start
        if clusters:
            sentences.append(_Sentence(pieces.ids[start:end], tags[start:end], own, clusters))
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
    loss = _contrastive_loss(vectors, torch.from_numpy(clusters[:, None] == clusters))
    tags = torch.from_numpy(np.concatenate([sentence.tags for sentence in sentences]))
    if (tags != _NO_TAG).any():
        logits = network.linear("tags", torch.cat(states))
        loss = loss + 2 * functional.cross_entropy(logits, tags, ignore_index=_NO_TAG)
    return loss


def _contrastive_loss(vectors: Tensor, same: Tensor) -> Tensor:
    """Each mention's partners should beat the bar and all strangers; the bar, all strangers."""
    unit = functional.normalize(vectors, dim=1)
    margins = SHARPNESS * (unit @ unit.T - BAR)
    strangers = functional.pad(margins.masked_fill(same, -1e4), (0, 1)).logsumexp(1)
    partners = same & ~torch.eye(len(same), dtype=torch.bool)
    missed = (functional.softplus(strangers[:, None] - margins) * partners).sum(1)
    return (missed / partners.sum(1).clamp(min=1) + 0.5 * strangers).mean()
