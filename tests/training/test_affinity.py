"""Candidates, their features and their affinities, on the demo's articles."""

import datetime
import json
import random
import shutil

import numpy as np
import pytest

from jcoref.analysis.analyser import Analyser
from jcoref.analysis.encoder import Encoder
from jcoref.analysis.records import MENTIONS_PER_DOCUMENT, GivenMention
from jcoref.errors import JcorefError
from jcoref.resolve.affinity.bags import Bags
from jcoref.resolve.affinity.model import AFFINITY_FILE, PairFeatures
from jcoref.resolve.affinity.table import MentionTable
from jcoref.resolve.candidates import find_candidates
from jcoref.resolve.model import load_model
from tests.archive import SAMPLE

MONDAY = datetime.date(2024, 3, 4)


@pytest.fixture(scope="module")
def model():
    return load_model()


@pytest.fixture(scope="module")
def encoder(model):
    return Encoder(model.folder)


@pytest.fixture(scope="module")
def analyser(encoder):
    return Analyser(encoder=encoder)


@pytest.fixture(scope="module")
def story(analyser):
    return {n: analyser.analyse(n, article["text"]) for n, article in enumerate(SAMPLE[:4], 1)}


def everyone(story):
    return {one: [other for other in story if other != one] for one in story}


def features_of(analyser, one, other, head):
    """The features of the mentions with this head in two texts."""
    analyses = [analyser.analyse(n, text, published=MONDAY) for n, text in enumerate((one, other))]
    table = MentionTable(analyses)
    rows = np.flatnonzero([mention.head in head.split("|") for mention in table.mentions])
    described = PairFeatures(table).describe(rows[:1], rows[-1:])
    return {name: values.item() for name, values in described.items()}


def test_bags_agree_with_sets():
    chance = random.Random(0)
    sets = [set(chance.sample(range(900), chance.choice((0, 1, 5, 300)))) for _ in range(30)]
    left, right = np.triu_indices(len(sets))
    expected = [len(sets[one] & sets[other]) for one, other in zip(left, right, strict=True)]
    assert Bags.of(sets).shared(left, right).tolist() == expected


def test_no_feature_depends_on_which_mention_is_first(story):
    table = MentionTable(story.values())
    left, right = np.random.default_rng(0).integers(len(table.ids), size=(2, 3000))
    features = PairFeatures(table)
    backwards = features.describe(right, left)
    for name, values in features.describe(left, right).items():
        assert np.isfinite(values).all(), name
        np.testing.assert_allclose(values, backwards[name], atol=1e-6, err_msg=name)


def test_candidates_are_distinct_ordered_and_free_of_pronouns(story, model):
    found = find_candidates(story, everyone(story), model)
    pairs = list(map(tuple, found.ends.tolist()))
    pronouns = {m.mention_id for a in story.values() for m in a.mentions if m.form == "pronoun"}
    assert pairs and pairs == sorted(set(pairs))
    assert all(left < right for left, right in pairs)
    assert ((found.affinities >= 0) & (found.affinities <= 1)).all()
    assert pronouns and pronouns.isdisjoint(np.ravel(pairs))


def test_candidates_do_not_depend_on_the_order_of_documents(story, model):
    backwards = dict(reversed(story.items()))
    one, other = (find_candidates(own, everyone(own), model) for own in (story, backwards))
    assert all(np.array_equal(*parts) for parts in zip(one, other, strict=True))


def test_only_a_pending_document_and_its_context_are_paired(story, model):
    found = find_candidates(story, {2: [1]}, model)
    documents = found.ends // MENTIONS_PER_DOCUMENT
    assert {(1, 2)} <= set(map(tuple, documents.tolist())) <= {(1, 2), (2, 2)}


