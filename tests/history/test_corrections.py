import json

import pytest

from jcoref.errors import JcorefError
from jcoref.jobs.audit import check, merge_tree, why
from jcoref.jobs.corrections import (
    join_stories,
    link,
    move_articles,
    rollback_merge,
    rollback_run,
    separate,
    split_story,
)
from jcoref.jobs.judgements import export_judgements, import_judgements
from jcoref.jobs.names import import_names, names
from jcoref.jobs.run import resolve
from tests.archive import (
    SAMPLE,
    clusters,
    column,
    document,
    load,
    mention,
    model_with,
    pairs,
    partition,
    sample,
    together,
    write,
)


def okondes(database):
    return [mention(database, f"halvex-{number}", "Miriam Okonde") for number in (1, 2, 3)]


def story_of(database, name):
    return column(database, f"SELECT story_id FROM articles WHERE external_id = '{name}'")[0]


def test_a_merge_at_any_depth_can_be_rolled_back_and_nothing_unrelated_changes(archive):
    before = clusters(archive)
    cluster_id = before[mention(archive, "halvex-1", "Halvex Systems")]
    tree = merge_tree(archive, cluster_id)
    assert sum(row["size"] for row in tree if row["depth"] == 0) + 1 == [*before.values()].count(
        cluster_id
    )
    oldest = min(tree, key=lambda row: row["merge_id"])

    outcome = rollback_merge(archive, oldest["merge_id"], reason="Two firms")

    now = clusters(archive)
    assert now[oldest["left_mention_id"]] != now[oldest["right_mention_id"]]
    assert now[oldest["absorbed_cluster_id"]] == oldest["absorbed_cluster_id"]
    changed = {row["cluster_id"] for row in outcome.changes}
    assert {before[one] for one in now if now[one] != before[one]} <= changed
    pieces = {now[one] for one in now if before[one] == cluster_id}
    assert len(pieces) < len(tree) / 2, "the merges on top of it are not thrown away"
    assert check(archive) == []


def test_a_correction_holds_through_later_runs_and_a_fresh_start(database):
    load(database, sample("halvex-1", "halvex-2"))
    one, other = (mention(database, name, "Miriam Okonde") for name in ("halvex-1", "halvex-2"))
    rollback_merge(database, why(database, one, other).joining_merge_id)
    load(database, sample("halvex-3"))
    assert not together(database, one, other)
    resolve(database, again=True, workers=1)
    assert not together(database, one, other)
    assert check(database) == []


def test_resolving_again_keeps_the_ids(archive):
    before = clusters(archive)
    summary = resolve(archive, again=True, stories=[story_of(archive, "halvex-1")], workers=1)
    assert summary.resolved == 3
    assert clusters(archive) == before
    assert column(archive, "SELECT change FROM cluster_changes WHERE run_id > 1") == []


def test_rolling_back_a_rollback_restores_the_merge_and_lifts_the_judgement(archive):
    before = clusters(archive)
    first = rollback_merge(archive, why(archive, *okondes(archive)[:2]).joining_merge_id)
    second = rollback_run(archive, first.run_id)
    assert second.retired_judgement_ids == [1]
    assert clusters(archive) == before
    resolve(archive, again=True, workers=1)
    assert together(archive, *okondes(archive))


def test_a_rolled_back_night_is_held_until_it_is_asked_for(cli, database):
    load(database, sample("halvex-1"))
    before = clusters(database)
    night = load(database, sample("halvex-2", "halvex-3"))
    after = clusters(database)

    assert rollback_run(database, night.run_id).held_document_ids == [2, 3]
    assert clusters(database) == before
    assert column(database, "SELECT count(*) FROM articles") == [3]
    assert "2 articles held" in cli("resolve").stderr
    assert load(database, sample("halvex")).resolved == 0

    assert cli("resolve", "--held", "--workers", 1).exit_code == 0
    assert clusters(database) == after


