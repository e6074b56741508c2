"""`retract` and `prune`."""

import datetime
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from jcoref.cli.corrections import report
from jcoref.cli.options import DryRun, Format, OutputFormat, Reason, open_database
from jcoref.cli.output import counted, print_record, print_text, say
from jcoref.cli.progress import show_progress

if TYPE_CHECKING:
    from jcoref.jobs.removal import Pruning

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
        if pruning.articles and not dry_run:
            question = f"Delete {_amount(pruning)} for good?"
            if yes or (sys.stdin.isatty() and typer.confirm(question, err=True)):
                with show_progress() as progress:
                    pruning = prune(database, before.date(), reason=reason, progress=progress)
    if format != OutputFormat.TABLE:
        print_record(pruning, format)
    else:
        verb = "Would delete" if pruning.dry_run else "Deleted"
        print_text(f"{verb} {_amount(pruning)} from before {before:%Y-%m-%d}.")
    if pruning.dry_run and pruning.articles and not dry_run:
        say("Nothing was deleted. Add --yes to delete them.")


def _amount(pruning: "Pruning") -> str:
    stories = counted(pruning.stories, "story", "stories")
    return f"{stories} and {counted(pruning.articles, 'article')}"
