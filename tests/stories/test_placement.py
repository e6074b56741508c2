"""Invented articles go in, and stories come out."""

import datetime
import random
from collections import Counter

import pytest

from jcoref.stories import index
from jcoref.stories.assignments import assign, unassign, undo_assignments
from jcoref.stories.dormancy import dormant_story_ids
from jcoref.stories.neighbours import contexts
from jcoref.stories.placement import place_documents

QUAKE = [
    "A strong earthquake shook the island of Velmora on Tuesday and killed twelve people.",
    "Twelve people died when an earthquake struck Velmora, rescuers said.",
    "Rescuers searched collapsed houses on Velmora after the earthquake.",
]
MERGER = [
    "Quillon Foods agreed to buy the bakery chain Marrowby for $90 million.",
    "Marrowby, a chain of bakeries, is being acquired by Quillon Foods.",
]
SPILL = "The tanker Ardent Gull ran aground off Cape Sorrin and spilled crude oil."
BIRDS = "Volunteers in Pellick Bay washed hundreds of blackened puffins on the beach."
BOTH = (
    "Crude oil spilled by the tanker Ardent Gull, aground off Cape Sorrin, reached Pellick Bay, "
    "where volunteers washed hundreds of blackened puffins on the beach."
)


def words(rng, count):
    return ["".join(rng.choices("bcdfghklmnprtvz", k=8)) for _ in range(count)]


def article(rng, vocabulary, length=40):
    return " ".join(rng.sample(vocabulary, length))


@pytest.mark.parametrize("method", ["nearest", "em"])
@pytest.mark.parametrize("on", ["2024-05-01", None])
def test_a_first_night_of_five_sentences(archive, on, method):
    archive.add(*QUAKE, *MERGER, on=on, method=method)
    assert archive.stories() == [[1, 2, 3], [4, 5]]


@pytest.mark.parametrize("method", ["nearest", "em"])
def test_articles_join_running_stories_one_by_one(archive, method):
    for text in (QUAKE[0], MERGER[0], QUAKE[1], SPILL, MERGER[1], QUAKE[2]):
        archive.add(text, method=method)
    assert archive.stories() == [[1, 3, 6], [2, 5], [4]]


def test_without_a_method_everything_is_one_story(archive):
    archive.add(QUAKE[0], MERGER[0], method="none")
    archive.add(SPILL, method="none")
    assert archive.stories() == [[1, 2, 3]]


@pytest.mark.parametrize("method", ["nearest", "em"])
def test_texts_without_terms_and_extreme_dates_get_stories(archive, method):
    archive.add("", "... !!!", "It is.", method=method)
    archive.add(QUAKE[0], on="0001-01-01", method=method)
    archive.add(MERGER[0], on="9999-12-31", method=method)
    archive.add(MERGER[1], on="9999-12-31", method=method)
    archive.do(place_documents, [], method=method)
    assert archive.stories() == [[1], [2], [3], [4], [5, 6]]


def test_last_years_earthquake_is_not_this_years_and_a_late_article_finds_its_own(archive):
    archive.add(*QUAKE[:2], on="2024-05-01")
    archive.add(*QUAKE[:2], on="2023-05-01")
    archive.add(QUAKE[2], on="2023-05-03")
    assert archive.stories() == [[1, 2], [3, 4, 5]]


def test_an_undated_article_joins_a_story_but_does_not_bridge_two_years(archive):
    archive.add(QUAKE[0], on="2014-05-01")
    archive.add(QUAKE[0], on="2024-05-01")
    archive.add(QUAKE[0], on=None)
    archive.add(QUAKE[0], on=None)
    assert [story[0] for story in archive.stories()] == [1, 2]


def test_the_same_words_about_other_names_are_another_story(archive):
    report = (
        "A bus plunged into a ravine near {} on a mountain road in {} province, killing nine "
        "passengers. The driver, {}, survived, said the police chief, {}. The injured were taken "
        "to a hospital in {} by the rescue service of {}."
    )
    archive.add(
        report.format("Torvale", "Anmira", "Pavo Lenk", "Ysolde Karn", "Old Brennik", "Sul Dara"),
        report.format("Quessa", "Oltrev", "Mirko Zael", "Hanno Tisk", "Port Ulmy", "Vey Corran"),
        "Nine passengers died near Torvale when Pavo Lenk drove his bus into a ravine in Anmira.",
    )
    assert archive.stories() == [[1, 3], [2]]


