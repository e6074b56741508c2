import pickle

import pytest

from jcoref.lexicon.words import load_lexicon

lexicon = load_lexicon()


def test_the_thesaurus_gives_the_expansion_in_lees_table_2():
    new = "original old existing current unique modern different special major small"
    home = "house apartment building hotel residence office mansion school restaurant hospital"
    assert lexicon.similar("new") == tuple(new.split())
    assert lexicon.similar("home") == tuple(home.split())


def test_synonyms_share_a_synset_within_their_part_of_speech():
    assert set(lexicon.synsets("hit", "v")) & set(lexicon.synsets("strike", "v"))
    assert not set(lexicon.synsets("hit", "v")) & set(lexicon.synsets("say"))
    assert lexicon.synsets("hit") == lexicon.synsets("hit", "n") + lexicon.synsets("hit", "v")
    assert lexicon.synsets("citizenry") == (8160276,)


def test_derivations_lead_both_ways():
    assert "develop" in lexicon.derivations("development")
    assert "development" in lexicon.derivations("develop")


def test_event_nouns_are_told_from_things():
    assert lexicon.event_share("shooting") > 0.9 > 0.1 > lexicon.event_share("car")
    assert lexicon.supersense("person", "n") == "noun.person"
    assert [lexicon.is_animate(noun) for noun in ("mayor", "car", "police")] == [True, False, None]


@pytest.mark.parametrize(
    ("word", "gender"),
    [("actress", "female"), ("king", "male"), ("Mark", "male"), ("mark", None), ("mayor", None)],
)
def test_gender(word, gender):
    assert lexicon.gender(word) == gender


def test_phrases_and_places():
    assert lexicon.has("take over", "v")
    assert not lexicon.has("take over", "n")
    assert {"california", "united states"} <= lexicon.holonyms("Los Angeles")
    assert lexicon.pertainym("Russian") == "russia"


def test_an_unknown_word_has_nothing():
    word = "zzqx'; --"
    assert lexicon.synsets(word) == lexicon.similar(word) == ()
    assert lexicon.event_share(word) == 0
    assert lexicon.is_animate(word) is lexicon.supersense(word, "n") is None


def test_it_can_be_sent_to_a_worker():
    assert pickle.loads(pickle.dumps(lexicon)).has("dog")
