"""`train` and `evaluate`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from jcoref.cli.options import Format, OutputFormat
from jcoref.cli.output import print_rows, print_text, say
from jcoref.cli.progress import show_progress
from jcoref.errors import UsageError

commands = typer.Typer()

_CORPUS = "ECB+, ECB, or labelled JSON Lines: a file, or a folder with one for each split."
_SPLIT = "train, dev, train+dev, test or all."
Topics = Annotated[
    list[int] | None,
    typer.Option("--topic", metavar="N", help="Only this topic of ECB+ or ECB. Repeatable."),
]


class Mentions(StrEnum):
    GOLD = "gold"
    PREDICTED = "predicted"


class Stories(StrEnum):
    PREDICTED = "predicted"
    GOLD = "gold"
    TOPICS = "topics"
    NONE = "none"


@commands.command()
def train(
    corpora: Annotated[list[Path], typer.Argument(metavar="CORPUS...", help=_CORPUS)],
    output: Annotated[Path, typer.Option(metavar="DIR", help="The model folder to write.")],
    model: Annotated[
        str, typer.Option(metavar="NAME_OR_DIR", help="The model whose design is trained.")
    ] = "default",
    split: Annotated[str | None, typer.Option(help=f"{_SPLIT} [default: train]")] = None,
    topic: Topics = None,
    finetune: Annotated[
        bool,
        typer.Option(
            "--finetune/--keep-encoder", help="Fine-tune a new encoder, with the `train` extra."
        ),
    ] = False,
    news: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="PATH", help="Articles that the shipped, model-labelled clusters refer to."
        ),
    ] = None,
    without: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PART", help="Leave out `roles`, `granularity` or `finetuning`, to measure it."
        ),
    ] = None,
) -> None:
    """Train a model on labelled articles, in a scratch database."""
    from jcoref.jobs import train as job

    with show_progress() as progress:
        folder = job.train(
            corpora,
            output,
            model=model,
            split=split,
            topics=topic,
            finetune=finetune,
            news=news or (),
            without=without or (),
            progress=progress,
        )
    say(f"Wrote the model to {folder}. Use it with --model.")


@commands.command()
def evaluate(
    corpus: Annotated[Path, typer.Argument(metavar="CORPUS", help=_CORPUS)],
    split: Annotated[str, typer.Option(help=_SPLIT)] = "dev",
    topic: Topics = None,
    model: Annotated[str, typer.Option(metavar="NAME_OR_DIR", help="The model.")] = "default",
    mentions: Annotated[
        Mentions | None, typer.Option(help="Whose mentions. [default: gold]")
    ] = None,
    stories: Annotated[Stories, typer.Option(help="Whose stories.")] = Stories.PREDICTED,
    singletons: Annotated[
        bool,
        typer.Option("--keep-singletons/--drop-singletons", help="Score clusters of one mention."),
    ] = True,
    others: Annotated[
        bool, typer.Option("--keep-others/--drop-others", help="GVC's `other-` mentions.")
    ] = True,
    lee: Annotated[
        bool,
        typer.Option("--lee", help="Lee's protocol: own mentions, no singletons, Lee's filter."),
    ] = False,
    conll: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write key and response files here.")
    ] = None,
    workers: Annotated[int | None, typer.Option(min=1, metavar="N", help="Processes.")] = None,
    format: Format = OutputFormat.TABLE,
) -> None:
    """Score a model on labelled articles, in a scratch database."""
    from jcoref.evaluation.protocol import Protocol
    from jcoref.jobs import evaluate as job

    if lee and mentions == Mentions.GOLD:
        raise UsageError("--lee scores the system's own mentions, so it cannot take gold ones.")
    protocol = Protocol(
        mentions="predicted" if lee or mentions == Mentions.PREDICTED else "gold",
        stories=stories.value,
        singletons=singletons and not lee,
        others=others,
        lee=lee,
    )
    with show_progress() as progress:
        result = job.evaluate(
            corpus,
            split=split,
            topics=topic,
            model=model,
            protocol=protocol,
            conll=conll,
            workers=workers,
            progress=progress,
        )
    if format == OutputFormat.TABLE:
        print_text(f"{result.protocol}\n")
        print_rows(result.rows(), columns=("kind", "metric", "recall", "precision", "f1"))
    else:
        print_rows(result.rows(), format)
