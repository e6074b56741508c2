"""What a worker is given to do. Doing any of it twice changes nothing."""

import datetime
import gc
import pickle
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from jcoref.analysis.records import Analysis, GivenMention
from jcoref.db.queries import load_queries
from jcoref.db.runs import Run
from jcoref.errors import JcorefError
from jcoref.resolve.model import SHIPPED, Model, Rules, Settings, load_model
from jcoref.version import VERSION

if TYPE_CHECKING:
    from jcoref.analysis.analyser import Analyser

_OBJECTS_PER_COLLECTION = 200_000
_one_at_a_time = threading.Lock()  # The models are not for two threads.


@dataclass(frozen=True)
class Brief:
    """What every task of a run must know. Each task carries it."""

    run: Run
    model: Model
    rules: Rules
    granularity: bytes  # Pickled, so that a worker unpacks it once.
    version: str = VERSION
    shipped_folder: Path = SHIPPED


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


def analyse(brief: Brief, texts: Sequence[Text]) -> list[Analysis | Failure]:
    """Analyse documents. One that raises an error does not take the others with it."""
    results: list[Analysis | Failure] = []
    with _one_at_a_time, rare_collections():
        model = own_model(brief)
        analyser = _analyser(model.folder, model.fingerprint, model.settings, brief.granularity)
        for document_id, text, day, given, skip in texts:
            try:
                found = analyser.analyse(document_id, text, published=day, given=given, skip=skip)
                results.append(found)
            except Exception as error:
                results.append(Failure(document_id, f"Analysis failed: {error!r}"[:500]))
    return results


def settle(brief: Brief, story_ids: Sequence[int]) -> None:
    """Resolve the analysed documents of some stories."""
    from jcoref.resolve.settling import settle_stories

    run, queries = brief.run, load_queries("runs")
    with _one_at_a_time, rare_collections(), run.database, run.database.begin() as lock:
        # A scheduler that loses touch with a worker repeats its task, which may still be running.
        lock.execute(queries["lock_stories"], {"story_id": story_ids[0]})
        lock.execute(queries["keep_open"])
        settle_stories(run.begin, run.run_id, own_model(brief), brief.rules, story_ids)


def own_model(brief: Brief) -> Model:
    """The run's model as this machine has it. A worker with other code or weights is refused."""
    if brief.version != VERSION:
        raise JcorefError(f"A worker has jcoref {VERSION}, and the run has {brief.version}.")
    model = brief.model
    folder = SHIPPED / model.name if model.folder.parent == brief.shipped_folder else model.folder
    return replace(model, folder=_verified(folder, model.fingerprint))


@contextmanager
def rare_collections() -> Iterator[None]:
    """Resolution makes millions of small objects and few cycles, so Python may look less often."""
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@lru_cache(maxsize=1)
def _verified(folder: Path, fingerprint: str) -> Path:
    found = load_model(folder).fingerprint if folder.is_dir() else "none"
    if found != fingerprint:
        raise JcorefError(
            f"A worker has another version of the model in {folder}: {found}, not {fingerprint}."
        )
    return folder


@lru_cache(maxsize=1)
def _analyser(folder: Path, fingerprint: str, settings: Settings, granularity: bytes) -> "Analyser":
    from jcoref.analysis.analyser import Analyser
    from jcoref.resolve.settling import load_encoder

    encoder = load_encoder(folder, fingerprint) if settings.encoder else None
    classes = pickle.loads(granularity)
    return Analyser(encoder=encoder, mentions=settings.mentions, granularity=classes)