def test_an_outlets_footer_and_a_name_in_every_article_make_no_story(archive):
    rng = random.Random(0)
    footer = "This post appeared first on Bugle Online. Subscribe to the Bugle Briefing."
    archive.add(
        *(f"{' '.join(words(rng, 40))}, said premier Zorvane Quill. {footer}" for _ in range(60))
    )
    assert len(archive.stories()) == 60


def loosely_alike(*, shared):
    """Two articles of 100 words that have only some in common, in another order."""
    rng = random.Random(4)
    common = words(rng, shared)
    return [article(rng, common + words(rng, 100 - shared), 100) for _ in range(2)]


@pytest.mark.parametrize(("on", "stories"), [("2024-05-01", 1), ("2024-05-10", 2)])
def test_articles_of_one_day_need_less_in_common(archive, on, stories):
    first, second = loosely_alike(shared=22)
    archive.do(place_documents, archive.store(first) + archive.store(second, on=on))
    assert len(archive.stories()) == stories


@pytest.mark.parametrize(("source", "stories"), [("Bugle", 2), ("Post", 1)])
def test_articles_of_one_outlet_need_more_in_common(archive, source, stories):
    first, second = loosely_alike(shared=18)
    ids = archive.store(first, source="Bugle") + archive.store(second, source=source)
    archive.do(place_documents, ids + archive.store(*QUAKE, *MERGER))
    assert len(archive.stories()) - 2 == stories


@pytest.mark.parametrize(("on", "stories"), [("2024-05-01", 1), (None, 2)])
def test_two_well_reported_look_alikes_are_one_story_only_if_their_dates_agree(
    archive, on, stories
):
    rng = random.Random(5)
    common = words(rng, 65)
    happenings = [common + words(rng, 55) for _ in range(2)]
    archive.add(*(article(rng, own, 70) for own in happenings for _ in range(8)), on=on)
    assert len(archive.stories()) == stories


def test_a_copy_is_in_its_originals_story_whichever_comes_first(archive):
    [original] = archive.store(QUAKE[0])
    archive.add(MERGER[0], copy_of=original)
    archive.do(place_documents, [original])
    archive.add(SPILL, copy_of=original, on="2030-01-01")
    assert archive.stories() == [[1, 2, 3]]


def test_an_edited_article_keeps_its_story_and_is_found_by_its_new_words(archive):
    archive.add(QUAKE[0])
    archive.rows("UPDATE documents SET text = :text RETURNING 1", text=MERGER[0])
    archive.do(place_documents, [1])
    archive.add(MERGER[1], QUAKE[1])
    assert archive.stories() == [[1, 2], [3]]


def test_stories_that_turn_out_to_be_one_are_joined_and_the_join_can_be_undone(archive):
    archive.add(SPILL, BIRDS)
    before = archive.story_of()
    assert before == {1: 1, 2: 2}
    archive.add(BOTH, BOTH + " More ships are coming.")
    assert (archive.placement.joined, archive.placement.moved) == ({2: 1}, [2])
    assert archive.current_story(2) == 1

    assert archive.do(undo_assignments, archive.last_run_id) == [2, 3, 4]
    assert archive.story_of() == before | {3: None, 4: None}
    assert archive.current_story(2) == 2


@pytest.mark.parametrize("moved", [[1], [2, 3]])
def test_what_a_person_split_is_not_joined_again(archive, moved):
    archive.add(*QUAKE)
    archive.do(assign, moved, None, pinned=True)
    archive.add(*QUAKE, *QUAKE)
    story_of = archive.story_of()
    assert story_of[1] != story_of[2] == story_of[3]


def test_a_split_holds_after_either_side_is_joined_to_a_third_story(archive):
    archive.add(MERGER[0], SPILL, *QUAKE)
    story_of = archive.story_of()
    archive.do(assign, [5], None, pinned=True)
    archive.do(assign, [3, 4], story_of[1])
    archive.do(assign, [5], story_of[2])
    archive.add(*QUAKE, *QUAKE)
    assert archive.story_of()[3] != archive.story_of()[5]


