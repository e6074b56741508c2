"""How long each cookbook query and each explorer page takes, on the archive that the settings name.

    python -m benchmarks.queries

They are asked of the archive's hardest cases: the person with the most mentions, the longest
story, the most reported event and the latest run. Nothing is changed.
"""

import argparse
import datetime
import gc
import re
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import httpx

from jcoref.cli.output import print_rows
from jcoref.db.database import Database, connect
from jcoref.explorer.server import serve
from jcoref.jobs.sql import sql

COOKBOOK = Path(__file__).resolve().parents[1] / "docs" / "cookbook.md"


@dataclass(frozen=True, kw_only=True)
class Subjects:
    """What the questions are asked of."""

    person: str
    person_id: int
    last_mention_id: int
    place: str
    story_id: int
    event_id: int
    document_id: int
    merge_id: int
    run_id: int
    last_day: datetime.date


class Timing(NamedTuple):
    kind: str
    name: str
    median_ms: float
    p95_ms: float


def hardest_subjects(database: Database) -> Subjects:
    def first(query: str) -> Any:
        return next(iter(sql(database, f"{query} LIMIT 1")[0].values()))

    commonest = "FROM entities WHERE is_named AND type = '{}' ORDER BY mention_count DESC".format
    person_id = first(f"SELECT entity_id {commonest('person')}")
    mentions = f"FROM chain_mentions WHERE cluster_id = {person_id} GROUP BY cluster_id"
    return Subjects(
        person=first(f"SELECT label {commonest('person')}"),
        person_id=person_id,
        last_mention_id=first(f"SELECT max(mention_id) {mentions}"),
        place=first(f"SELECT label {commonest('place')}"),
        story_id=first("SELECT story_id FROM story_summaries ORDER BY article_count DESC"),
        event_id=first("SELECT event_id FROM event_chains ORDER BY source_count DESC, event_id"),
        document_id=first("SELECT document_id FROM articles ORDER BY length(text) DESC"),
        merge_id=first("SELECT max(merge_id) FROM merge_history WHERE score IS NOT NULL"),
        run_id=first("SELECT run_id FROM cluster_changes ORDER BY change_id DESC"),
        last_day=first("SELECT CAST(max(published_at) AS date) FROM articles"),
    )


def recipes(subjects: Subjects) -> dict[str, str]:
    """The cookbook's queries by their questions, with the subjects in place of its examples."""
    examples = {
        "'Conrad Vessary'": _literal(subjects.person),
        "'Northmere'": _literal(subjects.place),
        "'2026-03-02'": _literal(subjects.last_day - datetime.timedelta(days=6)),
        "'2026-03-08'": _literal(subjects.last_day),
        "story_id = 4": f"story_id = {subjects.story_id}",
        "= 9000004": f"= {subjects.event_id}",
        "run_id > 0": f"run_id > {subjects.run_id - 1}",
    }
    text = re.sub(
        "|".join(examples), lambda found: examples[found[0]], COOKBOOK.read_text(encoding="utf-8")
    )
    return dict(re.findall(r"^### ([^\n]+)\n[^#]*?```sql\n(.*?)```", text, re.M | re.S))


def pages(subjects: Subjects) -> dict[str, str]:
    """Every page of the explorer that is reached by a link or a search."""
    surname = quote(subjects.person.split()[-1])
    person, event, story = subjects.person_id, subjects.event_id, subjects.story_id
    return {
        "Home": "/",
        "Search for the person": f"/search?text={surname}",
        "Search for two words": "/search?text=police+arrested",
        "Stories": "/stories",
        "Stories of the person": f"/stories?entity={person}",
        "Events": "/events",
        "Events, newest first": "/events?order=newest",
        "Events of the person": f"/events?entity={person}&order=oldest",
        "Events since a run": f"/events?after_run={subjects.run_id - 1}",
        "Entities": "/entities",
        "Entities, newest first": "/entities?order=newest",
        "Story": f"/stories/{story}",
        "Story, every event": f"/stories/{story}?all",
        "Article": f"/articles/{subjects.document_id}",
        "Event": f"/clusters/{event}",
        "Person": f"/clusters/{person}",
        "Merge": f"/merges/{subjects.merge_id}",
        "Why": f"/why?one={person}&other={subjects.last_mention_id}",
        "Review": "/review",
        "Runs": "/runs",
        "Run": f"/runs/{subjects.run_id}",
    }


def measure(database: Database, *, repeats: int = 20) -> list[Timing]:
    """Time every query and page, from the call to the last row or byte, after one warm-up."""
    subjects = hardest_subjects(database)
    timings = [
        _time("query", question, partial(sql, database, query), repeats)
        for question, query in recipes(subjects).items()
    ]
    with (
        serve(database) as explorer,
        httpx.Client(base_url=explorer.url, trust_env=False) as client,
    ):

        def visit(path: str) -> None:
            client.get(path, timeout=60).raise_for_status()

        gc.freeze()  # As `jcoref serve` does.
        for name, path in pages(subjects).items():
            timings.append(_time("page", name, partial(visit, path), repeats))
    return timings


def _time(kind: str, name: str, action: Callable[[], object], repeats: int) -> Timing:
    action()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(1000 * (time.perf_counter() - start))
    p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
    return Timing(kind, name, round(statistics.median(times), 1), round(p95, 1))


def _literal(value: object) -> str:
    return "'" + str(value).replace("'", "''") + "'"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=20, help="at least 2")
    with connect() as archive:
        print_rows(measure(archive, repeats=parser.parse_args().repeats))
