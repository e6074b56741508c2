"""Train a model on labelled corpora. No user's data is read or changed."""

import shutil
from collections.abc import Collection, Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from jcoref.errors import JcorefError, UsageError
from jcoref.evaluation.corpora import LabelledDocument, read_corpus
from jcoref.evaluation.seen import digest, read_seen, write_seen
from jcoref.progress import Progress, silent
from jcoref.resolve.model import Model, load_model

PARTS = ("roles", "granularity", "finetuning")
_TRAIN_EXTRA = ("huggingface_hub", "onnx", "safetensors", "torch")


def train(
    corpora: str | Path | Sequence[str | Path],
    output: str | Path,
    *,
    model: str | Path = "default",
    split: str | None = None,
    topics: Collection[int] | None = None,
    finetune: bool = False,
    news: Sequence[str | Path] = (),
    without: Collection[str] = (),
    progress: Progress = silent,
) -> Path:
    """Learn a model with the design of `model`, and write it to the folder `output`.

    A corpus is ECB+, ECB or labelled JSON Lines. The encoder of `model` is kept unless `finetune`
    is set. `news` holds the articles that the shipped, model-labelled clusters refer to. `without`
    names `PARTS` to leave out. The folder changes only once training has succeeded.
    """
    from jcoref.training.joint import train_joint
    from jcoref.training.news import read_news
    from jcoref.training.presets import train_preset

    base, output = load_model(model), Path(output)
    _check_options(base, finetune, news, without)
    _check_output(output)
    paths = [corpora] if isinstance(corpora, str | Path) else corpora
    labelled = [
        [_kept_apart(one, number) for one in read_corpus(path, split or "train", topics=topics)]
        for number, path in enumerate(paths)
    ]
    documents = [document for corpus in labelled for document in corpus]
    if not documents:
        raise UsageError("Name at least one labelled corpus.")
    articles = read_news(news)
    with TemporaryDirectory(prefix="jcoref-model-") as scratch:
        folder = Path(scratch)
        if not base.settings.from_papers:
            train_joint(
                base,
                labelled,
                folder,
                finetune=finetune,
                news=articles,
                without=without,
                progress=progress,
            )
        else:
            train_preset(base, documents, folder, progress=progress)
        learns = base.settings.candidates != "none"
        goes_on = base.settings.encoder and not finetune and "finetuning" not in without
        earlier = read_seen(base.folder) if goes_on else ()
        learnt = [*documents, *articles.pairs, *(articles.encoder if finetune else ())]
        write_seen(folder, [*earlier, *map(digest, learnt if learns else ())])
        output.mkdir(parents=True, exist_ok=True)
        for file in folder.iterdir():
            shutil.copyfile(file, output / file.name)
    return output


def _check_options(
    base: Model, finetune: bool, news: Sequence[str | Path], without: Collection[str]
) -> None:
    if unknown := sorted(set(without) - set(PARTS)):
        raise UsageError(f"There is no part {unknown[0]!r}. Choose from {', '.join(PARTS)}.")
    if base.settings.from_papers and (finetune or news or without):
        raise UsageError(
            f"--finetune, --news and --without are for the default design, not for {base.name}."
        )
    if finetune and "finetuning" in without:
        raise UsageError("--finetune and --without finetuning contradict each other.")
    if (finetune or "finetuning" in without) and not all(map(find_spec, _TRAIN_EXTRA)):
        raise UsageError("A new encoder needs PyTorch: install jcoref with its `train` extra.")


def _check_output(output: Path) -> None:
    """Find out before the work, not after it, that the model cannot be written."""
    try:
        if output.exists() and any(output.iterdir()) and not (output / "model.json").is_file():
            raise UsageError(f"{output} holds other files than a model. Name a new folder.")
        with TemporaryDirectory(dir=next(filter(Path.exists, (output, *output.parents)))):
            pass
    except OSError as error:
        raise JcorefError(f"{output}: {error.strerror}") from error


def _kept_apart(document: LabelledDocument, corpus: int) -> LabelledDocument:
    """Two corpora may use one label for different things."""
    return replace(
        document,
        story=document.story and f"{corpus}/{document.story}",
        topic=document.topic and f"{corpus}/{document.topic}",
        mentions=[m._replace(cluster=f"{corpus}/{m.cluster}") for m in document.mentions],
    )
