"""`granularity`."""

from pathlib import Path
from typing import Annotated

import typer

from jcoref.cli.options import Format, OutputFormat, open_database
from jcoref.cli.output import print_record, print_text, say

commands = typer.Typer()
granularity = typer.Typer(
    help="Export or replace the granularity ontology and the event durations.", no_args_is_help=True
)
commands.add_typer(granularity, name="granularity")

File = Annotated[Path, typer.Argument(metavar="FILE")]


@granularity.command()
def export(
    expanded: Annotated[
        bool, typer.Option("--expanded", help="List every synset, not only the hypernyms.")
    ] = False,
) -> None:
    """Print the ontology in the CSV format of Cybulska and Vossen."""
    from jcoref.jobs.granularity import export_ontology

    with open_database() as database:
        print_text("\n".join(export_ontology(database, expanded=expanded)))


@granularity.command("import")
def import_(file: File, format: Format = OutputFormat.TABLE) -> None:
    """Replace the ontology with a file in that format, for the articles analysed from now on."""
    from jcoref.jobs.granularity import import_ontology

    with open_database() as database:
        print_record(import_ontology(database, file), format)


@granularity.command()
def durations(file: File, format: Format = OutputFormat.TABLE) -> None:
    """Replace the event durations with Gusev's lexicon, or with lines of `lemma,level`."""
    from jcoref.jobs.granularity import import_durations

    with open_database() as database:
        count, agreement = import_durations(database, file)
    record = {
        "lemmas": count,
        "also_shipped": agreement.lemmas,
        "same_level": agreement.same_level,
        "within_one_level": agreement.within_one_level,
    }
    print_record(record, format)


@granularity.command()
def reset() -> None:
    """Go back to the ontology and the durations that ship with jcoref."""
    from jcoref.jobs.granularity import reset_granularity

    with open_database() as database:
        reset_granularity(database)
    say("The shipped ontology and durations are in use.")
