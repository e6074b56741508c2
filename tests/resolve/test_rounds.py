"""The rounds, with weights few enough to work out by hand."""

import pytest

from jcoref.jobs.audit import check, explain_merge, why
from jcoref.jobs.corrections import rollback_merge, separate
from jcoref.jobs.sql import sql
from tests.archive import clusters, column, load, mention, model_with, together


@pytest.fixture
def joint_model(tmp_path):
    """Events need their lemma or both participants; entities their head, or a shared event."""
    return model_with(
        tmp_path / "joint",
        event={"event_lemmas": 0.6, "same_arg0": 0.3, "same_arg1": 0.3},
        entity={"entity_heads": 0.7, "arg0_of_same": 0.6},
    )


def story(*texts):
    return [{"id": name, "text": text} for name, text in zip("abcdefgh", texts, strict=False)]


def test_shared_participants_merge_two_events(database, joint_model):
    texts = "The council hired the architect.", "The council recruited the architect."
    load(database, story(*texts, "The council praised the mayor."), model=joint_model)
    hired, recruited = mention(database, "a", "hired"), mention(database, "b", "recruited")
    assert together(database, hired, recruited)
    assert not together(database, hired, mention(database, "c", "praised"))

    [merge] = why(database, hired, recruited).merges
    assert merge.score == pytest.approx(0.6)
    assert [(one["role"], one["label"].lower().removeprefix("the ")) for one in merge.shared] == [
        ("same_arg0", "council"),
        ("same_arg1", "architect"),
    ]


def test_a_merged_event_merges_its_participants_in_a_later_round(database, joint_model):
    load(database, story("The minister resigned.", "The politician resigned."), model=joint_model)
    assert together(
        database, mention(database, "a", "minister"), mention(database, "b", "politician")
    )
    assert column(database, "SELECT kind FROM merge_history ORDER BY round") == ["event", "entity"]


def test_a_rollback_undoes_the_merge_that_leaned_on_it_and_no_other(database, joint_model):
    texts = (
        "The council hired the architect. The river flooded.",
        "The council recruited the architect. The river flooded.",
    )
    load(database, story(*texts), model=joint_model)
    hired, recruited = mention(database, "a", "hired"), mention(database, "b", "recruited")
    architects = [mention(database, name, "architect") for name in "ab"]
    before = clusters(database)

    outcome = rollback_merge(database, why(database, *architects).joining_merge_id)

    assert len(outcome.undone_merge_ids) == 2
    assert clusters(database) == before | {architects[1]: architects[1], recruited: recruited}
    assert why(database, *architects).cause == "judgement"
    apart = why(database, hired, recruited)
    assert (apart.cause, apart.comparison.score) == ("low_score", pytest.approx(0.3))


def test_a_merge_that_stands_without_what_it_leaned_on_is_kept(database, joint_model):
    load(
        database,
        story("The council hired the architect.", "The council hired an architect today."),
        model=joint_model,
    )
    hired = [mention(database, name, "hired") for name in "ab"]
    merge_id = why(database, *hired).joining_merge_id
    separate(database, *(mention(database, name, "architect") for name in "ab"))
    assert together(database, *hired)
    assert explain_merge(database, merge_id).undone_by_run_id is None


def test_many_tied_mentions_take_few_rounds(database, joint_model):
    text = "\n\n".join(f"A volcano erupted on island {number}." for number in range(120))
    load(database, story(text), model=joint_model)
    query = "SELECT count(*), max(round) FROM merge_history WHERE kind = 'event'"
    [row] = sql(database, query)
    assert row["count"] == 119
    assert row["max"] <= 12
    assert check(database) == []


def test_mentions_given_as_other_kinds_never_merge(database, joint_model):
    given = [{"start": 4, "end": 10, "kind": kind} for kind in ("event", "entity", "event")]
    articles = [
        {"id": name, "text": "The strike ended.", "mentions": [one]}
        for name, one in zip("abc", given, strict=True)
    ]
    load(database, articles, model=joint_model)
    query = "SELECT count(*) FROM chain_mentions GROUP BY kind, cluster_id ORDER BY kind"
    assert column(database, query) == [1, 2]
