"""Entities across stories. Every article here is a story of its own, and its news is invented."""

import itertools

import pytest

from jcoref.db.runs import start_run
from jcoref.ingest.records import make_record
from jcoref.ingest.store import store_records
from jcoref.jobs.audit import check
from jcoref.jobs.corrections import rollback_merge, rollback_run
from jcoref.jobs.names import import_names, names
from jcoref.jobs.removal import retract
from jcoref.jobs.run import resolve
from jcoref.jobs.sql import sql
from jcoref.resolve.names import linked_names, propose_links
from jcoref.stories.assignments import assign
from tests.archive import column, model_with, pairs


class Archive:
    """Articles in which one mention is pointed at by its head, in square brackets."""

    def __init__(self, database, model):
        self.database, self.model = database, model
        self.heads, self.numbers = [], itertools.count()

    def add(self, *texts):
        with start_run(self.database, "ingest") as run, run.begin() as connection:
            for marked in texts:
                name, text = str(next(self.numbers)), marked.replace("[", "").replace("]", "")
                store_records(connection, run.run_id, [make_record(name, text, external_id=name)])
                query = "SELECT max(document_id) FROM documents"
                document_id = connection.exec_driver_sql(query).scalar_one()
                assign(connection, run.run_id, [document_id], None, pinned=True)
                self.heads.append((document_id, marked.index("[")))
        resolve(self.database, model=self.model, workers=1)
        return self

    def marked(self):
        rows = sql(self.database, "SELECT * FROM chain_mentions ORDER BY end_char DESC")
        found = {(row["document_id"], row["head_char"]): row for row in rows}
        return [found[head] for head in self.heads if head in found]

    @property
    def pattern(self):
        """A letter for each marked mention's entity: "aba" when the first and third are one."""
        ids = [row["cluster_id"] for row in self.marked()]
        return "".join(chr(ord("a") + list(dict.fromkeys(ids)).index(one)) for one in ids)

    def import_names(self, path, text, **options):
        path.write_text(text, encoding="utf-8")
        return import_names(self.database, path, **options)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """Only the sieves merge."""
    return model_with(tmp_path_factory.mktemp("model"), event={}, entity={}, stories="nearest")


@pytest.fixture
def archive(database, model):
    return Archive(database, model)


NEWS = {
    "aa": [
        "Chancellor Angela [Merkel] opened a motor show on Monday.",
        "Flood victims met Angela [Merkel] in a school gym.",
    ],
    "bb": ["The [FBI] raided a farm.", "He wrote to the Federal [Bureau] of Investigation."],
    "cc": [
        "Wheat prices rose in the United [States].",
        "Two pandas were flown to the [U.S.] today.",
    ],
    "de": ["Neighbours said that [Smith] was a quiet man.", "The jury did not believe [Smith]."],
    "fg": ["The [president] resigned at noon.", "The [president] planted a tree."],
    "hi": ["The City [Council] voted to close the pool.", "The City [Council] raised the rent."],
    "jkjk": [
        "Senator John [Smith] voted against the farm bill.",
        "The crowd cheered John [Smith], a striker, for his late goal.",
        "Senator John [Smith] will retire next year.",
        "A broken leg has ended the season of John [Smith], a footballer.",
    ],
    "lml": [
        "A library was named after George W. [Bush] today.",
        "A ship was named after George H.W. [Bush] this week.",
        "The paintings of George W. [Bush] went on show.",
    ],
    "non": [
        "A ferry sank in [Portland], Maine, at dawn.",
        "A bakery opened in [Portland], Oregon, last week.",
        "Lobster prices fell in [Portland], Maine, this summer.",
    ],
    "pq": ["A court fined David [Jones] for speeding.", "A lottery prize went to David [Jones]."],
}


