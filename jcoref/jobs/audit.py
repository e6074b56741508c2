"""Looking into what was merged, and why. Nothing here changes anything or loads a model."""

from itertools import islice
from typing import Any

from jcoref.db.database import Database
from jcoref.db.queries import load_queries
from jcoref.history.checking import differences
from jcoref.history.explaining import Explanation, Grounds, explain_merges, explain_pair, quotes
from jcoref.history.lookup import find_cluster, find_merge, find_story
from jcoref.history.tree import tree_page
from jcoref.resolve.merge_log import ends

MOST_DIFFERENCES = 1000


def history(database: Database, *, limit: int | None = 20, offset: int = 0) -> list[dict[str, Any]]:
    """The rows of `run_history`, the latest first."""
    with database.read() as connection:
        rows = connection.execute(load_queries("audit")["runs"], {"limit": limit, "offset": offset})
        return list(map(dict, rows.mappings()))


def merge_tree(
    database: Database,
    cluster_id: int,
    *,
    depth: int | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> list[dict[str, Any]]:
    """The live merges of a cluster: its links to other stories, then the rest, the latest first.

    After each, one `depth` further in, come the merges of the cluster that it brought in, whose
    number of mentions in its story is the `size`.
    """
    with database.read() as connection:
        chain_id = find_cluster(connection, cluster_id)
        return tree_page(connection, chain_id, depth=depth, limit=limit, offset=offset)


def why(database: Database, one_id: int, other_id: int) -> Explanation:
    """The merges that joined two mentions, or what keeps them apart."""
    with database.read() as connection:
        return explain_pair(connection, one_id, other_id)


def explain_merge(database: Database, merge_id: int) -> Grounds:
    """One merge, standing or undone, with its evidence as it was at the time."""
    with database.read() as connection:
        return explain_merges(connection, [find_merge(connection, merge_id).merge_id])[0]


def review(
    database: Database, *, story: int | None = None, limit: int = 20
) -> list[dict[str, Any]]:
    """The recent merges and near misses most worth a look: doubtful and large first.

    `link` or `separate` on a row's two mentions settles it, and it does not return.
    """
    with database.read() as connection:
        story_id = None if story is None else find_story(connection, story).story_id
        wanted = {"story_id": story_id, "limit": limit}
        rows = connection.execute(load_queries("audit")["review"], wanted).all()
        quoted = quotes(connection, {end for row in rows for end in ends(row)})
    return [
        row._asdict()
        | {
            f"{side}_{part}": getattr(quoted[end], part)
            for side, end in zip(("left", "right"), ends(row), strict=True)
            for part in ("text", "sentence", "start")
        }
        for row in rows
    ]


def check(database: Database) -> list[dict[str, Any]]:
    """Replay the log and test every judgement. Returns the first differences, if any."""
    with database.read() as connection:
        return [one._asdict() for one in islice(differences(connection), MOST_DIFFERENCES)]
