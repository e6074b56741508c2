"""`jcoref show`."""

import os
import re
import sys
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Annotated, Any

import typer

from jcoref.cli.options import Format, OutputFormat, open_database
from jcoref.cli.output import print_record, print_rows, print_text, printable, say

if TYPE_CHECKING:
    from jcoref.jobs.reading import Piece

commands = typer.Typer()


@commands.command()
def show(
    cluster_id: Annotated[int, typer.Argument(help="An event or an entity. Old IDs work too.")],
    limit: Annotated[
        int, typer.Option(metavar="N", min=0, max=10**9, help="How many articles; 0 for all.")
    ] = 20,
    format: Format = OutputFormat.TABLE,
) -> None:
    """Print a cluster's sentences with its mentions marked.

    Each mention is followed by its ID, which `why`, `link` and `separate` take.
    """
    from jcoref.jobs import reading

    with open_database() as database:
        cluster = reading.show(database, cluster_id, limit=limit or None)
    if cluster["cluster_id"] != cluster_id:
        say(f"{cluster_id} is in the cluster {cluster['cluster_id']}.")
    if format == OutputFormat.JSON:
        print_record(cluster, format)
    elif format == OutputFormat.CSV:
        print_rows(cluster["mentions"], format)
    else:
        _print_cluster(cluster)
    if 0 < limit < cluster["article_count"]:
        say(f"These are {limit} of {cluster['article_count']} articles. --limit 0 shows them all.")


def _print_cluster(cluster: dict[str, Any]) -> None:
    from jcoref.jobs.reading import ROLE_NAMES, passages

    mentions, participants = cluster.pop("mentions"), cluster.pop("participants", [])
    cast = {
        ROLE_NAMES[role]: [f"{row['entity_label']} ({row['entity_id']})" for row in rows][:5]
        for role, rows in groupby(participants, itemgetter("role"))
    }
    print_record({name: value for name, value in (cluster | cast).items() if value})
    for article, sentences in passages(mentions):
        day = article["published_at"] and f"{article['published_at']:%Y-%m-%d}"
        copy = article["copy_of"] and f"a copy of {article['copy_of']}"
        heading = [f"article {article['document_id']}", day, article["source"], copy]
        print_text("\n" + ", ".join(filter(None, heading)))
        for pieces in sentences:
            print("  " + _marked(pieces))


def _marked(pieces: Sequence["Piece"]) -> str:
    coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    form = "\x1b[1;33m[{}]\x1b[0;2m({})\x1b[0m" if coloured else "[{}]({})"
    texts = (printable(re.sub(r"\s+", " ", piece.text)) for piece in pieces)
    return "".join(
        form.format(text, piece.mention_id) if piece.mention_id else text
        for text, piece in zip(texts, pieces, strict=True)
    )
