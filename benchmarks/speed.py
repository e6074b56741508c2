"""Every figure of docs/speed.md, as a table. Nothing else should run on the machine meanwhile.

    python -m benchmarks.speed DATA WORK [--only PART...] [--archive N]

DATA holds news-bulk/ and news-stories/. The archives stay in WORK, and a later call grows them.
"""

import argparse
import datetime
import gzip
import json
import os
import shutil
import statistics
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks import commands, corrections, queries
from benchmarks.floor import floor_seconds
from benchmarks.job import Cost, jcoref, measure, running
from jcoref.db.database import connect
from jcoref.resolve.model import load_model, save_model

NIGHT = 100
STEP = 1000
ARTICLES_A_DAY = 2000
PARTS = ("floor", "lee", "quiet", "length", "story", "archive", "squeezed", "commands")

Article = dict[str, Any]


def report(what: str, figure: str, detail: str = "") -> None:
    print(f"| {what} | {figure} | {detail} |", flush=True)


def compare(what: str, one: float, other: float, unit: str = "s") -> None:
    report(what, f"{one / other:.2f}×", f"{one:,.1f} {unit} against {other:,.1f} {unit}")


def read(*paths: Path) -> list[Article]:
    lines = (line for path in paths for line in gzip.decompress(path.read_bytes()).splitlines())
    return [json.loads(line) for line in lines]


