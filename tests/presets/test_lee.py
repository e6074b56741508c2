from contextlib import nullcontext
from dataclasses import replace

import pytest
from sqlalchemy import text

from jcoref.errors import JcorefError
from jcoref.evaluation.corpora import LabelledDocument, LabelledMention
from jcoref.evaluation.lee_protocol import filter_clusters
from jcoref.evaluation.protocol import Found
from jcoref.ingest.records import Record
from jcoref.resolve import rounds
from jcoref.resolve.best_pairs import BestPairs
from jcoref.resolve.model import Rules, load_model, save_model
from jcoref.resolve.pairs import Pairs
from jcoref.training import presets
from tests.archive import column, load, mention, model_with, sample, together

ARTICLES = [
    {"id": "a", "text": "Neighbours helped Varga. A tall pilot landed the plane near Oslo."},
    {"id": "b", "text": "Varga praised the help in Oslo. The young pilot landed the plane."},
]
LEMMAS = {"event_lemmas": 0.9}


def variant(folder, name, **settings):
    model = load_model(name)
    save_model(folder, replace(model.settings, **settings), model.scorer)
    return folder


@pytest.mark.parametrize(("name", "by_roles"), [("lemma", False), ("lemma-roles", True)])
def test_the_baselines(database, tmp_path, name, by_roles):
    load(database, ARTICLES, model=variant(tmp_path, name, stories="none"))
    assert together(database, mention(database, "a", "helped"), mention(database, "b", "help"))
    assert together(database, *(mention(database, one, "landed") for one in "ab"))
    assert together(database, *(mention(database, one, "pilot") for one in "ab")) == by_roles


def test_singletons_merges_nothing(database):
    load(database, ARTICLES, model="singletons")
    assert column(database, "SELECT count(*) FROM chain_mentions")[0] > 10
    assert column(database, "SELECT count(*) FROM merge_history") == [0]


def test_lee2012_makes_one_merge_a_round(database, tmp_path):
    load(database, ARTICLES, model=variant(tmp_path, "lee2012", stories="none"))
    assert together(database, *(mention(database, one, "landed") for one in "ab"))
    numbers = column(database, "SELECT round FROM merge_history WHERE score > 0.5 ORDER BY 1")
    assert numbers == list(range(1, len(numbers) + 1)) != []


def test_two_mentions_of_say_merge_only_if_they_share_an_argument(database, tmp_path):
    articles = [
        {"id": "a", "text": "Imre Varga said so. Nadia Okafor said nothing. Tom Reed laughed."},
        {"id": "b", "text": "Imre Varga said so again. Ann Moreau laughed."},
    ]
    settings = {"mentions": "untyped", "sieves": "story", "merging": "best"}
    load(database, articles, model=model_with(tmp_path, event=LEMMAS, entity={}, **settings))
    varga, okafor = (mention(database, "a", "said", nth) for nth in (0, 1))
    assert together(database, varga, mention(database, "b", "said"))
    assert not together(database, varga, okafor)
    assert together(database, *(mention(database, one, "laughed") for one in "ab"))


def test_a_noun_meets_its_verb_through_wordnet(database, tmp_path):
    articles = [{"id": "a", "text": "The firm developed a drug. The development took years."}]
    settings = {"mentions": "untyped", "merging": "best"}
    load(database, articles, model=model_with(tmp_path, event=LEMMAS, entity={}, **settings))
    assert together(database, *(mention(database, "a", w) for w in ("developed", "development")))
    kinds = "SELECT kind FROM chain_mentions WHERE text IN ('The development', 'a drug') ORDER BY 1"
    assert sorted(column(database, kinds)) == ["entity", "event"]


def test_lee2012_has_the_features_of_table_2_and_no_vectors():
    model = load_model("lee2012")
    roles = ("arg0", "arg1", "arg2", "time", "location")
    both = {"synonym_links", "shared_roles", *(f"same_{role}" for role in roles)}
    entities = {"entity_heads", "similar_words", "number", "animacy", "gender", "name_type"}
    entities |= {f"{role}_of_same" for role in roles}
    assert {group: set(regressor.features) for group, regressor in model.scorer.items()} == {
        "event": both | {"event_lemmas"},
        "proper": both | entities,
        "common": both | entities,
    }
    assert not model.settings.encoder


def test_a_story_past_the_limit_is_refused(database, tmp_path):
    model = variant(tmp_path, "lee2012", stories="none", max_story_mentions=5)
    with pytest.raises(JcorefError, match="at most 5 in a story"):
        load(database, ARTICLES, model=model)


