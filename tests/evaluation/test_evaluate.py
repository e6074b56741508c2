import pytest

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


def test_a_model_that_finds_no_stories_is_not_said_to(evaluate):
    row = evaluate("--model", "singletons")["events", "b3"]
    assert (row["recall"], row["precision"]) == (60, 100)
    assert "no stories" in row["protocol"]
