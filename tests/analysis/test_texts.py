"""Whole texts: what is left out of them, and what holds for any."""

import json
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jcoref.demo import ARTICLES

BODY = "Police arrested a man."
MENTIONS = ["Police", "arrested", "a man"]


@pytest.mark.parametrize(
    "line",
    [
        "ADVERTISEMENT",
        "Sign up for our daily newsletter",
        "Read more: Mayor quits after vote",
        "MAYOR QUITS AFTER LOSING VOTE",
        "Anna Lund contributed to this report.",
        "FILE - In this photo, the mayor opens a school.",
        "A boat floats down a street. Hide Caption 1 of 30 " * 30,
    ],
)
def test_page_furniture_has_no_mentions(read, line):
    assert read(f"{BODY}\n\n{line}\n\n{BODY}").texts() == MENTIONS * 2


@pytest.mark.parametrize(
    "text",
    [
        f"WASHINGTON (Reuters) - {BODY}",
        f"DES MOINES, Iowa (AP) — {BODY}",
        f"NEW YORK — {BODY}",
        f"Washington (CNN) {BODY}",
        f"{BODY} (Anna Lund/Getty)",
        f"{BODY} pic.twitter.com/a1B2 — Anna Lund (@lund) March 3, 2024",
        "Police arrested\na man.",
    ],
)
def test_a_sentence_is_read_past_what_surrounds_it(read, text):
    assert read(text).texts() == MENTIONS


@pytest.mark.parametrize(
    "name",
    [
        "Maria Keller, R-Ariz.,",
        "Maria Keller, D-New York,",
        "Maria Keller (D-N.Y.)",
        "Maria Keller Maria Ann KellerSenate passes bill Keller to retire MORE",
    ],
)
def test_what_is_set_into_a_sentence_is_left_out(read, name):
    found = read(f"Sen. {name} praised the farmers.")
    assert found.texts() == ["Sen. Maria Keller", "praised", "the farmers"]
    assert found.roles("praised") == "arg0=keller arg1=farmers"


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("POLICE ARRESTED A MAN\nTHE MAYOR RESIGNED", "RESIGNED"),
        (f"{BODY}\nThe World Health Organization (WHO) - a UN agency - objected.", "WHO"),
        (f"{BODY}\nNASA — the space agency — objected.", "NASA"),
        (f"{BODY}\nThe crash closed the road, I-95, on Monday.", "Monday"),
        (f'{BODY}\n"Click here, they told me," the victim said.', "the victim"),
    ],
)
def test_news_that_looks_like_furniture_is_kept(read, text, kept):
    assert kept in read(text).texts()


def test_skipped_sentences_have_no_mentions(read):
    assert read(f"The mayor fled. {BODY}", skip=[(0, 15)]).texts() == MENTIONS


WORDS = f"{BODY} Keller , . “ ” ' ’s ( ) - — and of said I it May 3 2024 ago 😀 é".split()
WORDS += ['"', "\n", "\n\n", "\u200b"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.one_of(st.lists(st.sampled_from(WORDS), max_size=40).map(" ".join), st.text(max_size=60)))
def test_any_text_gives_a_consistent_analysis(read_with_encoder, text):
    analysis = read_with_encoder(text).analysis
    ids = [mention.mention_id for mention in analysis.mentions]
    assert ids == list(range(7_000_000, 7_000_000 + len(analysis.vectors)))
    for m in analysis.mentions:
        assert m.sentence_start <= m.start_char <= m.head_char < m.end_char <= m.sentence_end
        assert m.text == text[m.start_char : m.end_char]
    assert {end for row in (*analysis.arguments, *analysis.constructs) for end in row[:2]} <= {*ids}


@pytest.fixture(scope="module")
def articles():
    return [json.loads(line)["text"] for line in ARTICLES.read_text(encoding="utf-8").splitlines()]


def test_no_result_depends_on_the_articles_before(read_with_encoder, articles):
    first = read_with_encoder(articles[0]).analysis
    for text in articles[1:4]:
        read_with_encoder(text)
    again = read_with_encoder(articles[0]).analysis
    assert (first.mentions, first.arguments) == (again.mentions, again.arguments)
    assert np.array_equal(first.vectors, again.vectors)


def calls_made(function, *arguments):
    count = 0

    def note(*_):
        nonlocal count
        count += 1

    sys.setprofile(note)
    try:
        function(*arguments)
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize(
    "unit",
    [
        '"I won the vote," Maria Keller said on Monday. ',
        "Keller, Lund and the mayor, ",
        "Maria Keller met him\n",
        '"(-',
    ],
)
def test_work_grows_in_proportion_to_length(read, unit):
    short = unit * (4000 // len(unit))
    read(short)  # This fills the caches.
    assert calls_made(read, short * 4) < 4.6 * calls_made(read, short)
