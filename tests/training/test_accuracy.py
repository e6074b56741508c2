"""The shipped model on the development splits, when the corpora are at hand."""

import re
from pathlib import Path

import pytest

from benchmarks import news
from jcoref import api

MODEL_CARD = Path(__file__).parents[2] / "docs" / "model.md"
ALLOWED_DROP = 1.0


def check(row, results):
    line = next(line for line in MODEL_CARD.read_text().splitlines() if line.startswith(f"| {row}"))
    stated = dict(zip(("events", "entities"), re.findall(r"\*\*([\d.]+)\*\*", line), strict=False))
    found = {r["kind"]: r["f1"] for r in results if r["metric"] == "conll"}
    assert set(stated) == set(found) - {"both"}
    for kind, figure in stated.items():
        assert found[kind] >= float(figure) - ALLOWED_DROP, kind


@pytest.mark.parametrize(
    ("corpus", "row"), [("ecbplus", "ECB+ dev, gold mentions"), ("gvc", "GVC dev, gold mentions")]
)
def test_accuracy_is_within_a_point_of_the_model_card(shared_data, corpus, row):
    check(row, api.evaluate(shared_data / corpus, protocol=api.Protocol(others=False)).rows())


def test_accuracy_on_raw_news_is_within_a_point_of_the_model_card(shared_data):
    check("News dev", news.measure(shared_data))
