"""`demo`."""

from contextlib import ExitStack
from typing import TYPE_CHECKING

import typer

from jcoref.cli.options import Format, OutputFormat
from jcoref.cli.output import print_rows
from jcoref.cli.progress import show_progress

if TYPE_CHECKING:
    from jcoref.jobs.demo import Highlights

commands = typer.Typer()


@commands.command()
def demo(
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
        else:
            print_rows(found.events, format)


def _print_chains(found: "Highlights") -> None:
    from rich.console import Console
    from rich.padding import Padding
    from rich.table import Table
    from rich.text import Text

    console = Console(highlight=False, markup=False, emoji=False)
    articles = sum(story["article_count"] for story in found.stories)
    console.print(f"\n{articles} articles make {len(found.stories)} stories.", style="bold")
    console.print("They are fiction: every person, firm, place, outlet and event is invented.")
    console.print("Under each story are the events that more than one source reports.")
    for story in found.stories:
        counts = f"  {story['article_count']} articles, {story['source_count']} sources"
        console.print(Text.assemble("\n", (story["title"], "bold cyan"), (counts, "dim")))
        table = Table.grid(padding=(0, 2))
        table.add_column(style="dim", no_wrap=True, min_width=10)
        table.add_column()
        for event in found.events:
            if event["story_id"] == story["story_id"]:
                doubt = "" if event["factuality"] == "asserted" else f" ({event['factuality']})"
                words = f"  {event['article_count']} articles: {', '.join(event['words'])}"
                line = Text.assemble(event["label"], (doubt, "yellow"), (words, "dim"))
                table.add_row(str(event["happened_on"] or ""), line)
        console.print(Padding(table, (0, 0, 0, 2), expand=False))
    names = ", ".join(entity["label"] for entity in found.shared_entities)
    console.print(Text.assemble(("\nIn more than one story: ", "bold"), names or "nobody"))
    console.print(
        "\nNext: `jcoref demo --serve` to explore it, `jcoref run PATH` for your own news."
    )
