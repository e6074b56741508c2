"""Looking names up in the user's own list."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, Row

from jcoref.db.queries import load_queries
from jcoref.resolve.names.choice import Name, key_of
from jcoref.resolve.names.spelling import middle_names_agree, name_words, person


def lookup_keys(text: str) -> tuple[int, int]:
    """The keys that a name is looked up under: read as a person's, and as any other."""
    name = Name(text, None)
    surname = () if name.person.first else name.person.middle
    return key_of("person", *name.person.key, *surname), key_of(*name.usual)


class NameList:
    """The part of the user's list that may concern some names."""

    def __init__(self, connection: Connection, names: Iterable[Name]) -> None:
        keys = {key for text in {name.text for name in names} for key in lookup_keys(text)}
        self._rows: dict[int, list[Row[Any]]] = {}
        for row in connection.execute(load_queries("names")["listed_matches"], {"keys": [*keys]}):
            self._rows.setdefault(row.person_key, []).append(row)
            self._rows.setdefault(row.usual_key, []).append(row)

    def entries(self, name: Name) -> set[int]:
        """The name keys of the entries that have this name. An exact spelling wins."""
        if not self._rows:
            return set()
        person_key, usual_key = lookup_keys(name.text)
        rows = list(self._rows.get(usual_key, ()))
        if name.type == "person":
            rows += [
                row
                for row in self._rows.get(person_key, ())
                if middle_names_agree(person(row.name).middle, name.person.middle)
            ]
        # The tagger leaves many firms without a type.
        rows = [row for row in rows if row.type in (None, name.type or "organisation")]
        exact = [row for row in rows if name_words(row.name) == name_words(name.text)]
        return {row.name_key for row in exact or rows}

    def link_key(self, name: Name) -> int | None:
        """What a name links under: its entry, nothing if it has several, or else itself."""
        entries = self.entries(name)
        if not entries:
            return name.key
        return entries.pop() if len(entries) == 1 else None


def listed_mentions(
    connection: Connection, cluster_ids: Sequence[int]
) -> dict[int, dict[int, int]]:
    """For each of these clusters that has any, the mentions that name an entry, with its key.

    A bare surname does not count: "Trump" may be an alias of one entry and stand for another.
    """
    query = load_queries("names")["names_to_look_up"]
    rows = connection.execute(query, {"cluster_ids": cluster_ids}).all()
    names = {row: Name.tagged(row.name, row.name_type) for row in rows if name_words(row.name)}
    full = {name for name in names.values() if name.type != "person" or name.is_full_person}
    if not full:
        return {}
    listed = NameList(connection, full)
    keys = {name: found.pop() for name in full if len(found := listed.entries(name)) == 1}
    mentions: dict[int, dict[int, int]] = {}
    for row, name in names.items():
        if name in keys:
            mentions.setdefault(row.cluster_id, {})[row.mention_id] = keys[name]
    return mentions
