"""How long the audit and the corrections take, each as a whole command.

python -m benchmarks.corrections [--repeats N]

It works on the database that the settings name. Every rollback is rolled back in turn, so the
clusters end as they began, but the history keeps those runs.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from typing import Any, NamedTuple

from sqlalchemy import text

from jcoref import settings
from jcoref.db.database import Database, connect

START_UP = 'sql "SELECT 1"'

LIVE_MERGE = """
    SELECT merge_id, kept_cluster_id, left_mention_id, right_mention_id FROM merges
    WHERE merge_id >= (SELECT CAST(max(merge_id) * :share AS bigint) FROM merges)
      AND undone_by_run_id IS NULL
    ORDER BY merge_id LIMIT 1"""
WIDEST_ENTITY = "SELECT entity_id FROM entities ORDER BY story_count DESC, entity_id LIMIT 1"
MERGES_OF_ENTITY = """
    SELECT merge_id, left_mention_id, right_mention_id
    FROM memberships JOIN merges ON left_mention_id = mention_id
    WHERE chain_id = :entity_id AND level = :level AND undone_by_run_id IS NULL
    ORDER BY merge_id"""


class Timing(NamedTuple):
    """`ratio` is the median over that of a command which only starts and connects."""

    command: str
    median_seconds: float
    worst_seconds: float
    ratio: float


def measure(database: Database, repeats: int = 11, seed: int = 0) -> list[Timing]:
    """Time each command on random merges, and on the entity that is in the most stories."""
    chance, seconds = random.Random(seed), defaultdict(list)
    environment = os.environ | {settings.DATABASE_URL: database.url}

    def rows(query: str, **parameters: object) -> list[Any]:
        with database.read() as connection:
            return list(connection.execute(text(query), parameters))

    def timed(name: str, *arguments: object) -> str:
        command = [sys.executable, "-m", "jcoref", *map(str, arguments)]
        started = time.perf_counter()
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        seconds[name].append(time.perf_counter() - started)
        if done.returncode:
            raise RuntimeError(f"jcoref {' '.join(command[3:])} failed: {done.stderr}")
        return done.stdout

    def roll_back(name: str, merge: Any) -> None:
        outcome = json.loads(timed(name, "rollback", "merge", merge.merge_id, "--format", "json"))
        timed("rollback run, of a rollback", "rollback", "run", outcome["run_id"])

    [(entity_id,)] = rows(WIDEST_ENTITY)
    for _ in range(repeats):
        timed(START_UP, "sql", "SELECT 1")
        timed("history", "history")
        [merge] = rows(LIVE_MERGE, share=chance.random())
        [other] = rows(LIVE_MERGE, share=chance.random())
        timed("history CLUSTER", "history", merge.kept_cluster_id)
        timed("why, together", "why", merge.kept_cluster_id, merge.right_mention_id)
        timed("why, apart", "why", merge.left_mention_id, other.left_mention_id)
        roll_back("rollback merge", merge)

        one, other = chance.choices(rows(MERGES_OF_ENTITY, entity_id=entity_id, level="story"), k=2)
        timed("widest entity: history", "history", entity_id)
        timed("widest entity: why", "why", one.left_mention_id, other.right_mention_id)
        roll_back("widest entity: rollback in a story", one)
        if links := rows(MERGES_OF_ENTITY, entity_id=entity_id, level="link"):
            roll_back("widest entity: rollback of a link", chance.choice(links))

    medians = {name: statistics.median(times) for name, times in seconds.items()}
    return [
        Timing(name, median, max(seconds[name]), median / medians[START_UP])
        for name, median in medians.items()
    ]


def show(timings: list[Timing]) -> None:
    print(f"{'Whole command':<38}{'median s':>9}{'worst s':>9}{'ratio':>7}")
    for command, median, worst, ratio in timings:
        print(f"{command:<38}{median:>9.2f}{worst:>9.2f}{ratio:>7.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=11)
    repeats = parser.parse_args().repeats
    with connect() as named:
        show(measure(named, repeats))
