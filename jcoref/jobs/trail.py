"""The history a page at a time: a cluster's merges, and what a run changed."""

from jcoref.db.database import Database
from jcoref.history.explaining import explain_merges
from jcoref.history.lookup import find_run
from jcoref.jobs.audit import merge_tree
from jcoref.jobs.listings import Row
from jcoref.jobs.reading import read_rows


def merges(database: Database, cluster_id: int, *, limit: int, offset: int) -> list[Row]:
    """A page of a cluster's merge tree, each merge with its `grounds`."""
    tree = merge_tree(database, cluster_id, limit=limit, offset=offset)
    with database.read() as connection:
        grounds = explain_merges(connection, [merge["merge_id"] for merge in tree])
    return [merge | {"grounds": own} for merge, own in zip(tree, grounds, strict=True)]


def run_summary(database: Database, run_id: int) -> Row:
    """A run, with the `stories` that it added most to."""
    with database.read() as connection:
        found = find_run(connection, run_id)._asdict()
        return found | {"stories": read_rows(connection, "run_stories", id=run_id)}


def run_changes(database: Database, run_id: int, *, limit: int, offset: int) -> list[Row]:
    """A page of the clusters that a run changed, as they are now."""
    with database.read() as connection:
        return read_rows(connection, "run_changes", id=run_id, limit=limit, offset=offset)
