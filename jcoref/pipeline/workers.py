"""The worker processes, and the tasks that they are given."""

import datetime
import os
import pickle
import signal
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Executor
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from jcoref.analysis.records import Analysis, GivenMention
from jcoref.db.runs import Run
from jcoref.resolve.model import Model, Rules, Settings

if TYPE_CHECKING:
    from jcoref.analysis.analyser import Analyser

# A worker takes about 1 GB, and one Postgres on the same machine keeps up with about this many.
MOST_WORKERS_BY_DEFAULT = 8
_IDLE_SECONDS = 60
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "BLIS_NUM_THREADS"), "1")


class Text(NamedTuple):
    """A document to analyse, but for the sentences in `skip`."""

    document_id: int
    text: str
    published: datetime.date | None
    given: list[GivenMention] | None
    skip: list[tuple[int, int]]


class Failure(NamedTuple):
    """Why a document could not be analysed."""

    document_id: int
    reason: str


def worker_count(asked: int | None) -> int:
    import loky

    return asked or min(loky.cpu_count(), MOST_WORKERS_BY_DEFAULT)


def pool(workers: int) -> Executor:
    """Processes of one thread each. They stay a while, so that a next run finds them ready."""
    import loky

    return loky.get_reusable_executor(
        workers,
        timeout=_IDLE_SECONDS,
        initializer=_follow_parent,
        env=_ONE_THREAD,
    )


def stop(workers: int) -> None:
    """End the pool's processes in mid-task."""
    cast(Any, pool(workers)).shutdown(kill_workers=True)


def load_models(model: Model) -> None:
    """Have a worker ready by the time its first documents come."""
    _analyser(model.folder, model.fingerprint, model.settings, None)


def analyse(model: Model, granularity: bytes, texts: Sequence[Text]) -> list[Analysis | Failure]:
    """Analyse documents. One that raises an error does not take the others with it.

    `granularity` comes pickled from the run's own process, so that it is only unpacked once.
    """
    analyser = _analyser(model.folder, model.fingerprint, model.settings, granularity)
    results: list[Analysis | Failure] = []
    for document_id, text, published, given, skip in texts:
        try:
            results.append(
                analyser.analyse(document_id, text, published=published, given=given, skip=skip)
            )
        except Exception as error:
            results.append(Failure(document_id, f"Analysis failed: {error!r}"[:500]))
    return results


def settle(run: Run, model: Model, rules: Rules, story_ids: Sequence[int]) -> None:
    """Resolve the analysed documents of some stories. Doing it twice changes nothing."""
    from jcoref.resolve.settling import settle_stories

    with run.database:
        settle_stories(run.begin, run.run_id, model, rules, story_ids)


@lru_cache(maxsize=1)
def _analyser(
    folder: Path, fingerprint: str, settings: Settings, granularity: bytes | None
) -> "Analyser":
    from jcoref.analysis.analyser import Analyser
    from jcoref.analysis.parser import keep_torch_out
    from jcoref.resolve.settling import load_encoder

    keep_torch_out()
    encoder = load_encoder(folder, fingerprint) if settings.encoder else None
    classes = pickle.loads(granularity) if granularity else None
    return Analyser(encoder=encoder, mentions=settings.mentions, granularity=classes)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it ends, however it does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
