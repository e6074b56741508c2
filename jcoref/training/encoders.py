"""A new encoder, and which labelled documents it may learn from."""

import shutil
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from jcoref.analysis.encoder import NETWORK_FILE, TOKENIZER_FILE, Encoder, Splitter
from jcoref.downloads import hub_file
from jcoref.evaluation.corpora import LabelledDocument
from jcoref.progress import Progress, silent
from jcoref.training.labelled import LabelledAnalysis

CHECKPOINT = ("sentence-transformers/all-MiniLM-L6-v2", "model.safetensors")
LEAST_TOPICS = 50  # Fewer teach an encoder little, and the pair models need them all.
HELD_BACK = 3  # One topic in so many.
FIRST_RATE, SECOND_RATE = 2e-4, 1e-4
FIRST_PASSES = 3.0  # Over the news alone.
TAGGED_PASSES, UNTAGGED_PASSES, NEWS_PASSES = 6.0, 3.0, 1.0
PROJECTED_DOCUMENTS = 300


def share_out(
    documents: Sequence[LabelledDocument],
) -> tuple[list[LabelledDocument], list[LabelledDocument]]:
    """Those whose clusters an encoder learns, and the others, for the pair models.

    A pair model that learnt from vectors which know the answer would trust them too much.
    """
    by_topic = defaultdict(list)
    for document in documents:
        by_topic[document.topic or document.record.origin].append(document)
    topics = list(by_topic.values())
    if len(topics) < LEAST_TOPICS:
        return [], list(documents)
    held = topics[::HELD_BACK]
    del topics[::HELD_BACK]
    return [*chain(*topics)], [*chain(*held)]


def train_encoder(
    documents: Sequence[LabelledAnalysis],
    news: Sequence[LabelledAnalysis],
    tokenizer: Path,
    folder: Path,
    *,
    stock: bool = False,
    progress: Progress = silent,
) -> Encoder:
    """Write an encoder into a folder. With `stock`, MiniLM stays as it was published."""
    from jcoref.training.export import export, fit_projection
    from jcoref.training.finetuning import Lesson, finetune
    from jcoref.training.network import Network

    network, splitter = Network(hub_file(*CHECKPOINT)), Splitter(tokenizer)
    if not stock:
        first = [Lesson(news, FIRST_PASSES)]
        finetune(network, first, splitter, FIRST_RATE, partial(progress, "Learning from the news"))
        second = [
            Lesson([one for one in documents if one.sentences], TAGGED_PASSES),
            Lesson([one for one in documents if not one.sentences], UNTAGGED_PASSES),
            Lesson(news, NEWS_PASSES),
        ]
        finetune(network, second, splitter, SECOND_RATE, partial(progress, "Fine-tuning"))
    analyses = [one.analysis for one in (*documents, *news) if one.analysis.mentions]
    sample = analyses[:: max(len(analyses) // PROJECTED_DOCUMENTS, 1)]
    folder.mkdir(exist_ok=True)
    export(network, fit_projection(network, splitter, sample), folder / NETWORK_FILE)
    shutil.copyfile(tokenizer, folder / TOKENIZER_FILE)
    return Encoder(folder)
