"""A model's scores on raw news: the dev split of the model-labelled clusters, given its stories.

    python -m benchmarks.news DATA [--model NAME_OR_DIR]

DATA holds news-bulk/ and news-stories/.
"""

import argparse
from pathlib import Path
from typing import Any

from jcoref.cli.output import print_rows
from jcoref.evaluation.prediction import predict
from jcoref.evaluation.protocol import Protocol, key_and_response, score_marked
from jcoref.resolve.model import load_model
from jcoref.training.news import read_news

PROTOCOL = Protocol(mentions="predicted", stories="gold", singletons=False)


def measure(data: Path, model: str = "default") -> list[dict[str, Any]]:
    documents = read_news([data / "news-bulk", data / "news-stories"]).dev
    found = predict(documents, load_model(model), PROTOCOL)
    return [
        {"kind": kinds, **row}
        for kinds in ("events", "entities")
        for row in score_marked(*key_and_response(documents, found, PROTOCOL, kinds)).rows()
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="default")
    arguments = parser.parse_args()
    print_rows(measure(arguments.data, arguments.model))
