"""Listing, exporting and importing people's judgements."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError

from jcoref.db.database import Database
from jcoref.db.queries import load_queries
from jcoref.errors import JcorefError
from jcoref.history.exchange import Judgement, judgements_in_force, labelled_documents, take_up
from jcoref.history.outcome import Correction, correction


def judgements(database: Database) -> list[dict[str, Any]]:
    """The judgements about mentions that are in force, the latest first."""
    with database.read() as connection:
        return list(map(dict, connection.execute(load_queries("audit")["in_force"]).mappings()))


def export_judgements(database: Database, *, labelled: bool = False) -> list[dict[str, Any]]:
    """The judgements in force, anchored to text; or with `labelled`, as documents for `train`."""
    with database.read() as connection:
        if labelled:
            return list(labelled_documents(connection))
        return [
            one.model_dump(mode="json", exclude_none=True)
            for one in judgements_in_force(connection)
        ]


def import_judgements(
    database: Database, path: str | Path, *, reason: str | None = None, dry_run: bool = False
) -> Correction:
    """Take up exported judgements. Those whose text is not here are listed as `skipped`."""
    lines = {
        number: line
        for number, line in enumerate(Path(path).read_bytes().splitlines(), 1)
        if line.strip()
    }
    wanted = []
    for number, line in lines.items():
        try:
            wanted.append(Judgement.model_validate_json(line.decode("utf-8-sig")))
        except UnicodeDecodeError:
            raise JcorefError(f"{path}, line {number}: not UTF-8. Nothing was imported.") from None
        except ValidationError as error:
            first = error.errors()[0]
            cause = ": ".join(filter(None, (".".join(map(str, first["loc"])), first["msg"])))
            raise JcorefError(f"{path}, line {number}: {cause}. Nothing was imported.") from None
    this = correction(
        database, "judgements import", {"path": str(path)}, reason=reason, dry_run=dry_run
    )
    with this as (connection, run_id, outcome):
        numbers = list(lines)
        outcome.skipped = [
            f"{path}, line {numbers[place]}: its articles or mentions are not in this database."
            for place in take_up(connection, run_id, wanted)
        ]
    return outcome
