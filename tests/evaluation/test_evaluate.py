from dataclasses import replace

import pytest

from jcoref import api
from jcoref.evaluation.corpora import read_corpus
from jcoref.evaluation.prediction import predict
from jcoref.evaluation.seen import digest, read_seen
from jcoref.resolve.model import load_model
from tests.archive import write

# Two stories that use the same verbs. Each word here is a mention, with its kind and cluster.
TEXTS = {
    "a1": "Rebels attacked Zembla. Rebels fled.",
    "a2": "Rebels attacked Zembla.",
    "b1": "Wolves attacked sheep.",
    "b2": "Wolves attacked sheep.",
}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    records = []
    for name, text in TEXTS.items():
        mentions, start = [], 0
        for spelt in text.split():
            word = spelt.rstrip(".")
            kind = "event" if word.endswith("ed") else "entity"
            span = {"start": start, "end": start + len(word)}
            mentions.append(span | {"kind": kind, "cluster": name[0] + word})
            start += len(spelt) + 1
        records.append({"id": name, "text": text, "story": name[0], "mentions": mentions})
    return write(tmp_path_factory.mktemp("corpus") / "labelled.jsonl", records)


@pytest.fixture
def evaluate(cli_for, corpus):
    def run(*options):
        done = cli_for(None)("evaluate", corpus, *options, "--workers", 1, "--format", "json")
        assert done.exit_code == 0, done.stderr
        return {(row["kind"], row["metric"]): row for row in done.json()}

    return run


def test_gold_stories_keep_look_alike_events_apart(evaluate):
    rows = evaluate("--model", "lemma", "--stories", "gold")
    assert rows["events", "conll"]["f1"] == 100
    assert {kind for kind, _ in rows} == {"events", "entities", "both"}
    assert rows["both", "b3"]["protocol"].endswith("gold mentions, gold stories, singletons kept")


def test_lees_protocol_scores_as_its_written_files_do(evaluate, cli_for, tmp_path):
    rows = evaluate("--model", "lemma", "--lee", "--stories", "none", "--conll", tmp_path)
    # One cluster of four attacks against two of two; "fled" is alone, and so left out.
    assert (rows["events", "b3"]["recall"], rows["events", "b3"]["precision"]) == (100, 50)
    assert "no stories, singletons dropped" in rows["events", "b3"]["protocol"]
    for kind in ("events", "entities", "both"):
        files = tmp_path / f"{kind}.key", tmp_path / f"{kind}.response"
        for row in cli_for(None)("score", *files, "--format", "json").json():
            assert row["f1"] == rows[kind, row["metric"]]["f1"]


def test_lees_protocol_takes_no_gold_mentions(cli_for, tmp_path):
    outcome = cli_for(None)("evaluate", tmp_path, "--lee", "--mentions", "gold")
    assert outcome.exit_code == 2 and "own mentions" in outcome.stderr


def test_a_model_that_finds_no_stories_is_not_said_to(evaluate):
    row = evaluate("--model", "singletons")["events", "b3"]
    assert (row["recall"], row["precision"]) == (60, 100)
    assert "no stories" in row["protocol"]


def test_a_score_on_training_texts_says_so(evaluate, corpus, tmp_path):
    first_story = tmp_path / "train.jsonl"
    first_story.write_text("\n".join(corpus.read_text().splitlines()[:2]))
    api.train(first_story, tmp_path / "tree", model="cybulska2015")
    protocol = evaluate("--model", tmp_path / "tree")["events", "b3"]["protocol"]
    assert "4 documents (2 of them NOT HELD OUT" in protocol
    assert "slots" not in protocol  # This corpus has none.


@pytest.mark.parametrize(
    ("model", "splits"),
    [("default", ["train"]), ("lee2012", ["train"]), ("cybulska2015", ["train", "dev"])],
)
def test_the_shipped_models_list_what_they_were_trained_on(shared_data, model, splits):
    seen = read_seen(load_model(model).folder)
    for split, topic in (("train", 1), ("dev", 2)):
        documents = read_corpus(shared_data / "ecbplus", split, topics=[topic])
        assert {digest(document) in seen for document in documents} == {split in splits}


def test_no_label_reaches_a_prediction(corpus):
    documents = read_corpus(corpus)
    relabelled = [
        replace(
            document,
            story=str(number % 2),
            topic=str(number % 2),
            mentions=[m._replace(cluster="one", slot="time") for m in document.mentions],
        )
        for number, document in enumerate(documents)
    ]
    one, other = (
        predict(each, load_model(), api.Protocol(), workers=1) for each in (documents, relabelled)
    )
    assert one == other
    assert len({mention.cluster for own in one for mention in own}) < sum(map(len, one))


@pytest.mark.parametrize(
    "wrong", [{"mentions": "Gold"}, {"stories": "true"}, {"mentions": "predicted", "slots": True}]
)
def test_a_protocol_that_does_not_exist_is_refused(wrong):
    with pytest.raises(api.UsageError):
        api.Protocol(**wrong)
