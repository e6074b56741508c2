"""Progress on standard error: bars on a terminal, and a few plain lines anywhere else."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from jcoref.cli.output import printable, say
from jcoref.progress import Progress

SECONDS_BETWEEN_LINES = 30


@contextmanager
def show_progress() -> Iterator[Progress]:
    """Give a job a callback that shows how far each of its steps is."""
    if not sys.stderr.isatty():
        yield PlainLines()
        return

    from rich import progress as rich
    from rich.console import Console

    bars = rich.Progress(
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.MofNCompleteColumn(),
        rich.TimeRemainingColumn(elapsed_when_finished=True),
        console=Console(stderr=True),
        refresh_per_second=4,
        speed_estimate_period=300,
        redirect_stdout=False,
    )
    tasks: dict[str, rich.TaskID] = {}

    def report(step: str, done: int, total: int | None) -> None:
        if step not in tasks:
            tasks[step] = bars.add_task(printable(step), total=total)
        bars.update(tasks[step], completed=done, total=total)

    with bars:
        yield report


class PlainLines:
    """For a log: a line when a step ends, and one now and then while it lasts."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._last_line_at = clock()
        self._starts: dict[str, tuple[float, int]] = {}
        self._ended: set[str] = set()

    def __call__(self, step: str, done: int, total: int | None) -> None:
        now = self._clock()
        started_at, done_at_start = self._starts.setdefault(step, (now, done))
        if done and done == total and step not in self._ended:
            self._ended.add(step)
        elif now - self._last_line_at < SECONDS_BETWEEN_LINES:
            return
        self._last_line_at = now
        line = f"{step}: {done:,}" + (f" of {total:,}" if total else "")
        if total and done_at_start < done < total:
            left = (now - started_at) * (total - done) / (done - done_at_start)
            line += f", about {timedelta(seconds=round(left))} left"
        say(line)
