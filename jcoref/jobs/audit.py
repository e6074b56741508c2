"""Looking into what was merged, and why. Nothing here changes anything or loads a model."""

from collections import defaultdict
from itertools import islice
from typing import Any

from jcoref.db.database import Database
from jcoref.db.queries import load_queries
from jcoref.history.checking import differences
from jcoref.history.explaining import Explanation, Grounds, explain_merges, explain_pair, quotes
from jcoref.history.lookup import find_cluster, find_merge, find_story
from jcoref.resolve.merge_log import ends
from jcoref.resolve.partition import Partition
from jcoref.resolve.stored import live_mentions

MOST_DIFFERENCES = 1000


def history(database: Database, *, limit: int | None = 20, offset: int = 0) -> list[dict[str, Any]]:
    """The rows of `run_history`, the latest first."""
    with database.read() as connection:
        rows = connection.execute(load_queries("audit")["runs"], {"limit": limit, "offset": offset})
        return list(map(dict, rows.mappings()))


def merge_tree(database: Database, cluster_id: int) -> list[dict[str, Any]]:
    """The live merges of a cluster, the latest first.

    After each, one `depth` further in, come those of the cluster that it absorbed, whose number
    of mentions is its `size`.
    """
    with database.read() as connection:
        root_id = find_cluster(connection, cluster_id)
        merges = connection.execute(
            load_queries("audit")["chain_merges"], {"chain_id": root_id}
        ).all()
    partition = Partition.of_singletons({end for merge in merges for end in ends(merge)})
    made_by: dict[int, list[dict[str, Any]]] = defaultdict(list)
    for merge in merges:
        kept, absorbed = sorted(ends(merge), key=partition.cluster_of)
        row = merge._asdict() | {
            "kept_cluster_id": partition.cluster_of(kept),
            "absorbed_cluster_id": partition.cluster_of(absorbed),
            "size": len(partition.members(absorbed)),
        }
        if not partition.join(kept, absorbed, merge.rule):  # A link that later merges outgrew.
            row |= {"absorbed_cluster_id": None, "size": 0}
        made_by[row["kept_cluster_id"]].append(row)
    tree, stack = [], [(0, row) for row in made_by[root_id]]
    while stack:
        depth, row = stack.pop()
        tree.append({"depth": depth} | row)
        stack += [(depth + 1, below) for below in made_by[row["absorbed_cluster_id"]]]
    return tree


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
        mention_ids = None
        if story is not None:
            wanted = {"story_ids": [find_story(connection, story).story_id]}
            document_ids = connection.scalars(
                load_queries("corrections")["story_documents"], wanted
            )
            mention_ids = live_mentions(connection, document_ids.all())
        query = load_queries("audit")["review"]
        rows = connection.execute(query, {"mention_ids": mention_ids, "limit": limit}).all()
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
