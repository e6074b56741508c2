"""`jcoref serve`."""

import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

import typer

from jcoref.cli.options import open_database
from jcoref.cli.output import say

if TYPE_CHECKING:
    from jcoref.db.database import Database

commands = typer.Typer()

DEFAULT_PORT = 8742
Port = Annotated[
    int, typer.Option(metavar="N", min=0, max=65535, help="The explorer's port; 0 for any.")
]


@commands.command()
def serve(
    port: Port = DEFAULT_PORT,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. Beyond loopback: read-only.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A name that readers reach it by. Makes it read-only."),
    ] = None,
    read_only: Annotated[bool, typer.Option("--read-only", help="Take no corrections.")] = False,
) -> None:
    """Read and correct the archive in a browser."""
    with open_database() as database:
        explore(database, host=host, port=port, allowed_hosts=allow_host or (), read_only=read_only)


def explore(database: "Database", *, port: int = DEFAULT_PORT, **options: Any) -> None:
    """Print the explorer's address and serve it until Ctrl-C. On a terminal, open it too."""
    import gc
    import threading
    import webbrowser

    from jcoref.explorer.server import serve

    with serve(database, port=port, **options) as explorer, suppress(KeyboardInterrupt):
        gc.freeze()  # A full collection over the imported modules would hold up a page.
        print(explorer.url, flush=True)
        say(f"The explorer is running{', read-only' * (not explorer.writable)}. Ctrl-C stops it.")
        if sys.stdout.isatty() and _has_screen():
            threading.Thread(target=webbrowser.open, args=[explorer.url], daemon=True).start()
        threading.Event().wait()


def _has_screen() -> bool:
    """Without one, `webbrowser` would start a text browser in this terminal."""
    return sys.platform == "darwin" or not {"DISPLAY", "WAYLAND_DISPLAY"}.isdisjoint(os.environ)
