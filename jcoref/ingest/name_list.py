"""The user's list of names, from a CSV or TSV file."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from jcoref.errors import JcorefError
from jcoref.ingest.delimited import Table, cell_id, open_table
from jcoref.ingest.files import File, check_decoded
from jcoref.ingest.records import InputError, ReadOptions, one_line, storable

MOST_NAMES = 1_000_000
LONGEST_CELL = 500

_FIELDS = {
    "id": re.compile(r"(list|entity|external|user|our)?id|identifier|key|code"),
    "name": re.compile(r"(full|entity|canonical|preferred)?name|label"),
    "alias": re.compile(r"(alias(es)?|aka|alsoknownas|(other|alt|alternat(iv)?e)names?)\d*"),
    "type": re.compile(r"(entity)?type|kind"),
}
_TYPES = {
    **dict.fromkeys(("person", "per", "people", "individual"), "person"),
    **dict.fromkeys(("organisation", "organization", "org", "company"), "organisation"),
    **dict.fromkeys(("place", "location", "loc", "gpe", "country", "city"), "place"),
    **dict.fromkeys(("", "other", "any"), None),
}
_BETWEEN_ALIASES = re.compile(r"[;|\r\n]")
# A comma may be part of one name, or stand between two.
_COMMA_IN_NAME = re.compile(
    r",\s*(jr|sr|ii|iii|iv|inc|ltd|llc|llp|l\.?p|plc|corp|co|d\.?c)\b", re.I
)


class ListRow(NamedTuple):
    """A row of the file. Several may have one ID."""

    list_id: str
    names: list[str]
    type: str | None
    origin: str


def read_name_list(path: Path, *, encoding: str | None = None) -> list[ListRow]:
    """Read all of a list, or raise an error that names the first line that is wrong."""
    if not path.is_file():
        raise JcorefError(f"There is no file {str(path)!r}.")
    with path.open("rb") as stream:
        file = File(str(path), path.name, None, stream, ReadOptions(encoding=encoding))
        return list(_read_rows(open_table(file, lambda names: len(_columns(names))), file.origin))


def _columns(names: list[str]) -> dict[str, list[int]]:
    columns: dict[str, list[int]] = {}
    for place, name in enumerate(names):
        for field, pattern in _FIELDS.items():
            if pattern.fullmatch(re.sub(r"[\W_]", "", name.lower())):
                columns.setdefault(field, []).append(place)
    if len(ids := columns.get("id", [])) > 1:  # As `names list` prints it: `id` and `entity_id`.
        columns["id"] = [place for place in ids if names[place].strip().lower() == "id"]
    return columns


def _read_rows(table: Table, origin: str) -> Iterator[ListRow]:
    columns = _columns(table.names)
    if len(columns.get("id", ())) != 1 or columns.keys().isdisjoint(("name", "alias")):
        found = ", ".join(table.names)[:200] or "none"
        raise JcorefError(
            f"{origin}: needs one column `id` and a column `name`, and may have `aliases` and "
            f"`type`. Its columns: {found}."
        )
    count = 0
    for line, cells in table.rows:
        try:
            if isinstance(cells, str):
                raise InputError(cells)
            row = _read_row(cells, table, columns, f"{origin}:{line}")
            if (count := count + len(row.names)) > MOST_NAMES:
                raise InputError(f"the list has more than {MOST_NAMES:,} names")
        except InputError as error:
            raise JcorefError(f"{origin}:{line}: {error}. Nothing was imported.") from None
        yield row


def _read_row(
    cells: list[str], table: Table, columns: dict[str, list[int]], origin: str
) -> ListRow:
    check_decoded("".join(cells), table.encoding)
    if any(cell.strip() for cell in cells[len(table.names) :]):
        raise InputError(
            f"has {len(cells)} cells under a header of {len(table.names)}: a cell with "
            f"{table.delimiter!r} in it needs quotes"
        )

    def values(field: str) -> list[str]:
        return [storable(cells[i]).strip() for i in columns.get(field, ()) if i < len(cells)]

    list_id, kind = cell_id("".join(values("id"))), "".join(values("type")[:1])
    aliases = [alias for cell in values("alias") for alias in _aliases(cell)]
    names = list(filter(None, map(one_line, (*values("name"), *aliases))))
    if not list_id or not names:
        raise InputError(f"has no {'name' if list_id else 'ID'}")
    if max(map(len, (list_id, *names))) > LONGEST_CELL:
        raise InputError(f"has a name or an ID of more than {LONGEST_CELL} characters")
    if kind.lower() not in _TYPES:
        raise InputError(f"has the type {kind[:40]!r}: use person, organisation, place or other")
    return ListRow(list_id, names, _TYPES[kind.lower()], origin)


def _aliases(cell: str) -> list[str]:
    aliases = _BETWEEN_ALIASES.split(cell)
    if len(aliases) == 1 and "," in _COMMA_IN_NAME.sub("", cell):
        raise InputError(
            f"has a comma in the aliases {cell[:80]!r}: put ; or | between aliases, or after a "
            "single one that has a comma"
        )
    return aliases
