"""The commands that correct clusters and stories."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jcoref.cli.audit import Mention
from jcoref.cli.listings import stories
from jcoref.cli.options import PARTLY_DONE, DryRun, Format, OutputFormat, Reason, open_database
from jcoref.cli.output import counted, print_record, print_rows, print_text, say, to_json

if TYPE_CHECKING:
    from jcoref.history.outcome import Correction

commands = typer.Typer()
rollback = typer.Typer(help="Undo a merge or a run.", no_args_is_help=True)
judgements = typer.Typer(help="List, export or import judgements.", no_args_is_help=True)
commands.add_typer(rollback, name="rollback")
commands.add_typer(judgements, name="judgements")

Id = Annotated[int, typer.Argument(metavar="ID", show_default=False)]
Articles = Annotated[list[int], typer.Argument(metavar="DOCUMENT_ID...", show_default=False)]
TABLE = OutputFormat.TABLE
_CHANGE_COLUMNS = ("cluster_id", "change", "kind", "label", "mention_count")
_MOST_LISTED = 40


@rollback.command("merge")
def rollback_merge(
    merge_id: Id, reason: Reason = None, dry_run: DryRun = False, format: Format = TABLE
) -> None:
    """Undo a merge and keep its two sides apart for good."""
    from jcoref.jobs.corrections import rollback_merge

    with open_database() as database:
        report(rollback_merge(database, merge_id, reason=reason, dry_run=dry_run), format)


@rollback.command("run")
def rollback_run(
    run_id: Id, reason: Reason = None, dry_run: DryRun = False, format: Format = TABLE
) -> None:
    """Undo a run. Its articles are held until `resolve --held`."""
    from jcoref.jobs.corrections import rollback_run

    with open_database() as database:
        report(rollback_run(database, run_id, reason=reason, dry_run=dry_run), format)


@commands.command()
def link(
    one_id: Mention,
    other_id: Mention,
    reason: Reason = None,
    dry_run: DryRun = False,
    format: Format = TABLE,
) -> None:
    """Put two mentions into one cluster for good, also across stories."""
    from jcoref.jobs.corrections import link

    with open_database() as database:
        report(link(database, one_id, other_id, reason=reason, dry_run=dry_run), format)


@commands.command()
def separate(
    one_id: Mention,
    other_id: Mention,
    reason: Reason = None,
    dry_run: DryRun = False,
    format: Format = TABLE,
) -> None:
    """Keep two mentions apart for good."""
    from jcoref.jobs.corrections import separate

    with open_database() as database:
        report(separate(database, one_id, other_id, reason=reason, dry_run=dry_run), format)


@stories.command()
def move(
    document_ids: Articles,
    to: Annotated[int, typer.Option(metavar="STORY_ID", help="The story that they belong in.")],
    reason: Reason = None,
    dry_run: DryRun = False,
    format: Format = TABLE,
) -> None:
    """Move articles, with their copies, into another story."""
    from jcoref.jobs.corrections import move_articles

    with open_database() as database:
        report(move_articles(database, document_ids, to, reason=reason, dry_run=dry_run), format)


@stories.command()
def split(
    document_ids: Articles, reason: Reason = None, dry_run: DryRun = False, format: Format = TABLE
) -> None:
    """Take articles, with their copies, into a new story."""
    from jcoref.jobs.corrections import split_story

    with open_database() as database:
        report(split_story(database, document_ids, reason=reason, dry_run=dry_run), format)


@stories.command()
def join(
    story_ids: Annotated[list[int], typer.Argument(metavar="STORY_ID...", show_default=False)],
    reason: Reason = None,
    dry_run: DryRun = False,
    format: Format = TABLE,
) -> None:
    """Make one story of several. The lowest ID lives on."""
    from jcoref.jobs.corrections import join_stories

    with open_database() as database:
        report(join_stories(database, story_ids, reason=reason, dry_run=dry_run), format)


@judgements.command("list")
def list_judgements(format: Format = TABLE) -> None:
    """List the judgements about mentions that are in force."""
    from jcoref.jobs.judgements import judgements

    with open_database() as database:
        print_rows(judgements(database), format)


@judgements.command("export")
def export_judgements(
    labelled: Annotated[
        bool, typer.Option("--labelled", help="Write labelled articles, as `train` reads them.")
    ] = False,
) -> None:
    """Write the judgements in force as JSON Lines."""
    from jcoref.jobs.judgements import export_judgements

    with open_database() as database:
        for record in export_judgements(database, labelled=labelled):
            print(to_json(record))


@judgements.command("import")
def import_judgements(
    file: Annotated[Path, typer.Argument(metavar="FILE", exists=True, dir_okay=False)],
    reason: Reason = None,
    dry_run: DryRun = False,
    format: Format = TABLE,
) -> None:
    """Take up exported judgements, where their articles are here."""
    from jcoref.jobs.judgements import import_judgements

    with open_database() as database:
        report(import_judgements(database, file, reason=reason, dry_run=dry_run), format)


def report(outcome: "Correction", format: OutputFormat) -> None:
    """Print what a correction changed, or would change."""
    if format == OutputFormat.JSON:
        print_record(outcome, format)
    elif format == OutputFormat.CSV:
        print_rows(outcome.changes, format, columns=_CHANGE_COLUMNS)
    else:
        if outcome.changes:
            print_rows(outcome.changes[:_MOST_LISTED], format)
        if (more := len(outcome.changes) - _MOST_LISTED) > 0:
            print_text(f"... and {more:,} more, which --format csv lists.")
        undone = outcome.undone_merge_ids
        which = f" ({', '.join(map(str, undone))})" if 0 < len(undone) <= 10 else ""
        print_text(
            f"{'Dry run, nothing is changed' if outcome.dry_run else f'Run {outcome.run_id}'}: "
            f"{counted(len(undone), 'merge')} undone{which}, {outcome.merges_made:,} made, "
            f"{counted(len({row['cluster_id'] for row in outcome.changes}), 'cluster')} changed."
        )
    if retired := outcome.retired_judgement_ids:
        say(f"This retires judgement{'s' * (len(retired) > 1)} {', '.join(map(str, retired))}.")
    if held := len(outcome.held_document_ids):
        say(f"{counted(held, 'article')} held. `jcoref resolve --held` takes them up.")
    for note in (*outcome.notes, *outcome.skipped):
        say(note)
    if outcome.skipped:
        raise typer.Exit(PARTLY_DONE)
