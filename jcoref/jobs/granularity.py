"""Bring your own granularity ontology or event durations, and take them out again.

An import holds for the documents that are analysed after it.
"""

from pathlib import Path

from jcoref.db.database import Database
from jcoref.db.runs import single_run
from jcoref.lexicon import storage
from jcoref.lexicon.durations import SHIPPED_DURATIONS, Agreement, agreement, read_durations
from jcoref.lexicon.granularity import Granularity
from jcoref.lexicon.ontology import SHIPPED_ONTOLOGY, ontology_lines, read_ontology


def export_ontology(database: Database, *, expanded: bool = False) -> list[str]:
    """The ontology in use, as lines of the paper's CSV: its hypernyms, or every synset."""
    with database.read() as connection:
        if "ontology" in storage.imported_parts(connection):
            classes = storage.load_classes(connection, expanded=expanded)
        else:
            classes = Granularity.shipped().classes if expanded else read_ontology(SHIPPED_ONTOLOGY)
    return list(ontology_lines(classes))


def import_ontology(database: Database, path: Path | str) -> dict[str, int]:
    """Replace the ontology with a file in the paper's CSV format."""
    assigned = read_ontology(Path(path))
    arguments = {"path": str(path)}
    with single_run(database, "granularity import", arguments=arguments) as (run, connection):
        synsets = storage.store_ontology(connection, assigned, run.run_id)
        run.counts.update(hypernyms=len(assigned), synsets=synsets)
    return dict(run.counts)


def import_durations(database: Database, path: Path | str) -> tuple[int, Agreement]:
    """Replace the durations. Returns how many there are, and how they agree with our own."""
    levels = read_durations(Path(path))
    arguments = {"path": str(path)}
    with single_run(database, "granularity durations", arguments=arguments) as (run, connection):
        storage.store_durations(connection, levels, run.run_id)
        run.counts["lemmas"] = len(levels)
    return len(levels), agreement(levels, read_durations(SHIPPED_DURATIONS))


def reset_granularity(database: Database) -> None:
    """Go back to the ontology and the durations that ship with jcoref."""
    with single_run(database, "granularity reset") as (_, connection):
        storage.store_shipped(connection, over_imports=True)
