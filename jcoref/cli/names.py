"""`names`."""

from pathlib import Path
from typing import Annotated

import typer

from jcoref.cli.corrections import report
from jcoref.cli.ingest import Encoding
from jcoref.cli.options import DryRun, Format, OutputFormat, Reason, open_database
from jcoref.cli.output import print_rows

commands = typer.Typer()
names = typer.Typer(help="Import or list your own names, aliases and IDs.", no_args_is_help=True)
commands.add_typer(names, name="names")


@names.command("import")
def import_names(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="CSV with the columns id, name, aliases, type.")
    ],
    replace: Annotated[
        bool, typer.Option("--replace", help="Also remove the entries that FILE lacks.")
    ] = False,
    encoding: Encoding = None,
    reason: Reason = None,
    dry_run: DryRun = False,
    format: Format = OutputFormat.TABLE,
) -> None:
    """Bind entities to your own IDs, in the archive and in every later run.

    The names of one ID become one entity, and those of different IDs stay apart.
    """
    from jcoref.jobs.names import import_names

    with open_database() as database:
        outcome = import_names(
            database, file, replace=replace, encoding=encoding, reason=reason, dry_run=dry_run
        )
    report(outcome, format)


@names.command("list")
def list_names(format: Format = OutputFormat.TABLE) -> None:
    """List your entries, each with its entity."""
    from jcoref.jobs.names import names

    with open_database() as database:
        rows = names(database)
    if format != OutputFormat.JSON:
        # As `names import` reads them.
        rows = [row | {"aliases": "; ".join(row["aliases"])} for row in rows]
    print_rows(rows, format, columns=["id", "name", "type", "aliases", "entity_id"])
