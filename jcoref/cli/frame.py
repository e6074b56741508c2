"""What every command shares: the settings as options, grouped help, and exit statuses."""

import logging
import os
import sys
import traceback
from collections.abc import Iterator
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from jcoref import settings
from jcoref.cli.output import printable, say
from jcoref.credentials import hide_credentials
from jcoref.errors import JcorefError, UsageError

# The help lists commands in this order. One that is not named here comes last.
SECTIONS = {
    "The main job": ["run", "ingest", "resolve", "demo"],
    "Sources": ["feeds", "retract", "names"],
    "Reading": ["stories", "events", "entities", "show", "sql", "export", "serve"],
    "Audit": ["history", "why", "review", "check"],
    "Corrections": ["rollback", "link", "separate", "judgements"],
    "Models": ["train", "evaluate", "score", "weights", "models", "granularity"],
    "Housekeeping": ["setup", "status", "prune", "db"],
}

# As a shell reports a program that the signal ended.
INTERRUPTED, PIPE_CLOSED, TERMINATED = 130, 141, 143


class Terminated(KeyboardInterrupt):
    """SIGTERM arrived. It unwinds the command as Ctrl-C does."""


def _setting(flag: str, variable: str, metavar: str, help: str) -> Any:
    def apply(context: typer.Context, value: str | None) -> None:
        if value is None:
            return
        os.environ[variable] = context.meta[variable] = value
        # An option outranks the environment: `--home` must not act on some other server.
        if variable == settings.HOME and settings.DATABASE_URL not in context.meta:
            os.environ.pop(settings.DATABASE_URL, None)

    return typer.Option(
        flag, metavar=metavar, help=f"{help} [{variable}]", callback=apply, expose_value=False
    )


def _settings(
    database_url: Annotated[
        str | None,
        _setting("--database-url", settings.DATABASE_URL, "URL", "Use this Postgres server."),
    ] = None,
    home: Annotated[
        str | None, _setting("--home", settings.HOME, "DIR", "The embedded server's folder.")
    ] = None,
    cache: Annotated[
        str | None, _setting("--cache", settings.CACHE, "DIR", "The folder for downloads.")
    ] = None,
    wait: Annotated[
        str | None,
        _setting("--wait", settings.WAIT, "SECONDS", "How long to wait for another writer."),
    ] = None,
) -> None:
    """Exists for its parameters, which every command is given."""


def _setting_options(*, hidden: bool) -> list[Any]:
    holder = typer.Typer(add_completion=False)
    holder.command()(_settings)
    options: list[Any] = typer.main.get_command(holder).params
    for option in options:
        option.hidden = hidden
    return options


def walk(group: Any, path: str = "jcoref") -> Iterator[tuple[str, Any]]:
    """Each command under a group, with the words that call it."""
    for name, command in getattr(group, "commands", {}).items():
        yield f"{path} {name}", command
        yield from walk(command, f"{path} {name}")


class Frame(TyperGroup):
    """The top of the command line."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.params.extend(_setting_options(hidden=False))
        unlisted = _setting_options(hidden=True)
        for _, command in walk(self):
            command.params.extend(unlisted)
            command.rich_markup_mode = None

    def sections(self) -> dict[str, list[str]]:
        """The names of the commands, under their headings."""
        placed = {name for names in SECTIONS.values() for name in names}
        sections = SECTIONS | {"Other commands": [n for n in self.commands if n not in placed]}
        shown = {name for name, command in self.commands.items() if not command.hidden}
        listed = {title: [n for n in names if n in shown] for title, names in sections.items()}
        return {title: names for title, names in listed.items() if names}

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for title, names in self.sections().items():
            with formatter.section(title):
                formatter.write_dl(
                    [(n.ljust(width), self.commands[n].get_short_help_str(200)) for n in names]
                )

    def invoke(self, ctx: Any) -> None:
        logger, handler = logging.getLogger("jcoref"), _Messages()
        logger.setLevel(logging.INFO)
        logger.addHandler(handler)
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except (typer.Exit, typer.Abort):
            raise
        except typer.TyperException as error:
            error.message = printable(hide_credentials(error.message))
            raise
        except (Exception, KeyboardInterrupt) as error:
            raise typer.Exit(_report(error)) from error
        finally:
            logger.removeHandler(handler)


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def _report(error: BaseException) -> int:
    """Tell the user what went wrong, and choose the exit status."""
    if isinstance(error, BrokenPipeError):
        # The reader has what it wanted, as with `| head`. Python must not flush again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    if isinstance(error, KeyboardInterrupt):
        say("Interrupted.")
        return TERMINATED if isinstance(error, Terminated) else INTERRUPTED
    if isinstance(error, JcorefError):
        say(f"Error: {error}")
        return 2 if isinstance(error, UsageError) else 1

    from jcoref.db.failures import database_failure

    if isinstance(error, OSError) and error.strerror:
        say(f"Error: {error.strerror}" + (f": {error.filename}" if error.filename else ""))
    elif message := database_failure(error):
        say(f"Error: {message}")
    else:
        say("".join(traceback.format_exception(error)) + "This is a fault in jcoref.")
    return 1
