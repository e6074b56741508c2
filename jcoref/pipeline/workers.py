"""Where tasks run: in processes on this machine, or on a Dask cluster."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial

from jcoref.credentials import hide_credentials
from jcoref.errors import JcorefError, UsageError
from jcoref.pipeline.tasks import Brief, own_model

# A worker takes about 1 GB, and one Postgres on the same machine keeps up with about this many.
MOST_WORKERS_BY_DEFAULT = 8
SCHEDULER_SECONDS = 10
_IDLE_SECONDS = 60
_KILLED = "A worker was killed, perhaps for lack of memory."
_NOTHING_LOST = "Nothing is lost: the next run finishes the work"
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "BLIS_NUM_THREADS"), "1")
# Where psutil is installed, loky takes the loading of the models for a leak, and starts over.
_NO_RESTARTS = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e12"}


@dataclass(frozen=True)
class Workers:
    """`executor` gives one that works, also after a task has ended with the error `death`."""

    count: int
    executor: Callable[[], Executor]
    death: type[Exception]


def start_workers(
    brief: Brief, count: int | None = None, scheduler: str | None = None
) -> AbstractContextManager[Workers]:
    """The workers of a Dask scheduler, or else so many local ones: by default, one a core."""
    return _cluster(brief, scheduler) if scheduler else _local(count)


@contextmanager
def _local(count: int | None) -> Iterator[Workers]:
    """Processes of one thread each. They stay a while, so that a next run finds them ready."""
    import loky

    count = count or min(loky.cpu_count(), MOST_WORKERS_BY_DEFAULT)
    pool = partial(
        loky.get_reusable_executor,
        count,
        timeout=_IDLE_SECONDS,
        initializer=_prepare_process,
        initargs=(os.getpid(),),
        env=_ONE_THREAD | _NO_RESTARTS,
    )
    try:
        yield Workers(count, pool, BrokenExecutor)
    except BaseException as error:
        pool().shutdown(kill_workers=True)  # Or the tasks in hand would hold up the exit.
        if isinstance(error, BrokenExecutor):
            advice = "and with fewer --workers it needs less"
            raise JcorefError(f"{_KILLED} {_NOTHING_LOST}, {advice}.") from None
        raise


def _prepare_process(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it ends, even if it has done so already."""
    from jcoref.analysis.parser import keep_torch_out

    keep_torch_out()
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(brief: Brief, scheduler: str) -> Iterator[Workers]:
    try:
        from distributed import Client, KilledWorker
        from distributed.scheduler import NoWorkerError
    except ImportError:
        raise UsageError("--scheduler needs Dask: install jcoref with its `dask` extra.") from None

    shown = hide_credentials(scheduler)
    try:
        client = Client(scheduler, timeout=SCHEDULER_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise JcorefError(f"Could not reach a Dask scheduler at {shown}: {error}") from None
    with client:
        answers = client.run(_check_worker, brief, on_error="return")
        if not answers:
            raise JcorefError(f"The Dask scheduler at {shown} has no workers.")
        for address, fault in answers.items():
            if fault is not None:
                raise JcorefError(f"The worker at {address} is refused. {fault}")
        try:
            yield Workers(len(answers), partial(client.get_executor, pure=False), KilledWorker)
        except KilledWorker:
            raise JcorefError(f"{_KILLED} {_NOTHING_LOST}.") from None
        except NoWorkerError:
            raise JcorefError(f"The workers of {shown} have all left. {_NOTHING_LOST}.") from None
        except Exception as error:
            # Without its scheduler, a client cancels the tasks in hand and refuses new ones.
            if isinstance(error, CancelledError) or client.status != "running":
                raise JcorefError(f"Lost the Dask scheduler at {shown}. {_NOTHING_LOST}.") from None
            raise


def _check_worker(brief: Brief) -> None:
    """Raise an error unless this worker has the run's model and reaches its database."""
    own_model(brief)
    with brief.run.database, brief.run.begin():
        pass
