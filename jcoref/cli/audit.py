"""`history`, `why`, `review` and `check`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from jcoref.cli.options import Format, OutputFormat, open_database
from jcoref.cli.output import counted, print_record, print_rows, print_text, say

if TYPE_CHECKING:
    from jcoref.history.explaining import Grounds, Quote

commands = typer.Typer()

Mention = Annotated[int, typer.Argument(metavar="MENTION_ID", show_default=False)]

_RUN_COLUMNS = ("run_id", "command", "status", "started_at", "finished_at", "model")
_RUN_DETAILS = ("model_version", "counts", "actor", "reason", "undone_by_run_id")


@commands.command()
def history(
    cluster_id: Annotated[int | None, typer.Argument(metavar="[CLUSTER_ID]")] = None,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="How many runs to list.")] = 20,
    format: Format = OutputFormat.TABLE,
) -> None:
    """List the latest runs, or with a cluster its merge tree.

    In the tree the latest merge comes first, and under each merge stand those of the cluster
    that it absorbed.
    """
    from jcoref.jobs import audit

    table = format == OutputFormat.TABLE
    with open_database() as database:
        if cluster_id is None:
            runs = audit.history(database, limit=limit)
            print_rows(map(_run_row, runs) if table else runs, format)
            return
        tree = audit.merge_tree(database, cluster_id)
    if not table:
        print_rows(tree, format)
    elif not tree:
        say("This cluster is one mention, so it has no merges.")
    else:
        for row in tree:
            print_text(
                f"{'  ' * row['depth']}merge {row['merge_id']} (run {row['run_id']}, "
                f"{_rule(row['rule'], row['score'])}, +{row['size']}): "
                f"{_words(row, 'left')} = {_words(row, 'right')}"
            )


@commands.command()
def why(one_id: Mention, other_id: Mention, format: Format = OutputFormat.TABLE) -> None:
    """Explain why two mentions are in one cluster, or why not."""
    from jcoref.jobs.audit import why

    with open_database() as database:
        explanation = why(database, one_id, other_id)
    if format != OutputFormat.TABLE:
        print_record(explanation, format)
        return
    print_text(explanation.summary)
    if len(explanation.merges) != 1:
        for quote in explanation.mentions:
            _print_quote(quote)
    for grounds in filter(None, (*explanation.merges, explanation.comparison)):
        _print_grounds(grounds)


@commands.command()
def review(
    story: Annotated[int | None, typer.Option(metavar="ID", help="Only this story.")] = None,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="How many to list.")] = 20,
    format: Format = OutputFormat.TABLE,
) -> None:
    """List the merges and near misses most worth a look.

    `link` or `separate` on the two mentions settles one, and it does not return.
    """
    from jcoref.jobs.audit import review

    with open_database() as database:
        rows = review(database, story=story, limit=limit)
    if format != OutputFormat.TABLE or not rows:
        print_rows(rows, format)
        return
    for row in rows:
        what = f"merge {row['merge_id']} in" if row["merge_id"] else "near miss beside"
        print_text(
            f"{what} {row['kind']} {row['cluster_id']} “{row['label']}” "
            f"({counted(row['mention_count'], 'mention')}), score {row['score']:.2f}"
        )
        for side in ("left", "right"):
            words = _marked(*(row[f"{side}_{part}"] for part in ("sentence", "start", "text")))
            print_text(f"  {row[f'{side}_mention_id']}  {words}")
        print_text()


@commands.command()
def check(format: Format = OutputFormat.TABLE) -> None:
    """Replay the merge log and verify the clusters and every judgement.

    Exits with 1 and lists the first 1,000 differences, if there are any.
    """
    from jcoref.jobs.audit import check

    with open_database() as database:
        differences = check(database)
    if differences or format != OutputFormat.TABLE:
        print_rows(differences, format, columns=("subject", "id", "problem"))
    if differences:
        raise typer.Exit(1)
    say("The clusters are what the log makes them, and every judgement holds.")


def _run_row(run: dict[str, Any]) -> dict[str, Any]:
    counts = ", ".join(f"{count} {name}" for name, count in run["counts"].items() if count)
    return {name: run[name] for name in (*_RUN_COLUMNS, *_RUN_DETAILS)} | {"counts": counts}


def _rule(rule: str, score: float | None) -> str:
    return rule if score is None else f"score {score:.2f}"


def _words(row: dict[str, Any], side: str) -> str:
    return f"“{' '.join(row[f'{side}_text'].split())}” {row[f'{side}_mention_id']}"


def _marked(sentence: str, start: int, text: str) -> str:
    """A sentence on one line, with the mention in brackets."""
    if not sentence:
        return f"[{text}]" if text else "(removed)"
    return " ".join(f"{sentence[:start]}[{text}]{sentence[start + len(text) :]}".split())


def _print_quote(quote: "Quote") -> None:
    print_text(f"  {quote.mention_id}  {_marked(quote.sentence, quote.start, quote.text)}")


def _print_grounds(grounds: "Grounds") -> None:
    what = (
        f"Merge {grounds.merge_id} in run {grounds.run_id}" if grounds.merge_id else "Closest pair"
    )
    by = f" {grounds.judgement_id}" if grounds.judgement_id else ""
    print_text(f"\n{what}: {_rule(grounds.rule, grounds.score)}{by}")
    _print_quote(grounds.left)
    _print_quote(grounds.right)
    for part in grounds.contributions:
        if abs(part["contribution"]) >= 0.0005:
            print_text(f"    {part['contribution']:+.3f}  {part['feature']} = {part['value']:.3g}")
    if grounds.bias is not None:
        print_text(f"    {grounds.bias:+.3f}  bias")
    for shared in grounds.shared:
        print_text(f"    shared, {shared['role']}: {shared['label']} ({shared['cluster_id']})")
