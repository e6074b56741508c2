"""`run` and `resolve`."""

import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from jcoref.cli.ingest import Columns, DateOrder, Encoding, Timezone, read_options
from jcoref.cli.options import PARTLY_DONE, Format, OutputFormat, open_database
from jcoref.cli.output import counted, print_record, print_text, say
from jcoref.cli.progress import show_progress

if TYPE_CHECKING:
    from jcoref.jobs.run import RunSummary

commands = typer.Typer()

Workers = Annotated[
    int | None,
    typer.Option(
        min=1, max=256, metavar="N", help="Processes to use. Default: one a core, up to 8."
    ),
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Use this Dask scheduler's workers, not local ones."),
]
ModelName = Annotated[
    str,
    typer.Option("--model", metavar="NAME_OR_DIR", help="A shipped model, or a model's folder."),
]


@commands.command()
def run(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PATH]...", help="Files, folders, or - for standard input."),
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    model: ModelName = "default",
    columns: Columns = None,
    date_order: DateOrder = None,
    timezone: Timezone = None,
    encoding: Encoding = None,
    format: Format = OutputFormat.TABLE,
) -> None:
    """Take in the files, or with none the feeds, and resolve them.

    It also finishes whatever an interrupted run left.
    """
    from jcoref.jobs.run import run

    options = read_options(columns, date_order, timezone, encoding)
    with open_database() as database, show_progress() as progress:
        summary = run(
            database,
            paths or (),
            options=options,
            model=model,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
        )
    _report(summary, format)


@commands.command()
def resolve(
    held: Annotated[
        bool, typer.Option("--held", help="Also take up the articles that are held or failed.")
    ] = False,
    again: Annotated[
        bool, typer.Option("--again", help="Resolve stories from the start: the chosen, or all.")
    ] = False,
    story: Annotated[
        list[int] | None, typer.Option(metavar="ID", help="With --again: this story. Repeatable.")
    ] = None,
    since: Annotated[
        datetime.datetime | None,
        typer.Option(formats=["%Y-%m-%d"], metavar="DATE", help="With --again: from this day."),
    ] = None,
    until: Annotated[
        datetime.datetime | None,
        typer.Option(formats=["%Y-%m-%d"], metavar="DATE", help="With --again: up to this day."),
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    model: ModelName = "default",
    format: Format = OutputFormat.TABLE,
) -> None:
    """Resolve the stored articles that wait."""
    from jcoref.jobs.run import resolve

    with open_database() as database, show_progress() as progress:
        summary = resolve(
            database,
            held=held,
            again=again,
            stories=story or (),
            since=since.date() if since else None,
            until=until.date() if until else None,
            model=model,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
        )
    _report(summary, format)


def _report(summary: "RunSummary", format: OutputFormat) -> None:
    if format != OutputFormat.TABLE:
        print_record(summary, format)
    else:
        print_text(f"Run {summary.run_id} finished in {summary.seconds} s.")
        names = ["added", "edited", "corrected", "unchanged", "withdrawn"]
        names += ["copies", "foreign", "rejected", "failed"]
        taken = [
            counted(count, "copy" if name == "copies" else name, name)
            for name in names
            if (count := getattr(summary, name))
        ]
        if taken:
            print_text(f"Articles: {', '.join(taken)}.")
        print_text(
            f"Resolved {counted(summary.resolved, 'article')}: "
            f"{counted(summary.mentions, 'mention')}, {counted(summary.merges, 'merge')}, "
            f"{counted(summary.stories, 'story', 'stories')} started or grown."
            if summary.resolved
            else "Nothing to resolve."
        )
    if summary.held:
        say(f"{counted(summary.held, 'article')} held. `jcoref resolve --held` takes them up.")
    if summary.rejected or summary.failed:
        query = f"SELECT * FROM rejected_inputs WHERE run_id = {summary.run_id}"
        say(f'Some input was not taken. See: jcoref sql "{query}"')
    if summary.feeds_failed:
        say(f"{counted(summary.feeds_failed, 'feed')} failed. See: jcoref feeds list")
    if not summary.complete:
        raise typer.Exit(PARTLY_DONE)
