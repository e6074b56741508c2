import itertools
import json
import random

import pytest

from jcoref.evaluation.conll import MarkedText, conll_lines
from jcoref.evaluation.metrics import METRICS, score
from jcoref.jobs.score import score as score_files


def test_the_reference_scorers_cases(shared_data):
    folder = shared_data / "scorer-cases"
    names = {"bcub": "b3", "ceafm": "ceaf_m", "ceafe": "ceaf_e"}
    cases = json.loads((folder / "expected.json").read_text())
    assert cases
    for name, case in cases.items():
        scores = score_files(folder / case["key"], folder / case["response"])
        for metric, expected in case["metrics"].items():
            found = getattr(scores, names.get(metric, metric))._asdict()
            assert found == pytest.approx(expected, abs=1e-4), (name, metric)


def test_a_case_worked_by_hand():
    scores = score(["abc", "defg"], ["ab", "cd", "fghi"])
    assert scores.muc == pytest.approx((2 / 5, 2 / 5, 2 / 5))
    assert scores.b3[:2] == pytest.approx((35 / 84, 1 / 2))
    assert scores.ceaf_m[:2] == pytest.approx((4 / 7, 4 / 8))
    assert scores.ceaf_e[:2] == pytest.approx((1.3 / 2, 1.3 / 3))
    assert scores.blanc[:2] == pytest.approx(((2 / 9 + 8 / 12) / 2, (2 / 8 + 8 / 20) / 2))
    assert scores.lea[:2] == pytest.approx(((1 + 4 / 6) / 7, (2 + 4 / 6) / 8))


def test_lea_credits_a_singleton_only_if_it_is_one_on_both_sides():
    assert score(["a", "b", "c"], ["a", "bc"]).lea[:2] == pytest.approx((1 / 3, 1 / 3))


def random_clusters(chance, mentions, count):
    labels = {mention: chance.randrange(count) for mention in mentions}
    return [{m for m in labels if labels[m] == label} for label in range(count)]


@pytest.mark.parametrize("seed", range(20))
def test_ceaf_finds_the_best_alignment_and_the_metrics_are_symmetric(seed):
    chance = random.Random(seed)
    key, response = random_clusters(chance, range(14), 5), random_clusters(chance, range(3, 16), 5)
    best = max(
        sum(len(one & other) for one, other in zip(key, order, strict=True))
        for order in itertools.permutations(response)
    )
    assert score(key, response).ceaf_m.recall == pytest.approx(best / 14)
    for metric in METRICS:
        recall = getattr(score(key, response), metric).recall
        assert getattr(score(response, key), metric).precision == pytest.approx(recall)
        assert getattr(score(key, key), metric).f1 == pytest.approx(1)


def write(path, *texts):
    path.write_text("\n".join(conll_lines("corpus", texts)) + "\n")
    return path


def test_written_files_score_as_the_clusters_do(cli_for, tmp_path):
    first, second = "Ana's ex-boss quit.\nHe left.", "The boss resigned"
    key = [[(0, 13, "boss"), (0, 3, "ana"), (20, 22, "boss")], [(0, 8, "boss"), (9, 17, "quit")]]
    response = [[(0, 13, 1), (0, 3, 1), (20, 22, 2)], [(0, 8, 1), (9, 15, 3)]]

    def file(name, own, other):
        parts = zip(("#1", "two words"), (first, second), own, other, strict=True)
        texts = [MarkedText(n, t, a, [end for _, end, _ in b]) for n, t, a, b in parts]
        return write(tmp_path / name, *texts)

    files = file("key", key, response), file("response", response, key)
    expected = score(
        [["boss", "he", "boss2"], ["ana"], ["x"]], [["boss", "ana", "boss2"], ["he"], ["y"]]
    )
    assert cli_for(None)("score", *files, "--format", "json").json() == expected.rows()
    dropped = score_files(*files, singletons=False)
    assert dropped == score([["boss", "he", "boss2"]], [["boss", "ana", "boss2"]])


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("#begin document (corpus); part 000\na (1\nb -\n#end document", "line 2: (1 is never"),
        ("#begin document (corpus); part 000\na -\nb 1)\n#end document", "line 3: 1) closes"),
        ("#begin document (corpus); part 000\na -\nb NN\n#end document", "line 3: the last"),
        ("#begin document (corpus); part 000\na (1)\n#end document", "1 tokens, but 2"),
        ("#begin document (other)\na (1)\nb (1)\n#end document", "not in the key"),
        ('{"text": "a b"}', "is this a CoNLL file"),
    ],
)
def test_a_bad_response_is_refused_with_its_cause(cli_for, tmp_path, body, cause):
    key = write(tmp_path / "key", MarkedText("doc", "a b", [(0, 1, 1)]))
    (tmp_path / "response").write_text(body)
    outcome = cli_for(None)("score", key, tmp_path / "response")
    assert outcome.exit_code == 1
    assert cause in outcome.stderr
