"""`jcoref stories`, `events` and `entities`."""

import datetime
from collections.abc import Callable
from enum import StrEnum
from typing import Annotated, Any

import typer

from jcoref.cli.options import Format, OutputFormat, open_database
from jcoref.cli.output import print_rows, say

# What a table has room for. The other formats hold every column.
_TABLE_COLUMNS = {
    "events": ["event_id", "day", "label", "factuality", "place", "source_count", "story_id"],
    "entities": ["entity_id", "label", "type", "mention_count", "article_count", "story_count"],
}
_MOST = 10**18


class Order(StrEnum):
    TOP = "top"
    NEWEST = "newest"
    OLDEST = "oldest"


def _day(help: str) -> Any:
    return typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help=help)


def _number(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, min=0, max=_MOST, help=help)


def _as_known(day: datetime.date | None, precision: str | None) -> str | None:
    """What happened "last year" must not read as 1 January."""
    length = {"year": 4, "season": 7, "month": 7}.get(precision or "day")
    return day.isoformat()[:length] if day else None


def _listing(name: str) -> Callable[..., None]:
    """The three commands take the same filters."""

    def command(
        context: typer.Context,
        text: Annotated[
            str | None, typer.Option(metavar="WORDS", help="Only those with all these words.")
        ] = None,
        entity: Annotated[
            str | None, typer.Option(metavar="NAME_OR_ID", help="Only those with this entity.")
        ] = None,
        story: Annotated[int | None, _number("ID", "Only those in this story.")] = None,
        since: Annotated[datetime.datetime | None, _day("From this day on.")] = None,
        until: Annotated[datetime.datetime | None, _day("Up to and with this day.")] = None,
        min_sources: Annotated[
            int | None, _number("N", "Only those that N independent sources report.")
        ] = None,
        after_run: Annotated[
            int | None, _number("ID", "Only those that are new or changed since this run.")
        ] = None,
        everything: Annotated[
            bool, typer.Option("--all", help="Also reporting verbs, times and one-off mentions.")
        ] = False,
        order: Annotated[Order, typer.Option(help="Top is the most reported first.")] = Order.TOP,
        limit: Annotated[int, _number("N", "How many to list; 0 for no limit.")] = 50,
        format: Format = OutputFormat.TABLE,
    ) -> None:
        if context.invoked_subcommand:
            return
        from jcoref.jobs import listings

        with open_database() as database:
            columns, rows = listings.listing(
                database,
                name,
                text=text,
                entity=entity,
                story=story,
                since=since and since.date(),
                until=until and until.date(),
                min_sources=min_sources,
                after_run=after_run,
                everything=everything,
                order=order.value,
                limit=limit + 1 if limit else None,
            )
        if format == OutputFormat.TABLE:
            columns = _TABLE_COLUMNS.get(name, columns)
        if format == OutputFormat.TABLE and "day" in columns:
            rows = [row | {"day": _as_known(row["day"], row["date_precision"])} for row in rows]
        print_rows(rows[: limit or None], format, columns=columns)
        if 0 < limit < len(rows):
            say(f"These are the first {limit}. --limit 0 lists them all.")

    return command


stories = typer.Typer(
    callback=_listing("stories"),
    invoke_without_command=True,
    help="List the stories, or correct them.",
)

commands = typer.Typer()
commands.add_typer(stories, name="stories")
commands.command(
    "events",
    help="List the events. Reporting verbs and one-off mentions are left out unless asked for.",
)(_listing("events"))
commands.command(
    "entities",
    help="List the entities. With --entity, those that take part in the same events as it.",
)(_listing("entities"))
