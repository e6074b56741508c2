"""Names that no score may merge."""

from types import SimpleNamespace

import pytest

from jcoref.resolve.model import load_model
from jcoref.resolve.names.identity import identity_marks
from jcoref.resolve.partition import Partition
from tests.archive import load, mention, model_with, together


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
    model = model_with(
        tmp_path, event={}, entity={"animacy": 5.0}, candidates="nearest", encoder=True
    )
    for file in load_model().folder.iterdir():
        if not (model / file.name).exists():
            (model / file.name).symlink_to(file)
    text = "The mayor opened a school. Mayor {} opened a school on Monday."
    names = {"a": "Maria Keller", "b": "Maria Brandt"}
    load(
        database,
        [{"id": key, "text": text.format(name)} for key, name in names.items()],
        model=model,
    )
    assert together(database, mention(database, "a", "school"), mention(database, "b", "school"))
    assert not together(database, *(mention(database, *pair) for pair in names.items()))
