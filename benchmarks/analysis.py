"""What analysis costs: against the speed floor's models, and for a long article against a short.

python -m benchmarks.analysis ARTICLES.jsonl

Each figure is the CPU time of a fresh process with one thread. Memory is that process's peak.
"""

import json
import os
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.floor import ONE_THREAD, PROCESSES, model_files, read_share

LENGTHS = (50_000, 500_000)


class Cost(NamedTuple):
    loading: float
    seconds: float
    megabytes: float


def _cost(loaded: float) -> Cost:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return Cost(loaded, time.process_time() - loaded, peak)


def analyse(texts: list[str]) -> Cost:
    from jcoref.analysis.analyser import Analyser
    from jcoref.analysis.encoder import Encoder
    from jcoref.analysis.parser import keep_torch_out
    from jcoref.resolve.model import load_model

    keep_torch_out()
    analyser = Analyser(encoder=Encoder(load_model().folder))
    loaded = time.process_time()
    for text in texts:
        analyser.analyse(1, text)
    return _cost(loaded)


def floor(articles: Path) -> Cost:
    from jcoref.analysis.parser import keep_torch_out

    keep_torch_out()
    read_share(articles, 0)
    return _cost(0.0)


def in_fresh_process(task: Callable[[Any], Cost], argument: Any) -> Cost:
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        return pool.submit(task, argument).result()


def main(articles: Path) -> None:
    os.environ.update(ONE_THREAD)
    model_files()
    records = map(json.loads, articles.read_bytes().splitlines())
    texts = [f"{record.get('title') or ''}\n{record['text']}" for record in records]
    joined = "\n\n".join(texts)
    if len(joined) < max(LENGTHS):
        raise SystemExit(f"{articles} must hold {max(LENGTHS):,} characters of text.")
    share = texts[::PROCESSES]
    ours, bare = in_fresh_process(analyse, share), in_fresh_process(floor, articles)
    words = sum(len(text.split()) for text in share)
    print(
        f"{len(share)} articles, {words:,} words: {ours.seconds / words * 1e6:.0f} ms per 1,000 "
        f"words after {ours.loading:.1f} s of loading, in {ours.megabytes:.0f} MB. With loading, "
        f"{(ours.loading + ours.seconds) / bare.seconds:.2f} times the floor's models."
    )
    short, long = (in_fresh_process(analyse, [joined[:length]]) for length in LENGTHS)
    print(
        f"One article of {LENGTHS[1]:,} characters against one of {LENGTHS[0]:,}: "
        f"{long.seconds / short.seconds:.1f} times the time and "
        f"{long.megabytes / short.megabytes:.1f} times the memory ({long.megabytes:.0f} MB)."
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
