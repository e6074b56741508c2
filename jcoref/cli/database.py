"""`setup` and `db`."""

import typer

from jcoref.cli.options import open_database

commands = typer.Typer()
db = typer.Typer(help="Reach, stop, back up or restore the database.", no_args_is_help=True)
commands.add_typer(db, name="db")


@db.command()
def url() -> None:
    """Print the database's URL, for psql or any other client, and start the server if need be."""
    with open_database() as database:
        print(database.url)


@db.command()
def stop() -> None:
    """Stop the embedded server. The next command starts it again."""
    from jcoref import settings
    from jcoref.db.server import Server

    Server(settings.home_folder()).stop()
