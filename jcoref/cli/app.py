"""The `jcoref` command."""

import gc
import io
import signal
import sys
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from jcoref.cli.frame import Frame, Terminated
from jcoref.version import VERSION

# The modules of jcoref.cli that have `commands`.
MODULES = [
    "run",
    "audit",
    "corrections",
    "removal",
    "database",
    "demo",
    "feeds",
    "granularity",
    "ingest",
    "names",
    "score",
    "sql",
    "status",
    "listings",
    "show",
    "export",
    "serve",
    "training",
]

app = typer.Typer(
    name="jcoref",
    cls=Frame,
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for module in MODULES:
    app.add_typer(import_module(f"jcoref.cli.{module}").commands)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"jcoref {VERSION}")
        raise typer.Exit


@app.callback()
def jcoref(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Turn news into a Postgres database of who and what was reported, each thing once.

    Start with `jcoref demo`. The settings below may also follow a command's name.
    """


def _terminate(*_: object) -> NoReturn:
    raise Terminated


def main() -> None:
    """Run the command line."""
    signal.signal(signal.SIGTERM, _terminate)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # Collecting while the libraries load, and again at exit, would be a third of a quick command.
    gc.set_threshold(100_000)
    try:
        app(prog_name="jcoref")
    finally:
        gc.freeze()
