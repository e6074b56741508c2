"""How well and how cheaply documents are stored and grouped into stories.

python -m benchmarks.stories quality ../shared/data
python -m benchmarks.stories cost ../shared/data
"""

import argparse
import datetime
import random
import resource
import time
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from sqlalchemy import Connection, text

from jcoref.db.database import Database, scratch_database
from jcoref.db.queries import load_queries
from jcoref.db.runs import single_run
from jcoref.evaluation.corpora import read_corpus
from jcoref.evaluation.metrics import score
from jcoref.ingest.records import Record
from jcoref.ingest.sources import read_paths
from jcoref.ingest.store import store_records
from jcoref.pipeline.waves import DOCUMENTS_PER_WAVE
from jcoref.stories.placement import place_documents

NIGHT = 100


def read(path: Path) -> Iterator[Record]:
    return (item for item in read_paths([path]) if isinstance(item, Record))


def grouped(labels: Iterable[Hashable]) -> list[list[int]]:
    places = defaultdict(list)
    for place, label in enumerate(labels):
        places[label].append(place)
    return list(places.values())


def cpu_seconds(connection: Connection) -> float:
    """The CPU time of this process and of its server process, as Linux counts it."""
    server = Path(f"/proc/{connection.scalar(text('SELECT pg_backend_pid()'))}/schedstat")
    return time.process_time() + int(server.read_text().split()[0]) / 1e9


def load(database: Database, wave: Sequence[Record], *, keep: bool = True) -> tuple[float, float]:
    """Store and place one wave as `run` does, and return the CPU seconds that each took."""
    queries = load_queries("waves")
    with single_run(database, "benchmark", dry_run=not keep) as (run, connection):
        started = cpu_seconds(connection)
        store_records(connection, run.run_id, wave)
        stored = cpu_seconds(connection)
        admitted = connection.scalars(queries["admit"], {"limit": len(wave)}).all()
        place_documents(connection, run.run_id, admitted)
        placed = cpu_seconds(connection)
        connection.execute(queries["set_state"], {"document_ids": admitted, "state": "resolved"})
        connection.execute(queries["gather_statistics"])
    return stored - started, placed - stored


def b3(database: Database, waves: Sequence[Sequence[Record]]) -> float:
    """An article that is left without a story counts as a story of its own."""
    for wave in waves:
        load(database, wave)
    with database.begin() as connection:
        rows = connection.execute(text("SELECT external_id, story_id FROM documents"))
        story_of = {row.external_id: row.story_id for row in rows}
        connection.execute(text("TRUNCATE documents, stories CASCADE"))
    records = [record for wave in waves for record in wave]
    found = grouped(story_of.get(record.external_id) or record.origin for record in records)
    return score(grouped(record.story for record in records), found).b3.f1


def quality(data: Path) -> None:
    corpora = {
        name: [replace(item.record, story=item.story) for item in read_corpus(data / name, split)]
        for name, split in (("ecbplus", "train+dev"), ("gvc", "train"))
    }
    corpora["news-stories"] = list(read(data / "news-stories"))
    print(f"{'B3 F1':<14}{'articles':>9}{'at once':>9}{'by day':>9}{'5 at random':>13}")
    with scratch_database() as database:
        for name, records in corpora.items():
            days = [str(record.published and record.published.date()) for record in records]
            by_day = sorted(grouped(days), key=lambda places: days[places[0]])
            shuffled = random.Random(0).sample(records, len(records))
            at_once = b3(database, [records])
            daily = b3(database, [[records[place] for place in places] for places in by_day])
            at_random = b3(database, [shuffled[start::5] for start in range(5)])
            print(f"{name:<14}{len(records):>9}{at_once:>9.3f}{daily:>9.3f}{at_random:>13.3f}")


def squeezed(records: Iterable[Record], *, per_day: int) -> Iterator[Record]:
    first = datetime.datetime(2020, 1, 1, tzinfo=datetime.UTC)
    for place, record in enumerate(records):
        yield replace(record, published=first + datetime.timedelta(days=place / per_day))


def cost(data: Path) -> None:
    print("Milliseconds of CPU an article, the server's included")
    print(f"{'':<23}{f'a night of {NIGHT}':>18}{f'a wave of {DOCUMENTS_PER_WAVE}':>18}")
    print(f"{'':<14}{'archive':>9}{f'''{'store':>9}{'place':>9}''' * 2}{'peak MB':>9}")
    archives = {
        "14 a day": read(data / "news-bulk"),
        "2,000 a day": squeezed(read(data / "news-bulk"), per_day=2000),
    }
    for name, records in archives.items():
        with scratch_database() as database:
            size = 0
            while wave := list(islice(records, DOCUMENTS_PER_WAVE)):
                night = [seconds / NIGHT for seconds in load(database, wave[:NIGHT], keep=False)]
                whole = [seconds / len(wave) for seconds in load(database, wave)]
                times = "".join(f"{seconds * 1000:>9.1f}" for seconds in (*night, *whole))
                peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
                print(f"{name:<14}{size:>9}{times}{peak:>9}", flush=True)
                size += len(wave)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["quality", "cost"])
    parser.add_argument("data", type=Path, help="the folder of the corpora")
    arguments = parser.parse_args()
    {"quality": quality, "cost": cost}[arguments.measure](arguments.data)
