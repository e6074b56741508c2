import gzip
import json
from collections import Counter

import pytest

from jcoref.errors import JcorefError
from jcoref.evaluation.corpora import read_corpus


def labels(document):
    return [(document.record.text[m.start : m.end], m.slot, m.cluster) for m in document.mentions]


def test_ecb_plus_keeps_validated_sentences_and_both_kinds_of_chain(tmp_path):
    sentences = ["Ana checked herself in", "She left", "Nobody came"]
    words = [(n, word) for n, sentence in enumerate(sentences) for word in sentence.split()]
    tokens = "".join(
        f'<token t_id="{t}" sentence="{n}">{w}</token>' for t, (n, w) in enumerate(words)
    )
    marked = [
        ("HUMAN_PART_PER", [0]),
        ("ACTION_OCCURRENCE", [1, 3]),
        ("HUMAN_PART_PER", [4]),
        ("NEG_ACTION_OCCURRENCE", [5]),
        ("ACTION_OCCURRENCE", [7]),
    ]
    anchor = '<token_anchor t_id="{}"/>'.format
    markables = "".join(
        f'<{tag} m_id="{m}">{"".join(map(anchor, ids))}</{tag}>'
        for m, (tag, ids) in enumerate(marked)
    )
    (tmp_path / "2_1ecb.xml").write_text(
        f'<Document doc_name="2_1ecb.xml">{tokens}<Markables>{markables}</Markables><Relations>'
        '<CROSS_DOC_COREF note="ACT1"><source m_id="1"/></CROSS_DOC_COREF>'
        '<INTRA_DOC_COREF><source m_id="0"/><source m_id="2"/></INTRA_DOC_COREF>'
        "</Relations></Document>"
    )
    with pytest.raises(JcorefError, match="must lie beside it"):
        read_corpus(tmp_path, "dev")
    (tmp_path / "ECBplus_coreference_sentences.csv").write_text("Topic,File,N\n2,1ecb,0\n2,1ecb,1")
    [document] = read_corpus(tmp_path, "dev")
    assert labels(document) == [
        ("Ana", "human", "2_1ecb:0"),
        ("checked herself in", "action", "ACT1"),
        ("She", "human", "2_1ecb:0"),
        ("left", "action", "2_1ecb:3"),
    ]
    assert (document.story, len(document.sentences), document.record.mentions) == ("2ecb", 2, None)
    with pytest.raises(JcorefError, match="no labelled mentions in the split 'train'"):
        read_corpus(tmp_path, "train")


def test_the_original_ecb(tmp_path):
    (tmp_path / "5").mkdir()
    (tmp_path / "5" / "1.ecb").write_text(
        'Nothing.\nAna <MENTION CHAIN="1">quit</MENTION> and <MENTION CHAIN="2">left</MENTION>.'
    )
    [document] = read_corpus(tmp_path, "dev")
    assert labels(document) == [("quit", "action", "5:1"), ("left", "action", "5:2")]
    assert [document.record.text[a:b] for a, b in document.sentences] == ["Ana quit and left."]


def test_json_lines_keep_their_labels_apart_from_the_record(tmp_path):
    mentions = [
        {"start": 0, "end": 4, "kind": "event", "cluster": "other-1"},
        {"start": 5, "end": 10, "kind": "event", "cluster": "7"},
        {"start": 11, "end": 14, "kind": "entity"},
    ]
    record = {"text": "Fire kills two", "story": "fire", "mentions": mentions}
    (tmp_path / "dev.jsonl").write_text(json.dumps(record))
    assert len(read_corpus(tmp_path / "dev.jsonl")[0].mentions) == 3
    [document] = read_corpus(tmp_path, "dev", others=False)
    assert [text for text, _, _ in labels(document)] == ["kills", "two"]
    assert document.story == "fire"
    given = document.with_mentions()
    assert (given.story, given.clusters, given.metadata) == (None, None, {})


def test_ecb_plus_has_its_published_counts(shared_data):
    documents = read_corpus(shared_data / "ecbplus", "dev")
    kinds = Counter(mention.kind for document in documents for mention in document.mentions)
    assert kinds == {"event": 1245, "entity": 1476}


def labelled_line(text):
    return json.dumps({"text": text, "mentions": [{"start": 0, "end": 4, "kind": "event"}]})


def test_a_split_is_read_once_and_whole(tmp_path):
    for name in ("train.jsonl", "train.jsonl.bak", "train.jsonl~", "._train.jsonl"):
        (tmp_path / name).write_text(labelled_line("Fire kills two"))
    assert len(read_corpus(tmp_path, "train")) == len(read_corpus(tmp_path, "all")) == 1
    with pytest.raises(JcorefError, match=r"nor dev\.jsonl"):
        read_corpus(tmp_path, "train+dev")
    (tmp_path / "train.jsonl.gz").write_bytes(gzip.compress(labelled_line("Fire").encode()))
    with pytest.raises(JcorefError, match=r"train\.jsonl twice"):
        read_corpus(tmp_path, "train")


def test_a_topic_that_would_not_be_read_is_refused(tmp_path):
    (tmp_path / "dev.jsonl").write_text(labelled_line("Fire kills two"))
    with pytest.raises(JcorefError, match="numbered topics"):
        read_corpus(tmp_path, "dev", topics=[2])
    for topic in ("2", "3"):
        (tmp_path / topic).mkdir()
        (tmp_path / topic / "1.ecb").write_text('Ana <MENTION CHAIN="1">quit</MENTION>.')
    assert len(read_corpus(tmp_path, "train+dev", topics=[2, 3])) == 2
    with pytest.raises(JcorefError, match="'dev' has no topic 3"):
        read_corpus(tmp_path, "dev", topics=[2, 3])
