"""`jcoref train` on a user's own labelled articles."""

import json
import shutil
from collections import defaultdict
from types import SimpleNamespace

import pytest

from jcoref import api
from jcoref.analysis.analyser import Analyser
from jcoref.analysis.encoder import NETWORK_FILE
from jcoref.evaluation.corpora import read_corpus
from jcoref.resolve.affinity.model import load_affinity_model
from jcoref.resolve.feature_names import ROLE_FEATURES
from jcoref.resolve.model import load_model
from jcoref.training.encoders import LEAST_TOPICS, share_out
from jcoref.training.joint import train_joint
from jcoref.training.labelled import with_own_mentions
from jcoref.training.news import LABELS, News, read_news, text_hash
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


def test_a_kind_without_examples_keeps_its_regressor(trained):
    shipped, kept = load_model().scorer["proper"], trained.scorer["proper"]
    assert kept.bias == pytest.approx(shipped.bias)
    assert kept.weights == pytest.approx(shipped.weights[: len(kept.weights)], abs=1e-5)


@pytest.mark.parametrize(("stories", "complaint"), [(3, "needs --news"), (60, "and entities")])
def test_finetuning_refuses_a_corpus_that_cannot_teach_an_encoder(tmp_path, stories, complaint):
    lines = [next(articles("mill")) | {"story": str(number)} for number in range(stories)]
    documents = read_corpus(write(tmp_path / "corpus.jsonl", lines))
    with pytest.raises(api.UsageError, match=complaint):
        train_joint(load_model(), [documents], tmp_path, news=read_news([]), finetune=True)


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


@pytest.mark.parametrize(("count", "taught_count"), [(LEAST_TOPICS - 1, 0), (90, 60)])
def test_the_pair_models_get_topics_that_the_encoder_does_not(count, taught_count):
    documents = [SimpleNamespace(topic=str(number % count)) for number in range(3 * count + 7)]
    taught, held = share_out(documents)
    assert sorted(map(id, taught + held)) == sorted(map(id, documents))
    topics = {one.topic for one in taught}
    assert len(topics) == taught_count and topics.isdisjoint(one.topic for one in held)


def test_labelled_news_is_found_by_its_text_and_offsets(tmp_path):
    texts = ["The mill burned on Monday. It was old.", "A school closed. The mill burned."]
    story = {
        "split": "pairs",
        "articles": {text_hash(texts[0]): 26, text_hash(texts[1]): 33},
        "event": [[9, 26 + 26], [26 + 9]],
        "entity": [[4, 26 + 21]],
    }
    labels = write(tmp_path / "labels", [story])
    news = write(tmp_path / "news.jsonl", ({"text": text} for text in reversed(texts)))
    for_encoder, documents, dev = read_news([news], labels)
    assert not for_encoder and not dev
    assert [one.record.text for one in documents] == ["The mill burned on Monday.", texts[1]]

    clusters = defaultdict(list)
    for number, document in enumerate(documents):
        labelled = with_own_mentions(Analyser(), number, document)
        for mention in labelled.analysis.mentions:
            clusters[labelled.clusters.get(mention.mention_id)].append(mention.head)
    assert clusters.pop(None) == ["monday", "school"]
    assert sorted(clusters.values()) == [["burned", "burned"], ["closed"], ["mill", "mill"]]
    with pytest.raises(api.JcorefError, match="none of the labelled stories"):
        read_news([news])


def test_the_shipped_labels_hold_no_text_and_no_article_twice():
    articles = []
    for story in map(json.loads, LABELS.read_text().splitlines()):
        assert story.pop("split") in News._fields
        lengths = story.pop("articles")
        articles += map(bytes.fromhex, lengths)
        heads = [head for kind in ("event", "entity") for own in story.pop(kind) for head in own]
        assert not story and len(set(heads)) == len(heads)
        assert min(heads) >= 0 and max(heads) < sum(lengths.values())
    assert len(set(articles)) == len(articles)
