"""`jcoref train` on a user's own labelled articles."""

import json
import shutil

import pytest

from jcoref import api
from jcoref.analysis.analyser import Analyser
from jcoref.analysis.encoder import NETWORK_FILE, Encoder
from jcoref.ingest.records import make_record
from jcoref.resolve.affinity.model import load_affinity_model
from jcoref.resolve.feature_names import ROLE_FEATURES
from jcoref.resolve.model import load_model
from jcoref.training.encoders import folds
from jcoref.training.labelled import LabelledAnalysis, analyse_record
from jcoref.training.news import LABELS, NewsStory, news_examples, read_news, text_hash
from tests.archive import write

NEWS = {
    "mill": ("Fire destroys paper mill in Oslo", "A fire destroyed the paper mill in Oslo"),
    "bank": ("Robbers raid Lisbon savings bank", "Two masked robbers raided a Lisbon savings bank"),
    "ship": ("Ferry sinks off Crete in storm", "A crowded ferry sank off Crete during a storm"),
    "chef": ("Police arrest Lyon celebrity chef", "Police arrested a celebrity chef in Lyon"),
}
VERBS = ("destroy", "raid", "sinks", "sank", "arrest")


def articles(*stories):
    """A house style that the shipped model does not follow: an event ends with its article."""
    for story in stories:
        for number in range(12):
            text = "{}\n{}, witness {} said.".format(*NEWS[story], number)
            mentions, start = [], 0
            for word in text.split():
                start = text.index(word, start)
                if word.startswith(VERBS):
                    span = {"start": start, "end": start + len(word), "kind": "event"}
                    mentions.append(span | {"cluster": f"{story} {number}"})
                start += len(word)
            yield {"text": text, "story": story, "mentions": mentions}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    write(folder / "train.jsonl", articles("mill", "bank", "ship"))
    write(folder / "dev.jsonl", articles("chef"))
    return folder


@pytest.fixture(scope="module")
def trained(corpus, cli_for, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "new" / "ours"
    without = ("--without", "roles", "--without", "granularity")
    outcome = cli_for(None)("train", corpus, "--output", folder, *without)
    assert outcome.exit_code == 0, outcome.stderr
    return load_model(folder)


def test_a_trained_model_follows_the_labels_on_another_story(corpus, trained):
    def precision(model):
        rows = api.evaluate(corpus, model=model, workers=1).rows()
        return next(row["precision"] for row in rows if row["metric"] == "b3")

    assert precision("default") < 50
    assert precision(trained.folder) > 90


def test_the_encoder_is_kept(trained):
    shipped = load_model().folder
    assert (trained.folder / NETWORK_FILE).read_bytes() == (shipped / NETWORK_FILE).read_bytes()


def test_parts_that_are_left_out_have_no_weight(trained):
    assert all(set(ROLE_FEATURES).isdisjoint(one.features) for one in trained.scorer.values())
    assert "granularity_same" in load_affinity_model(load_model()).features
    assert "granularity_same" not in load_affinity_model(trained).features


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (("--without", "vowels"), "no part 'vowels'"),
        (("--model", "lemma", "--finetune"), "for the default design"),
        (("--finetune", "--without", "finetuning"), "contradict"),
        (("--split", "spare"), "no split 'spare'"),
    ],
)
def test_a_wrong_call_is_refused(corpus, cli_for, tmp_path, options, complaint):
    outcome = cli_for(None)("train", corpus, "--output", tmp_path / "model", *options)
    assert outcome.exit_code == 2
    assert complaint in " ".join(outcome.stderr.split())
    assert not (tmp_path / "model").exists()


def test_a_folder_of_other_files_is_not_written_to(corpus):
    with pytest.raises(api.UsageError, match="other files"):
        api.train(corpus, corpus)
    with pytest.raises(api.JcorefError, match="Not a directory"):
        api.train(corpus, corpus / "train.jsonl" / "model")


def test_a_bad_label_names_its_line_and_leaves_the_old_model(trained, tmp_path):
    folder = shutil.copytree(trained.folder, tmp_path / "model")
    bad = {"text": "Short.", "mentions": [{"start": 0, "end": 99, "kind": "event"}]}
    path = write(tmp_path / "bad.jsonl", [*articles("mill"), bad])
    with pytest.raises(api.JcorefError, match=r"bad\.jsonl.*13"):
        api.train(path, folder)
    assert load_model(folder).fingerprint == trained.fingerprint


def test_no_fold_is_encoded_by_an_encoder_that_saw_its_topics():
    def document(topic):
        return LabelledAnalysis(
            analysis=None, story="", topic=topic, clusters={1: ""}, sentences=[]
        )

    stories = [[*map(document, topics)] for topics in ("aab", "b", "c", "d", "e", "ea", "f")]
    parts = folds(stories)
    assert sorted(id(d) for held, _ in parts for d in held) == sorted(
        id(d) for story in stories for d in story
    )
    for held, others in parts:
        assert others and {d.topic for d in held}.isdisjoint(d.topic for d in others)


def test_labelled_news_is_found_by_its_text_and_offsets(tmp_path):
    texts = ["The mill burned on Monday.", "A school closed. The mill burned."]
    pairs = [[0, 9, 1, 26, 1], [0, 9, 1, 9, 0], [0, 1, 1, 9, 0]]  # The last has no mention.
    labels = write(tmp_path / "labels", [{"articles": [*map(text_hash, texts)], "pairs": pairs}])
    news = write(tmp_path / "news.jsonl", ({"text": text} for text in reversed(texts)))
    records = [make_record("", text) for text in texts]
    [story] = read_news([news], labels)
    assert [record.text for record in story.articles] == texts

    analyser = Analyser(encoder=Encoder(load_model().folder))
    analyses = [analyse_record(analyser, *numbered) for numbered in enumerate(records)]
    examples = news_examples(NewsStory(records, pairs), analyses)
    assert examples.same.tolist() == [True, False]
    assert examples.features[:, examples.names.index("same_lemma")].tolist() == [1, 0]
    with pytest.raises(api.JcorefError, match="none of the labelled stories"):
        read_news([news])


def test_the_shipped_labels_hold_no_text():
    for story in map(json.loads, LABELS.read_text().splitlines()):
        assert set(story) == {"articles", "pairs"}
        assert all(bytes.fromhex(key) for key in story["articles"])
        assert all(type(value) is int for pair in story["pairs"] for value in pair)
