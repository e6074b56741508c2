"""Which spellings are one name."""

import pytest

from jcoref.resolve.names.choice import Name, variants


def key(text, label="PERSON"):
    return Name.tagged(text, label).key


@pytest.mark.parametrize(
    ("label", "one", "other"),
    [
        ("PERSON", "Angela Merkel", "Chancellor ANGELA MERKEL’s"),
        ("PERSON", "Nicolás Maduro", "Nicolas Maduro"),
        ("PERSON", "Joe Biden", "Joseph R. Biden"),
        ("PERSON", "Kim Jong-un", "Kim Jong Un"),
        ("PERSON", "Beto O'Rourke", "Beto O’Rourke"),
        ("PERSON", "John Gotti", 'John "Junior" Gotti'),
        ("GPE", "the U.S.", "United States of America"),
        ("ORG", "F.B.I.", "the Federal Bureau of Investigation"),
        ("ORG", "Johnson & Johnson", "Johnson and Johnson, Inc."),
    ],
)
def test_spellings_of_one_name_have_one_key(label, one, other):
    assert key(one, label) == key(other, label) is not None


@pytest.mark.parametrize(
    ("label", "text"),
    [
        ("PERSON", "Smith"),
        ("PERSON", "Mr. Smith"),
        ("PERSON", "J. Smith"),
        ("PERSON", "Ocasio-Cortez"),
        ("PERSON", "de Blasio"),
        ("ORG", "Smith"),
        ("ORG", "the Supreme Court"),
        ("ORG", "City Council"),
        ("ORG", "Department of Justice"),
        ("NORP", "Democrats"),
    ],
)
def test_a_name_that_many_bear_has_no_key(label, text):
    assert key(text, label) is None


def test_a_generation_or_a_type_makes_another_name():
    assert key("Donald Trump") != key("Donald Trump Jr.")
    assert key("Liverpool", "GPE") != key("Liverpool", "ORG")


def test_a_cluster_has_its_dominant_name_or_none():
    keller, lund = Name("Maria Keller", "person"), Name("Anna Lund", "person")
    assert variants([Name("Keller", "person")] * 5 + [lund, keller, keller]) == [keller]
    assert variants([keller, lund, keller, lund]) == []


def test_one_slip_of_the_tagger_does_not_make_a_firm_a_person():
    firm, man = Name("Halvex", "organisation"), Name("Contact Halvex", "person")
    assert variants([firm] * 9 + [man, Name("Halvex", "person")])[0] == firm
    assert variants([firm] * 2 + [man, Name("Halvex", "person")])[0] == man
