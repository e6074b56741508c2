"""Names that no score may merge."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from jcoref.db.runs import start_run
from jcoref.resolve.model import GROUPS, Regressor, Settings, stored_rules
from jcoref.resolve.names.identity import identity_marks
from jcoref.resolve.partition import Partition
from jcoref.resolve.rounds import run_rounds
from jcoref.resolve.stored_candidates import Candidates, store_candidates
from tests.archive import column, load, mention, model_with


def partition_of(*clusters):
    """Each cluster is a list of names with their types, or of None with a number or "event".

    Its ID is ten times its place."""
    mentions = [
        SimpleNamespace(
            mention_id=10 * place + number,
            kind="event" if label == "event" else "entity",
            form="proper" if name else "common",
            number="singular" if name else label,
            name=name,
            name_type=label,
        )
        for place, names in enumerate(clusters)
        for number, (name, label) in enumerate(names)
    ]
    ids = {mention.mention_id: mention.mention_id // 10 * 10 for mention in mentions}
    return Partition(ids, identity_marks(ids, mentions))


KELLER = ("Maria Keller", "PERSON")


@pytest.mark.parametrize(
    ("one", "other", "apart"),
    [
        (KELLER, ("Peter Brandt", "PERSON"), True),
        (KELLER, ("Brandt", "PERSON"), True),
        (KELLER, ("Thomas Keller", "PERSON"), True),
        (KELLER, ("FBI", "ORG"), True),
        (KELLER, ("Harbor Transit Authority", "ORG"), True),
        (KELLER, ("Ohio", "GPE"), True),
        (("Texas", "GPE"), ("Ohio", "GPE"), True),
        (("White House", "ORG"), ("FBI", "ORG"), True),
        (("White House", "ORG"), ("House", "ORG"), True),
        (("White House", "FAC"), ("House", "ORG"), True),
        (("Senate Judiciary Committee", "ORG"), ("Senate", "ORG"), True),
        (KELLER, (None, "plural"), True),
        (KELLER, (None, "event"), True),
        ((None, "singular"), (None, "event"), False),
        (KELLER, (None, "singular"), False),
        (("House of Representatives", "ORG"), ("House", "ORG"), False),
        (("Xi Jinping", "PERSON"), ("Xi", "PERSON"), False),
        (KELLER, ("Keller", "PERSON"), False),
        (KELLER, ("Keller", "ORG"), False),
        (KELLER, ("Maria", "PERSON"), False),
        (KELLER, ("Marie Kellar", "PERSON"), False),
        (KELLER, ("Maria Keller", "ORG"), False),
        (KELLER, ("M. Keller", "PERSON"), False),
        (("Joe Keller", "PERSON"), ("Joseph R. Keller", "PERSON"), False),
        (("Calif.", "GPE"), ("California", "GPE"), False),
        (("U.S.", "GPE"), ("America", "GPE"), False),
        (("FBI", "ORG"), ("Federal Bureau of Investigation", "ORG"), False),
    ],
)
def test_two_names(one, other, apart):
    assert partition_of([one], [other]).forbids(0, 10) == apart


def test_a_description_cannot_bridge_two_people():
    partition = partition_of([KELLER], [(None, None)], [("Peter Brandt", "PERSON")])
    assert partition.join(0, 10, "score")
    assert not partition.join(10, 20, "score")


def test_a_full_name_outweighs_a_mistaken_type():
    partition = partition_of([("Paris", "GPE"), ("Maria Paris", "PERSON")], [("Paris", "PERSON")])
    assert not partition.forbids(0, 10)


def test_the_rounds_keep_two_people_apart_whatever_the_score(database, tmp_path):
    text = "Maria Keller thanked the mayor. Farmers booed Peter Brandt."
    load(database, [{"id": "a", "text": text}], model=model_with(tmp_path, event={}, entity={}))
    keller, mayor, brandt = (mention(database, "a", end) for end in ("Keller", "mayor", "Brandt"))
    eager = dict.fromkeys(GROUPS, Regressor(0.0, ("affinity_max",), (1.0,)))
    with start_run(database, "resolve") as run:
        with run.begin() as connection:
            ends = np.array([(keller, mayor), (mayor, brandt), (keller, brandt)])
            store_candidates(connection, Candidates(ends, np.array([0.95, 0.9, 0.9])))
            rules = replace(stored_rules(connection, 1), settings=Settings(), scorer=eager)
        assert run_rounds(run.begin, run.run_id, rules, [keller, mayor, brandt]) == 1


@pytest.mark.parametrize(
    ("one", "other", "merges"),
    [
        ("Halvex Corp. hired. Halvex Corp. grew.", "Orrin Inc. fired. Orrin Inc. shrank.", 0),
        ("Halvex Corp. hired. Halvex Corp. grew.", "Orrin Inc. fired.", 1),
        ("Halvex Corp. hired. Halvex Corp. grew.", "Halvex Labs fired. Halvex Labs shrank.", 1),
    ],
)
def test_clusters_known_by_unrelated_names_stay_apart(database, tmp_path, one, other, merges):
    articles = [{"id": "a", "text": one}, {"id": "b", "text": other}]
    load(database, articles, model=model_with(tmp_path, event={}, entity={}))
    named = "SELECT min(mention_id) FROM mentions WHERE name IS NOT NULL GROUP BY document_id"
    ends = sorted(column(database, named))
    eager = dict.fromkeys(GROUPS, Regressor(0.0, ("affinity_max",), (1.0,)))
    with start_run(database, "resolve") as run:
        with run.begin() as connection:
            store_candidates(connection, Candidates(np.array([ends]), np.array([0.95])))
            rules = replace(stored_rules(connection, 1), settings=Settings(), scorer=eager)
        assert run_rounds(run.begin, run.run_id, rules, ends) == merges
