"""How long the other commands take, from a shell and from Python. It prunes the archive.

The corrections are dry runs, which do all the work and then roll it back.
"""

import datetime
import time
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.job import jcoref
from benchmarks.queries import hardest_subjects
from jcoref import api

PRUNED = 50  # Articles, about.


class Timing(NamedTuple):
    """In seconds. What takes long, and so hardly differs, is not timed from Python."""

    command: str
    shell: float
    python: float | None


def measure(home: Path) -> Iterator[Timing]:
    with api.connect(home=home) as database:
        for name, arguments, function in _commands(database, home.parent):
            shell = seconds(partial(jcoref, home, *arguments))
            yield Timing(name, shell, function and seconds(function))


def seconds(action: Callable[[], object]) -> float:
    started = time.monotonic()
    action()
    return time.monotonic() - started


def _commands(
    database: api.Database, folder: Path
) -> Iterator[tuple[str, tuple[object, ...], Callable[[], object] | None]]:
    def first(query: str) -> list[object]:
        return list(api.sql(database, f"{query} LIMIT 1")[0].values())

    def read(subject: str) -> None:
        with api.export(database, subject) as found:
            deque(found.rows, 0)

    it = hardest_subjects(database)
    for name in ("status", "stories", "events", "entities", "review"):
        yield name, (name,), partial(getattr(api, name), database)
    yield "check", ("check",), None
    yield "show", ("show", it.person_id), partial(api.show, database, it.person_id)
    for subject in ("events", "mentions"):
        output = folder / f"{subject}.parquet"
        yield f"export {subject}", ("export", subject, "-o", output), partial(read, subject)

    in_story = f"FROM articles WHERE story_id = {it.story_id} AND copy_of IS NULL"
    [article] = first(f"SELECT document_id {in_story} ORDER BY document_id")
    pair = first(
        f"SELECT left_mention_id, right_mention_id FROM merges WHERE merge_id = {it.merge_id}"
    )
    names = folder / "names.csv"
    names.write_text(f"id,name\nP1,{it.person}\n", encoding="utf-8")
    corrections: dict[str, tuple[Callable[..., object], list[object], list[object]]] = {
        "separate": (api.separate, pair, pair),
        "retract": (api.retract, [article], [article]),
        "stories split": (api.split_story, [article], [[article]]),
        "names import": (api.import_names, [names], [names]),
    }
    for name, (function, words, values) in corrections.items():
        call = partial(function, database, *values, dry_run=True)
        yield name, (*name.split(), *words, "--dry-run"), call

    yield "db backup", ("db", "backup", folder / "backup", "--replace"), None
    ends = "SELECT last_reported_at, sum(article_count) OVER (ORDER BY last_reported_at) AS so_far"
    [last] = first(
        f"SELECT last_reported_at FROM ({ends} FROM story_summaries) AS story"
        f" WHERE so_far >= {PRUNED} ORDER BY so_far"
    )
    assert isinstance(last, datetime.datetime)
    yield "prune", ("prune", "--before", last.date() + datetime.timedelta(days=1), "--yes"), None
