"""Kill the job or its server at random moments, and compare the result with an unbroken run's.

python -m benchmarks.kills [ARTICLES.jsonl] [--kills 20] [--seed 0] [--workers 2]

The articles, by default the demo's, come in two nights. Each night's command is started again
until it ends by itself, and the two nights are repeated until all the kills are made. Everything
happens on a durable embedded server in a temporary folder.
"""

import argparse
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sqlalchemy import text

from jcoref.db.database import connect
from jcoref.db.server import Server
from jcoref.demo import ARTICLES
from jcoref.jobs.audit import check, history

# A killed insert uses up IDs, so articles and mentions are compared by their places.
RESULT = """
    WITH article AS (SELECT *, row_number() OVER (ORDER BY document_id) AS place FROM articles)
    SELECT place, md5(article.text), state, min(place) OVER (PARTITION BY story_id), start_char,
           end_char, kind, min(ARRAY[place, start_char, end_char]) OVER (PARTITION BY cluster_id)
    FROM article LEFT JOIN chain_mentions USING (document_id)
    ORDER BY place, start_char, end_char, mention_id"""
STAGE = """
    SELECT coalesce(string_agg(DISTINCT state, '+' ORDER BY state), 'nothing waits')
    FROM documents WHERE state <> 'resolved'"""
WRITES = "SELECT CAST(CAST(pg_snapshot_xmax(pg_current_snapshot()) AS text) AS bigint)"
PATIENCE_SECONDS = 120


@dataclass
class Outcome:
    """What was killed, the states that waiting articles were in then, and what went wrong."""

    victims: Counter[str] = field(default_factory=Counter)
    stages: Counter[str] = field(default_factory=Counter)
    nights: int = 0
    faults: list[str] = field(default_factory=list)


class Archive:
    """A database on a server of its own, and the nightly command against it."""

    def __init__(self, home: Path, workers: int) -> None:
        self.server, self.workers = Server(home), workers
        self.database = connect(home=home)

    def rows(self, query: str) -> list[Any]:
        with self.database.read() as connection:
            return list(connection.execute(text(query)))

    def writes(self) -> int:
        return self.rows(WRITES)[0][0]

    def empty(self) -> None:
        with self.database.begin() as connection:
            connection.execute(text("DROP SCHEMA jcoref CASCADE"))
        connect(home=self.server.home).close()

    def start_night(self, path: Path) -> subprocess.Popen[str]:
        options = ["--home", str(self.server.home), "--workers", str(self.workers)]
        command = [sys.executable, "-m", "jcoref", "run", str(path), *options]
        return subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        )


def measure(path: Path = ARTICLES, *, kills: int = 20, seed: int = 0, workers: int = 2) -> Outcome:
    lines, chance, outcome = path.read_bytes().splitlines(True), random.Random(seed), Outcome()
    with tempfile.TemporaryDirectory(prefix="jcoref-kills-") as folder:
        nights = [Path(folder, f"night-{number}.jsonl") for number in range(2)]
        for number, night in enumerate(nights):
            night.write_bytes(b"".join(lines[number::2]))
        archive = Archive(Path(folder, "home"), workers)
        try:
            unbroken = [_unbroken(archive, night) for night in nights]
            while outcome.victims.total() < kills and not outcome.faults:
                archive.empty()
                for night, (expected, writes) in zip(nights, unbroken, strict=True):
                    while outcome.victims.total() < kills:
                        if not _killed(archive, night, chance, writes, outcome):
                            break
                    result, _ = _unbroken(archive, night)
                    outcome.nights += 1
                    outcome.faults += map(str, check(archive.database))
                    if result != expected:
                        outcome.faults.append(f"{night.stem} differs from an unbroken run")
        finally:
            archive.database.close()
            archive.server.stop()
    return outcome


def _unbroken(archive: Archive, night: Path) -> tuple[list[Any], int]:
    """Run a night to its end. Returns the result, and how many transactions it wrote."""
    before, job = archive.writes(), archive.start_night(night)
    _, messages = job.communicate()
    if job.returncode:
        raise RuntimeError(f"The job failed by itself: {messages}")
    return archive.rows(RESULT), archive.writes() - before


def _killed(
    archive: Archive, night: Path, chance: random.Random, writes: int, outcome: Outcome
) -> bool:
    """Start a night and kill it, unless it ends first.

    The moment is counted in transactions, so that kills land in the work and not in start-up.
    """
    moment = archive.writes() + chance.randint(1, max(writes // 2, 1))
    job = archive.start_night(night)
    while job.poll() is None and archive.writes() < moment:
        time.sleep(0.02)
    time.sleep(chance.uniform(0, 0.1))
    if job.poll() is not None or history(archive.database)[0]["status"] != "running":
        job.communicate()
        return False
    victim = chance.choice(["job", "server"])
    archive.database.close()
    os.kill(job.pid if victim == "job" else archive.server.process_id(), signal.SIGKILL)
    # Its workers hold the pipe too, so this fails if one of them lives on.
    _, messages = job.communicate(timeout=PATIENCE_SECONDS)
    if victim == "server" and "Traceback" in messages:
        outcome.faults.append(f"Losing the server gave no clear message: {messages}")
    archive.server.start()

    deadline = time.monotonic() + PATIENCE_SECONDS
    while (status := history(archive.database)[0]["status"]) == "running":
        if time.monotonic() > deadline:
            break
        time.sleep(0.05)
    if status not in ("interrupted", "finished"):  # It may have ended in the meantime.
        outcome.faults.append(f"After the {victim} was killed, the run shows as {status}")
    outcome.faults += map(str, check(archive.database))
    outcome.victims[victim] += 1
    outcome.stages[archive.rows(STAGE)[0][0]] += 1
    return True


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path, nargs="?", default=ARTICLES)
    for option, default in (("--kills", 20), ("--seed", 0), ("--workers", 2)):
        parser.add_argument(option, type=int, default=default)
    found = measure(**vars(parser.parse_args()))
    print("Killed:", ", ".join(f"the {who} {count} times" for who, count in found.victims.items()))
    print("Articles were then:", ", ".join(f"{s} ({n})" for s, n in found.stages.most_common()))
    print("\n".join(found.faults) or f"All {found.nights} nights ended as an unbroken run does.")
    sys.exit(bool(found.faults))
