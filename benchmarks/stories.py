"""How well and how cheaply documents are grouped into stories.

python benchmarks/stories.py quality ../shared/data
python benchmarks/stories.py cost ../shared/data
"""

import argparse
import datetime
import random
import time
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from sqlalchemy import Connection, text

from jcoref.db.database import Database, scratch_database
from jcoref.db.runs import single_run
from jcoref.db.tables.documents import documents
from jcoref.evaluation.corpora import read_corpus
from jcoref.evaluation.metrics import score
from jcoref.ingest.records import ReadOptions, Record
from jcoref.ingest.sources import read_paths
from jcoref.pipeline.waves import DOCUMENTS_PER_WAVE
from jcoref.stories.placement import place_documents

NIGHT = 100


def read(path: Path) -> list[Record]:
    return [item for item in read_paths([path], options=ReadOptions()) if isinstance(item, Record)]


def grouped(labels: Iterable[Hashable]) -> list[list[int]]:
    places = defaultdict(list)
    for place, label in enumerate(labels):
        places[label].append(place)
    return list(places.values())


def cpu_seconds(connection: Connection) -> float:
    """The CPU time of this process and, on Linux, of its server process."""
    server = Path(f"/proc/{connection.scalar(text('SELECT pg_backend_pid()'))}/schedstat")
    return time.process_time() + (
        int(server.read_text().split()[0]) / 1e9 if server.exists() else 0
    )


def place(database: Database, wave: Sequence[Record], *, keep: bool = True) -> float:
    """Store and place one wave, and return the CPU seconds that placing took."""
    with single_run(database, "benchmark", dry_run=not keep) as (run, connection):
        rows = [
            {
                "text": record.text,
                "published_at": record.published,
                "added_run_id": run.run_id,
                "stored_run_id": run.run_id,
            }
            for record in wave
        ]
        ids = connection.scalars(documents.insert().returning(documents.c.document_id), rows).all()
        started = cpu_seconds(connection)
        place_documents(connection, run.run_id, ids)
        return cpu_seconds(connection) - started


def empty(database: Database) -> None:
    with database.begin() as connection:
        connection.execute(text("TRUNCATE documents, stories CASCADE"))


def b3(database: Database, waves: Sequence[Sequence[Record]]) -> float:
    empty(database)
    for wave in waves:
        place(database, wave)
    with database.read() as connection:
        found = grouped(
            connection.scalars(text("SELECT story_id FROM documents ORDER BY document_id"))
        )
    return score(grouped(record.story for wave in waves for record in wave), found).b3.f1


def quality(database: Database, data: Path) -> None:
    corpora = {
        name: [replace(item.record, story=item.story) for item in read_corpus(data / name, split)]
        for name, split in (("ecbplus", "train+dev"), ("gvc", "train"))
    }
    corpora["news-stories"] = read(data / "news-stories")
    print(f"{'B3 F1':<14}{'articles':>9}{'at once':>9}{'by day':>9}{'5 at random':>13}")
    for name, records in corpora.items():
        days = [str(record.published and record.published.date()) for record in records]
        by_day = sorted(grouped(days), key=lambda places: days[places[0]])
        shuffled = random.Random(0).sample(records, len(records))
        at_once, daily, at_random = (
            b3(database, waves)
            for waves in (
                [records],
                [[records[place] for place in places] for places in by_day],
                [shuffled[start::5] for start in range(5)],
            )
        )
        print(f"{name:<14}{len(records):>9}{at_once:>9.3f}{daily:>9.3f}{at_random:>13.3f}")


def cost(database: Database, data: Path) -> None:
    records = read(data / "news-bulk")
    first = datetime.datetime(2020, 1, 1, tzinfo=datetime.UTC)
    squeezed = [
        replace(record, published=first + datetime.timedelta(days=place / 2000))
        for place, record in enumerate(records)
    ]
    print("Milliseconds of CPU an article, the server's included")
    print(f"{'':<14}{'archive':>9}{'a wave':>9}{f'a night of {NIGHT}':>16}")
    for name, archive in (("14 a day", records), ("2,000 a day", squeezed)):
        empty(database)
        for start in range(0, len(archive), DOCUMENTS_PER_WAVE):
            wave = archive[start : start + DOCUMENTS_PER_WAVE]
            night = place(database, wave[:NIGHT], keep=False) / NIGHT
            whole = place(database, wave) / len(wave)
            print(f"{name:<14}{start:>9}{whole * 1000:>9.1f}{night * 1000:>16.1f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["quality", "cost"])
    parser.add_argument("data", type=Path, help="the folder of the corpora")
    arguments = parser.parse_args()
    with scratch_database() as scratch:
        {"quality": quality, "cost": cost}[arguments.measure](scratch, arguments.data)
