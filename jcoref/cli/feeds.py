"""`feeds`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from jcoref.cli.options import PARTLY_DONE, Format, OutputFormat, open_database
from jcoref.cli.output import print_record, print_rows, say
from jcoref.cli.progress import show_progress

commands = typer.Typer()
feeds = typer.Typer(help="Follow RSS, Atom and JSON feeds.", no_args_is_help=True)
commands.add_typer(feeds, name="feeds")


@feeds.command()
def add(
    urls: Annotated[list[str], typer.Argument(metavar="URL...", help="The feeds to follow.")],
    format: Format = OutputFormat.TABLE,
) -> None:
    """Follow feeds, from the next `run` or `feeds fetch` on.

    To change a feed's password, add it again.
    """
    from jcoref.jobs.feeds import add_feeds

    with open_database() as database:
        print_rows(add_feeds(database, urls), format)


@feeds.command("list")
def list_(format: Format = OutputFormat.TABLE) -> None:
    """Show the feeds and their health."""
    from jcoref.jobs.feeds import list_feeds

    with open_database() as database:
        rows = list_feeds(database)
    if format == OutputFormat.TABLE:
        shown = ("feed_id", "url", "health", "last_success_at")
        rows = [{name: row[name] for name in shown} | {"note": _note(row)} for row in rows]
    print_rows(rows, format)


def _note(row: dict[str, Any]) -> str:
    if row["failures"]:
        return row["last_error"] + (f" ({row['failures']} times)" if row["failures"] > 1 else "")
    if teasers := row["pages_pending"] + row["pages_missing"]:
        return f"{teasers} without their page: {row['last_page_error']}"
    return ""


@feeds.command()
def remove(
    names: Annotated[list[str], typer.Argument(metavar="FEED...", help="Their IDs or URLs.")],
    format: Format = OutputFormat.TABLE,
) -> None:
    """Stop following feeds. Their articles stay."""
    from jcoref.jobs.feeds import remove_feeds

    with open_database() as database:
        print_rows(remove_feeds(database, names), format)


@feeds.command("import")
def import_(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A feed reader's OPML export.")],
    format: Format = OutputFormat.TABLE,
) -> None:
    """Follow every feed in an OPML file."""
    from jcoref.jobs.feeds import import_feeds

    with open_database() as database:
        imported = import_feeds(database, file)
    print_rows(imported.feeds, format)
    for origin, reason in imported.rejected:
        say(f"Rejected {origin}: {reason}")
    if imported.rejected:
        raise typer.Exit(PARTLY_DONE)


@feeds.command()
def fetch(format: Format = OutputFormat.TABLE) -> None:
    """Fetch the feeds and store their articles, without resolving them."""
    from jcoref.jobs.feeds import fetch

    with open_database() as database, show_progress() as progress:
        fetched = fetch(database, progress=progress)
    print_record(fetched, format)
    if fetched.rejected or fetched.feeds_failed:
        raise typer.Exit(PARTLY_DONE)
