"""The ontology and the durations in Postgres."""

from collections.abc import Mapping
from hashlib import sha256

from sqlalchemy import Connection, delete, insert, select

from jcoref.db.copy import copy_rows
from jcoref.db.tables.lexicon import (
    durations,
    granularity_classes,
    granularity_sources,
    granularity_synsets,
)
from jcoref.lexicon.durations import SHIPPED_DURATIONS, read_durations
from jcoref.lexicon.ontology import CLASSES, SHIPPED_ONTOLOGY, expand, read_ontology

_SHIPPED = {"ontology": SHIPPED_ONTOLOGY, "durations": SHIPPED_DURATIONS}


def store_ontology(connection: Connection, assigned: Mapping[int, str], run_id: int | None) -> int:
    """Replace the ontology, and count its synsets. With no run, it is the shipped one."""
    connection.execute(delete(granularity_synsets))
    connection.execute(delete(granularity_classes))
    classes = ((name, *grain) for name, grain in CLASSES.items())
    copy_rows(connection, "granularity_classes", granularity_classes.c.keys(), classes)
    rows = [(synset, nearest, assigned[nearest]) for synset, nearest in expand(assigned).items()]
    copy_rows(connection, "granularity_synsets", granularity_synsets.c.keys(), rows)
    _note_source(connection, "ontology", run_id)
    return len(rows)


def store_durations(connection: Connection, levels: Mapping[str, str], run_id: int | None) -> None:
    """Replace the durations. With no run, they are the shipped ones."""
    connection.execute(delete(durations))
    copy_rows(connection, "durations", ("lemma", "level"), levels.items())
    _note_source(connection, "durations", run_id)


def store_shipped(connection: Connection, *, over_imports: bool = False) -> None:
    """Store our own tables where there are none yet, or those of another version of jcoref."""
    kept = set() if over_imports else imported_parts(connection)
    query = select(granularity_sources.c.part, granularity_sources.c.shipped_checksum)
    kept |= {part for part, checksum in connection.execute(query) if checksum == _checksum(part)}
    if "ontology" not in kept:
        store_ontology(connection, read_ontology(SHIPPED_ONTOLOGY), None)
    if "durations" not in kept:
        store_durations(connection, read_durations(SHIPPED_DURATIONS), None)


def imported_parts(connection: Connection) -> set[str]:
    """Which of "ontology" and "durations" are a user's own."""
    imported = granularity_sources.c.imported_run_id.is_not(None)
    return set(connection.scalars(select(granularity_sources.c.part).where(imported)))


def load_classes(connection: Connection, *, expanded: bool = True) -> dict[int, str]:
    """Each synset's class; or only those of the synsets that were assigned one."""
    columns = granularity_synsets.c
    query = select(columns.synset, columns["class"])
    if not expanded:
        query = query.where(columns.synset == columns.hypernym)
    return dict(connection.execute(query).all())


def load_durations(connection: Connection) -> dict[str, str]:
    return dict(connection.execute(select(durations)).all())


def _checksum(part: str) -> str:
    return sha256(_SHIPPED[part].read_bytes()).hexdigest()


def _note_source(connection: Connection, part: str, run_id: int | None) -> None:
    connection.execute(delete(granularity_sources).where(granularity_sources.c.part == part))
    checksum = _checksum(part) if run_id is None else None
    connection.execute(
        insert(granularity_sources).values(
            part=part, shipped_checksum=checksum, imported_run_id=run_id
        )
    )
