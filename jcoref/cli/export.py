"""`jcoref export`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from jcoref.cli.options import open_database
from jcoref.cli.output import print_rows, print_text, to_json
from jcoref.errors import JcorefError, UsageError

commands = typer.Typer()


class FileFormat(StrEnum):
    JSONL = "jsonl"
    JSON = "json"
    CSV = "csv"
    PARQUET = "parquet"
    CONLL = "conll"


@commands.command()
def export(
    subject: Annotated[
        str,
        typer.Argument(help="mentions, events, entities, participants, articles or stories."),
    ] = "mentions",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", dir_okay=False, help="Write here, not to standard output."),
    ] = None,
    format: Annotated[
        FileFormat | None, typer.Option(help="By default the output's extension, or else jsonl.")
    ] = None,
    story: Annotated[int | None, typer.Option(metavar="ID", help="Only this story.")] = None,
) -> None:
    """Write out the archive as JSON Lines, JSON, CSV, Parquet or CoNLL."""
    from jcoref.jobs import export as job

    format = format or _format_of(output)
    if format == FileFormat.CONLL and subject != "mentions":
        raise UsageError(f"CoNLL holds mentions, not {subject}.")
    if format == FileFormat.PARQUET and not output and sys.stdout.isatty():
        raise UsageError("Parquet is not text. Give --output FILE.")
    with open_database() as database, _printing_to(output):
        if format == FileFormat.CONLL:
            for line in job.export_conll(database, story=story):
                print_text(line)
            return
        with job.export(database, subject, story=story) as result:
            if format == FileFormat.PARQUET:
                job.write_parquet(sys.stdout.buffer, result)
            elif format == FileFormat.JSONL:
                sys.stdout.writelines(to_json(row) + "\n" for row in result.rows)
            else:
                print_rows(result.rows, format, columns=result.columns)


def _format_of(output: Path | None) -> FileFormat:
    extension = output.suffix[1:].lower() if output else ""
    try:
        return FileFormat(extension or "jsonl")
    except ValueError:
        raise UsageError(f"{output}: give --format, one of {', '.join(FileFormat)}.") from None


@contextmanager
def _printing_to(output: Path | None) -> Iterator[None]:
    """A file is replaced only by a whole export. A pipe or a device is written as it is."""
    if output is None:
        yield
        return
    in_place = output.exists() and not output.is_file()
    target = output if in_place else output.resolve()
    if not target.parent.is_dir():
        raise JcorefError(f"{output}: there is no folder {target.parent}.")
    partial = target if in_place else target.with_name(f".{target.name}.partial")
    try:
        with partial.open("w", encoding="utf-8", newline="") as file, redirect_stdout(file):
            yield
        if not in_place:
            partial.replace(target)
    finally:
        if not in_place:
            partial.unlink(missing_ok=True)