@pytest.mark.parametrize("nights", [1, 2])
def test_full_names_link_and_namesakes_stay_apart(archive, nights):
    texts = list(itertools.chain(*NEWS.values()))
    if nights == 1:
        archive.add(*texts)
    else:
        archive.add(*texts[::2]).add(*texts[1::2])
        archive.heads[::2], archive.heads[1::2] = (
            archive.heads[: (len(texts) + 1) // 2],
            archive.heads[(len(texts) + 1) // 2 :],
        )
    assert archive.pattern == "".join(NEWS)


MERKEL = [
    "Farmers wrote to Angela [Merkel] about the drought.",
    "A museum has bought a portrait of Angela [Merkel].",
    "Students questioned Angela [Merkel] on television.",
]


def test_a_link_that_was_rolled_back_stays_undone(archive):
    database = archive.add(*MERKEL[:2]).database
    [merge_id] = column(database, "SELECT merge_id FROM merge_history WHERE rule = 'same_name'")
    rollback_merge(database, merge_id)
    assert archive.add(MERKEL[2]).pattern == "aba"


def test_an_entity_outlives_its_first_article(archive):
    database = archive.add(*MERKEL).database
    retract(database, archive.heads[0][0], purge=True)
    assert archive.pattern == "aa"
    assert not check(database)


def test_a_wrong_merge_in_a_story_does_not_join_two_entities(archive):
    archive.add("Farmers wrote to Anna [Lund].", "A museum honoured Maria [Keller].")
    database = archive.database
    archive.add("The nurses, who had waited all day, thanked Anna [Lund], the deputy mayor.")
    lund, keller, _ = (row["mention_id"] for row in archive.marked())
    archive.add("Students questioned Maria [Keller].", "A poet praised Paula [Brandt].")
    with database.begin() as connection:
        keys = linked_names(connection, [row["mention_id"] for row in archive.marked()])
        assert keys[lund] != keys[keller]
        # As if the rounds had merged a linked cluster with one that bears another name.
        brandt = archive.marked()[-1]["mention_id"]
        connection.exec_driver_sql(
            f"UPDATE memberships SET cluster_id = {lund}, chain_id = {lund} "
            f"WHERE mention_id = {brandt}"
        )
        assert propose_links(connection, [lund]) == []
    assert archive.add("A school was named after Paula [Brandt].").pattern == "ababac"


PARTIES = [
    "A court fined [Facebook] for its adverts.",
    "Shareholders sued Meta [Platforms] in May.",
    "Regulators wrote to [Facebook] about spam.",
    "A medal went to Joseph [Keller] on Sunday.",
    "A burglar was caught by Joe [Keller] last night.",
]
LIST = "id,name,aliases\nC-7,Meta Platforms,Facebook; FB\nP-1,Joseph Keller,\nP-2,Joe Keller,\n"


@pytest.mark.parametrize("list_first", [True, False])
def test_the_users_list_binds(archive, tmp_path, list_first):
    if not list_first:
        assert archive.add(*PARTIES).pattern == "abacc"
    archive.import_names(tmp_path / "names.csv", LIST)
    if list_first:
        archive.add(*PARTIES)
    assert archive.pattern == "aaabc"
    meta, _, _, joseph, joe = (row["cluster_id"] for row in archive.marked())
    found = pairs(archive.database, "SELECT list_id, entity_id FROM listed_entities")
    assert found == {"C-7": meta, "P-1": joseph, "P-2": joe}
    assert archive.add("Police thanked Joe [Keller] for his help.").pattern == "aaabcc"
    assert not check(archive.database)


@pytest.mark.parametrize("list_first", [True, False])
def test_the_list_parts_two_entries_within_a_story(archive, tmp_path, list_first):
    text = "A medal went to Joseph [Keller]. The crowd cheered for Joe Keller."
    query = "SELECT count(DISTINCT cluster_id) FROM chain_mentions WHERE text LIKE '%Keller'"
    if not list_first:
        assert column(archive.add(text).database, query) == [1]
    archive.import_names(tmp_path / "names.csv", LIST)
    if list_first:
        archive.add(text)
    assert column(archive.database, query) == [2]
    assert not check(archive.database)


def test_an_import_can_be_previewed_replaced_and_rolled_back(archive, tmp_path):
    database, path = archive.add(*PARTIES).database, tmp_path / "names.csv"
    assert archive.import_names(path, LIST, dry_run=True).changes
    assert (archive.pattern, names(database)) == ("abacc", [])
    archive.import_names(path, LIST)
    assert archive.import_names(path, LIST).changes == []
    replaced = archive.import_names(path, "id,name\nP-1,Joseph Keller\n", replace=True)
    assert archive.pattern == "abacc"
    rollback_run(database, replaced.run_id)
    assert archive.pattern == "aaabc"
    assert [entry["id"] for entry in names(database)] == ["C-7", "P-1", "P-2"]
    assert not check(database)


def test_a_name_that_two_entries_share_links_to_neither(archive, tmp_path):
    text = "id,name\n1,Angela Merkel\n2,Angela Merkel\n"
    outcome = archive.add(*MERKEL[:2]).import_names(tmp_path / "names.csv", text)
    assert "links to neither" in outcome.notes[-1]
    assert archive.pattern == "ab"
