"""Which mentions a text has, and what is known of each. All the news here is invented."""

import numpy as np
import pytest

from jcoref.analysis.encoder import MENTION_SIZE
from jcoref.analysis.records import GivenMention


@pytest.fixture(params=["read", "read_with_encoder"])
def either(request):
    return request.getfixturevalue(request.param)


def test_nouns_pronouns_and_verbs_are_mentions(either):
    found = either("Police arrested Maria Keller on Monday after she robbed a small bank in Ohio.")
    assert [(mention.text, mention.form, mention.slot) for mention in found.mentions] == [
        ("Police", "common", "human"),
        ("arrested", "verbal", "action"),
        ("Maria Keller", "proper", "human"),
        ("Monday", "common", "time"),
        ("she", "pronoun", "human"),
        ("robbed", "verbal", "action"),
        ("a small bank", "common", found["bank"].slot),
        ("Ohio", "proper", "location"),
    ]


@pytest.mark.parametrize(
    ("text", "events"),
    [
        ("The shooting frightened the town.", ["The shooting", "frightened"]),
        ("The firm took over a rival.", ["took over"]),
        ("The mayor has been arrested.", ["arrested"]),
        ("The attack took place in Ohio.", ["The attack"]),
        ("The clerk pleaded not guilty.", ["pleaded not guilty"]),
        ("The mayor lost his job.", ["lost"]),
        ("Quake hits Java\nThe island is small.", ["Quake", "hits"]),
        ("Nurse testifies as doctor resigns\nThe town is small.", ["testifies", "resigns"]),
        ("Mayor Blasts Keller, Quits Party\nThe mayor met Keller.", ["Blasts", "Quits", "met"]),
    ],
)
def test_events(either, text, events):
    assert either(text).texts("event") == events


@pytest.mark.parametrize(
    ("text", "head", "lemma"),
    [
        ("The firm took over a rival.", "took", "take over"),
        ("The union called the strike off.", "called", "call off"),
        ("The children were rescued.", "children", "child"),
        ("One of the bosses fled.", "bosses", "boss"),
    ],
)
def test_heads_and_lemmas(read, text, head, lemma):
    assert read(text)[head].lemma == lemma


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("Keller", ("singular", "female", "animate", "PERSON")),
        ("Lund", ("singular", "male", "animate", "PERSON")),
        ("soldiers", ("plural", None, "animate", None)),
        ("mother", ("singular", "female", "animate", None)),
        ("truck", ("singular", "neuter", "inanimate", None)),
        ("Microsoft", ("singular", "neuter", "inanimate", "ORG")),
        ("Twitter", ("singular", "neuter", "inanimate", "ORG")),
        ("France", ("singular", "neuter", "inanimate", "GPE")),
        ("they", ("plural", None, None, None)),
    ],
)
def test_number_gender_animacy_and_name_type(read, head, expected):
    mention = read(
        "Susan Keller and Mr. Lund thanked the soldiers. A mother drove the truck to France. "
        "Later they sued Microsoft, she said on Twitter."
    )[head]
    assert (mention.number, mention.gender, mention.animacy, mention.name_type) == expected


def test_a_name_has_one_type_throughout_an_article(read):
    found = read("The crowd met Senator Jeff Flake. Flake said no. Aides to Flake agreed.")
    assert [m.name_type for m in found.mentions if m.head == "flake"] == ["PERSON"] * 3


@pytest.mark.parametrize("name", ["Kim Jong Un", "Kim Jong-un", "Moon Jae-in"])
def test_a_family_name_that_comes_first_gives_no_gender(read, name):
    found = read(f"The envoy met {name} at the border.").mentions
    assert [(m.name, m.name_type, m.gender) for m in found if m.name] == [(name, "PERSON", None)]


def test_a_title_is_a_mention_beside_its_name(read):
    found = read("On Monday, President Maria Keller visited the town.")
    assert found["Keller"].name == "Maria Keller"
    assert found.related("title") == [("president", "keller")]


@pytest.mark.parametrize(
    ("text", "head", "quantity"),
    [
        ("Three soldiers died.", "soldiers", 3),
        ("The storm destroyed 1,200 homes.", "homes", 1200),
        ("The city hired twenty-five nurses.", "nurses", 25),
        ("The strike lasted 48 hours.", "hours", 48),
        ("Several soldiers died.", "soldiers", None),
    ],
)
def test_quantities(read, text, head, quantity):
    assert read(text)[head].quantity == quantity


def test_a_length_of_time_has_the_granularity_of_its_whole(read):
    found = read(
        "The talks lasted two hours, and the strike lasted 72 hours. It ended in three days."
    )
    short, long = (mention.granularity for mention in found.mentions if mention.head == "hours")
    assert short != long == found["days"].granularity


@pytest.mark.parametrize("text", ["It is clear that the mayor lied.", "It rained on the town."])
def test_an_empty_it_is_no_mention(read, text):
    assert "It" not in read(text).texts()


@pytest.mark.parametrize(
    ("text", "relation", "pairs"),
    [
        ("Maria Keller, the mayor, resigned.", "appositive", [("mayor", "keller")]),
        ("Maria Keller is the mayor.", "copula", [("mayor", "keller")]),
        ("Maria Keller is not the mayor.", "copula", []),
        ("Voters want Maria Keller to be the mayor.", "copula", []),
        ("Nurses and doctors met.", "member", [("nurses", "nurses"), ("doctors", "nurses")]),
    ],
)
def test_constructs(read, text, relation, pairs):
    assert read(text).related(relation) == pairs


def test_untyped_mentions_leave_nouns_to_become_events_by_merging(read_untyped):
    found = read_untyped("Keller's purchase of the mill angered the workers.")
    assert found.texts("event") == ["angered"]
    assert found.roles("purchase") == "arg0=keller"


def test_given_mentions_are_described_exactly_as_given(read_with_encoder):
    text = "Police said the big fire killed two men.\n\nNobody was arrested."
    given = [
        GivenMention(text.index(words), text.index(words) + len(words), kind)
        for words, kind in [("fire", "event"), ("killed", "event"), ("two men", "entity")]
    ]
    found = read_with_encoder(text, given=given[::-1])
    assert [(m.start_char, m.end_char, m.kind) for m in found.mentions] == [g[:3] for g in given]
    assert found.roles("killed") == "arg0=fire arg1=men"
    assert len(found.analysis.vectors) == 3


def test_vectors_put_paraphrases_together(read_with_encoder):
    found = read_with_encoder("A firm bought a mill. A firm acquired a mill. A firm burned a mill.")
    rows = found.analysis.vectors[:, :MENTION_SIZE].astype(float)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    bought, acquired, burned = (
        rows[found.mentions.index(found[head])] for head in ("bought", "acquired", "burned")
    )
    assert len(rows) == len(found.mentions)
    assert bought @ acquired > bought @ burned
