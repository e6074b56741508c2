"""The `ingest` command, and the options that `run` shares with it."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from jcoref.cli.options import PARTLY_DONE, Format, OutputFormat, open_database
from jcoref.cli.output import print_record
from jcoref.cli.progress import show_progress

if TYPE_CHECKING:
    from jcoref.ingest.records import ReadOptions

commands = typer.Typer()


class DayOrder(StrEnum):
    DMY = "dmy"
    MDY = "mdy"


Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="FIELD=NAME",
        help="The column that holds a field, such as text=Story. May be repeated.",
    ),
]
DateOrder = Annotated[
    DayOrder | None, typer.Option("--date-order", help="How to read a date such as 01/02/2024.")
]
Timezone = Annotated[
    str | None,
    typer.Option("--timezone", metavar="ZONE", help="Of dates that name none. UTC by default."),
]
Encoding = Annotated[
    str | None,
    typer.Option("--encoding", metavar="NAME", help="Of text, CSV and JSON. Detected by default."),
]


def read_options(
    columns: Columns, date_order: DateOrder, timezone: Timezone, encoding: Encoding
) -> "ReadOptions":
    """The four options above, as the jobs take them."""
    from jcoref.ingest.records import ReadOptions

    if not all("=" in column for column in columns or ()):
        raise typer.BadParameter("write FIELD=NAME, such as text=Story", param_hint="--column")
    return ReadOptions(
        columns=dict(column.split("=", 1) for column in columns or ()),
        date_order=date_order.value if date_order else None,
        timezone=timezone,
        encoding=encoding,
    )


@commands.command()
def ingest(
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="PATH...", help="Files, folders, archives, or - for standard input."
        ),
    ],
    columns: Columns = None,
    date_order: DateOrder = None,
    timezone: Timezone = None,
    encoding: Encoding = None,
    format: Format = OutputFormat.TABLE,
) -> None:
    """Store articles from files, without resolving them.

    Reads JSON Lines, JSON, CSV, TSV, Parquet, text, web pages, saved feeds, NewsML-G2 and ECB+.
    Links in a file are not followed.
    """
    from jcoref.ingest.sources import check_paths
    from jcoref.jobs.ingest import ingest

    options = read_options(columns, date_order, timezone, encoding)
    check_paths(paths, options)
    with open_database() as database, show_progress() as progress:
        result = ingest(database, paths, options=options, progress=progress)
    print_record(result, format)
    if result.rejected:
        raise typer.Exit(PARTLY_DONE)
