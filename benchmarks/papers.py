"""Train and score the papers' systems, and write docs/papers.md. Linux only.

    python -m benchmarks.papers CORPORA [--ship] [--work FOLDER [--only SYSTEM]...]

CORPORA holds the folders `ecbplus` and `ecb1`, and perhaps `durations`.
"""

import argparse
import ctypes
import json
import os
import shutil
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from benchmarks.papers_page import CYBULSKA, LEE, NO_ROLES, write_page
from jcoref.evaluation.protocol import Protocol
from jcoref.jobs.evaluate import evaluate
from jcoref.jobs.train import train
from jcoref.resolve.feature_names import ROLE_FEATURES
from jcoref.resolve.model import SHIPPED, Regressor, load_model, save_model

SYSTEMS = (*CYBULSKA, *LEE)
LEE_PROTOCOL = Protocol(mentions="predicted", singletons=False, lee=True)
CYBULSKA_PROTOCOL = Protocol(stories="none", slots=True)
PR_SET_CHILD_SUBREAPER = 36


def timed(work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    """A result, and the processor minutes of all that made it: Python, its worker and Postgres."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # So a detached server counts.
    before = sum(os.times()[2:4])
    with ProcessPoolExecutor(1) as process:
        result = process.submit(work, *arguments).result()
    with suppress(ChildProcessError):
        while os.wait():
            pass
    return result, (sum(os.times()[2:4]) - before) / 60


def trained(name: str, corpus: Path, folder: Path) -> None:
    if name == NO_ROLES:
        lee, scorer = load_model("lee2012"), {}
        for group, regressor in lee.scorer.items():
            kept = tuple(one for one in regressor.features if one not in ROLE_FEATURES)
            scorer[group] = Regressor(0.0, kept, (0.0,) * len(kept))
        save_model(folder, lee.settings, scorer)
    split = "train" if name in LEE else "train+dev"
    train(corpus, folder, model=folder if name == NO_ROLES else name, split=split)


def scored(name: str, corpus: Path, folder: Path) -> dict:
    protocol = LEE_PROTOCOL if name in LEE else CYBULSKA_PROTOCOL
    found = evaluate(corpus, split="test", model=folder, protocol=protocol, workers=1)
    return {kind: asdict(own) | {"conll": own.conll_f1} for kind, own in found.scores.items()}


def measure(name: str, corpora: Path, folder: Path) -> dict:
    """Train one system into a folder and score it on the test topics, but for steps done before."""
    record = folder.with_suffix(".json")
    result = json.loads(record.read_text()) if record.exists() else {}
    if "training" not in result:
        _, result["training"] = timed(trained, name, corpora / "ecbplus", folder)
        record.write_text(json.dumps(result))
    if "scoring" not in result:
        result["ecbplus"], result["scoring"] = timed(scored, name, corpora / "ecbplus", folder)
        if name in LEE:
            result["ecb1"], _ = timed(scored, name, corpora / "ecb1", folder)
        record.write_text(json.dumps(result))
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--ship", action="store_true", help="replace the package's presets too")
    parser.add_argument("--work", type=Path, help="keep the results here, and go on from them")
    parser.add_argument(
        "--only", action="append", choices=SYSTEMS, help="measure this one, and write no page"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        work, results = options.work or Path(scratch), {}
        for name in options.only or SYSTEMS:
            results[name] = measure(name, options.corpora, work / name)
            scores = results[name]["ecbplus"].items()
            print(name, *(f"{kind} {100 * own['conll']:.1f}" for kind, own in scores), flush=True)
            if options.ship and name != NO_ROLES:
                shutil.copytree(work / name, SHIPPED / name, dirs_exist_ok=True)
        if not options.only:
            write_page(results, options.corpora, work)


if __name__ == "__main__":
    main()