class Bench:
    """Each of `PARTS` is a method."""

    def __init__(self, data: Path, work: Path, archive_size: int) -> None:
        self.data, self.work = data, work
        self.bulk = read(*sorted(data.glob("news-bulk/*.jsonl.gz")))
        self.archive_size = min(archive_size, len(self.bulk) - NIGHT)

    def floor(self) -> None:
        from benchmarks.cross_encoder import cross_encoder_seconds

        floor = floor_seconds(self._file(self.bulk[:500]))
        with self._server() as home:
            cost = self._run(home, self.bulk[:500])
            compare("500 articles, against the floor", cost.wall, floor)
            share = f"{cost.share_after_analysis:.0%}"
            report("The share of the work after analysis", share, f"of {cost.cpu:.0f} CPU s")
            for part in ("workers", "coordinator", "postgres"):
                each = getattr(cost, f"{part}_cpu") / 500 * 1000
                report(f"CPU time for an article: {part}", f"{each:.0f} ms")
            report("Peak memory of a worker", f"{cost.worker_peak:.0f} MB")
            with connect(home=home) as database:
                pairs, seconds = cross_encoder_seconds(database)
                compare(f"A cross-encoder on its {pairs:,} candidates", seconds, cost.cpu, "CPU s")
            self._size(home)

    def lee(self) -> None:
        stories = defaultdict(list)
        for article in read(*self.data.glob("news-stories/*.jsonl.gz")):
            if len(article["text"].split()) >= 300:
                stories[article["story"]].append(article)
        five = next(story[:5] for story in stories.values() if len(story) >= 5)
        lee, ours = (self._alone(five, *self._one_story(name)) for name in ("lee2012", "default"))
        compare("`lee2012` resolving 5 articles", lee.settling_wall, ours.settling_wall)

    def quiet(self) -> None:
        with self._server() as home:
            self._run(home, self.bulk[:20])
            run = partial(jcoref, home, "run")
            idle = [commands.seconds(run) for _ in range(5)]
            one = [commands.seconds(partial(run, self._file([it]))) for it in self.bulk[20:25]]
        report("`run` with nothing to do", f"{statistics.median(idle):.2f} s", "median of 5")
        report("`run` with one new article", f"{statistics.median(one):.2f} s", "median of 5")

    def length(self) -> None:
        text = "\n\n".join(article["text"] for article in self.bulk[:200])
        long, short = (self._alone([{"text": text[:size]}]) for size in (500_000, 50_000))
        self._scaling("An article of 500,000 characters against 50,000", long, short)

    def story(self) -> None:
        model = self._one_story("default")
        large, small = (self._alone(self.bulk[:size], *model) for size in (1000, 100))
        self._scaling("A story of 1,000 articles against 100", large, small)

    def archive(self) -> None:
        home = self._night("archive", self.bulk)
        with running(home), connect(home=home) as database:
            timings = queries.measure(database)
            for kind in sorted({timing.kind for timing in timings}):
                p95, name = max((one.p95_ms, one.name) for one in timings if one.kind == kind)
                report(f"The slowest {kind}, 95th percentile", f"{p95:.0f} ms", name)
            for command, median, slowest, _ in corrections.measure(database):
                report(f"{command}, median", f"{median:.2f} s", f"at worst {slowest:.2f} s")

    def squeezed(self) -> None:
        first, gap = datetime.datetime(2020, 1, 1), datetime.timedelta(days=1) / ARTICLES_A_DAY
        dates = ((first + place * gap).isoformat() for place in range(len(self.bulk)))
        self._night("squeezed", [one | {"published": next(dates)} for one in self.bulk])

    def commands(self) -> None:
        with self._server() as home:
            self._run(home, self.bulk[:NIGHT])
            small = list(commands.measure(home))
        with self._server(copy_of=self._grow("archive", self.bulk)) as home:
            for few, many in zip(small, commands.measure(home), strict=True):
                shell, python = (
                    f"{one:.2f} s and {other:.2f} s" if one and other else "not timed"
                    for one, other in zip(few[1:], many[1:], strict=True)
                )
                sizes = f"{NIGHT} and {self.archive_size:,} articles"
                report(f"`{few.command}` on {sizes}", shell, f"from Python {python}")

    def _night(self, name: str, articles: Sequence[Article]) -> Path:
        """Time the night after an archive's last, in a copy of it."""
        home, size = self._grow(name, articles), self.archive_size
        night = articles[size : size + NIGHT]
        with self._server(copy_of=home) as copy:
            full = self._run(copy, night)
        compare(f"A night into {size:,} ({name}) and into none", full.wall, self._alone(night).wall)
        return home

    def _grow(self, name: str, articles: Sequence[Article]) -> Path:
        home, size = self.work / name, self.archive_size
        with running(home):
            stored = jcoref(home, "sql", "SELECT count(*) FROM articles", "--format", "csv")
            # Duplicates are not stored, so a step may be taken again, which changes nothing.
            for start in range(round(int(stored.split()[-1]) / STEP) * STEP, size, STEP):
                cost = self._run(home, articles[start : min(start + STEP, size)])
                if cost.summary["resolved"]:
                    peak = f"{cost.coordinator_peak:.0f} MB"
                    report(f"The coordinator, {name} from {start:,}", peak, f"{cost.wall:.0f} s")
        return home

    def _size(self, home: Path) -> None:
        words = r"SELECT sum(cardinality(regexp_split_to_array(text, '\s+'))) FROM jcoref.articles"
        size = "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables"
        with connect(home=home) as database, database.engine.connect() as connection:
            run = connection.execution_options(isolation_level="AUTOCOMMIT").exec_driver_sql
            for state in ("live", "dormant"):
                if state == "dormant":
                    run("DELETE FROM jcoref.vectors")
                run("VACUUM FULL")
                each = run(size).scalar_one() / run(words).scalar_one()
                report(f"Database size for 1,000 words, stories {state}", f"{each:.0f} KB")

    def _scaling(self, what: str, large: Cost, small: Cost) -> None:
        compare(f"{what}: time", large.wall, small.wall)
        compare(f"{what}: a worker's memory", large.worker_peak, small.worker_peak, "MB")

    def _one_story(self, name: str) -> tuple[str, Path]:
        """The options for a copy of a model that puts all articles in one story."""
        model, folder = load_model(name), self.work / "models" / name
        shutil.copytree(model.folder, folder, dirs_exist_ok=True)
        save_model(folder, replace(model.settings, stories="none"), model.scorer)
        return "--model", folder

    def _alone(self, articles: Sequence[Article], *options: object) -> Cost:
        with self._server() as home:
            return self._run(home, articles, *options)

    def _run(self, home: Path, articles: Sequence[Article], *options: object) -> Cost:
        return measure(home, "run", self._file(articles), "--workers", 2, *options)

    def _file(self, articles: Sequence[Article]) -> Path:
        path = self.work / "articles.jsonl"
        path.write_text("".join(json.dumps(article) + "\n" for article in articles))
        return path

    @contextmanager
    def _server(self, copy_of: Path | None = None) -> Iterator[Path]:
        """A server that goes with the block: a new one, or a copy of one that is stopped."""
        with TemporaryDirectory(dir=self.work) as folder:
            home = Path(folder, "home")
            if copy_of:
                subprocess.run(["cp", "--archive", copy_of, home], check=True)
                os.sync()
            with running(home):
                yield home


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--archive", type=int, default=10_000, metavar="N")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    bench = Bench(arguments.data, arguments.work.resolve(), arguments.archive)
    for part in arguments.only:
        getattr(bench, part)()


if __name__ == "__main__":
    main()
