"""`retract` and `prune`."""

import datetime
import sys
from typing import Annotated

import typer

from jcoref.cli.corrections import report
from jcoref.cli.options import DryRun, Format, OutputFormat, Reason, open_database
from jcoref.cli.output import counted, print_record, say
from jcoref.cli.progress import show_progress

commands = typer.Typer()


@commands.command()
def retract(
    document_id: Annotated[int, typer.Argument(metavar="DOCUMENT_ID", show_default=False)],
    purge: Annotated[
        bool, typer.Option("--purge", help="Also remove its text. This cannot be undone.")
    ] = False,
    reason: Reason = None,
    dry_run: DryRun = False,
    format: Format = OutputFormat.TABLE,
) -> None:
    """Withdraw an article, so that no later fetch brings it back."""
    from jcoref.jobs.removal import retract

    with open_database() as database:
        report(retract(database, document_id, purge=purge, reason=reason, dry_run=dry_run), format)


@commands.command()
def prune(
    before: Annotated[
        datetime.datetime,
        typer.Option(formats=["%Y-%m-%d"], metavar="DATE", help="The first day to keep (UTC)."),
    ],
    yes: Annotated[bool, typer.Option("--yes", help="Delete without asking.")] = False,
    reason: Reason = None,
    dry_run: DryRun = False,
    format: Format = OutputFormat.TABLE,
) -> None:
    """Delete the stories that ended before a date, after a preview.

    Away from a terminal it only previews, unless you give --yes.
    """
    from jcoref.jobs.removal import prune

    with open_database() as database:
        pruning = prune(database, before.date(), dry_run=True)
        say(
            f"{counted(pruning.stories, 'story', 'stories')} with "
            f"{counted(pruning.articles, 'article')} ended before {before:%Y-%m-%d}."
        )
        if pruning.stories and not dry_run:
            if yes or (sys.stdin.isatty() and typer.confirm("Delete them for good?", err=True)):
                with show_progress() as progress:
                    pruning = prune(database, before.date(), reason=reason, progress=progress)
            else:
                say("Nothing was deleted. Add --yes to delete them.")
    print_record(pruning, format)
