"""`jcoref demo`."""

from contextlib import ExitStack
from typing import TYPE_CHECKING, Annotated, Any

import typer

from jcoref.cli.options import Format, OutputFormat
from jcoref.cli.output import counted, print_rows
from jcoref.cli.progress import show_progress
from jcoref.cli.serve import DEFAULT_PORT, Port, explore

if TYPE_CHECKING:
    from jcoref.jobs.demo import Highlights

commands = typer.Typer()


@commands.command()
def demo(
    serve: Annotated[bool, typer.Option("--serve", help="Then open it in the explorer.")] = False,
    port: Port = DEFAULT_PORT,
    format: Format = OutputFormat.TABLE,
) -> None:
    """Resolve some invented news, and print its event chains.

    It uses a throw-away database, never yours.
    """
    from jcoref.jobs.demo import demo, highlights

    with ExitStack() as stack:
        with show_progress() as progress:
            database = stack.enter_context(demo(progress=progress))
        found = highlights(database)
        if format == OutputFormat.TABLE:
            _print_chains(found)
            browse = "" if serve else "`jcoref demo --serve` to explore it, "
            typer.echo(f"\nNext: {browse}`jcoref run PATH` for your own news.")
        else:
            print_rows(found.events, format)
        if serve:
            explore(database, port=port)


def _print_chains(found: "Highlights") -> None:
    articles = sum(story["article_count"] for story in found.stories)
    typer.secho(
        f"\n{articles} articles, all fiction, make {len(found.stories)} stories.", bold=True
    )
    typer.echo("These are their most reported events, with the words that were used for each.")
    for story in found.stories:
        size = typer.style(f"({counted(story['article_count'], 'article')})", dim=True)
        typer.echo(f"\n{typer.style(story['title'], bold=True, fg='cyan')} {size}")
        for event in found.events:
            if event["story_id"] == story["story_id"]:
                typer.echo(_line(event, ", ".join(event["words"][:3])))
    if found.look_alikes:
        typer.secho("\nAlike, but kept apart", bold=True)
        for event in found.look_alikes:
            typer.echo(_line(event, f"event {event['event_id']}"))
    if names := ", ".join(entity["label"] for entity in found.shared_entities):
        typer.echo(f"\n{typer.style('Followed across stories', bold=True)}\n  {names}")


def _line(event: dict[str, Any], note: str) -> str:
    day = f"{event['day'].day:>2} {event['day']:%b}" if event["day"] else " " * 6
    return f"  {typer.style(day, dim=True)}  {event['label']}  {typer.style(f'[{note}]', dim=True)}"
