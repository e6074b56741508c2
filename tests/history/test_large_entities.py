"""Corrections to an entity that is in many stories, which leave the rest of its chain alone."""

import random

import pytest

from jcoref.history import judging
from jcoref.jobs.audit import check, why
from jcoref.jobs.corrections import link, rollback_merge, rollback_run, separate
from jcoref.jobs.removal import retract
from jcoref.jobs.run import resolve
from jcoref.resolve import breakage, publish
from tests.archive import clusters, column, load, mention, pairs, together

DEEDS = ("sold a violin", "climbed a glacier", "baked a cake", "sued a bank", "flew a kite")


@pytest.fixture(scope="module")
def _famous(new_database):
    articles = [
        {"id": str(place), "published": f"{2010 + place}-01-01"}
        | {"text": f"Teresa Hoffman {deed}. Hoffman smiled. Anton Brisk thanked Teresa Hoffman."}
        for place, deed in enumerate(DEEDS)
    ]
    with new_database() as database:
        load(database, articles)
        assert column(database, "SELECT story_count FROM entities WHERE is_named") == [5, 5]
        yield database


@pytest.fixture
def famous(new_database, _famous):
    with new_database(template=_famous) as database:
        yield database


def hoffmans(database):
    return [mention(database, str(place), "Teresa Hoffman") for place in range(len(DEEDS))]


def test_a_rolled_back_link_holds_though_its_judgement_names_few_mentions(famous, monkeypatch):
    monkeypatch.setattr(judging, "MOST_ON_A_LINKED_SIDE", 2)
    *others, last = hoffmans(famous)
    outcome = rollback_merge(famous, why(famous, others[2], last).joining_merge_id)
    assert (len(outcome.undone_merge_ids), outcome.merges_made) == (1, 0)
    assert column(famous, "SELECT cardinality(left_mention_ids) FROM judgement_history") == [2]
    resolve(famous, again=True, workers=1)
    assert together(famous, *others)
    assert why(famous, others[2], last).cause == "judgement"


def test_a_retraction_in_one_story_only_shrinks_the_entity(famous):
    entity_id = clusters(famous)[hoffmans(famous)[0]]
    changes = retract(famous, 3).changes
    assert [row["change"] for row in changes if row["cluster_id"] == entity_id] == ["shrunk"]


@pytest.mark.parametrize("seed", range(3))
def test_loosening_a_story_gives_what_rebuilding_the_chain_gives(
    new_database, _famous, monkeypatch, seed
):
    def break_all(*arguments):
        found = breakage.find_breakage(*arguments)
        found.broken |= {chain_id for _, chain_id in found.holds}
        return found

    def corrected():
        chance, states = random.Random(seed), []
        with new_database(template=_famous) as database:
            named = column(database, "SELECT mention_id FROM chain_mentions WHERE form = 'proper'")
            for _ in range(8):
                merges = "SELECT merge_id FROM merge_history WHERE undone_by_run_id IS NULL"
                job, *arguments = chance.choice(
                    [
                        (rollback_merge, chance.choice(sorted(column(database, merges)))),
                        (separate, *chance.sample(sorted(named), 2)),
                        (link, *chance.sample(sorted(named), 2)),
                    ]
                )
                outcome = job(database, *arguments)
                states.append((clusters(database), outcome.changes))
            rollback_run(database, outcome.run_id)
            assert check(database) == []
            return states, pairs(database, "SELECT entity_id, story_count FROM entities")

    loosened = corrected()
    monkeypatch.setattr(publish, "find_breakage", break_all)
    assert corrected() == loosened