def test_scoring_only_the_changed_pairs_gives_the_same_merges(database, tmp_path, monkeypatch):
    load(database, sample("halvex"), model=variant(tmp_path, "lee2012", merging="none"))
    mention_ids, model = (
        column(database, "SELECT mention_id FROM chain_mentions"),
        load_model("lee2012"),
    )
    query = text("""SELECT left_mention_id, right_mention_id, score FROM merges
                    WHERE score IS NOT NULL ORDER BY merge_id""")

    def merges():
        with database.begin() as connection, connection.begin_nested() as savepoint:
            rules = Rules(model.settings, model.scorer)
            rounds.run_rounds(lambda: nullcontext(connection), 1, rules, mention_ids)
            made = connection.execute(query).all()
            savepoint.rollback()
        return made

    quick = merges()
    monkeypatch.setattr(BestPairs, "_gather_links", Pairs._gather_links)
    assert merges() == quick
    assert len(quick) > 5


def labelled(words, mentions, story="story"):
    return LabelledDocument(
        record=Record(origin="test", text=words),
        story=story,
        topic=story,
        mentions=[LabelledMention(start, end, kind, None, c) for start, end, kind, c in mentions],
        sentences=[(0, len(words))],
    )


def reports(kinds=("entity", "event")):
    """Six reports of five events. Who takes part changes from report to report."""
    names = ["Varga", "Okafor", "Lindqvist", "Moreau", "Tanaka"]
    things = ["the car", "the boat", "the house", "the farm", "the mill"]
    verbs = ["bought", "painted", "burned", "visited", "insured"]
    for number in range(6):
        words, mentions = "", []
        for place, verb in enumerate(verbs):
            name, thing = names[(place + number) % 5], things[(place + 2 * number) % 5]
            for part, kind in ((name, "entity"), (verb, "event"), (thing, "entity")):
                if kind in kinds:
                    mentions.append((len(words), len(words) + len(part), kind, part))
                words += f"{part} "
            words = f"{words[:-1]}. "
        yield labelled(words, mentions)


def test_algorithm_2_learns_what_the_labels_show_and_keeps_the_rest(tmp_path, monkeypatch):
    monkeypatch.setattr(presets, "EPOCHS", 2)
    start = load_model(variant(tmp_path / "start", "lee2012", stories="none"))
    presets.train_preset(start, list(reports(["event"])), tmp_path)
    scorer = load_model(tmp_path).scorer
    weights = dict(zip(scorer["event"].features, scorer["event"].weights, strict=True))
    assert abs(scorer["event"].bias) < 0.1
    assert weights["event_lemmas"] + weights["synonym_links"] > 0.9
    assert abs(weights["same_arg0"]) < 0.1
    assert scorer["proper"] == start.scorer["proper"]


@pytest.mark.parametrize(
    ("count", "limit", "cause"),
    [(1, None, "too few labelled mentions"), (6, 50, "test: its story has 90 mentions")],
)
def test_training_refuses_too_little_and_too_much(tmp_path, count, limit, cause):
    model = load_model(variant(tmp_path, "lee2012", stories="none", max_story_mentions=limit))
    with pytest.raises(JcorefError, match=cause):
        presets.train_preset(model, list(reports())[:count], tmp_path / "new")


def test_lees_filter_goes_by_the_gold_mentions_in_a_cluster():
    gold = [
        (0, 1, "event", "x"),
        (1, 2, "entity", "y"),
        (2, 3, "event", "x"),
        (3, 4, "entity", "y"),
    ]
    clusters = ["events", "entities", "mixed", "mixed", "events", "spurious"]
    found = [[Found(n, n + 1, n, "entity", cluster) for n, cluster in enumerate(clusters)]]

    def kept(mentions, kinds):
        [own] = filter_clusters([labelled("abcdef", mentions)], found, kinds)
        return [mention.start for mention in own]

    assert kept(gold, "events") == [0, 2, 3, 4, 5]
    assert kept(gold, "entities") == [1, 2, 3, 5]
    assert kept(gold, "both") == [0, 1, 2, 3, 4, 5]
    assert kept(gold[:1], "events") == [0, 4]


def test_the_strongest_weights_are_listed(cli_for):
    rows = cli_for(None)("weights", "--model", "lee2012", "--top", 2, "--format", "json").json()
    assert [row["kind"] for row in rows] == ["entity", "entity", "event", "event"]
    assert rows[2]["weight"] == max(load_model("lee2012").scorer["event"].weights)
    assert cli_for(None)("weights", "--model", "lemma").exit_code == 2