@pytest.mark.parametrize(
    ("marker", "joined"), [("", True), ("- ", False), ("• ", False), ("12. ", False)]
)
def test_like_items_of_a_list_are_different_events(analyser, model, marker, joined):
    lines = (f"{marker}The shop on Mill Street was looted{end}." for end in ("", " overnight"))
    story = {1: analyser.analyse(1, "\n".join(["A night of damage", *lines]))}
    looted = [mention.mention_id for mention in story[1].mentions if mention.head == "looted"]
    found = find_candidates(story, {1: []}, model)
    assert (looted in found.ends[found.affinities > 0.5].tolist()) == joined


def test_a_pronoun_as_the_agent_stands_for_the_last_person_who_acted(analyser):
    def agents_agree(name):
        other = f"{name} spoke at noon. Then she resigned."
        return features_of(analyser, "Maria Keller resigned.", other, "resigned")["arg0_same"]

    assert agents_agree("Maria Keller") and not agents_agree("Anna Lund")


def test_details_that_each_text_lacks_are_counted(analyser):
    one = "The mill was sold for 40 million."
    for other, lacking in (("The mill was sold.", False), ("A mill sold for 9 million.", True)):
        found = features_of(analyser, one, other, "sold")
        assert (found["numbers_not_in_text_min"] > 0) == lacking
        assert found["numbers_not_in_text_max"] > 0


@pytest.mark.parametrize(
    ("when", "overlap"), [("on March 1, 2024", True), ("on January 9, 2024", False)]
)
def test_a_day_agrees_with_its_own_month_alone(analyser, when, overlap):
    found = features_of(
        analyser,
        "The bridge collapsed in March 2024.",
        f"The bridge collapsed {when}.",
        "collapsed",
    )
    assert (found["dates_overlap"], found["dates_conflict"]) == (overlap, not overlap)


def test_a_city_is_inside_its_country_and_differs_from_another_city(analyser):
    paris, heads = "A bomb exploded in Paris.", "paris|france|madrid"
    assert features_of(analyser, paris, "A bomb exploded in France.", heads)["name_inside"]
    assert features_of(analyser, paris, "A bomb exploded in Madrid.", heads)["name_differs"]


def test_a_quotation_is_told_from_the_report(analyser):
    found = features_of(
        analyser, "She said: “The mill burned.”", "“Sad,” she said. The mill burned.", "burned"
    )
    assert (found["quoted_min"], found["quoted_max"]) == (False, True)


@pytest.mark.parametrize("text", ["$ %", "… !", "火 災", "a " * 400])
def test_given_mentions_without_usual_words_are_paired(analyser, model, text):
    given = [GivenMention(0, 1, "entity"), GivenMention(2, 3, "event")]
    story = {n: analyser.analyse(n, text, given=given) for n in (1, 2)}
    table = MentionTable(story.values())
    described = PairFeatures(table).describe(np.array([0, 1]), np.array([2, 3]))
    assert described["same_text"].all()
    assert np.isfinite(find_candidates(story, everyone(story), model).affinities).all()


def test_vectors_can_be_computed_again_from_the_mentions(story, encoder):
    stored, again = story[1].vectors.astype(float), encoder.vectors(story[1]).astype(float)
    cosines = np.vecdot(stored, again) / np.sqrt(
        np.vecdot(stored, stored) * np.vecdot(again, again)
    )
    assert cosines.min() > 0.98


def test_the_encoder_tags_an_event_noun_and_its_participant(encoder):
    text = "The shooting wounded a teacher."
    tags = encoder.read(text, [(0, len(text))]).tags([0, text.index("shoot"), text.index("teach")])
    assert tags.argmax(axis=1).tolist() == [0, 1, 2]


def test_a_model_with_an_unknown_feature_is_refused(story, model, tmp_path):
    shutil.copy(model.folder / "model.json", tmp_path)
    stored = json.loads((model.folder / AFFINITY_FILE).read_text())
    stored["features"][0] = "phase_of_the_moon"
    (tmp_path / AFFINITY_FILE).write_text(json.dumps(stored))
    with pytest.raises(JcorefError, match=r"phase_of_the_moon.*Train the model again"):
        find_candidates(story, everyone(story), load_model(tmp_path))