def test_a_new_judgement_retires_the_one_that_it_contradicts(archive, cli_for):
    pair = (
        mention(archive, "halvex-1", "Miriam Okonde"),
        mention(archive, "kestwick-fire-1", "Owen Tarrow"),
    )
    link(archive, *pair)
    assert together(archive, *pair, *okondes(archive))
    assert "retires judgement 1" in cli_for(archive)("separate", *pair).stderr
    assert not together(archive, *pair)
    assert together(archive, *okondes(archive))
    assert link(archive, *pair).retired_judgement_ids == [2]
    assert check(archive) == []


def test_stories_can_be_split_moved_and_joined_for_good(archive):
    people, home = okondes(archive), story_of(archive, "halvex-1")
    buys = [mention(archive, name, "buy") for name in ("halvex-1", "halvex-3")]
    assert together(archive, *buys)
    split_story(archive, [document(archive, "halvex-3")])
    away = story_of(archive, "halvex-3")
    assert not together(archive, *buys)
    assert together(archive, *people), "a full name is linked across stories"
    resolve(archive, again=True, workers=1)
    assert story_of(archive, "halvex-3") == away != home

    move_articles(archive, [document(archive, "halvex-2")], away)
    assert story_of(archive, "halvex-2") == away
    join_stories(archive, [away, home])
    assert together(archive, *buys)
    assert column(archive, f"SELECT current_story({away})") == [home]
    assert check(archive) == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["rollback", "merge", 987654], "no merge 987654"),
        (["rollback", "merge", 10**30], "no merge"),
        (["rollback", "run", 2], "no run 2"),
        (["link", 1000000, 77], "no mention 77"),
        (["stories", "move", 1, "--to", 99], "no story 99"),
        (["stories", "split", 99], "no document 99"),
        (["retract", 99], "no document 99"),
    ],
)
def test_a_wrong_id_gets_a_message_and_changes_nothing(archive, cli_for, arguments, message):
    result = cli_for(archive)(*arguments)
    assert result.exit_code == 1
    assert message in result.stderr
    assert column(archive, "SELECT run_id FROM run_history") == [1]


def test_what_is_undone_cannot_be_undone_twice(archive):
    outcome = rollback_merge(archive, 1)
    with pytest.raises(JcorefError, match=f"Merge 1 was undone by run {outcome.run_id}"):
        rollback_merge(archive, 1)
    rollback_run(archive, 1)
    with pytest.raises(JcorefError, match="Run 1 was rolled back"):
        rollback_run(archive, 1)


def test_a_run_that_changed_no_cluster_is_not_passed_off_as_rolled_back(cli):
    assert cli("granularity", "reset").exit_code == 0
    result = cli("rollback", "run", 1)
    assert (result.exit_code, "nothing to roll back" in result.stderr) == (1, True)


def test_rolling_back_a_list_of_names_undoes_its_links_and_a_second_rollback_restores_them(
    archive, tmp_path
):
    pair = okondes(archive)[0], mention(archive, "kestwick-fire-1", "Owen Tarrow")
    before, path = clusters(archive), tmp_path / "names.csv"
    path.write_text("id,name,aliases\n7,Miriam Okonde,Owen Tarrow\n")
    imported = import_names(archive, path)
    assert together(archive, *pair)
    after = clusters(archive)

    undone = rollback_run(archive, imported.run_id)
    assert (clusters(archive), names(archive), check(archive)) == (before, [], [])

    rollback_run(archive, undone.run_id)
    assert (clusters(archive), check(archive)) == (after, [])
    assert [entry["entity_id"] for entry in names(archive)] == [after[pair[0]]]


