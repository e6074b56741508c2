"""New encoders: the model's own, and those that give unbiased vectors for its training data."""

import shutil
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from jcoref.analysis.encoder import NETWORK_FILE, TOKENIZER_FILE, Encoder, Splitter
from jcoref.downloads import hub_file
from jcoref.errors import JcorefError
from jcoref.progress import Progress, silent
from jcoref.training.labelled import LabelledAnalysis

CHECKPOINT = ("sentence-transformers/all-MiniLM-L6-v2", "model.safetensors")
FOLDS = 3


def train_encoder(
    documents: Sequence[LabelledAnalysis],
    tokenizer: Path,
    folder: Path,
    *,
    stock: bool = False,
    progress: Progress = silent,
) -> Encoder:
    """Write an encoder into a folder. With `stock`, MiniLM stays as it was published."""
    from jcoref.training.export import export, fit_projection
    from jcoref.training.finetuning import finetune
    from jcoref.training.network import Network

    checkpoint, splitter = hub_file(*CHECKPOINT), Splitter(tokenizer)
    network = Network(checkpoint) if stock else finetune(documents, checkpoint, splitter, progress)
    projection = fit_projection(network, splitter, [one.analysis for one in documents])
    folder.mkdir(exist_ok=True)
    export(network, projection, folder / NETWORK_FILE)
    shutil.copyfile(tokenizer, folder / TOKENIZER_FILE)
    return Encoder(folder)


def folds(
    stories: Sequence[Sequence[LabelledAnalysis]],
) -> list[tuple[list[LabelledAnalysis], list[LabelledAnalysis]]]:
    """For each fold, the documents of its stories, and all documents on other topics.

    An encoder knows the clusters that it was trained on by heart. A pair model that learnt from
    those vectors would trust them too much.
    """
    topics = [Counter(one.topic for one in story).most_common(1)[0][0] for story in stories]
    numbers = {topic: number % FOLDS for number, topic in enumerate(sorted(set(topics)))}
    found = []
    for fold in sorted(set(numbers.values())):
        held = [
            one
            for story, topic in zip(stories, topics, strict=True)
            if numbers[topic] == fold
            for one in story
        ]
        unseen = {one.topic for one in held}
        others = [one for story in stories for one in story if one.topic not in unseen]
        if not any(one.clusters for one in others):
            raise JcorefError("Fine-tuning needs labelled articles on several stories.")
        found.append((held, others))
    return found
