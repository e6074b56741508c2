"""Changing the user's list of names, and the links that follow from it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby

from sqlalchemy import Connection

from jcoref.db.copy import copy_rows
from jcoref.db.queries import load_queries
from jcoref.resolve.merge_log import undo_merges
from jcoref.resolve.names.choice import Name, NameType, key_of
from jcoref.resolve.names.listed import NameList, lookup_keys
from jcoref.resolve.names.spelling import name_words
from jcoref.resolve.publish import mark_stale

_COLUMNS = ("list_id", "name", "type", "is_alias", "name_key", "person_key", "usual_key")


@dataclass(frozen=True, slots=True)
class Entry:
    """One entity of the user's list: its name, then its aliases."""

    names: tuple[str, ...]
    type: NameType | None = None


def stored_entries(connection: Connection) -> dict[str, Entry]:
    """The list as it stands, by the user's IDs."""
    rows = connection.execute(load_queries("names")["list_entries"])
    return {row.id: Entry((row.name, *row.aliases), row.type) for row in rows}


def change_entries(
    connection: Connection, run_id: int, changes: Mapping[str, Entry | None]
) -> list[int]:
    """Add, replace or (with None) remove entries, and undo the links that no longer hold.

    Returns the clusters that hold one of the names. The caller publishes, which links them.
    """
    queries = load_queries("names")
    retired = {"run_id": run_id, "name_keys": [key_of("listed", list_id) for list_id in changes]}
    keys = {key for row in connection.execute(queries["retire_entries"], retired) for key in row}
    rows = [
        (list_id, name, entry.type, place > 0, key_of("listed", list_id), *lookup_keys(name))
        for list_id, entry in changes.items()
        if entry
        for place, name in enumerate(entry.names)
    ]
    copy_rows(connection, "listed_names", (*_COLUMNS, "added_run_id"), ((*r, run_id) for r in rows))
    keys.update(key for row in rows for key in row[-2:])
    if not keys:
        return []
    names = [
        name
        for name in connection.scalars(queries["archive_names"])
        if name_words(name) and not keys.isdisjoint(lookup_keys(name))
    ]
    cluster_ids = list(connection.scalars(queries["clusters_named"], {"names": names}))
    # A cluster's ID is that of one of its mentions.
    mark_stale(connection, [*cluster_ids, *_undo_lapsed_links(connection, run_id, cluster_ids)])
    return cluster_ids


def undo_entries(connection: Connection, run_id: int, undone_run_id: int) -> None:
    """Put back the entries that a run changed, unless a later one changed them again."""
    rows = connection.execute(load_queries("names")["entries_before"], {"run_id": undone_run_id})
    changes: dict[str, Entry | None] = {}
    for list_id, grouped in groupby(rows, lambda row: row.list_id):
        former = [row for row in grouped if row.name is not None]
        names = tuple(row.name for row in former)
        changes[list_id] = Entry(names, former[0].type) if former else None
    if changes:
        change_entries(connection, run_id, changes)


def _undo_lapsed_links(connection: Connection, run_id: int, ids: list[int]) -> Iterable[int]:
    """Undo the links whose ends no longer link under one key, and list their clusters."""
    rows = connection.execute(load_queries("names")["automatic_links"], {"cluster_ids": ids}).all()
    ends = [
        (Name.tagged(row.left_name, row.left_type), Name.tagged(row.right_name, row.right_type))
        for row in rows
    ]
    names = {name for pair in ends for name in pair}
    listed = NameList(connection, names)
    keys = {name: listed.link_key(name) for name in names}
    lapsed = [
        row
        for row, (left, right) in zip(rows, ends, strict=True)
        if keys[left] is None
        or keys[left] != keys[right]
        or (row.rule == "listed_name" and not listed.entries(left))
    ]
    undo_merges(connection, run_id, [row.merge_id for row in lapsed])
    return [cluster_id for row in lapsed for cluster_id in (row.left_id, row.right_id)]