def test_a_story_of_months_stays_whole_spares_its_neighbours_and_is_only_sampled(
    archive, monkeypatch
):
    rng = random.Random(1)
    running, brief = words(rng, 80), {}
    loaded = []
    load = index.load_profiles
    monkeypatch.setattr(
        index, "load_profiles", lambda *given: loaded.append(load(*given)) or loaded[-1]
    )
    for week in range(20):
        on = str(datetime.date(2024, 1, 1) + datetime.timedelta(weeks=week))
        running = running[4:] + words(rng, 4)
        neighbour = running[:8] + words(rng, 50)
        texts = [article(rng, running) for _ in range(30)]
        brief[week] = archive.add(*texts, *(article(rng, neighbour) for _ in range(3)), on=on)[-3:]
    stories = archive.stories()
    assert Counter(map(len, stories)) == {600: 1, 3: 20}
    assert stories[1:] == list(brief.values())
    assert max(map(len, loaded)) < 60


def test_a_backfill_in_any_order_gives_the_same_stories(archive):
    rng = random.Random(2)
    topics = [words(rng, 70) for _ in range(4)]
    days = [(topic, year, day) for topic in range(4) for year in (2022, 2024) for day in (1, 2, 5)]
    rng.shuffle(days)
    expected = {}
    for topic, year, day in days:
        ids = archive.add(article(rng, topics[topic]), on=f"{year}-03-0{day}")
        expected.setdefault((topic, year), []).extend(ids)
    assert archive.stories() == sorted(expected.values())


def test_an_unassigned_article_leaves_no_terms(archive):
    archive.add(QUAKE[0], MERGER[0])
    archive.do(unassign, [1])
    kept = "SELECT document_id FROM key_terms UNION SELECT document_id FROM document_terms"
    assert archive.rows(kept) == [(2,)]


def test_contexts_are_the_most_similar_originals_that_have_mentions(archive):
    archive.store(MERGER[0], QUAKE[1])
    archive.store(QUAKE[1], copy_of=2)
    archive.store(QUAKE[2], state="failed")
    pending = archive.store(QUAKE[0], MERGER[1], state="analysed", on=None)
    story_id = archive.do(assign, range(1, 7), None)
    with archive.database.read() as connection:
        assert contexts(connection, story_id, pending, size=1) == {5: [2], 6: [1]}
        everything = contexts(connection, story_id, pending)
    assert {key: sorted(ids) for key, ids in everything.items()} == {5: [1, 2, 6], 6: [1, 2, 5]}


def test_contexts_reach_far_back_in_a_large_story(archive):
    rng = random.Random(3)
    archive.add(QUAKE[0], on="2024-01-01", method="none")
    archive.add(*(" ".join(words(rng, 20)) for _ in range(50)), method="none")
    [late] = archive.add(QUAKE[1], method="none", state="analysed")
    with archive.database.read() as connection:
        assert contexts(connection, 1, [late], size=1) == {late: [1]}


def test_a_story_is_dormant_a_month_behind_the_news(archive):
    archive.add(QUAKE[0], on="2020-01-01")
    archive.add(MERGER[0], on="2020-01-20")
    archive.add(SPILL, on="2020-02-10")
    archive.add(BIRDS, on=None)
    archive.add("A typing error dates this in the future.", on="2999-01-01")
    archive.add("Work on the zeppelin is unfinished.", on="2019-01-01", state="paired")
    archive.rows("INSERT INTO vectors SELECT document_id, '{}', '' FROM documents RETURNING 1")
    with archive.database.read() as connection:
        assert dormant_story_ids(connection) == [1]
    archive.rows("DELETE FROM vectors WHERE document_id = 1 RETURNING 1")
    archive.rows("UPDATE runs SET started_at = now() - interval '31 days' RETURNING 1")
    with archive.database.read() as connection:
        assert dormant_story_ids(connection) == [4, 5]


def test_a_story_keeps_its_vectors_for_an_article_that_is_not_yet_analysed(archive):
    archive.add(QUAKE[0], on="2020-01-01")
    archive.add(SPILL, on="2020-02-10")
    archive.rows("INSERT INTO vectors SELECT document_id, '{}', '' FROM documents RETURNING 1")
    archive.add(QUAKE[1], on="2020-01-02", state="admitted")
    assert archive.rows("SELECT DISTINCT story_id FROM documents WHERE document_id <> 2") == [(1,)]
    with archive.database.read() as connection:
        assert dormant_story_ids(connection) == []
