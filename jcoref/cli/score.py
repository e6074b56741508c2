"""`score` and `weights`."""

from pathlib import Path
from typing import Annotated

import typer

from jcoref.cli.options import Format, OutputFormat
from jcoref.cli.output import print_rows

commands = typer.Typer()


@commands.command()
def score(
    key: Annotated[Path, typer.Argument(metavar="KEY", help="The gold clusters.")],
    response: Annotated[Path, typer.Argument(metavar="RESPONSE", help="A system's clusters.")],
    singletons: Annotated[
        bool,
        typer.Option("--keep-singletons/--drop-singletons", help="Score clusters of one mention."),
    ] = True,
    format: Format = OutputFormat.TABLE,
) -> None:
    """Score a CoNLL response against a key: MUC, B3, CEAF, BLANC, LEA and CoNLL F1, in percent."""
    from jcoref.jobs import score as job

    print_rows(job.score(key, response, singletons=singletons).rows(), format)


@commands.command()
def weights(
    model: Annotated[
        str, typer.Option("--model", metavar="NAME_OR_DIR", help="A preset, or a model's folder.")
    ] = "default",
    top: Annotated[
        int, typer.Option("--top", metavar="N", min=0, help="How many of each kind; 0 for all.")
    ] = 5,
    format: Format = OutputFormat.TABLE,
) -> None:
    """List the highest weights of a model's cluster regressor, for entities and for events."""
    from jcoref.jobs import weights as job

    print_rows(job.weights(model, top=top or None), format)
