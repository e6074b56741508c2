"""`setup` and `db`."""

from pathlib import Path
from typing import Annotated

import typer

from jcoref import settings
from jcoref.cli.options import Format, OutputFormat, open_database
from jcoref.cli.output import print_record, print_text, say
from jcoref.cli.progress import show_progress

commands = typer.Typer()
db = typer.Typer(help="Reach, stop, back up or restore the database.", no_args_is_help=True)
commands.add_typer(db, name="db")


@commands.command()
def setup(format: Format = OutputFormat.TABLE) -> None:
    """Make first use's downloads now, and set up the database.

    After it, nothing but feeds needs the network.
    """
    from jcoref.jobs.setup import setup

    with open_database() as database:
        print_record(setup(database), format)


@db.command()
def url(
    with_password: Annotated[
        bool, typer.Option("--with-password", help="Keep the password in, if there is one.")
    ] = False,
) -> None:
    """Print the database's URL, for psql or any other client.

    Starts the embedded server if it is not running.
    """
    from jcoref.db.urls import without_password

    with open_database() as database:
        print_text(database.url if with_password else without_password(database.url))


@db.command()
def stop() -> None:
    """Stop the embedded server. The next command starts it again."""
    from jcoref.db.server import Server

    home = settings.home_folder()
    say(f"Stopped the server in {home}." if Server(home).stop() else f"No server runs in {home}.")
    if settings.database_url():
        say(f"The server of {settings.DATABASE_URL} is not jcoref's to stop.")


@db.command()
def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The file to write.")],
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite FILE.")] = False,
    format: Format = OutputFormat.TABLE,
) -> None:
    """Save everything that jcoref has stored into one file.

    Runs may go on meanwhile. The file holds the feeds' credentials, so only you can read it.
    """
    from jcoref.jobs.backup import backup

    with open_database() as database, show_progress() as progress:
        saved = backup(database, file, replace=replace, progress=progress)
    print_record(saved, format)


@db.command()
def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file made by `db backup`.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite what the database holds.")
    ] = False,
    format: Format = OutputFormat.TABLE,
) -> None:
    """Load a backup, wholly or not at all."""
    from jcoref.db.database import locate
    from jcoref.jobs.backup import restore

    with locate() as database, show_progress() as progress:
        restored = restore(database, file, replace=replace, progress=progress)
    print_record(restored, format)
