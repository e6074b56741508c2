"""ECB+ dev, loaded in five runs against one: the scores, and whether old cluster IDs still lead on.

python -m benchmarks.five_runs ../shared/data/ecbplus
"""

import argparse
import math
import random
from collections.abc import Sequence
from pathlib import Path

from sqlalchemy import text

from jcoref.db.database import scratch_database
from jcoref.db.runs import start_run
from jcoref.evaluation.corpora import LabelledDocument, read_corpus
from jcoref.evaluation.prediction import read_clusters
from jcoref.evaluation.protocol import Protocol, key_and_response, score_marked
from jcoref.evaluation.scratch import store_corpus
from jcoref.jobs.run import resolve

RUNS = 5
CLUSTER_IDS = text("SELECT DISTINCT cluster_id FROM chain_mentions")
CURRENT_IDS = text("SELECT current_cluster(id) FROM unnest(CAST(:ids AS bigint[])) AS id")


def measure(name: str, parts: Sequence[Sequence[LabelledDocument]], workers: int | None) -> None:
    """Resolve the parts one run after another, with gold mentions and predicted stories."""
    document_ids: list[int] = []
    ever_shown: set[int] = set()
    with scratch_database() as database:
        for part in parts:
            with start_run(database, "ingest") as run:
                document_ids += store_corpus(run, [document.with_mentions() for document in part])
            resolve(database, workers=workers)
            with database.read() as connection:
                shown = set(connection.scalars(CLUSTER_IDS))
            ever_shown |= shown
        with database.read() as connection:
            found = read_clusters(connection, document_ids)
            led_to = connection.scalars(CURRENT_IDS, {"ids": list(ever_shown)}).all()
    documents = [document for part in parts for document in part]
    events, entities = (
        100 * score_marked(*key_and_response(documents, found, Protocol(), kinds)).conll_f1
        for kinds in ("events", "entities")
    )
    lost = sum(cluster_id not in shown for cluster_id in led_to)
    print(f"{name:<22}{events:>8.1f}{entities:>10.1f}{len(ever_shown - shown):>12}{lost:>6}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder of ECB+")
    parser.add_argument("--workers", type=int)
    arguments = parser.parse_args()
    corpus = read_corpus(arguments.corpus, "dev")
    shuffled = random.Random(0).sample(corpus, len(corpus))
    print(f"{'CoNLL F1':<22}{'events':>8}{'entities':>10}{'merged IDs':>12}{'lost':>6}")
    measure("one run", [corpus], arguments.workers)
    measure("five runs, at random", [shuffled[n::RUNS] for n in range(RUNS)], arguments.workers)
    size = math.ceil(len(corpus) / RUNS)
    in_order = [corpus[start : start + size] for start in range(0, len(corpus), size)]
    measure("five runs, in order", in_order, arguments.workers)
