"""`history`, `why`, `review` and `check`."""

from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Annotated, Any

import typer

from jcoref.cli.options import Format, OutputFormat, open_database
from jcoref.cli.output import counted, print_record, print_rows, print_text, say

if TYPE_CHECKING:
    from jcoref.history.explaining import Grounds, Quote

commands = typer.Typer()

Mention = Annotated[int, typer.Argument(metavar="MENTION_ID", show_default=False)]

RUNS_LISTED, MERGES_LISTED = 20, 500


@commands.command()
def history(
    cluster_id: Annotated[int | None, typer.Argument(metavar="[CLUSTER_ID]")] = None,
    limit: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=10**9,
            metavar="N",
            help=f"How many to list. Default: {RUNS_LISTED} runs, or {MERGES_LISTED} merges.",
        ),
    ] = None,
    depth: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="How many levels of the tree to show.")
    ] = None,
    format: Format = OutputFormat.TABLE,
) -> None:
    """List the latest runs, or with a cluster its merge tree.

    In the tree the links to other stories come first, then the other merges, the latest first.
    Under each stand the merges of the cluster that it brought in.
    """
    from jcoref.jobs import audit

    table, most = format == OutputFormat.TABLE, limit or MERGES_LISTED
    with open_database() as database:
        if cluster_id is None:
            runs = audit.history(database, limit=limit or RUNS_LISTED)
            print_rows(map(_run_row, runs) if table else runs, format)
            return
        tree = audit.merge_tree(database, cluster_id, depth=depth, limit=most + 1)
    if not table:
        print_rows(tree[:most], format)
    elif not tree:
        say("This cluster is one mention, so it has no merges.")
    else:
        for row in tree[:most]:
            print_text(
                f"{'  ' * row['depth']}merge {row['merge_id']} (run {row['run_id']}, "
                f"{_rule(row['rule'], row['score'])}, +{row['size']}): "
                f"{_words(row, 'left')} = {_words(row, 'right')}"
            )
    if len(tree) > most:
        say(f"These are the first {most:,} merges. Raise --limit, or see the top with --depth 1.")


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
    print_text()
    # The way from one mention to the other: each mention once, and each merge between its two.
    here = explanation.mentions[0]
    _print_quote(here)
    for merge in explanation.merges:
        _print_grounds(f"merge {merge.merge_id} in run {merge.run_id}", merge)
        here = merge.right if merge.left == here else merge.left
        _print_quote(here)
    if not explanation.merges:
        _print_quote(explanation.mentions[1])
    if closest := explanation.comparison:
        print_text("\nThe closest mentions of the two clusters:\n")
        _print_quote(closest.left)
        _print_grounds("no merge", closest)
        _print_quote(closest.right)


@commands.command()
def review(
    story: Annotated[int | None, typer.Option(metavar="ID", help="Only this story.")] = None,
    limit: Annotated[
        int, typer.Option(min=1, max=10**6, metavar="N", help="How many to list.")
    ] = 20,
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
    ended, undone_by = run["finished_at"], run["undone_by_run_id"]
    given = run["arguments"]
    words = [given[name] for name in ("merge_id", "run_id", "document_id") if name in given]
    for name in ("mention_ids", "document_ids", "story_ids"):
        words += given.get(name, ())
    words += ["--to", given["story_id"]] if "story_id" in given else ()
    words += ["--purge"] if given.get("purge") else ()
    return {
        "run_id": run["run_id"],
        "command": " ".join(map(str, [run["command"], *words])),
        "status": f"undone by {undone_by}" if undone_by else run["status"],
        "started_at": run["started_at"],
        "seconds": ended and round((ended - run["started_at"]).total_seconds(), 1),
        "model": run["model"] and f"{run['model']} {run['model_version'][:8]}",
        "counts": ", ".join(f"{name} {count:,}" for name, count in run["counts"].items() if count),
        "actor": run["actor"],
        "reason": run["error"] or run["reason"],
    }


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
    source = f" ({quote.source})" if quote.source else ""
    print_text(f"{quote.mention_id}  {_marked(quote.sentence, quote.start, quote.text)}{source}")


def _print_grounds(heading: str, grounds: "Grounds") -> None:
    by = f" {grounds.judgement_id}" if grounds.judgement_id else ""
    lines = [f"{heading}: {_rule(grounds.rule, grounds.score)}{by}"]
    lines += [
        f"  {part['contribution']:+.3f}  {part['feature']} = {part['value']:.3g}"
        for part in grounds.contributions
        if abs(part["contribution"]) >= 0.0005
    ]
    if grounds.bias:
        lines.append(f"  {grounds.bias:+.3f}  bias")
    for role, shared in groupby(grounds.shared, itemgetter("role")):
        labels = [f"{one['label']} ({one['cluster_id']})" for one in shared]
        more = f" and {len(labels) - 5:,} more" if len(labels) > 5 else ""
        lines.append(f"  {role}: {', '.join(labels[:5])}{more}")
    for line in lines:
        print_text(f"  | {line}")
