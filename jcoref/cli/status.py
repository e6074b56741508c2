"""`status`."""

import datetime
import re
from dataclasses import asdict
from typing import Annotated

import typer

from jcoref.cli.options import Format, OutputFormat, open_database
from jcoref.cli.output import print_record, print_rows, print_text
from jcoref.errors import JcorefError

commands = typer.Typer()

_UNITS = ("hours", "seconds", "minutes", "days", "weeks")


def _duration(text: str) -> datetime.timedelta:
    if found := re.fullmatch(r"(\d{1,7}(?:\.\d+)?) *([a-z]*)", text.strip().lower()):
        for unit in _UNITS:
            if unit.startswith(found[2]):
                return datetime.timedelta(**{unit: float(found[1])})
    raise typer.BadParameter(f"{text!r} is not a time such as 90m, 26h, 2d or 1w.")


@commands.command()
def status(
    max_age: Annotated[
        datetime.timedelta | None,
        typer.Option(
            parser=_duration,
            metavar="AGE",
            help="Exit with 1 unless, within this time (90m, 26h, 2d; a bare number is hours), "
            "a run has ended well and some feed has answered.",
        ),
    ] = None,
    format: Format = OutputFormat.TABLE,
) -> None:
    """Show the last good run, the backlog, failing feeds and the size."""
    from jcoref.jobs.status import status

    with open_database() as database:
        found = status(database, max_age=max_age)
    if format == OutputFormat.TABLE:
        fields = asdict(found) | {"failing_feeds": len(found.failing_feeds), "problems": None}
        fields |= {"size_bytes": None, "size": f"{found.size_bytes / 1e6:,.1f} MB"}
        fields["last_good_run_at"] = found.last_good_run_at or "never"
        print_record({name: value for name, value in fields.items() if value is not None})
        if found.failing_feeds:
            print_text()
            print_rows(found.failing_feeds)
    else:
        print_record(found, format)
    if found.problems:
        raise JcorefError(" ".join(found.problems))
