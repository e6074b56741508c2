"""Moves, splits and joins, their undoing, and where old story IDs lead."""

import random

import pytest

from jcoref.stories.assignments import assign, unassign, undo_assignments


@pytest.fixture
def three_stories(archive):
    """Stories 1, 2 and 3, with the documents 1-3, 4-6 and 7-9."""
    for _ in range(3):
        archive.do(assign, archive.store("a", "b", "c"), None)
    return archive


def test_an_id_follows_joins_but_not_a_single_move(three_stories):
    archive = three_stories
    archive.do(assign, [7], 1, pinned=True)
    assert archive.current_story(3) == 3
    archive.do(assign, [8, 9], 2, pinned=True)
    assert archive.current_story(3) == 2
    archive.do(assign, [4, 5, 6, 8, 9], 1)
    archive.do(assign, [4], None, pinned=True)
    assert [archive.current_story(story_id) for story_id in (1, 2, 3, 4, 5)] == [1, 1, 1, 4, None]


def test_the_id_of_an_undone_split_leads_back_and_that_of_a_withdrawn_story_nowhere(three_stories):
    archive = three_stories
    split = archive.do(assign, [1, 2], None, pinned=True)
    assert archive.do(undo_assignments, archive.last_run_id) == [1, 2]
    assert archive.current_story(split) == 1
    archive.do(unassign, [4, 5, 6])
    assert archive.current_story(2) is None


def test_undoing_an_earlier_run_leaves_what_was_decided_since(three_stories):
    archive = three_stories
    archive.do(assign, [4, 5, 6], 1)
    join = archive.last_run_id
    archive.do(assign, [5], 3, pinned=True)
    archive.do(unassign, [6])
    assert archive.do(undo_assignments, join) == [4]
    assert archive.stories() == [[1, 2, 3], [4], [5, 7, 8, 9]]


def test_an_undone_move_returns_to_where_its_story_has_gone(three_stories):
    archive = three_stories
    archive.do(assign, [4], 3, pinned=True)
    move = archive.last_run_id
    archive.do(assign, [5, 6], 1)
    archive.do(undo_assignments, move)
    assert archive.stories() == [[1, 2, 3, 4, 5, 6], [7, 8, 9]]


def test_undoing_the_latest_run_restores_everything_and_can_itself_be_undone(three_stories):
    archive, rng = three_stories, random.Random(0)

    def state():
        live = archive.rows(
            "SELECT document_id, story_id, pinned, apart_from FROM story_assignments "
            "WHERE retired_run_id IS NULL ORDER BY document_id"
        )
        assert [tuple(row[:2]) for row in live] == sorted(
            (document_id, story_id)
            for document_id, story_id in archive.story_of().items()
            if story_id
        )
        return live

    def shuffle(connection, run_id):
        for _ in range(rng.randint(1, 3)):
            chosen = rng.sample(range(1, 10), rng.randint(1, 4))
            if rng.random() < 0.2:
                unassign(connection, run_id, chosen)
            else:
                story_id = rng.choice([None, 1, 2, 3])
                assign(connection, run_id, chosen, story_id, pinned=rng.random() < 0.5)

    for _ in range(30):
        before = state()
        archive.do(shuffle)
        after = state()
        archive.do(undo_assignments, archive.last_run_id)
        assert state() == before
        archive.do(undo_assignments, archive.last_run_id)
        assert state() == after
