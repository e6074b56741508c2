"""The user's own list of names and aliases, with their IDs."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, cast

from sqlalchemy import Connection

from jcoref.db.database import Database
from jcoref.db.queries import load_queries
from jcoref.errors import JcorefError
from jcoref.history.outcome import Correction, correction
from jcoref.history.replay import decide_again, take_apart
from jcoref.ingest.name_list import ListRow, read_name_list
from jcoref.resolve.merge_log import ends
from jcoref.resolve.names.choice import NameType
from jcoref.resolve.names.entries import Entry, change_entries, stored_entries
from jcoref.resolve.names.listed import listed_mentions
from jcoref.resolve.names.spelling import Words, name_words
from jcoref.resolve.partition import Marks, Partition
from jcoref.resolve.publish import publish

_MOST_NOTES = 10


def names(database: Database) -> list[dict[str, Any]]:
    """The list: each entry's ID, name, type and aliases, and its entity if the archive has one."""
    with database.read() as connection:
        return list(map(dict, connection.execute(load_queries("names")["list_entries"]).mappings()))


def import_names(
    database: Database,
    path: str | Path,
    *,
    replace: bool = False,
    encoding: str | None = None,
    reason: str | None = None,
    dry_run: bool = False,
) -> Correction:
    """Add or update the file's entries, and set the archive's entities right by them.

    With `replace`, the entries that the file lacks are removed.
    """
    entries = _entries(read_name_list(Path(path), encoding=encoding))
    arguments = {"path": str(path), "replace": replace}
    this = correction(database, "names import", arguments, reason=reason, dry_run=dry_run)
    with this as (connection, run_id, outcome):
        stored = stored_entries(connection)
        removed = [list_id for list_id in stored if replace and list_id not in entries]
        changed = {key: entry for key, entry in entries.items() if stored.get(key) != entry}
        cluster_ids = change_entries(connection, run_id, changed | dict.fromkeys(removed))
        _part_entries(connection, run_id, cluster_ids)
        publish(connection, run_id, new_links="anywhere")
        added = len(changed.keys() - stored.keys())
        outcome.notes = [
            f"Entries: {added:,} added, {len(changed) - added:,} changed, "
            f"{len(entries) - len(changed):,} unchanged, {len(removed):,} removed.",
            *_shared_names(entries if replace else stored | entries)[:_MOST_NOTES],
        ]
    return outcome


def _entries(rows: Iterable[ListRow]) -> dict[str, Entry]:
    """Gather the rows of each ID."""
    spellings: dict[str, dict[Words, str]] = {}
    types: dict[str, str] = {}
    for row in rows:
        for name in row.names:
            if not (words := name_words(name)):
                raise JcorefError(f"{row.origin}: {name!r} is no name. Nothing was imported.")
            spellings.setdefault(row.list_id, {}).setdefault(words, name)
        if row.type and types.setdefault(row.list_id, row.type) != row.type:
            raise JcorefError(
                f"{row.origin}: the ID {row.list_id!r} has the type {row.type} here and "
                f"{types[row.list_id]} above. Nothing was imported."
            )
    return {
        list_id: Entry(tuple(held.values()), cast(NameType | None, types.get(list_id)))
        for list_id, held in spellings.items()
    }


def _part_entries(connection: Connection, run_id: int, cluster_ids: list[int]) -> None:
    """Undo the merges within a story that joined the names of two entries."""
    listed = listed_mentions(connection, cluster_ids)
    mixed = [held for held in listed.values() if len(set(held.values())) > 1]
    marks: dict[int, Marks] = {one: {"name": key} for held in mixed for one, key in held.items()}
    replay, wanted = load_queries("replay"), {"mention_ids": list(marks)}
    members = connection.scalars(replay["cluster_mates"], wanted).all()
    allowed, undo = Partition.of_singletons(members, marks), set()
    for merge in connection.execute(replay["story_merges"], {"mention_ids": members}):
        if not allowed.join(*ends(merge), merge.rule) and merge.rule != "judgement":
            undo.add(merge.merge_id)
    if undo:
        decide_again(connection, run_id, take_apart(connection, run_id, marks, undo=undo))


def _shared_names(entries: Mapping[str, Entry]) -> list[str]:
    bearers: dict[object, list[tuple[str, str]]] = {}
    for list_id, entry in entries.items():
        for name in entry.names:
            bearers.setdefault((name_words(name), entry.type), []).append((name, list_id))
    return [
        f"{found[0][0]!r} is a name of both {found[0][1]} and {found[1][1]}, so links to neither."
        for found in bearers.values()
        if len(found) > 1
    ]
