"""Running the `jcoref` command and measuring what each of its processes uses. For Linux.

As a program it is `jcoref` itself, with workers that log what each of their tasks has cost.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

LOG = "JCOREF_BENCHMARK_LOG"
COMMAND = [sys.executable, "-m", "jcoref"]


@dataclass
class Cost:
    """Times are in seconds, and peaks of memory in MB."""

    wall: float
    workers_cpu: float
    coordinator_cpu: float
    postgres_cpu: float
    analysis_cpu: float  # With the workers' start and their loading of the models.
    ingest_cpu: float  # With the coordinator's start, and Postgres's share.
    settling_wall: float
    worker_peak: float
    coordinator_peak: float
    summary: dict[str, Any]

    @property
    def cpu(self) -> float:
        return self.workers_cpu + self.coordinator_cpu + self.postgres_cpu

    @property
    def share_after_analysis(self) -> float:
        return 1 - (self.analysis_cpu + self.ingest_cpu) / self.cpu


@contextmanager
def running(home: Path) -> Iterator[Path]:
    """An embedded server with its everyday settings, and the schema in place."""
    jcoref(home, "db", "url")
    try:
        yield home
    finally:
        jcoref(home, "db", "stop")


def jcoref(home: Path, *arguments: object) -> str:
    command = [*COMMAND, "--home", str(home), *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def measure(home: Path, *arguments: object) -> Cost:
    """Measure `run` or `resolve` against a server that is up."""
    command = [sys.executable, "-m", "benchmarks.job", "--home", str(home), *map(str, arguments)]
    with NamedTemporaryFile("r") as log:
        postgres_before, started = _postgres_cpu(home), time.monotonic()
        result = subprocess.run(
            [*command, "--format", "json"],
            env=os.environ | {LOG: log.name},
            stdout=subprocess.PIPE,
            check=False,
        )
        wall = time.monotonic() - started
        if result.returncode not in (0, 3):
            raise SystemExit(f"jcoref {arguments[0]} failed.")
        entries = [json.loads(line) for line in log]

    def of(*steps: str) -> list[dict[str, Any]]:
        return [entry for entry in entries if entry["step"] in steps]

    workers = sum({entry["pid"]: entry["total"] for entry in of("analyse", "settle")}.values())
    (end,) = of("end")
    ingest = [one["total"] + one["postgres"] - postgres_before for one in of("ingested")]
    return Cost(
        wall=wall,
        workers_cpu=workers,
        coordinator_cpu=end["total"],
        postgres_cpu=_postgres_cpu(home) - postgres_before,
        analysis_cpu=workers - sum(entry["cpu"] for entry in of("settle")),
        ingest_cpu=sum(ingest),
        settling_wall=sum(entry["wall"] for entry in of("settle")),
        worker_peak=max((entry["peak"] for entry in of("analyse", "settle")), default=0),
        coordinator_peak=end["peak"],
        summary=json.loads(result.stdout),
    )


def _postgres_cpu(home: Path) -> float:
    """The server's time so far: that of its live processes, and of those that have ended."""
    main = (home / "postgres" / "postmaster.pid").read_text().split()[0]
    ticks = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            fields = path.read_text().rpartition(")")[2].split()
        except OSError:  # It has just ended.
            continue
        if main in (path.parent.name, fields[1]):
            ticks += sum(map(int, fields[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def _log(step: str, **figures: float) -> None:
    # Not ru_maxrss, which a process inherits from the one that started it.
    peak = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
    entry = {"step": step, "pid": os.getpid(), "total": time.process_time(), "peak": peak}
    with Path(os.environ[LOG]).open("a") as log:
        log.write(json.dumps(entry | figures) + "\n")


def _logged(step: str, *arguments: Any) -> Any:
    from jcoref.pipeline import tasks

    wall, cpu = time.monotonic(), time.process_time()
    result = getattr(tasks, step)(*arguments)
    _log(step, wall=time.monotonic() - wall, cpu=time.process_time() - cpu)
    return result


def _main() -> None:
    from jcoref.cli.app import main
    from jcoref.pipeline import tasks, waves

    tasks.analyse, tasks.settle = partial(_logged, "analyse"), partial(_logged, "settle")
    resolve_waiting = waves.resolve_waiting

    def after_ingest(*arguments: Any, **options: Any) -> None:
        _log("ingested", postgres=_postgres_cpu(Path(sys.argv[2])))
        resolve_waiting(*arguments, **options)

    waves.resolve_waiting = after_ingest
    try:
        main()
    finally:
        _log("end")


if __name__ == "__main__":
    _main()
