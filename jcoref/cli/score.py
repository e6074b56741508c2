"""`score`."""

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
