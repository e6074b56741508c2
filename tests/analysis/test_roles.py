"""Semantic roles, and who speaks in a quotation."""

import pytest


@pytest.mark.parametrize(
    ("text", "event", "roles"),
    [
        (
            "Police arrested a man in Ohio on Monday.",
            "arrested",
            "arg0=police arg1=man location=ohio time=monday",
        ),
        ("The mayor gave the nurse a medal.", "gave", "arg0=mayor arg1=medal arg2=nurse"),
        ("The mayor sold the mill to a farmer.", "sold", "arg0=mayor arg1=mill arg2=farmer"),
        # Passives.
        ("A man was arrested by police.", "arrested", "arg0=police arg1=man"),
        ("The nurse was given a medal.", "given", "arg1=nurse arg2=medal"),
        ("A man arrested by police has died.", "arrested", "arg0=police arg1=man"),
        ("Farmer killed in Ohio\nThe town is small.", "killed", "arg1=farmer location=ohio"),
        # Conjunctions.
        ("Keller and Lund sued the city.", "sued", "arg0=keller arg0=lund arg1=city"),
        ("The man robbed a bank and stole a car.", "stole", "arg0=man arg1=car"),
        ("Police shot and killed a man.", "shot", "arg0=police arg1=man"),
        ("On Monday the man was arrested and charged.", "charged", "arg1=man time=monday"),
        # Control.
        ("The firm agreed to buy the mill.", "buy", "arg0=firm arg1=mill"),
        ("The judge ordered the firm to sell the mill.", "sell", "arg0=firm arg1=mill"),
        ("Police accused the clerk of stealing money.", "stealing", "arg0=clerk arg1=money"),
        ("The mayor resigned after losing the vote.", "losing", "arg0=mayor arg1=vote"),
        # Relative clauses.
        ("The man who robbed the bank has fled.", "robbed", "arg0=man arg1=bank"),
        ("The house that the company bought is empty.", "bought", "arg0=company arg1=house"),
        ("He visited the house the company bought.", "bought", "arg0=company arg1=house"),
        # Nouns.
        ("AMD's purchase of ATI surprised investors.", "purchase", "arg0=amd arg1=ati"),
        ("His arrest shocked the town.", "arrest", "arg1=his"),
        ("The death of the mayor shocked the town.", "death", "arg0=mayor"),
        ("Police carried out a raid in Ohio.", "raid", "arg0=police location=ohio"),
    ],
)
def test_roles(read, text, event, roles):
    assert read(text).roles(event) == roles


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ('"I will not resign," Maria Keller said.', [("i", "keller")]),
        ("“I will not resign,” said Maria Keller.", [("i", "keller")]),
        ('"I won," Keller told Lund. "My team worked hard."', [("i", "keller"), ("my", "keller")]),
        ('"I won," Keller said.\n\n"We lost," Lund said.', [("i", "keller"), ("we", "lund")]),
        ('Keller said: "I won.\n\n"We will build."', [("i", "keller"), ("we", "keller")]),
        ('Maria Keller: "I won the race."', [("i", "keller")]),
        ("Keller said the vote was close. I was there.", []),
        ('The sign read "I love Ohio" in red letters.', []),
    ],
)
def test_speakers(read, text, speakers):
    assert read(text).related("speaker") == speakers


def test_only_lees_system_counts_the_neighbours_among_the_roles(read, read_untyped):
    text = "The mayor of Leeds sold the mill."
    assert read(text).roles("sold") == "arg0=mayor arg1=mill"
    assert read_untyped(text).roles("sold") == "arg0=mayor arg1=mill left=leeds right=mill"
