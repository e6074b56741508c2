"""Every recipe in docs/cookbook.md, on the sample news that it is written for."""

import datetime
import re
from dataclasses import replace

import pytest

from benchmarks.queries import COOKBOOK, hardest_subjects, measure, pages, recipes
from jcoref import settings
from jcoref.jobs.sql import sql

MARCH = {day: datetime.date(2026, 3, day) for day in range(1, 9)}


@pytest.fixture(scope="module")
def answers(news, ids):
    subjects = replace(
        hardest_subjects(news),
        person="Conrad Vessary",
        place="Northmere",
        story_id=ids["story"],
        event_id=ids["arrest"],
        run_id=1,
        last_day=MARCH[8],
    )
    return {question: sql(news, query) for question, query in recipes(subjects).items()}


def values(rows, name):
    return [row[name] for row in rows]


def test_every_query_finds_something(answers):
    assert len(answers) == COOKBOOK.read_text(encoding="utf-8").count("```sql") >= 12
    assert [question for question, rows in answers.items() if not rows] == []


def test_the_week_holds_facts_alone(answers):
    week = answers["What happened this week?"]
    assert all(MARCH[2] <= day <= MARCH[8] for day in values(week, "day"))
    assert any("arrest" in label for label in values(week, "label"))
    assert not any("resign" in label for label in values(week, "label"))
    assert any(
        "resign" in it for it in values(answers["What is denied, or only possible?"], "label")
    )


def test_a_reprint_is_no_third_source(answers):
    confirmed = values(answers["Which events do three independent sources confirm?"], "label")
    assert any("arrest" in label for label in confirmed)
    assert not any("firefighters" in label for label in confirmed)


def test_the_wire_reported_the_arrest_first(answers):
    assert answers["Who reported it first?"][0]["source"] == "Meridian Wire"
    assert all(row["text"] in row["sentence"] for row in answers["How did each source put it?"])


def test_the_story_grows(answers):
    growth = answers["How did it grow, day by day?"]
    assert [(row["day"], row["articles_so_far"]) for row in growth][:2] == [
        (MARCH[5], 2),
        (MARCH[6], 4),
    ]


def test_one_man_is_arrested_charged_and_tried(answers):
    [steps] = answers["Who was arrested, then charged, then tried?"]
    assert steps["entity_label"] == "Conrad Vessary"
    assert (steps["arrested"], steps["tried"]) == (MARCH[5], datetime.date(2026, 10, 12))
    days = values(answers["What are all of a person's events, in order?"], "day")
    assert days == sorted(days) and days[-1] >= steps["tried"]
    assert sum(values(answers["Which sources write about them?"], "articles")) == 6


def test_pandas(news, monkeypatch):
    monkeypatch.setenv(settings.DATABASE_URL, news.url)
    [code] = re.findall(r"```python\n(.*?)```", COOKBOOK.read_text(encoding="utf-8"), re.DOTALL)
    exec(code, names := {})
    assert names["events"]["source_count"].min() == 2


def test_the_benchmark_covers_every_recipe_and_page(news, answers):
    timings = measure(news, repeats=2)
    assert [it.name for it in timings] == [*answers, *pages(hardest_subjects(news))]
