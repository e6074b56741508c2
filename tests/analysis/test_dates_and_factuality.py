"""When an event happened, and whether it did. Articles are from Wednesday, 13 March 2024."""

import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jcoref.analysis.times import LETTERS, resolve_time


@pytest.mark.parametrize(
    ("words", "date", "precision"),
    [
        ("closed on Tuesday", "2024-03-12", "day"),
        ("closed on Wednesday", "2024-03-13", "day"),
        ("closed on Friday", "2024-03-08", "day"),
        ("will close on Friday", "2024-03-15", "day"),
        ("closed last Wednesday", "2024-03-06", "day"),
        ("closed yesterday", "2024-03-12", "day"),
        ("closed last night", "2024-03-12", "day"),
        ("closed three days ago", "2024-03-10", "day"),
        ("closed two years ago", "2022-01-01", "year"),
        ("closed last week", "2024-03-04", "week"),
        ("will close next month", "2024-04-01", "month"),
        ("closed in December", "2023-12-01", "month"),
        ("will close in December", "2024-12-01", "month"),
        ("closed on Feb. 29", "2024-02-29", "day"),
        ("closed on 4 July 1999", "1999-07-04", "day"),
        ("closed last summer", "2023-06-01", "season"),
        ("closed in 2019", "2019-01-01", "year"),
        ("closed on February 30", None, None),
        ("closed 2.5 years ago", None, None),
        ("closed a million years ago", None, None),
        ("closed the following day", None, None),
        ("will close by Friday", None, None),
    ],
)
def test_an_event_takes_the_date_of_its_time(read, words, date, precision):
    [event] = [m for m in read(f"The mill {words}.").mentions if m.lemma == "close"]
    assert (event.date and event.date.isoformat(), event.date_precision) == (date, precision)


def test_an_undated_article_has_only_the_dates_that_it_spells_out(read):
    found = read("The mill closed on Tuesday. It opened on May 3, 1950.", published=None)
    assert (found["closed"].date, found["opened"].date) == (None, datetime.date(1950, 5, 3))


@pytest.mark.parametrize("text", ["The crowd cheered Theresa May.", "He writes for USA Today."])
def test_a_name_is_no_date(read, text):
    assert {mention.date for mention in read(text).mentions} == {None}


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from([*sorted(LETTERS), "31", "2023", "1.5"]), min_size=1, max_size=4),
    st.dates(),
    st.sampled_from(["past", "future", None]),
)
def test_a_period_is_named_by_its_first_day(words, published, tense):
    if time := resolve_time(words, published, tense):
        assert time.precision != "week" or time.date.weekday() == 0
        assert time.precision in ("day", "week") or time.date.day == 1


@pytest.mark.parametrize(
    ("text", "event", "factuality"),
    [
        ("The mayor resigned.", "resigned", "asserted"),
        ("Police said that the mayor resigned.", "resigned", "asserted"),
        ("The mayor managed to escape.", "escape", "asserted"),
        ("The mayor not only resigned but fled.", "resigned", "asserted"),
        ("The mayor pleaded not guilty.", "pleaded", "asserted"),
        ("The mayor did not plead guilty.", "plead", "denied"),
        ("The mayor did not resign.", "resign", "denied"),
        ("The mayor never resigned.", "resigned", "denied"),
        ("Nobody was injured.", "injured", "denied"),
        ("The mayor denied stealing the money.", "stealing", "denied"),
        ("The mayor refused to resign.", "resign", "denied"),
        ("The mayor left without paying.", "paying", "denied"),
        ("Police prevented an attack.", "attack", "denied"),
        ("The mayor may resign.", "resign", "possible"),
        ("The mayor may not resign.", "resign", "possible"),
        ("The mayor will resign.", "resign", "possible"),
        ("The mayor plans to resign.", "resign", "possible"),
        ("If the mayor resigns, the town votes.", "resigns", "possible"),
        ("The mayor allegedly stole the money.", "stole", "possible"),
        ("The mayor is accused of stealing the money.", "stealing", "possible"),
        ("Police accused the clerk of stealing money.", "stealing", "possible"),
        ("Aides denied reports that the mayor had resigned.", "resigned", "denied"),
        ("There were reports that the mayor had resigned.", "resigned", "possible"),
        ("Did the mayor steal the money?", "steal", "possible"),
    ],
)
def test_factuality(read, text, event, factuality):
    assert read(text)[event].factuality == factuality
