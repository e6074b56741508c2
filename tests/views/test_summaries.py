"""Summaries of clusters whose mentions and memberships are written out here, with no model."""

import datetime
import random

import pytest
from sqlalchemy import delete, insert, select, text, update

from jcoref.db.tables.clusters import memberships
from jcoref.db.tables.documents import documents
from jcoref.db.tables.mentions import arguments, mentions
from jcoref.db.tables.runs import runs
from jcoref.db.tables.stories import stories
from jcoref.jobs.reading import read_rows
from jcoref.resolve.summaries import refresh_summaries

TABLES = ("event_summaries", "entity_summaries", "participants", "linked_parts")


def named(name, name_type="PERSON"):
    return {"text": name, "name": name, "name_type": name_type, "form": "proper"}


def noun(words, **fields):
    return {"text": words, "form": "common", **fields}


def pronoun(word):
    return {"text": word, "form": "pronoun", "slot": "human"}


def verb(lemma, word=None, **fields):
    return {"text": word or lemma, "lemma": lemma, "form": "verbal", "kind": "event", **fields}


class Archive:
    """Clusters are given by keys: mentions with one key are one cluster within their story."""

    def __init__(self, connection):
        self.connection = connection
        self.keys, self.story_of, self.published = {}, {}, {}
        self.linked = set()
        self.run_id = self._insert(runs, command="test", actor="test", version="0")
        self.stories = [self._insert(stories, added_run_id=self.run_id) for _ in range(3)]

    def _insert(self, table, **values):
        return self.connection.execute(insert(table).values(**values)).inserted_primary_key[0]

    def report(self, action, *, story=0, day=1, source=None, copy_of=None, **roles):
        """One article of one event. The action and each role are (key, mention)."""
        order = sorted({"action": action, **roles}.items(), key=lambda item: item[0] != "arg0")
        words = [fields["text"] for _, (_, fields) in order]
        document_id = self._insert(
            documents,
            text=" ".join(words),
            source=source,
            copy_of=copy_of,
            published_at=datetime.datetime(2024, 3, day, tzinfo=datetime.UTC),
            story_id=self.stories[story],
            added_run_id=self.run_id,
            stored_run_id=self.run_id,
            analysed_version=1,
        )
        ids = {role: document_id * 1_000_000 + n for n, (role, _) in enumerate(order)}
        for role, (key, fields) in order:
            place = sum(len(word) + 1 for word in words[: ids[role] % 10])
            word = fields["text"].lower()
            row = {"head": word, "lemma": word, "words": [], "kind": "entity", "slot": "nonhuman"}
            row |= {"start_char": place, "end_char": place + len(word), "head_char": place}
            row |= {"sentence_start": 0, "sentence_end": len(" ".join(words))}
            row |= {"given": False, "added_run_id": self.run_id}
            self._insert(mentions, mention_id=ids[role], document_id=document_id, **row | fields)
            self.keys[ids[role]], self.story_of[ids[role]] = key, story
            if role != "action":
                self._insert(
                    arguments, predicate_id=ids["action"], argument_id=ids[role], role=role
                )
        return document_id

    def purge(self, document_id):
        self.keys = {id: key for id, key in self.keys.items() if id // 1_000_000 != document_id}
        self.connection.execute(delete(mentions).where(mentions.c.document_id == document_id))

    def publish(self):
        """Write the memberships, and refresh no more than the clusters that they changed."""
        run_id = self._insert(runs, command="test", actor="test", version="0")
        clusters, chains, now = {}, {}, {}
        for id, key in sorted(self.keys.items()):
            cluster_id = clusters.setdefault((key, self.story_of[id]), id)
            now[id] = cluster_id, chains.setdefault(key, id) if key in self.linked else cluster_id
        before, self.published = self.published, now
        changed = [id for id in before.keys() | now.keys() if before.get(id) != now.get(id)]
        for id in changed:
            own = memberships.c.mention_id == id
            if id not in now:
                self.connection.execute(delete(memberships).where(own))
                continue
            values = {"cluster_id": now[id][0]}
            if id not in before or before[id][1] != now[id][1]:
                values |= {"chain_id": now[id][1], "since_run_id": run_id}
            if id in before:
                self.connection.execute(update(memberships).where(own).values(values))
            else:
                self._insert(memberships, mention_id=id, **values)
        pairs = [state[id] for id in changed for state in (before, now) if id in state]
        refresh_summaries(self.connection, {pair[0] for pair in pairs}, {pair[1] for pair in pairs})

    def rows(self, query):
        return [tuple(row) for row in self.connection.execute(text(query))]

    def summaries(self):
        return {name: sorted(self.rows(f"TABLE {name}"), key=repr) for name in TABLES}


@pytest.fixture
def archive(database):
    with database.begin() as connection:
        yield Archive(connection)


def test_a_name_that_is_learned_reaches_old_events_and_leaves_with_its_article(archive):
    archive.report(("escape", verb("flee")), arg0=("man", pronoun("he")))
    archive.publish()
    naming = archive.report(("plea", verb("confess")), arg0=("man", named("Odo Quillfeather")))
    archive.publish()
    found = "SELECT label FROM event_chains WHERE keywords @@ 'quillfeath' ORDER BY 1"
    assert archive.rows(found) == [("Odo Quillfeather confesses",), ("Odo Quillfeather flees",)]

    archive.purge(naming)
    archive.publish()
    assert archive.rows("SELECT label FROM event_chains") == [("He flees",)]
    assert "quillfeather" not in repr(archive.summaries()).lower()


def test_an_entity_is_added_up_across_stories_and_copies_count_as_one_source(archive):
    archive.linked.add("her")
    wire = archive.report((1, verb("win")), arg0=("her", named("Ada Brook")), source="Wire")
    archive.report((1, verb("win")), arg0=("her", named("Brook")), source="Post", copy_of=wire)
    archive.report((2, verb("go")), arg0=("her", named("Brook")), source="WIRE", story=1)
    archive.report((3, verb("run")), arg0=("her", pronoun("she")), source="Star", story=2)
    archive.publish()
    counts = "mention_count, article_count, source_count, story_count"
    assert archive.rows(f"SELECT label, aliases, type, {counts} FROM entities") == [
        ("Ada Brook", ["Brook"], "person", 4, 4, 2, 3)
    ]
    assert archive.rows(
        "SELECT label, article_count, source_count FROM event_chains ORDER BY 1"
    ) == [
        ("Ada Brook goes", 1, 1),
        ("Ada Brook runs", 1, 1),
        ("Ada Brook wins", 2, 1),
    ]


def test_a_source_counts_once_with_or_without_www(archive):
    wire = archive.report((1, verb("win")), source="www.Example.org")
    archive.report((1, verb("win")), source="post.test", copy_of=wire)
    for source in ("example.org", "WWW.example.org", "wwwexample.org", None, None):
        archive.report((1, verb("win")), source=source)
    archive.publish()
    for view in ("event_chains", "story_summaries"):
        assert archive.rows(f"SELECT article_count, source_count FROM {view}") == [(7, 4)]
    named_on_the_page = read_rows(archive.connection, "event_sources", ids=[wire * 1_000_000])
    assert len(named_on_the_page) == 4


def test_one_story_cannot_turn_a_linked_name_into_an_event(archive):
    archive.linked |= {"her", "storm"}
    for story in range(3):
        archive.report((story, verb("win")), arg0=("her", named("Ada Brook")), story=story)
        archive.report(("storm", noun("the storm")), story=story)
    archive.report(("her", noun("presidency", kind="event")))
    archive.report(("storm", verb("storm")))
    archive.publish()
    assert archive.rows("SELECT label, story_count FROM entities") == [("Ada Brook", 3)]
    assert archive.rows("SELECT mention_count FROM event_chains WHERE action = 'storm'") == [(4,)]
    assert archive.rows("SELECT count(*) FROM entity_timeline") == [(3,)]


def unknown(name):
    return named(name, None) | {"slot": "human"}


@pytest.mark.parametrize(
    ("said", "label", "type"),
    [
        ([named("Halvex")] * 3 + [named("Halvex Inc.", "ORG")], "Halvex Inc.", "organisation"),
        ([named("Halvex", "ORG")] * 2 + [named("Halvex Ltd", "ORG")], "Halvex", "organisation"),
        ([unknown("Halvex"), named("Halvex", "ORG")], "Halvex", "organisation"),
        ([unknown("Halvex")] * 3 + [named("Halvex")], "Halvex", "other"),
        ([named("Orr", "ORG")] * 3 + [named("Orr Bell", "ORG")], "Orr Bell", "organisation"),
        ([named("Orr", "ORG")] * 5 + [named("Orr Music", "ORG")], "Orr", "organisation"),
        ([noun("the soldiers", slot="human", number="plural")], "the soldiers", "group"),
        ([noun("a soldier", slot="human", number="singular")], "a soldier", "person"),
    ],
)
def test_an_entity_gets_its_best_name_and_its_type(archive, said, label, type):
    for mention in said:
        archive.report((1, verb("win")), arg0=("it", mention))
    archive.publish()
    assert archive.rows("SELECT label, type FROM entities") == [(label, type)]


def test_what_lies_ahead_is_no_fact_and_a_fact_keeps_its_own_date(archive):
    def on(day):
        return {"date": datetime.date(2024, 3, day), "date_precision": "day"}

    query = "SELECT factuality, extract(day FROM happened_on) FROM event_chains"
    for _ in range(2):
        archive.report((1, noun("launch", kind="event", factuality="asserted", **on(9))), day=1)
    archive.publish()
    assert archive.rows(query) == [("possible", 9)]

    archive.report((1, verb("launch", factuality="asserted")), day=7)
    archive.publish()
    assert archive.rows(query) == [("asserted", None)]

    archive.report((1, verb("launch", factuality="asserted", **on(6))), day=12)
    archive.publish()
    assert archive.rows(query) == [("asserted", 6)]


def test_later_reports_decide_whether_it_happened_and_a_bare_noun_does_not(archive):
    mayor = ("mayor", named("Ada Brook"))
    query = "SELECT label, factuality FROM event_chains"
    archive.report(("quit", verb("resign", factuality="possible")), arg0=mayor)
    archive.report(("quit", verb("resign", factuality="possible")), arg0=mayor)
    for _ in range(3):
        archive.report(("quit", noun("resignation", kind="event", factuality="asserted")))
    archive.publish()
    assert archive.rows(query) == [("Ada Brook may resign", "possible")]

    archive.report(("quit", verb("resign", factuality="asserted")), arg0=mayor, day=2)
    archive.publish()
    assert archive.rows(query) == [("Ada Brook resigns", "asserted")]


def test_a_stray_verb_does_not_name_an_event_that_is_known_by_a_noun(archive):
    for _ in range(6):
        archive.report(("flood", noun("the flood", lemma="flood", kind="event")))
    archive.report(("flood", verb("rescue")), arg0=(1, named("Ada Brook")), arg1=(2, named("Cy")))
    archive.publish()
    assert archive.rows("SELECT action FROM event_chains") == [("flood",)]


def test_a_day_is_preferred_to_a_month(archive):
    month, day = datetime.date(2024, 2, 1), datetime.date(2024, 2, 27)
    for date, precision in [(month, "month"), (month, "month"), (day, "day")]:
        archive.report(("fire", verb("burn", date=date, date_precision=precision)))
    archive.publish()
    assert archive.rows("SELECT happened_on, date_precision FROM event_chains") == [(day, "day")]


@pytest.mark.parametrize("seed", range(3))
def test_refreshing_what_changed_equals_summarising_everything_anew(archive, seed):
    pick = random.Random(seed)
    people = [named("Ada Brook"), named("Brook"), named("Cy Dunn"), pronoun("she"), noun("a man")]
    actions = [verb("win"), verb("lose", factuality="denied"), noun("a win", kind="event")]
    for _ in range(40):
        step = pick.choice(["report", "report", "move", "link", "purge"])
        if step == "report" or not archive.keys:
            archive.report(
                (pick.randrange(5), pick.choice(actions)),
                arg0=(pick.randrange(4, 10), pick.choice(people)),
                arg1=(pick.randrange(4, 10), pick.choice(people)),
                story=pick.randrange(3),
                day=pick.randrange(1, 9),
                source=pick.choice(["Post", "Star", None]),
            )
        elif step == "move":
            archive.keys[pick.choice(list(archive.keys))] = pick.randrange(10)
        elif step == "link":
            archive.linked ^= {pick.randrange(10)}
        else:
            archive.purge(pick.choice(list(archive.keys)) // 1_000_000)
        archive.publish()

        stepwise = archive.summaries()
        archive.connection.execute(text("; ".join(f"DELETE FROM {name}" for name in TABLES)))
        ids = archive.connection.scalars(select(memberships.c.cluster_id)).all()
        refresh_summaries(archive.connection, ids, ids)
        assert archive.summaries() == stepwise