def test_judgements_go_to_another_database_with_other_ids(archive, database, tmp_path):
    separate(archive, *okondes(archive)[:2], reason="Mother and daughter")
    link(
        archive,
        mention(archive, "halvex-1", "Tarnbridge"),
        mention(archive, "kestwick-fire-1", "Kestwick"),
    )
    split_story(archive, [document(archive, "kestwick-fire-2")])
    path = write(tmp_path / "judgements.jsonl", export_judgements(archive))
    load(database, sample("kestwick") + sample("halvex"))

    assert import_judgements(database, path).skipped == []

    assert why(database, *okondes(database)[:2]).summary.endswith("Mother and daughter")
    assert together(
        database,
        mention(database, "halvex-1", "Tarnbridge"),
        mention(database, "kestwick-fire-1", "Kestwick"),
    )
    assert story_of(database, "kestwick-fire-1") != story_of(database, "kestwick-fire-2")
    before = partition(database), pairs(database, "SELECT document_id, story_id FROM articles")
    import_judgements(database, path)
    assert (
        partition(database),
        pairs(database, "SELECT document_id, story_id FROM articles"),
    ) == before
    assert column(database, "SELECT count(*) FROM judgement_history") == [2]


def test_an_import_names_what_it_cannot_place_or_read(archive, cli, tmp_path):
    separate(archive, *okondes(archive)[:2])
    path = write(tmp_path / "judgements.jsonl", export_judgements(archive))
    result = cli("judgements", "import", path)
    assert (result.exit_code, "line 1: its articles" in result.stderr) == (3, True)
    path.write_text(path.read_text() + '\n{"verdict": "maybe"}\n')
    result = cli("judgements", "import", path)
    assert (result.exit_code, f"{path}, line 3: verdict" in result.stderr) == (1, True)


def test_judgements_are_exported_as_labelled_articles(archive, cli_for):
    separate(archive, *okondes(archive)[:2])
    lines = cli_for(archive)("judgements", "export", "--labelled").stdout.splitlines()
    labelled = [(one, *one["mentions"]) for one in map(json.loads, lines)]
    assert [one["id"] for one, _ in labelled] == [article["id"] for article in SAMPLE[:2]]
    assert all(one["text"][m["start"] : m["end"]].endswith("Okonde") for one, m in labelled)
    assert len({m["cluster"] for _, m in labelled}) == 2


def test_a_link_across_stories_holds_when_both_of_them_start_again(database):
    articles = [
        ("2020", "Zelda Quill built the dam. Zelda Quill sold the dam."),
        ("2026", "Zelda Quill won a chess prize. Zelda Quill thanked her coach."),
    ]
    load(database, [{"id": k, "published": f"{k}-01-01", "text": v} for k, v in articles])
    firsts, seconds = (
        [mention(database, name, "Zelda Quill", nth) for name, _ in articles] for nth in (0, 1)
    )
    link(database, *firsts)
    separate(database, *seconds)
    resolve(database, again=True, workers=1)
    assert together(database, *firsts)
    assert not together(database, *seconds)
    assert check(database) == []


def test_a_held_article_goes_back_to_the_story_that_a_person_gave_it(database):
    load(database, sample("halvex-1", "kestwick-fire-1"))
    night = load(database, sample("halvex-2"))
    chosen = story_of(database, "kestwick-fire-1")
    move_articles(database, [document(database, "halvex-2")], chosen)
    rollback_run(database, night.run_id)
    resolve(database, held=True, workers=1)
    assert story_of(database, "halvex-2") == chosen != story_of(database, "halvex-1")
    assert check(database) == []


def test_a_story_goes_back_to_its_former_model_only_with_all_its_merges(database, tmp_path):
    weights = {"event": {"event_lemmas": 1}, "entity": {"entity_heads": 1}}
    load(database, sample("halvex"), model=model_with(tmp_path / "heads", **weights))
    scored = column(database, "SELECT max(merge_id) FROM merge_history WHERE kind = 'event'")
    correction = rollback_merge(database, scored[0])
    upgrade = resolve(database, again=True, workers=1)
    query = "SELECT name FROM stories JOIN models USING (model_id)"
    rollback_run(database, correction.run_id)
    assert column(database, query) == ["default"]
    rollback_run(database, upgrade.run_id)
    assert column(database, query) == ["heads"]
    assert check(database) == []
